#include "warehouse/postgresql_catalog.h"

#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/json.h"
#include "warehouse/limits.h"

namespace crossfoot::warehouse::postgresql {
namespace {

using backend::WarehouseColumn;
using backend::WarehouseTable;
using sql::Reading;
using sql::Type;

// A partition is listed only if it is named, since its parent holds the same rows.
constexpr std::string_view listed_tables = R"(
WITH RECURSIVE listed AS (
  SELECT c.oid, c.relname, c.relkind = 'p' OR (c.relkind = 'r' AND NOT c.relhassubclass) AS keeps_constraints
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname = current_setting('crossfoot.schema') AND has_schema_privilege(n.oid, 'USAGE')
    AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relispopulated AND has_any_column_privilege(c.oid, 'SELECT')
    AND CASE WHEN $1 = '[]' THEN NOT c.relispartition
             ELSE c.relname::text IN (SELECT jsonb_array_elements_text($1::jsonb)) END
  ORDER BY c.relname LIMIT $2))";

constexpr std::string_view columns_query = R"(,
based AS (
  SELECT oid, oid AS base FROM pg_type WHERE typtype <> 'd' AND oid IN (SELECT typbasetype FROM pg_type)
  UNION ALL SELECT t.oid, b.base FROM pg_type t JOIN based b ON t.typbasetype = b.oid)
SELECT l.relname,  a.attname, format_type(a.atttypid, a.atttypmod),
  CASE WHEN t.typtype = 'e' THEN 'anyenum'
       WHEN t.typnamespace = 'pg_catalog'::regnamespace OR (t.typtype = 'b' AND t.typname = 'citext') THEN t.typname
       ELSE '' END
FROM listed l JOIN pg_attribute a ON a.attrelid = l.oid
  LEFT JOIN based b ON b.oid = a.atttypid JOIN pg_type t ON t.oid = coalesce(b.base, a.atttypid)
WHERE a.attnum > 0 AND NOT a.attisdropped AND has_column_privilege(l.oid, a.attnum, 'SELECT')
ORDER BY l.relname, a.attnum)";

// Only keys that hold for every row: not one that is NOT VALID, nor one of a table that others inherit from.
constexpr std::string_view keys_query = R"(
SELECT l.relname, a.attname, target.relname, b.attname
FROM listed l JOIN pg_constraint k ON k.conrelid = l.oid
  JOIN pg_attribute a ON a.attrelid = l.oid AND a.attnum = k.conkey[1]
  LEFT JOIN listed target ON target.oid = k.confrelid AND target.keeps_constraints
  LEFT JOIN pg_attribute b ON b.attrelid = target.oid AND b.attnum = k.confkey[1]
WHERE l.keeps_constraints AND k.convalidated AND cardinality(k.conkey) = 1
  AND has_column_privilege(l.oid, a.attnum, 'SELECT')
  AND (k.contype = 'p' OR (k.contype = 'f' AND has_column_privilege(target.oid, b.attnum, 'SELECT')
       AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = l.oid)))
GROUP BY l.relname, a.attnum, a.attname, target.relname, b.attname
ORDER BY l.relname, a.attnum, target.relname, b.attname)";

constexpr std::string_view settings_query = R"(
SELECT current_setting('crossfoot.schema'), (
  SELECT wanted.name
  FROM unnest(ARRAY['pg_c_utf8', 'C.utf8', 'und-x-icu']) WITH ORDINALITY AS wanted(name, rank)
    JOIN pg_collation c ON c.collname = wanted.name AND c.collnamespace = 'pg_catalog'::regnamespace
  WHERE c.collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding())) AND getdatabaseencoding() <> 'SQL_ASCII'
  ORDER BY wanted.rank LIMIT 1))";

std::pair<Type, Reading> reading_of(std::string_view base_type) {
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, base_type);
  };
  if (is({"bool"})) return {Type::boolean, Reading::as_is};
  if (is({"int2", "int4", "int8"})) return {Type::integer, Reading::as_is};
  if (is({"numeric"})) return {Type::decimal, Reading::as_is};
  if (is({"money"})) return {Type::decimal, Reading::cast};
  if (is({"float4"})) return {Type::real, Reading::through_text};
  if (is({"float8"})) return {Type::real, Reading::as_is};
  if (is({"text", "varchar"})) return {Type::text, Reading::as_is};
  if (is({"bpchar", "uuid", "anyenum", "citext", "name", "inet"})) return {Type::text, Reading::cast};
  if (is({"date"})) return {Type::date, Reading::as_is};
  if (is({"timestamp"})) return {Type::timestamp, Reading::as_is};
  if (is({"timestamptz"})) return {Type::instant, Reading::as_is};
  return {Type::unknown, Reading::as_is};
}

}  // namespace

Result<backend::Catalog> read_catalog(const backend::Warehouse& warehouse, const Strings& only,
                                      const backend::Errand& errand) {
  const Row choice = {json_text(Json(only)), whole(tables_to_list(only))};
  const auto statements = std::to_array<sql::Statement>({{std::string(settings_query)},
                                                         {fmt("{}{}", listed_tables, columns_query), choice},
                                                         {fmt("{}{}", listed_tables, keys_query), choice}});
  const std::vector<Table> results = TRY(warehouse.run(statements, errand));
  const Row& settings = results[0].at(0);
  const std::string schema = to_text(settings[0]);
  if (schema.empty())
    return fail(ErrorCode::warehouse_refused, "This user has no default schema. Add ?schema=NAME to the URL.");

  std::map<std::string, WarehouseTable> tables;
  for (const Row& row : results[1]) {
    WarehouseTable& table = tables[to_text(row[0])];
    table.path = {schema, to_text(row[0])};
    const auto [type, reading] = reading_of(to_text(row[3]));
    table.columns.push_back(WarehouseColumn{{to_text(row[1])}, to_text(row[2]), type, reading});
  }
  TRY(check_listing({std::from_range, std::views::keys(tables)}, only, schema));
  for (const Row& row : results[2]) {
    const auto table = tables.find(to_text(row[0]));
    if (table == tables.end()) continue;
    if (is_null(row[2]))
      table->second.primary_key = to_text(row[1]);
    else
      table->second.foreign_keys.push_back({to_text(row[1]), to_text(row[2]), to_text(row[3])});
  }
  return backend::Catalog{{std::from_range, std::views::values(tables)}, to_text(settings[1])};
}

}  // namespace crossfoot::warehouse::postgresql
