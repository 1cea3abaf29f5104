// The servers that `./dev test all` starts, and tables put into them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "backend/warehouse.h"

namespace crossfoot::test {

struct TypedTable {
  std::vector<std::pair<std::string, sql::Type>> columns;
  Table rows;  // an instant is a Timestamp in UTC
};

using TypedTables = std::map<std::string, TypedTable>;

// A test of an engine that is not running must skip.
bool is_running(backend::Engine engine);

// A schema or dataset of its own, which is dropped again. Failures throw.
class TestSchema {
 public:
  // Trino's memory is quick, but is lost with the worker and counts no bytes. The other engines ignore this.
  enum class Storage { memory, files };

  explicit TestSchema(backend::Engine engine, const TypedTables& tables = {}, Storage storage = Storage::memory);
  TestSchema(const TestSchema&) = delete;
  ~TestSchema();

  [[nodiscard]] const std::string& name() const { return name_; }
  // For --data.
  [[nodiscard]] std::string url() const;
  // Any statement, with this schema as the default.
  void execute(const std::string& sql) const;

 private:
  void load(const std::string& table_name, const TypedTable& table) const;
  void drop() const;

  backend::Engine engine_;
  std::string name_;
  std::string trino_catalog_;
};

// A connection with nothing in front of it. Each call has the same time, cancellation and meter.
class BareWarehouse {
 public:
  // Throws for a mistake in the URL.
  explicit BareWarehouse(const std::string& url, backend::ByteCaps caps = {});

  Result<backend::Catalog> catalog(const Strings& only = {});
  Result<std::vector<Table>> run(const std::vector<sql::Statement>& statements);
  // The rows as "1|a;2|b", or the error as "code: message".
  std::string ask(const std::string& sql, const Row& parameters = {});
  // Asks again and again for some seconds.
  bool comes_to_answer(const std::string& sql, const std::string& answer);

  std::shared_ptr<const backend::Warehouse> connection;
  std::chrono::milliseconds time_limit{60'000};
  Cancellation cancellation;
  backend::Meter meter;
};

// Of a BareWarehouse's catalog: a line for each table, or the error.
std::string outline_of(const Result<backend::Catalog>& catalog);
// A column of each type, with extreme values, text that looks like SQL, and a row of nulls. `id` orders the rows.
TypedTable awkward_values();

// PostgreSQL, or Trino's worker, is killed without warning, and is serving again once this has been destroyed. Only
// for suites named Outage*, which run alone.
class Outage {
 public:
  explicit Outage(backend::Engine engine);
  Outage(const Outage&) = delete;
  ~Outage();

 private:
  backend::Engine engine_;
};

}  // namespace crossfoot::test
