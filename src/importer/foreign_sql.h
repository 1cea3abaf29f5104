// Rewrites another tool's SQL as an expression of a model file, or says what in it has no equal there.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "importer/import.h"
#include "importer/tokens.h"

namespace crossfoot::importer {

struct Term {
  enum class Kind {
    other,
    name,     // a column, a metric or an input
    text,     // a literal
    time,     // known to be a date or a timestamp
    divisor,  // was nullif(…, 0), which a metric has only as part of a division
  };
  std::string text;
  Kind kind = Kind::other;
};

// What the names in an expression stand for. What has no function here is not allowed.
struct Names {
  std::function<Result<Term>(const Strings& dotted)> column;
  std::function<Result<Term>(const Call&)> call;
  std::function<Result<Term>(const Strings& dotted)> metric;
  // Told that an aggregate begins, with the table of `count(table.*)`.
  std::function<Result<>(const std::string& starred)> aggregate;
  // The table whose rows have all the columns read since then.
  std::function<Result<std::string>()> grain;
  // Told where databases disagree about what some SQL means.
  std::function<void(Remark)> differs;
};

// A value for each row.
Result<Term> row_expression(std::string_view sql, const Names& names);
// Arithmetic over metrics or aggregates.
Result<Term> metric_expression(std::string_view sql, const Names& names);

// A fraction as the whole number of percent that `percentile` takes.
Result<std::string> whole_percent(const std::string& fraction);

}  // namespace crossfoot::importer
