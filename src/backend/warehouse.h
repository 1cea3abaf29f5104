// A connection to a warehouse. It sends whatever it is given, so only a Backend may be made of it.
// Safe to use from several threads.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "backend/meter.h"
#include "core/cancellation.h"
#include "core/text.h"
#include "sql/statement.h"
#include "sql/types.h"

namespace crossfoot::backend {

enum class Engine { postgresql, trino, bigquery };

constexpr auto enum_names(Engine /*tag*/) {
  return std::to_array<std::string_view>({"postgresql", "trino", "bigquery"});
}

struct WarehouseColumn {
  Strings path;                         // its name, after those of the records that it lies in
  std::string declared;                 // its type, in the warehouse's words
  sql::Type type = sql::Type::unknown;  // so for one that cannot be read
  sql::Reading reading = sql::Reading::as_is;
};

// Of one column.
struct ForeignKey {
  std::string column;
  std::string table;
  std::string key;
};

struct WarehouseTable {
  Strings path;  // in full, as a statement names it
  std::vector<WarehouseColumn> columns;
  std::string primary_key;               // if it is one column
  std::vector<ForeignKey> foreign_keys;  // to tables of the same schema
  bool can_sample = false;               // by BigQuery's TABLESAMPLE
  std::string stamp;                     // changes whenever its rows do; empty where nothing is sure to
};

struct Catalog {
  std::vector<WarehouseTable> tables;  // in order of name
  std::string case_collation;          // PostgreSQL's, under which lower() knows all of Unicode; empty for none
};

struct Errand {
  std::chrono::steady_clock::time_point deadline;
  const Cancellation& cancellation;
  Meter& meter;
};

// Errors are `cancelled`, `timed_out`, `warehouse_unavailable`, `warehouse_refused` (credentials, rights, or no such
// database), `over_quota`, `over_byte_cap` and `query_failed`. Their messages name the cause, and hold no credential
// and no value from a row; that of `query_failed` is only the warehouse's name for the kind of error.
class Warehouse {
 public:
  virtual ~Warehouse() = default;
  [[nodiscard]] virtual Engine engine() const = 0;
  // Who reads what, with no secret: two connections with the same identity see the same rows.
  [[nodiscard]] virtual std::string identity() const = 0;
  // The tables and views of its one schema, or only those named.
  [[nodiscard]] virtual Result<Catalog> catalog(const Strings& only, const Errand& errand) const = 0;
  // Every row of each statement, or an error. Only PostgreSQL gives several statements one snapshot.
  [[nodiscard]] virtual Result<std::vector<Table>> run(std::span<const sql::Statement> statements,
                                                       const Errand& errand) const = 0;
};

// A longer result is an error.
constexpr std::size_t max_warehouse_rows = 500'000;

}  // namespace crossfoot::backend
