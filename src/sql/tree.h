// The SQL that Crossfoot can write, as values. It has no node for raw text: names are quoted and values are bound.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/text.h"
#include "core/trees.h"
#include "core/value.h"
#include "sql/types.h"

namespace crossfoot::sql {

// A dialect spells each of these; the operands are in the order given.
enum class Op {
  always,
  null,
  all_of,
  any_of,
  not_true,  // false or unknown
  negation,
  is_null,
  is_not_null,
  not_distinct,  // equal, or both null
  less,
  at_most,
  equal,
  at_least,
  greater,
  in_list,   // value, candidates...
  in_query,  // value, subquery
  minus,
  plus,
  times,
  remainder,  // with the sign of the first
  concat,
  add_days,        // date, whole number
  add_months,      // date or timestamp, whole number
  add_seconds,     // timestamp, whole number
  micros_between,  // earlier, later
  ratio,           // in floating point; null on division by zero
  coalesce,        // value, fallback
  if_else,         // condition, then, otherwise
  significant,     // to twelve digits, so that floating-point figures which differ by rounding alone tie
  nullif,
  least,
  greatest,
  abs,
  square_root,
  floor,
  ceil,
  round,  // value, places
  to_integer,
  to_real,
  to_text,
  days_between,  // earlier, later
  year,
  uppercase,
  lowercase,
  contains,  // text, part
  starts_with,
  ends_with,
  position_in,  // value, candidates...
  start_of_day,
  start_of_week,
  start_of_month,
  start_of_quarter,
  start_of_year,
  hour,
  weekday,  // Monday is 1
  day_of_month,
  month_of_year,
  quarter_of_year,
  fresh_id,  // another value for each row, in a warehouse

  // The rest are what `for_warehouse` writes, where a spelling depends on a type.
  choose,         // value, otherwise, then pairs of a match and its result
  exact_product,  // of decimals
  round_real,
  nearest_even,  // whole number, of a real
  parse_real,    // null where the text is no number
  parse_decimal,
  finite_real,  // else null
  finite_decimal,
  geography_text,
  without_padding,
  bytewise,       // text, to be ordered by its code points
  partition_key,  // of a real
  in_utc,         // an instant as a timestamp
  to_instant,
};

enum class Fold {
  count_rows,
  count,
  count_distinct,
  sum,
  mean,
  quantile,
  min,
  max,
  stddev,
  variance,
  all_true,
  any_true
};

struct Expr;
struct Select;

struct ColumnRef {
  std::string table;
  std::string name;
  bool operator==(const ColumnRef&) const = default;
};
struct Parameter {
  Value value;
  bool operator==(const Parameter&) const = default;
};
// Part of the statement's structure, never a value from a question.
struct Constant {
  std::int64_t number;
  bool operator==(const Constant&) const = default;
};
struct Operation {
  Op op;
  std::vector<Expr> operands;
  bool operator==(const Operation&) const = default;
};
struct Aggregation {
  Fold fold;
  std::vector<Expr> operands;  // a quantile takes the value and the fraction
  std::optional<Box<Expr>> filter;
  std::optional<std::vector<Expr>> over;  // a partition, where it is a window
  bool operator==(const Aggregation&) const = default;
};
// Nulls come last either way.
struct Ordering {
  Box<Expr> by;
  bool descending = false;
  bool operator==(const Ordering&) const = default;
};
struct Ranking {
  bool ties_share = true;
  std::vector<Expr> partition;
  std::vector<Ordering> order;
  bool operator==(const Ranking&) const = default;
};
struct Subquery {
  Box<Select> select;
  bool operator==(const Subquery&) const = default;
};

struct Cast {
  Box<Expr> value;
  Type type;
  bool operator==(const Cast&) const = default;
};
// A column of the warehouse's table that is the select's only source.
struct StoredRef {
  Strings path;
  Type type;
  bool operator==(const StoredRef&) const = default;
};
constexpr const char* stored_alias = "stored";

struct Expr {
  std::variant<ColumnRef, Parameter, Constant, Operation, Aggregation, Ranking, Subquery, Cast, StoredRef> node;
  bool operator==(const Expr&) const = default;
};

// One row for each bucket, in a date column named "bucket".
struct BucketSeries {
  Date first;
  Date last;
  Grain grain;
  bool operator==(const BucketSeries&) const = default;
};

// Bound values, in the columns value_1, value_2 and so on. There is at least one row.
struct Literals {
  Table rows;
  bool operator==(const Literals&) const = default;
};

// A warehouse's table, by its own name.
struct StoredName {
  Strings path;
  double sample_percent = 0;  // 0 for all of it
  bool operator==(const StoredName&) const = default;
};

struct Source {
  std::variant<std::string, Subquery, BucketSeries, Literals, StoredName> rows;  // a table or a step, by name
  std::string alias;
  bool operator==(const Source&) const = default;
};

// Left, or cross where there is no condition.
struct Join {
  Source source;
  std::optional<Expr> on;
  bool is_inner = false;
  bool operator==(const Join&) const = default;
};

struct Output {
  Expr expr;
  std::string name;
  bool operator==(const Output&) const = default;
};

struct Select {
  std::vector<Output> outputs;
  Source from;
  std::vector<Join> joins;
  std::optional<Expr> where;
  std::size_t group_by_first = 0;  // so many outputs are the group's key
  std::vector<Ordering> order;
  std::optional<std::int64_t> limit;
  std::optional<Expr> also_group_by;
  bool operator==(const Select&) const = default;
};

// A named intermediate result: the rows of all its selects. Names start with "_", which no table's does.
struct Step {
  std::string name;
  std::vector<Select> selects;
  bool operator==(const Step&) const = default;
};

struct Query {
  std::vector<Step> steps;
  Select select;
  bool operator==(const Query&) const = default;
};

inline Expr column(std::string table, std::string name) { return {ColumnRef{std::move(table), std::move(name)}}; }
inline Expr parameter(Value value) { return {Parameter{std::move(value)}}; }
inline Expr constant(std::int64_t number) { return {Constant{number}}; }
inline Expr apply(Op op, std::vector<Expr> operands = {}) { return {Operation{op, std::move(operands)}}; }
inline Expr folded(Fold fold, std::vector<Expr> operands = {}, const std::optional<Expr>& filter = {}) {
  return {Aggregation{fold, std::move(operands), filter}};
}

// Every output of `select`, read from the step or subquery that holds it.
inline Select select_all(const std::string& step, const Select& select) {
  Select all{.from = {step, step}};
  for (const Output& output : select.outputs) all.outputs.push_back({column(step, output.name), output.name});
  return all;
}

}  // namespace crossfoot::sql
