#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "ingest/file_bytes.h"
#include "ingest/limits.h"
#include "ingest/readers.h"
#include "ingest/text_file.h"

namespace crossfoot::ingest {
namespace {

using backend::quoted_text;

std::string pointer_to(const std::string& parent, const std::string& key) {
  return parent + "/" + replaced(replaced(key, "~", "~0"), "/", "~1");
}

// The keys of all the values in column j, merged by DuckDB: objects as objects, arrays as one element, the rest as type
// names.
Result<Json> structure_of(backend::Workbench& bench, const std::string& relation) {
  const Value structure =
      TRY(bench.query(fmt("SELECT json_group_structure(j)::VARCHAR FROM {}", relation))).at(0).at(0);
  return is_null(structure) ? Json() : parse_json(to_text(structure));
}

// Every value is taken as text, so that it is typed like a cell of any other file. Nested objects become columns.
void add_columns(const Json& structure, const std::string& pointer, const std::string& prefix, RawTable& table) {
  for (const auto& [key, value] : structure.items()) {
    const std::string heading = prefix.empty() ? key : prefix + " " + key;
    if (value.is_object() && !value.empty()) {
      add_columns(value, pointer_to(pointer, key), heading, table);
      continue;
    }
    table.columns.push_back({heading});
    const std::string path = quoted_text(pointer_to(pointer, key));
    // As beyond_doubt does; only a JSON number ends in a digit with no quote after it.
    table.parts.front().cells.push_back(
        value != "DOUBLE" && value != "JSON"
            ? fmt("json_extract_string(j, {})", path)
            : fmt(R"(regexp_replace(json_extract(j, {})::VARCHAR, '^(-?\d+\.\d{{3}})$', '"\10"')::JSON ->> '$')",
                  path));
  }
}

// Pointers to the lists of records in a document such as {"data": [{...}, ...]}.
void find_lists(const Json& structure, const std::string& pointer,
                std::vector<std::pair<std::string, std::string>>& lists) {
  for (const auto& [key, value] : structure.items()) {
    if (value.is_array() && !value.empty() && value.front().is_object())
      lists.emplace_back(key, pointer_to(pointer, key));
    if (value.is_object()) find_lists(value, pointer_to(pointer, key), lists);
  }
}

Result<RawTable> table_of_records(backend::Workbench& bench, RawTable table, const std::string& origin,
                                  const std::string& relation) {
  const Json structure = TRY(structure_of(bench, relation));
  table.parts.push_back({.origin = origin, .relation = relation, .counted_in = "record"});
  if (structure.is_object()) add_columns(structure, "", "", table);
  if (table.columns.empty()) {
    return fail(ErrorCode::bad_input,
                fmt("{} holds no records: Crossfoot reads a list of JSON objects, or one object a line.", origin));
  }
  return table;
}

// {"region": ["N", "S"], "amount": [1, 2]}, or with {"0": "N", "1": "S"} in place of each list.
bool is_by_column(const Json& structure) {
  const auto is_column = [](const Json& value) {
    if (value.is_array()) return value.size() == 1 && value.front().is_string();
    return value.is_object() && value.contains("0") && value["0"].is_string();
  };
  return structure.is_object() && !structure.empty() && std::ranges::all_of(structure, is_column);
}

// {"a": {"amount": 1}, "b": {"amount": 2}}
bool is_by_key(const Json& structure) {
  const auto is_like_the_first = [&](const Json& value) {
    return value.is_object() && !value.empty() && value.size() == structure.front().size() &&
           value.contains(structure.front().begin().key());
  };
  return structure.is_object() && structure.size() > 1 && std::ranges::all_of(structure, is_like_the_first);
}

std::string records_from_columns(const Json& structure, const std::string& document) {
  Strings lists;
  Strings members;
  for (const auto& [key, value] : structure.items()) {
    const std::string name = fmt("c{}", lists.size());
    lists.push_back(fmt("unnest(json_extract(json_extract(j, {}), '{}')) AS {}", quoted_text(pointer_to("", key)),
                        value.is_array() ? "$[*]" : "$.*", name));
    members.push_back(fmt("{}, {}", quoted_text(key), name));
  }
  return fmt("(SELECT json_object({}) AS j FROM (SELECT {} FROM {}))", join(members, ", "), join(lists, ", "),
             document);
}

// DuckDB goes down into a value by recursion, with no limit of its own.
Result<> check_nesting(const std::filesystem::path& file, const std::string& origin) {
  constexpr int max_depth = 100;
  std::ifstream stream(file, std::ios::binary);
  std::string block(block_size, '\0');
  std::int64_t depth = 0;
  bool is_quoted = false;
  bool is_escaped = false;
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    for (const char c : std::string_view(block).substr(0, stream.gcount())) {
      if (is_quoted) {
        is_quoted = c != '"' || is_escaped;
        is_escaped = c == '\\' && !is_escaped;
      } else if (c == '"') {
        is_quoted = true;
      } else if (c == ']' || c == '}') {
        --depth;
      } else if ((c == '[' || c == '{') && ++depth > max_depth) {
        return fail(ErrorCode::bad_input, fmt("{} is nested more than {} deep.", origin, max_depth));
      }
    }
  }
  return {};
}

RawTables read_tables(const std::filesystem::path& file, Workspace& workspace) {
  const std::string origin = file.filename().string();
  const TextFile text = TRY(open_text(file, workspace));
  TRY(check_nesting(text.path, origin));
  const std::string values = workspace.fresh_name();
  constexpr std::uintmax_t largest_document = 1U << 30;
  const std::uintmax_t size = std::min(std::filesystem::file_size(text.path) + 1, largest_document);
  const bool is_list = trim(text.head).starts_with('[');
  const Table count = TRY(workspace.bench.query(fmt(
      "CREATE TEMPORARY TABLE {} AS SELECT json AS j FROM read_json_objects({}, format = '{}', compression = "
      "'uncompressed', hive_partitioning = false, maximum_object_size = {})",
      values, file_literal(text.path), is_list ? "array" : "unstructured", std::max<std::uintmax_t>(size, 1U << 20))));
  const RawTable blank{.name = table_name(file), .changes = text.changes};
  if (is_list || as_count(count.at(0).at(0)) != 1)
    return std::vector{TRY(table_of_records(workspace.bench, blank, origin, values))};

  const Json structure = TRY(structure_of(workspace.bench, values));
  if (is_by_column(structure)) {
    TRY(check_width(origin, structure.size()));
    return std::vector{TRY(table_of_records(workspace.bench, blank, origin, records_from_columns(structure, values)))};
  }
  if (is_by_key(structure)) {
    return std::vector{TRY(table_of_records(
        workspace.bench, blank, origin,
        fmt("(SELECT json_merge_patch(json_object('key', e.key), e.value) AS j FROM {}, json_each(j) AS e)", values)))};
  }
  if (structure.contains("columns") && structure.contains("data") && structure["data"].is_array() &&
      !structure["data"].empty() && structure["data"].front().is_array()) {
    return std::vector{TRY(table_of_records(
        workspace.bench, blank, origin,
        fmt("(SELECT to_json(map((j->'columns')::VARCHAR[], unnest((j->'data')::JSON[][]))) AS j FROM {})", values)))};
  }
  std::vector<std::pair<std::string, std::string>> lists;
  if (structure.is_object()) find_lists(structure, "", lists);
  if (lists.empty()) return std::vector{TRY(table_of_records(workspace.bench, blank, origin, values))};
  std::vector<RawTable> tables;
  for (const auto& [key, pointer] : lists) {
    RawTable table = blank;
    if (lists.size() > 1) table.name = key;
    table.changes.push_back(fmt("The records are those under \"{}\".", key));
    const std::string records =
        fmt("(SELECT unnest(json_extract(json_extract(j, {}), '$[*]')) AS j FROM {})", quoted_text(pointer), values);
    tables.push_back(TRY(table_of_records(workspace.bench, table, origin, records)));
  }
  return tables;
}

}  // namespace

RawTables read_json(const std::filesystem::path& file, Workspace& workspace) {
  return read_tables(file, workspace).transform_error([&](const Error& error) {
    return unreadable(file.filename().string(), error);
  });
}

}  // namespace crossfoot::ingest
