// The recursive descent behind foreign_sql.h: operators are in foreign_sql.cpp, and functions in foreign_functions.cpp.
// Both languages have the same precedence, so it keeps the author's parentheses and adds none.
#pragma once

#include <utility>
#include <vector>

#include "importer/foreign_sql.h"

namespace crossfoot::importer {

class SqlReader {
 public:
  SqlReader(std::vector<Token> tokens, const Names& names, bool in_rows)
      : tokens_(std::move(tokens)), names_(names), in_rows_(in_rows) {}

  Result<Term> whole() &&;

 private:
  Result<Term> expression();
  Result<Term> logic();
  Result<Term> predicate();
  Result<Term> membership(const Term& left);
  Result<Term> arithmetic();
  Result<Term> operand();
  Result<Term> primary();
  Result<Term> name();
  Result<Term> choice();

  Result<Term> call(const std::string& function);
  Result<Term> scalar(const std::string& function);
  Result<Term> calendar_call(const std::string& function);
  Result<Term> aggregate(const std::string& function);
  Result<Term> cast(Term value);
  Result<std::vector<Term>> arguments();

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  // The next word or symbol in lower case; empty before anything else.
  [[nodiscard]] std::string next_word(std::size_t ahead = 0) const;
  bool accept(std::string_view word);
  Result<> expect(std::string_view word);
  [[nodiscard]] std::unexpected<Error> unexpected() const;

  std::vector<Token> tokens_;
  const Names& names_;
  bool in_rows_;  // rather than between the aggregates of a metric
  std::size_t at_ = 0;
  int depth_ = 0;
  int loose_divisors_ = 0;
};

// A text literal as the date or timestamp that it spells; anything else as it is.
Term as_time(const Term& term);

}  // namespace crossfoot::importer
