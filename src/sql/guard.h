// The last check before a statement runs. It trusts nothing about how the text was made: every token must be a quoted
// name, a number, a parameter or on the dialect's list.
#pragma once

#include <set>
#include <string>

#include "core/error.h"
#include "sql/render.h"
#include "sql/schema.h"

namespace crossfoot::sql {

using TableNames = std::set<std::string, std::less<>>;

class GuardedStatement;

// Allows one SELECT over DuckDB's `tables`, calling only the functions that the dialect writes.
Result<GuardedStatement> guard(Statement statement, const TableNames& tables);

// The same for a warehouse, whose tables are those of the schema.
Result<GuardedStatement> guard(Statement statement, const Dialect& dialect, const Schema& schema);

class GuardedStatement {
 public:
  const Statement* operator->() const { return &statement_; }
  const Statement& operator*() const { return statement_; }

 private:
  friend Result<GuardedStatement> guard(Statement, const TableNames&);
  friend Result<GuardedStatement> guard(Statement, const Dialect&, const Schema&);
  explicit GuardedStatement(Statement statement) : statement_(std::move(statement)) {}

  Statement statement_;
};

}  // namespace crossfoot::sql
