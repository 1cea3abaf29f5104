// The last check before a statement runs. It trusts nothing about how the text was made: every node of DuckDB's own
// parse must be on a list, and so must every token of a warehouse's statement.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "core/error.h"
#include "sql/render.h"
#include "sql/schema.h"

namespace crossfoot::sql {

class Parser {
 public:
  virtual ~Parser() = default;
  // DuckDB's parse of the text, as json_serialize_sql writes it.
  [[nodiscard]] virtual Result<std::string> parse(std::string_view text) const = 0;
};

using TableNames = std::set<std::string, std::less<>>;

class GuardedStatement;

// Allows one SELECT over `tables`, calling only the functions that the dialect writes.
Result<GuardedStatement> guard(Statement statement, const Parser& parser, const TableNames& tables);

// The same for a warehouse, whose tables are those of the schema.
Result<GuardedStatement> guard(Statement statement, const Dialect& dialect, const Schema& schema);

class GuardedStatement {
 public:
  const Statement* operator->() const { return &statement_; }
  const Statement& operator*() const { return statement_; }

 private:
  friend Result<GuardedStatement> guard(Statement, const Parser&, const TableNames&);
  friend Result<GuardedStatement> guard(Statement, const Dialect&, const Schema&);
  explicit GuardedStatement(Statement statement) : statement_(std::move(statement)) {}

  Statement statement_;
};

}  // namespace crossfoot::sql
