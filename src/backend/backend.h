// A database that runs guarded statements, and nothing else. Safe to use from several threads.
#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "core/cancellation.h"
#include "sql/guard.h"

namespace crossfoot::backend {

class Backend : public sql::Parser {
 public:
  [[nodiscard]] virtual const sql::Dialect& dialect() const = 0;
  // One table for each statement, all from one read-only snapshot. The time limit covers them together.
  [[nodiscard]] virtual Result<std::vector<Table>> run(std::span<const sql::GuardedStatement> statements,
                                                       std::chrono::milliseconds time_limit,
                                                       const Cancellation& cancellation) const = 0;
};

}  // namespace crossfoot::backend
