#include <utility>

#include "core/enums.h"
#include "core/text.h"
#include "sql/dialect.h"

namespace crossfoot::sql {
namespace {

class DuckdbDialect final : public Dialect {
 public:
  [[nodiscard]] std::string_view pattern(Op op) const override {
    switch (op) {
      case Op::always: return "TRUE";
      case Op::null: return "NULL";
      case Op::all_of: return " AND ";
      case Op::any_of: return " OR ";
      case Op::not_true: return "{0} IS NOT TRUE";
      case Op::is_null: return "{0} IS NULL";
      case Op::is_not_null: return "{0} IS NOT NULL";
      case Op::less: return "{0} < {1}";
      case Op::at_most: return "{0} <= {1}";
      case Op::equal: return "{0} = {1}";
      case Op::at_least: return "{0} >= {1}";
      case Op::greater: return "{0} > {1}";
      case Op::in_list: return "{0} IN ({*})";
      case Op::in_query: return "{0} IN {1}";
      case Op::minus: return "{0} - {1}";
      case Op::negation: return "NOT {0}";
      case Op::not_distinct: return "{0} IS NOT DISTINCT FROM {1}";
      case Op::plus: return "{0} + {1}";
      case Op::times: return "{0} * {1}";
      case Op::remainder: return "{0} % {1}";
      case Op::concat: return "{0} || {1}";
      case Op::add_days: return "{0} + CAST({1} AS INTEGER)";
      case Op::add_months: return "{0} + to_months({1})";
      case Op::add_micros: return "{0} + to_microseconds({1})";
      case Op::micros_between: return "epoch_us({1}) - epoch_us({0})";
      case Op::nullif: return "nullif({0}, {1})";
      case Op::least: return "least({0}, {1})";
      case Op::greatest: return "greatest({0}, {1})";
      case Op::abs: return "abs({0})";
      case Op::floor: return "floor({0})";
      case Op::ceil: return "ceil({0})";
      case Op::round: return "round({0}, {1})";
      case Op::to_integer: return "TRY_CAST({0} AS BIGINT)";
      case Op::to_real: return "TRY_CAST({0} AS DOUBLE)";
      case Op::to_text: return "CAST({0} AS VARCHAR)";
      case Op::days_between: return "date_diff('day', {0}, {1})";
      case Op::year: return "year({0})";
      case Op::uppercase: return "upper({0})";
      case Op::ratio: return "CAST({0} AS DOUBLE) / nullif(CAST({1} AS DOUBLE), 0)";
      case Op::coalesce: return "coalesce({0}, {1})";
      case Op::if_else: return "CASE WHEN {0} THEN {1} ELSE {2} END";
      case Op::significant: return "CAST(printf('%.11e', CAST({0} AS DOUBLE)) AS DOUBLE)";
      case Op::lowercase: return "lower({0})";
      case Op::contains: return "contains({0}, {1})";
      case Op::starts_with: return "starts_with({0}, {1})";
      case Op::ends_with: return "ends_with({0}, {1})";
      case Op::position_in: return "list_position([{*}], {0})";
      case Op::start_of_day: return "CAST({0} AS DATE)";
      case Op::start_of_week: return "CAST(date_trunc('week', {0}) AS DATE)";
      case Op::start_of_month: return "CAST(date_trunc('month', {0}) AS DATE)";
      case Op::start_of_quarter: return "CAST(date_trunc('quarter', {0}) AS DATE)";
      case Op::start_of_year: return "CAST(date_trunc('year', {0}) AS DATE)";
      case Op::hour: return "hour({0})";
      case Op::weekday: return "isodow({0})";
      case Op::day_of_month: return "day({0})";
      case Op::month_of_year: return "month({0})";
      case Op::quarter_of_year: return "quarter({0})";
    }
    std::unreachable();
  }

  [[nodiscard]] std::string_view pattern(Fold fold) const override {
    switch (fold) {
      case Fold::count_rows: return "count(*)";
      case Fold::count: return "count({0})";
      case Fold::count_distinct: return "count(DISTINCT {0})";
      case Fold::sum: return "sum({0})";
      case Fold::mean: return "avg({0})";
      // On a decimal, DuckDB would cut the interpolated value to the column's scale.
      case Fold::quantile: return "quantile_cont(CAST({0} AS DOUBLE), {1})";
      case Fold::min: return "min({0})";
      case Fold::max: return "max({0})";
      case Fold::stddev: return "stddev_samp({0})";
      case Fold::variance: return "var_samp({0})";
    }
    std::unreachable();
  }

  [[nodiscard]] std::string literal_table(const std::vector<Strings>& columns) const override {
    Strings outputs;
    for (const Strings& values : columns)
      outputs.push_back(fmt("list_extract([{}], s.n) AS value_{}", join(values, ", "), outputs.size() + 1));
    return fmt("(SELECT {} FROM generate_series(1, {}) AS s(n))", join(outputs, ", "), columns.front().size());
  }

  [[nodiscard]] std::string bucket_series(Grain grain) const override {
    return fmt("(SELECT CAST(s.t AS DATE) AS bucket FROM generate_series({{0}}, {{1}}, INTERVAL '1 {}') AS s(t))",
               name_of(grain));
  }
};

}  // namespace

const Dialect& duckdb_dialect() {
  static const DuckdbDialect dialect;
  return dialect;
}

}  // namespace crossfoot::sql
