#include "warehouse/bigquery_catalog.h"

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "net/lenient_json.h"
#include "net/url.h"
#include "warehouse/bigquery_values.h"
#include "warehouse/limits.h"

namespace crossfoot::warehouse::bigquery {
namespace {

using backend::WarehouseColumn;
using backend::WarehouseTable;
using net::list_at;
using net::part_at;
using net::text_at;

constexpr std::size_t calls_at_once = 6;

// Leaves out wildcards, partition decorators and whatever could end a quoted name.
bool is_table_name(std::string_view name) {
  return !name.empty() && is_utf8(name) && std::ranges::all_of(name, [](char c) {
    return !is_ascii(c) || is_alphanumeric(c) || std::string_view("_- ").contains(c);
  });
}

std::string tables_of(const Dataset& dataset) {
  return fmt("projects/{}/datasets/{}/tables", dataset.project, dataset.name);
}

Result<std::set<std::string>> list_tables(const Service& service, const Dataset& dataset, const TimeLimit& limit) {
  std::set<std::string> names;
  std::set<std::string> tokens;
  std::string token;
  do {
    const auto page = service.call({.target = fmt("{}?maxResults={}{}", tables_of(dataset), max_unnamed_tables + 1,
                                                  token.empty() ? "" : "&pageToken=" + net::url_encoded(token))},
                                   limit);
    if (!page) return std::unexpected(page.error().error);
    if (page->contains("tables") && !page->at("tables").is_array()) return malformed("holds no list of tables");
    for (const Json& table : list_at(*page, "/tables")) {
      const std::string name = text_at(table, "/tableReference/tableId");
      if (!is_table_name(name)) return malformed("lists a table with no proper name");
      names.insert(name);
    }
    if (names.size() > max_unnamed_tables)
      return fail(ErrorCode::warehouse_refused,
                  fmt("The dataset {} has more than {} tables. Add ?tables=a,b to the URL to name those to ask about.",
                      dataset.name, max_unnamed_tables));
    token = text_at(*page, "/nextPageToken");
    if (!tokens.insert(token).second) return malformed("repeats a page");
  } while (!token.empty());
  return names;
}

Result<> add_columns(std::span<const Json> fields, const WarehouseColumn& record,
                     std::vector<WarehouseColumn>& columns) {
  for (const Json& field : fields) {
    const std::string name = text_at(field, "/name");
    const std::string type = text_at(field, "/type");
    const std::string mode = text_at(field, "/mode");
    if (name.empty() || type.empty()) return malformed("holds a column with no name or no type");
    WarehouseColumn column{
        .path = record.path, .declared = mode == "REPEATED" ? fmt("ARRAY<{}>", type) : type, .type = type_of(field)};
    column.path.push_back(name);
    if (column.declared == "GEOGRAPHY") column.reading = sql::Reading::geography;
    if (column.declared == "RECORD" || column.declared == "STRUCT") {
      TRY(add_columns(list_at(field, "/fields"), column, columns));
    } else {
      columns.push_back(std::move(column));
    }
  }
  return {};
}

void add_keys(const Json& constraints, const Dataset& dataset, WarehouseTable& table) {
  if (list_at(constraints, "/primaryKey/columns").size() == 1)
    table.primary_key = text_at(constraints, "/primaryKey/columns/0");
  for (const Json& constraint : list_at(constraints, "/foreignKeys")) {
    const auto pairs = list_at(constraint, "/columnReferences");
    const auto target = [&](const std::string& part) { return text_at(constraint, "/referencedTable/" + part); };
    if (pairs.size() != 1 || target("projectId") != dataset.project || target("datasetId") != dataset.name) continue;
    backend::ForeignKey key{text_at(pairs[0], "/referencingColumn"), target("tableId"),
                            text_at(pairs[0], "/referencedColumn")};
    if (!key.column.empty() && !key.table.empty() && !key.key.empty()) table.foreign_keys.push_back(std::move(key));
  }
}

Result<WarehouseTable> describe(const Json& metadata, const Dataset& dataset, const std::string& name) {
  if (text_at(metadata, "/tableReference/tableId").empty()) return malformed("describes no table");
  WarehouseTable table{.path = {dataset.project, dataset.name, name}};
  TRY(add_columns(list_at(metadata, "/schema/fields"), {}, table.columns));
  add_keys(part_at(metadata, "/tableConstraints"), dataset, table);
  const bool is_plain = text_at(metadata, "/type") == "TABLE" && !metadata.contains("externalDataConfiguration") &&
                        !metadata.contains("biglakeConfiguration");
  table.can_sample = is_plain;
  const auto modified = count_at(metadata, "/lastModifiedTime");
  const auto rows = count_at(metadata, "/numRows");
  // Streamed rows move neither figure until they leave the buffer.
  if (is_plain && modified && rows && !metadata.contains("streamingBuffer"))
    table.stamp = fmt("{}:{}", *modified, *rows);
  return table;
}

}  // namespace

Result<backend::Catalog> read_catalog(const Service& service, const Dataset& dataset, const Strings& only,
                                      const TimeLimit& limit) {
  if (!std::ranges::all_of(only, is_table_name))
    return fail(ErrorCode::warehouse_refused,
                "A BigQuery table's name holds only letters, digits, underscores, dashes and spaces. Check ?tables=.");
  const Strings names(std::from_range,
                      only.empty() ? TRY(list_tables(service, dataset, limit)) : std::set(only.begin(), only.end()));

  // One that was dropped since it was listed stays without columns.
  std::vector<Result<WarehouseTable>> tables(names.size());
  std::atomic<std::size_t> next = 0;
  const auto fetch = [&] {
    for (std::size_t i = next++; i < names.size(); i = next++) {
      const auto metadata = service.call({.target = tables_of(dataset) + "/" + net::url_encoded(names[i])}, limit);
      if (metadata) {
        tables[i] = describe(*metadata, dataset, names[i]);
      } else if (!only.empty() || metadata.error().reason != "notFound") {
        tables[i] = std::unexpected(metadata.error().error);
      }
      if (!tables[i]) next = names.size();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(calls_at_once, names.size())) others.emplace_back(fetch);
    fetch();
  }

  backend::Catalog catalog;
  for (Result<WarehouseTable>& fetched : tables) {
    WarehouseTable table = TRY(std::move(fetched));
    if (!only.empty() || !table.columns.empty()) catalog.tables.push_back(std::move(table));
  }
  return catalog;
}

}  // namespace crossfoot::warehouse::bigquery
