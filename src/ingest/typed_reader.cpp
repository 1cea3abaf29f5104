// Parquet and DuckDB files, whose columns have types already.
#include <algorithm>

#include "ingest/readers.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {
namespace {

using backend::quoted_text;
using catalog::Type;
using sql::quoted_name;

// Brings a column to one of the model's types. Text, and whatever has no such type, is then read like any cell.
std::pair<std::optional<Type>, std::string> stored_as(const std::string& type, const std::string& column) {
  const auto is = [&](std::initializer_list<std::string_view> names) { return std::ranges::contains(names, type); };
  const auto finite = [&](const std::string& value) {
    return fmt("CASE WHEN isfinite({}) THEN {} END", column, value);
  };
  if (type == "BOOLEAN") return {Type::boolean, column};
  if (is({"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"}))
    return {Type::integer, column + "::BIGINT"};
  if (type.starts_with("DECIMAL") && type.ends_with(')')) return {Type::decimal, column};
  if (type == "DOUBLE") return {Type::real, finite(column)};
  // Through text, so that 0.1 stays 0.1.
  if (type == "FLOAT") return {Type::real, finite(column + "::VARCHAR::DOUBLE")};
  if (type == "DATE") return {Type::date, finite(column)};
  if (type == "TIMESTAMP WITH TIME ZONE") return {Type::timestamp, finite(fmt("make_timestamp(epoch_us({}))", column))};
  if (is({"TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"}))
    return {Type::timestamp, finite(column + "::TIMESTAMP")};
  return {std::nullopt, column + "::VARCHAR"};
}

Result<> add_columns(backend::Workbench& bench, const std::string& parent, const std::string& prefix, RawTable& table) {
  Part& part = table.parts.front();
  const Table described = TRY(bench.query(fmt("SELECT column_name, column_type FROM (DESCRIBE SELECT {} FROM {})",
                                              parent.empty() ? "*" : "unnest(" + parent + ")", part.relation)));
  for (const Row& row : described) {
    const std::string heading = prefix + to_text(row[0]);
    const std::string type = to_text(row[1]);
    const std::string column =
        parent.empty() ? quoted_name(to_text(row[0])) : fmt("({})[{}]", parent, quoted_text(to_text(row[0])));
    if (type.starts_with("STRUCT(") && type.ends_with(')')) {
      TRY(add_columns(bench, column, heading + " ", table));
      continue;
    }
    auto [stored, cell] = stored_as(type, column);
    table.columns.push_back({.heading = heading, .stored = stored});
    part.cells.push_back(std::move(cell));
    if (type == "TIMESTAMP WITH TIME ZONE") table.changes.push_back(fmt("{}: times are in UTC.", heading));
  }
  return {};
}

Result<RawTable> typed_table(backend::Workbench& bench, std::string name, std::string origin, std::string relation) {
  RawTable table{.name = std::move(name), .parts = {{.origin = std::move(origin), .relation = std::move(relation)}}};
  TRY(add_columns(bench, "", "", table));
  return table;
}

RawTables attached_tables(const std::filesystem::path& file, Workspace& workspace) {
  backend::Workbench& bench = workspace.bench;
  const std::string origin = file.filename().string();
  const std::string database = workspace.fresh_name();
  TRY(bench.query(fmt("ATTACH {} AS {} (READ_ONLY, TYPE duckdb)", quoted_text(std::filesystem::absolute(file).string()),
                      database)));
  // A view could read any file or address that its author chose.
  for (const Row& view : TRY(bench.query(
           "SELECT view_name FROM duckdb_views() WHERE database_name = $1 AND NOT internal ORDER BY 1", {database}))) {
    workspace.model.skipped.push_back(fmt("{} in {} is a view.", to_text(view[0]), origin));
  }
  std::vector<RawTable> tables;
  for (const Row& row : TRY(bench.query(
           "SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = $1 ORDER BY 1, 2", {database}))) {
    const std::string relation = fmt("{}.{}.{}", database, quoted_name(to_text(row[0])), quoted_name(to_text(row[1])));
    RawTable& table = tables.emplace_back(TRY(typed_table(bench, to_text(row[1]), origin, relation)));
    table.in_database = true;
    const Table keys = TRY(bench.query(
        "SELECT constraint_type, constraint_column_names[1], referenced_table, referenced_column_names[1] FROM "
        "duckdb_constraints() "
        "WHERE database_name = $1 AND schema_name = $2 AND table_name = $3 AND len(constraint_column_names) = 1",
        {database, row[0], row[1]}));
    for (const Row& key : keys) {
      if (to_text(key[0]) == "PRIMARY KEY") table.primary_key = to_text(key[1]);
      if (to_text(key[0]) == "FOREIGN KEY") table.joins.push_back({to_text(key[1]), to_text(key[2]), to_text(key[3])});
    }
  }
  return tables;
}

}  // namespace

RawTables read_parquet(const std::filesystem::path& file, Workspace& workspace) {
  const std::string origin = file.filename().string();
  auto table = typed_table(workspace.bench, table_name(file), origin,
                           fmt("read_parquet({}, hive_partitioning = false)", file_literal(file)));
  if (!table) return std::unexpected(unreadable(origin, table.error()));
  return std::vector{std::move(*table)};
}

RawTables read_duckdb(const std::filesystem::path& file, Workspace& workspace) {
  return attached_tables(file, workspace).transform_error([&](const Error& error) {
    return unreadable(file.filename().string(), error);
  });
}

}  // namespace crossfoot::ingest
