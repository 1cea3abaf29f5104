#include "support/warehouses.h"

#include <gtest/gtest.h>
#include <libpq-fe.h>

#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>
#include <ranges>
#include <stdexcept>
#include <thread>

#include "core/enums.h"
#include "core/secret.h"
#include "net/environment.h"
#include "net/http.h"
#include "net/lenient_json.h"
#include "net/url.h"
#include "warehouse/connect.h"

namespace crossfoot::test {
namespace {

using backend::Engine;
using sql::Type;

std::string address_of(Engine engine) {
  switch (engine) {
    case Engine::postgresql: return net::variable("CROSSFOOT_TEST_POSTGRESQL");
    case Engine::trino: return net::variable("CROSSFOOT_TEST_TRINO");
    case Engine::bigquery: return net::variable("BIGQUERY_EMULATOR_HOST");
  }
  std::unreachable();
}

std::string postgresql_url() { return fmt("postgresql://crossfoot@{}/crossfoot", address_of(Engine::postgresql)); }

[[noreturn]] void give_up(const std::string& reason, const std::string& request) {
  throw std::runtime_error(fmt("{}\nin: {}", reason, request.substr(0, 500)));
}

Json call(const net::Request& request) {
  const auto response = net::send(request, {.seconds = 120}, Cancellation());
  if (!response) give_up("no response", request.url);
  if (response->status >= 300) give_up(response->body, request.body);
  return net::json_or_null(response->body);
}

void run_on_postgresql(const std::string& schema, const std::string& sql) {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> link(PQconnectdb(postgresql_url().c_str()), PQfinish);
  if (PQstatus(link.get()) != CONNECTION_OK) give_up(PQerrorMessage(link.get()), sql);
  PQclear(PQexec(link.get(), fmt("SET client_min_messages = error; SET search_path = {}", schema).c_str()));
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(link.get(), sql.c_str()), PQclear);
  if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) give_up(PQerrorMessage(link.get()), sql);
}

void run_on_trino(const std::string& catalog, const std::string& schema, const std::string& sql) {
  const std::vector<net::Header> headers = {
      {"X-Trino-User", "test"}, {"X-Trino-Catalog", catalog}, {"X-Trino-Schema", schema}};
  net::Request request{"POST", fmt("http://{}/v1/statement", address_of(Engine::trino)), headers, sql};
  while (!request.url.empty()) {
    const Json page = call(request);
    if (page.contains("error")) give_up(net::text_at(page, "/error/message"), sql);
    request = {"GET", net::text_at(page, "/nextUri"), headers};
  }
}

Json call_bigquery(const std::string& method, const std::string& path, const Json& body = {}) {
  const Json reply = call({method,
                           fmt("http://{}/bigquery/v2/projects/test/{}", address_of(Engine::bigquery), path),
                           {{"Content-Type", "application/json"}},
                           body.is_null() ? "" : json_text(body)});
  if (reply.contains("errors") || reply.contains("insertErrors"))
    give_up(json_text(reply).substr(0, 1000), json_text(body));
  return reply;
}

std::string enclosed(const std::string& text, const std::string& mark) {
  return mark + replaced(text, mark, mark + mark) + mark;
}

std::string type_name(Engine engine, const TypedTable& table, std::size_t column) {
  int scale = 0;
  int whole_digits = 0;
  for (const Row& row : table.rows) {
    if (const auto* exact = std::get_if<Decimal>(&row.at(column))) {
      scale = std::max(scale, exact->scale);
      whole_digits = std::max(whole_digits, exact->digits() - exact->scale);
    }
  }
  // As tables usually have it: 38 digits would leave Trino no room to multiply.
  const std::string decimal = fmt("decimal({}, {})", std::max(18, whole_digits + scale), scale);
  const auto one_of = [&](std::string postgresql, std::string trino, std::string bigquery) {
    return std::move(engine == Engine::postgresql ? postgresql : engine == Engine::trino ? trino : bigquery);
  };
  switch (table.columns[column].second) {
    case Type::unknown: throw std::invalid_argument("a column needs a type");
    case Type::boolean: return "BOOLEAN";
    case Type::integer: return one_of("bigint", "bigint", "INTEGER");
    case Type::decimal: return one_of(decimal, decimal, scale <= 9 && whole_digits <= 29 ? "NUMERIC" : "BIGNUMERIC");
    case Type::real: return one_of("double precision", "double", "FLOAT");
    case Type::text: return one_of("text", "varchar", "STRING");
    case Type::date: return "DATE";
    case Type::timestamp: return one_of("timestamp", "timestamp(6)", "DATETIME");
    case Type::instant: return one_of("timestamptz", "timestamp(6) with time zone", "TIMESTAMP");
  }
  std::unreachable();
}

// Trino keeps each instant's own zone, so one that is not UTC shows whether a query converts it.
std::string cell_text(const Value& value, Type type) {
  const auto* moment = std::get_if<Timestamp>(&value);
  if (moment == nullptr) return to_text(value);
  if (type != Type::instant) return replaced(moment->iso(), "T", " ");
  return replaced(Timestamp{moment->micros - micros_per_day / 3}.iso(), "T", " ") + "-08:00";
}

// Every cell is text, or null.
Json cells_of(const Row& row, const TypedTable& table) {
  Json cells = Json::array();
  for (const auto& [value, column] : std::views::zip(row, table.columns))
    cells.push_back(is_null(value) ? Json() : Json(cell_text(value, column.second)));
  return cells;
}

void load_into_bigquery(const std::string& dataset, const std::string& name, const TypedTable& table) {
  Json fields = Json::array();
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    fields.push_back({{"name", table.columns[i].first}, {"type", type_name(Engine::bigquery, table, i)}});
  const std::string tables = fmt("datasets/{}/tables", dataset);
  call_bigquery("POST", tables,
                {{"tableReference", {{"projectId", "test"}, {"datasetId", dataset}, {"tableId", name}}},
                 {"schema", {{"fields", fields}}}});
  Json rows = Json::array();
  for (const Row& row : table.rows) {
    const Json cells = cells_of(row, table);
    Json record = Json::object();
    for (std::size_t i = 0; i < cells.size(); ++i) record[table.columns[i].first] = cells[i];
    rows.push_back({{"json", std::move(record)}});
  }
  if (!rows.empty()) call_bigquery("POST", fmt("{}/{}/insertAll", tables, net::url_encoded(name)), {{"rows", rows}});
}

// The rows as JSON arrays, each short enough for one of Trino's statements.
Strings batches_of(const TypedTable& table) {
  constexpr std::size_t max_size = 400'000;
  Strings batches;
  for (const Row& row : table.rows) {
    const bool is_new = batches.empty() || batches.back().size() > max_size;
    if (is_new) batches.emplace_back();
    batches.back() += (is_new ? "[" : ",") + json_text(cells_of(row, table));
  }
  for (std::string& batch : batches) batch += "]";
  return batches;
}

std::string described(const Error& error) { return fmt("{}: {}", name_of(error.code), error.message); }

bool control(const std::string& action, Engine engine) {
  const std::string command = fmt("{} --{} {}", enclosed(SOURCE_FOLDER "/scripts/warehouses.sh", "'"), action,
                                  engine == Engine::trino ? "worker" : "postgresql");
  return engine != Engine::bigquery && std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
}

}  // namespace

// BIGQUERY_EMULATOR_HOST alone could be the user's own.
bool is_running(Engine engine) {
  return !net::variable("CROSSFOOT_TEST_SERVERS").empty() && !address_of(engine).empty();
}

TestSchema::TestSchema(Engine engine, const TypedTables& tables, Storage storage)
    : engine_(engine),
      name_("test_" + random_hex(8)),
      trino_catalog_(storage == Storage::files ? "iceberg" : "memory") {
  if (!is_running(engine)) throw std::logic_error("the server is not running");
  if (engine == Engine::bigquery)
    call_bigquery("POST", "datasets", {{"datasetReference", {{"projectId", "test"}, {"datasetId", name_}}}});
  else
    execute("CREATE SCHEMA " + name_);
  try {
    for (const auto& [table_name, table] : tables) load(table_name, table);
  } catch (const std::exception&) {
    drop();
    throw;
  }
}

TestSchema::~TestSchema() { drop(); }

std::string TestSchema::url() const {
  switch (engine_) {
    case Engine::postgresql: return fmt("{}?schema={}", postgresql_url(), name_);
    case Engine::trino: return fmt("trino://test@{}/{}/{}", address_of(engine_), trino_catalog_, name_);
    case Engine::bigquery: return "bigquery://test/" + name_;
  }
  std::unreachable();
}

void TestSchema::execute(const std::string& sql) const {
  switch (engine_) {
    case Engine::postgresql: run_on_postgresql(name_, sql); break;
    case Engine::trino: run_on_trino(trino_catalog_, name_, sql); break;
    case Engine::bigquery:
      call_bigquery("POST", "queries",
                    {{"query", sql},
                     {"useLegacySql", false},
                     {"timeoutMs", 120'000},
                     {"defaultDataset", {{"projectId", "test"}, {"datasetId", name_}}}});
  }
}

// Rows travel as one JSON literal, since Trino takes milliseconds to plan each row of a VALUES list.
void TestSchema::load(const std::string& table_name, const TypedTable& table) const {
  if (engine_ == Engine::bigquery) return load_into_bigquery(name_, table_name, table);
  const bool is_trino = engine_ == Engine::trino;
  Strings columns;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    columns.push_back(fmt("CAST({} AS {}) AS {}", is_trino ? fmt("cells[{}]", i + 1) : fmt("cells->>{}", i),
                          type_name(engine_, table, i), enclosed(table.columns[i].first, "\"")));
  }
  const std::string target = enclosed(table_name, "\"");
  std::string start = fmt("CREATE TABLE {} AS", target);
  for (const std::string& batch : table.rows.empty() ? Strings{"[]"} : batches_of(table)) {
    const std::string rows = is_trino
                                 ? fmt("UNNEST(CAST(json_parse({}) AS array(array(varchar))))", enclosed(batch, "'"))
                                 : fmt("jsonb_array_elements({})", enclosed(batch, "'"));
    execute(fmt("{} SELECT {} FROM {} AS given(cells)", start, join(columns, ", "), rows));
    start = "INSERT INTO " + target;
  }
  if (!is_trino) execute("ANALYZE " + target);
}

void TestSchema::drop() const try {
  if (engine_ == Engine::bigquery)
    call_bigquery("DELETE", fmt("datasets/{}?deleteContents=true", name_));
  else
    execute(fmt("DROP SCHEMA {} CASCADE", name_));
} catch (const std::exception& error) {
  ADD_FAILURE() << "The schema was not dropped: " << error.what();
}

BareWarehouse::BareWarehouse(const std::string& url, backend::ByteCaps caps) : meter(caps) {
  const auto made = warehouse::parse_address(url).and_then(warehouse::connect);
  if (!made) throw std::invalid_argument(described(made.error()));
  connection = *made;
}

Result<backend::Catalog> BareWarehouse::catalog(const Strings& only) {
  return connection->catalog(only, {std::chrono::steady_clock::now() + time_limit, cancellation, meter});
}

Result<std::vector<Table>> BareWarehouse::run(const std::vector<sql::Statement>& statements) {
  return connection->run(statements, {std::chrono::steady_clock::now() + time_limit, cancellation, meter});
}

std::string BareWarehouse::ask(const std::string& sql, const Row& parameters) {
  const auto tables = run({{sql, parameters}});
  if (!tables) return described(tables.error());
  Strings rows;
  for (const Row& row : tables->at(0))
    rows.push_back(join({std::from_range, row | std::views::transform(to_text)}, "|"));
  return join(rows, ";");
}

bool BareWarehouse::comes_to_answer(const std::string& sql, const std::string& answer) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(15);
  while (ask(sql) != answer) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

std::string outline_of(const Result<backend::Catalog>& catalog) {
  if (!catalog) return described(catalog.error());
  const Strings types = {"unknown", "boolean", "integer", "decimal", "real", "text", "date", "timestamp", "instant"};
  const Strings readings = {"", " by cast", " through text", " as geography"};
  Strings lines;
  for (const backend::WarehouseTable& table : catalog->tables) {
    Strings parts;
    for (const backend::WarehouseColumn& column : table.columns) {
      parts.push_back(fmt("{} {}{}", join(column.path, "."), types.at(std::to_underlying(column.type)),
                          readings.at(std::to_underlying(column.reading))));
    }
    if (!table.primary_key.empty()) parts.push_back("key " + table.primary_key);
    for (const auto& [column, target, key] : table.foreign_keys)
      parts.push_back(fmt("{} to {}.{}", column, target, key));
    lines.push_back(fmt("{}: {}", table.path.back(), join(parts, ", ")));
  }
  return join(lines, "\n");
}

TypedTable awkward_values() {
  const Decimal widest{power_of_ten(max_decimal_digits) - 1, 9};
  const Date first = *Date::of(1, 1, 1);
  const Date last = *Date::of(9999, 12, 31);
  const Timestamp leap_day{Date::of(2024, 2, 29)->days * micros_per_day};
  TypedTable table{{{"id", Type::integer},
                    {"flag", Type::boolean},
                    {"whole", Type::integer},
                    {"exact", Type::decimal},
                    {"inexact", Type::real},
                    {"words", Type::text},
                    {"day", Type::date},
                    {"clock", Type::timestamp},
                    {"moment", Type::instant}},
                   {{whole(1), true, whole(INT64_MAX), widest, 0.1 + 0.2, "'); DROP TABLE t; -- \\' ? $1 \"\n\t\\",
                     first, Timestamp{-1}, leap_day},
                    {whole(2), false, whole(INT64_MIN), Decimal{-1, 9}, -1.7976931348623157e308, "É😀 /* U&'\\0041' ",
                     last, leap_day, Timestamp{1}},
                    {whole(3), false, whole(9'007'199'254'740'993), Decimal{0, 9}, 5e-324, "", Date{},
                     Timestamp{(last.days + 1) * micros_per_day - 1}, Timestamp{-1}}}};
  table.rows.emplace_back(table.columns.size())[0] = whole(4);
  return table;
}

Outage::Outage(Engine engine) : engine_(engine) {
  if (!control("kill", engine)) throw std::runtime_error("the server could not be killed");
}

Outage::~Outage() { EXPECT_TRUE(control("restart", engine_)) << "The server did not come back."; }

}  // namespace crossfoot::test
