// A database that runs guarded statements, and nothing else. Safe to use from several threads.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "core/cancellation.h"
#include "sql/for_warehouse.h"
#include "sql/guard.h"
#include "sql/parser.h"

namespace crossfoot::backend {

// Some queries as one database takes them.
struct Batch {
  std::vector<sql::GuardedStatement> statements;  // one for each query, or one for them all
  std::vector<sql::WarehouseQuery> layouts;       // of each statement, for a warehouse
};

struct KeptTable {
  std::string name;
  std::shared_ptr<const void> lease;  // it lasts at least as long as this
};

class Backend : public sql::Parser {
 public:
  // Whether only one statement has one snapshot, so that a batch becomes one.
  [[nodiscard]] virtual bool fuses() const { return false; }
  [[nodiscard]] virtual Result<Batch> prepare(std::span<const sql::Query> queries,
                                              const sql::TableNames& tables) const = 0;
  // One table for each query, all from one read-only snapshot. The time limit covers them together.
  [[nodiscard]] virtual Result<std::vector<Table>> run(const Batch& batch, std::chrono::milliseconds time_limit,
                                                       const Cancellation& cancellation) const = 0;
  // The rows of the batch's one query, as a table in memory that later statements may read. Never in a warehouse.
  [[nodiscard]] virtual Result<KeptTable> keep(const Batch& /*batch*/, std::chrono::milliseconds /*time_limit*/,
                                               const Cancellation& /*cancellation*/) const {
    return fail(ErrorCode::unsupported, "This database keeps no tables for Crossfoot.");
  }
};

}  // namespace crossfoot::backend
