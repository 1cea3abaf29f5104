// An operation that reads as one term gets its operands without brackets, and must itself need none.
#include <utility>

#include "core/enums.h"
#include "sql/dialect.h"

namespace crossfoot::sql {
namespace {

// What a dialect spells as most do is filled in.
Dialect completed(Dialect dialect, std::string_view real) {
  dialect.ops.insert({
      {Op::always, "TRUE"},
      {Op::null, "NULL"},
      {Op::all_of, " AND "},
      {Op::any_of, " OR "},
      {Op::not_true, "{0} IS NOT TRUE"},
      {Op::negation, "NOT {0}"},
      {Op::is_null, "{0} IS NULL"},
      {Op::is_not_null, "{0} IS NOT NULL"},
      {Op::not_distinct, "{0} IS NOT DISTINCT FROM {1}"},
      {Op::less, "{0} < {1}"},
      {Op::at_most, "{0} <= {1}"},
      {Op::equal, "{0} = {1}"},
      {Op::at_least, "{0} >= {1}"},
      {Op::greater, "{0} > {1}"},
      {Op::in_list, "{0} IN ({*})"},
      {Op::in_query, "{0} IN {1}"},
      {Op::minus, "{0} - {1}"},
      {Op::plus, "{0} + {1}"},
      {Op::times, "{0} * {1}"},
      {Op::remainder, "{0} % {1}"},
      {Op::concat, "{0} || {1}"},
      {Op::add_days, "{0} + CAST({1} AS INTEGER)"},
      {Op::ratio, fmt("CAST({{0}} AS {0}) / nullif(CAST({{1}} AS {0}), 0)", real)},
      {Op::coalesce, "coalesce({0}, {1})"},
      {Op::if_else, "CASE WHEN {0} THEN {1} ELSE {2} END"},
      {Op::nullif, "nullif({0}, {1})"},
      {Op::least, "least({0}, {1})"},
      {Op::greatest, "greatest({0}, {1})"},
      {Op::abs, "abs({0})"},
      {Op::floor, "floor({0})"},
      {Op::ceil, "ceil({0})"},
      {Op::round, "round({0}, {1})"},
      {Op::days_between, "date_diff('day', {0}, {1})"},
      {Op::uppercase, "upper({0})"},
      {Op::lowercase, "lower({0})"},
      {Op::contains, "(strpos({0}, {1}) > 0)"},
      {Op::starts_with, "starts_with({0}, {1})"},
      {Op::ends_with, "ends_with({0}, {1})"},
      {Op::start_of_day, "CAST({0} AS DATE)"},
      {Op::start_of_week, "CAST(date_trunc('week', {0}) AS DATE)"},
      {Op::start_of_month, "CAST(date_trunc('month', {0}) AS DATE)"},
      {Op::start_of_quarter, "CAST(date_trunc('quarter', {0}) AS DATE)"},
      {Op::start_of_year, "CAST(date_trunc('year', {0}) AS DATE)"},
      {Op::year, "year({0})"},
      {Op::hour, "hour({0})"},
      {Op::day_of_month, "day({0})"},
      {Op::month_of_year, "month({0})"},
      {Op::quarter_of_year, "quarter({0})"},
      {Op::exact_product, "{0} * {1}"},
      {Op::round_real, "round({0}, {1})"},
      {Op::nearest_even, "CASE WHEN ({0}) - floor({0}) = 0.5 THEN 2 * round(({0}) / 2) ELSE round({0}) END"},
      {Op::finite_decimal, "{0}"},
      {Op::without_padding, "rtrim({0})"},
      {Op::bytewise, "({0})"},
      {Op::partition_key, "{0}"},
  });
  dialect.folds.insert({
      {Fold::count_rows, "count(*)"},
      {Fold::count, "count({0})"},
      {Fold::count_distinct, "count(DISTINCT {0})"},
      {Fold::sum, "sum({0})"},
      {Fold::mean, "avg({0})"},
      {Fold::min, "min({0})"},
      {Fold::max, "max({0})"},
      {Fold::stddev, "stddev_samp({0})"},
      {Fold::variance, "var_samp({0})"},
      {Fold::all_true, "bool_and({0})"},
      {Fold::any_true, "bool_or({0})"},
  });
  if (dialect.quoted == nullptr) dialect.quoted = quoted_name;
  return dialect;
}

std::string interval_of(Grain grain, std::string_view quote_after_count) {
  const int count = grain == Grain::day ? 1 : grain == Grain::week ? 7 : months_per(grain);
  return fmt("INTERVAL {1}{0}{1} {2}", count, quote_after_count, grain <= Grain::week ? "DAY" : "MONTH");
}

std::string values_list(const std::vector<Strings>& rows) {
  Strings names;
  Strings tuples;
  while (names.size() < rows.front().size()) names.push_back(fmt("\"value_{}\"", names.size() + 1));
  for (const Strings& row : rows) tuples.push_back(fmt("({})", join(row, ", ")));
  return fmt("(SELECT {0} FROM (VALUES {1}) AS \"s\"({0}))", join(names, ", "), join(tuples, ", "));
}

// Where the only percentiles are approximate. `sorted_at` has # for a place among the values in order, from 0.
std::string interpolated(const std::string& sorted_at) {
  const std::string place = "(count({0}) - 1) * {1}";
  const auto at = [&](std::string_view rounding) { return replaced(sorted_at, "#", fmt("{}({})", rounding, place)); };
  return fmt("({0} + ({1} - {0}) * ({2} - floor({2})))", at("floor"), at("ceil"), place);
}

// Where one null would make the result null.
std::string of_those_present(std::string_view function) {
  return fmt("coalesce({}({{0}}, {{1}}), {{0}}, {{1}})", function);
}

}  // namespace

std::string quoted_name(std::string_view name) {
  std::string quoted;
  quoted.reserve(name.size() + 2);
  quoted += '"';
  quoted += name.contains('"') ? std::string_view(replaced(std::string(name), "\"", "\"\"")) : name;
  quoted += '"';
  return quoted;
}

const Dialect& duckdb_dialect() {
  static const Dialect dialect = completed(
      {.name = "DuckDB",
       .ops =
           {
               {Op::add_months, "{0} + to_months({1})"},
               {Op::add_seconds, "{0} + to_seconds({1})"},
               {Op::micros_between, "epoch_us({1}) - epoch_us({0})"},
               {Op::square_root, "sqrt({0})"},
               {Op::significant, "CAST(printf('%.11e', CAST({0} AS DOUBLE)) AS DOUBLE)"},
               {Op::to_integer, "TRY_CAST({0} AS BIGINT)"},
               {Op::to_real, "TRY_CAST({0} AS DOUBLE)"},
               {Op::to_text, "CAST({0} AS VARCHAR)"},
               {Op::contains, "contains({0}, {1})"},
               {Op::position_in, "list_position([{*}], {0})"},
               {Op::weekday, "isodow({0})"},
           },
       // On a decimal, DuckDB would cut the interpolated value to the column's scale.
       .folds = {{Fold::quantile, "quantile_cont(CAST({0} AS DOUBLE), {1})"}},
       .marker = "$",
       .bucket_series =
           [](Grain grain) {
             return fmt(
                 R"((SELECT CAST("s"."day_1" AS DATE) AS "bucket" FROM generate_series({{0}}, {{1}}, INTERVAL '1 {}') )"
                 R"(AS "s"("day_1")))",
                 name_of(grain));
           },
       .literal_table =
           [](const std::vector<Strings>& rows) {
             Strings outputs;
             for (std::size_t column = 0; column < rows.front().size(); ++column) {
               Strings values;
               for (const Strings& row : rows) values.push_back(row[column]);
               outputs.push_back(
                   fmt(R"(list_extract([{}], "s"."row_1") AS "value_{}")", join(values, ", "), column + 1));
             }
             return fmt(R"((SELECT {} FROM generate_series(1, {}) AS "s"("row_1")))", join(outputs, ", "), rows.size());
           }},
      "DOUBLE");
  return dialect;
}

Dialect postgresql_dialect(std::string_view case_collation) {
  const std::string cased = case_collation.empty() ? "{0}" : "({0}) COLLATE " + quoted_name(case_collation);
  const auto part = [](std::string_view name) { return fmt("CAST(EXTRACT({} FROM {{0}}) AS BIGINT)", name); };
  const auto parsed = [](std::string_view type) {
    return fmt(
        "CASE WHEN ({{0}}) ~ '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)? *$' THEN CAST({{0}} AS {}) "
        "END",
        type);
  };
  // In floating point, equal values would have a spread.
  const auto spread = [](std::string_view name) { return fmt("CAST({}(CAST({{0}} AS NUMERIC)) AS FLOAT8)", name); };
  return completed(
      {.name = "PostgreSQL",
       .ops =
           {
               // Unlike IS NOT DISTINCT FROM, it can be hashed.
               {Op::not_distinct, "ARRAY[{0}] = ARRAY[{1}]"},
               {Op::add_months, "{0} + {1} * INTERVAL '1' MONTH"},
               {Op::add_seconds, "{0} + {1} * INTERVAL '1' SECOND"},
               {Op::micros_between, "CAST(EXTRACT(EPOCH FROM {1} - {0}) * 1000000 AS BIGINT)"},
               {Op::significant, "CAST(to_char({0}, '9.99999999999EEEE') AS FLOAT8)"},
               {Op::days_between, "(({1}) - ({0}))"},
               {Op::uppercase, "upper(" + cased + ")"},
               {Op::lowercase, "lower(" + cased + ")"},
               {Op::ends_with, "starts_with(reverse({0}), reverse({1}))"},
               {Op::year, part("YEAR")},
               {Op::hour, part("HOUR")},
               {Op::weekday, part("ISODOW")},
               {Op::day_of_month, part("DAY")},
               {Op::month_of_year, part("MONTH")},
               {Op::quarter_of_year, part("QUARTER")},
               {Op::fresh_id, "gen_random_uuid()"},
               {Op::round_real, "(sign({0}) * floor(abs({0}) * power(10, {1}) + 0.5) / power(10, {1}))"},
               {Op::nearest_even, "round({0})"},
               {Op::parse_real, parsed("FLOAT8")},
               {Op::parse_decimal, parsed("NUMERIC")},
               {Op::finite_real, "CASE WHEN abs({0}) < 'Infinity' THEN {0} END"},
               {Op::finite_decimal, "CASE WHEN {0} - {0} = 0 THEN {0} END"},
               {Op::bytewise, "(({0}) COLLATE \"C\")"},
               {Op::in_utc, "timezone('UTC', {0})"},
               {Op::to_instant, "timezone('UTC', {0})"},
           },
       .folds = {{Fold::quantile, "percentile_cont({1}) WITHIN GROUP (ORDER BY {0})"},
                 {Fold::stddev, spread("stddev_samp")},
                 {Fold::variance, spread("var_samp")}},
       .types = {{Type::boolean, "BOOLEAN"},
                 {Type::integer, "BIGINT"},
                 {Type::decimal, "NUMERIC"},
                 {Type::real, "FLOAT8"},
                 {Type::text, "TEXT"},
                 {Type::date, "DATE"},
                 {Type::timestamp, "TIMESTAMP"},
                 {Type::instant, "TIMESTAMPTZ"}},
       .marker = "$",
       .bucket_series =
           [](Grain grain) {
             return fmt(
                 R"((SELECT CAST("s"."t" AS DATE) AS "bucket" FROM generate_series({{0}}, {{1}}, {}) AS "s"("t")))",
                 interval_of(grain, "'"));
           },
       .literal_table = values_list},
      "FLOAT8");
}

Dialect trino_dialect() {
  // Its date functions stop at milliseconds.
  const auto micros_of = [](std::string_view time) {
    return fmt("CAST(substr(CAST(CAST({} AS TIMESTAMP(6)) AS VARCHAR), -6) AS BIGINT)", time);
  };
  return completed(
      {.name = "Trino",
       .ops =
           {
               {Op::not_true, "NOT coalesce({0}, FALSE)"},
               {Op::add_days, "date_add('day', {1}, {0})"},
               {Op::add_months, "date_add('month', {1}, {0})"},
               {Op::add_seconds, "date_add('second', {1}, {0})"},
               {Op::micros_between,
                fmt("date_diff('second', date_trunc('second', {{0}}), date_trunc('second', {{1}})) * 1000000 + {} - {}",
                    micros_of("{1}"), micros_of("{0}"))},
               {Op::significant, "TRY_CAST(format('%.11e', {0}) AS DOUBLE)"},
               {Op::least, of_those_present("least")},
               {Op::greatest, of_those_present("greatest")},
               {Op::ends_with, "starts_with(reverse({0}), reverse({1}))"},
               {Op::weekday, "day_of_week({0})"},
               {Op::fresh_id, "uuid()"},
               {Op::parse_real, "TRY_CAST(trim({0}) AS DOUBLE)"},
               {Op::parse_decimal, "TRY_CAST(trim({0}) AS DECIMAL(38, 9))"},
               {Op::finite_real, "CASE WHEN is_finite({0}) THEN {0} END"},
               {Op::in_utc, "CAST(at_timezone({0}, 'UTC') AS TIMESTAMP(6))"},
               {Op::to_instant, "with_timezone({0}, 'UTC')"},
           },
       .folds =
           {{Fold::quantile,
             interpolated(
                 "element_at(array_sort(array_agg({0}) FILTER (WHERE ({0}) IS NOT NULL)), CAST(# AS BIGINT) + 1)")}},
       // Only a null is cast to a decimal, and the narrowest widens no other.
       .types = {{Type::boolean, "BOOLEAN"},
                 {Type::integer, "BIGINT"},
                 {Type::decimal, "DECIMAL(1, 0)"},
                 {Type::real, "DOUBLE"},
                 {Type::text, "VARCHAR"},
                 {Type::date, "DATE"},
                 {Type::timestamp, "TIMESTAMP(6)"},
                 {Type::instant, "TIMESTAMP(6) WITH TIME ZONE"}},
       .marker = "?",
       .bucket_series =
           [](Grain grain) {
             return fmt(R"((SELECT "s"."bucket" FROM UNNEST(sequence({{0}}, {{1}}, {})) AS "s"("bucket")))",
                        interval_of(grain, "'"));
           },
       .literal_table = values_list},
      "DOUBLE");
}

Dialect bigquery_dialect() {
  const auto part = [](std::string_view name) { return fmt("EXTRACT({} FROM {{0}})", name); };
  const auto start_of = [](std::string_view unit) { return fmt("DATE_TRUNC(CAST({{0}} AS DATE), {})", unit); };
  return completed({.name = "BigQuery",
                    .ops =
                        {
                            // An outer join needs an equality.
                            {Op::not_distinct,
                             "coalesce('=' || CAST({0} AS STRING), '') = coalesce('=' || CAST({1} AS STRING), '')"},
                            {Op::remainder, "MOD({0}, {1})"},
                            {Op::add_days, "DATE_ADD({0}, INTERVAL ({1}) DAY)"},
                            {Op::add_months, "DATETIME_ADD({0}, INTERVAL ({1}) MONTH)"},
                            {Op::add_seconds, "DATETIME_ADD({0}, INTERVAL ({1}) SECOND)"},
                            {Op::micros_between, "DATETIME_DIFF({1}, {0}, MICROSECOND)"},
                            {Op::significant, "CAST(FORMAT('%.11e', {0}) AS FLOAT64)"},
                            {Op::least, of_those_present("least")},
                            {Op::greatest, of_those_present("greatest")},
                            {Op::days_between, "DATE_DIFF({1}, {0}, DAY)"},
                            {Op::start_of_week, start_of("ISOWEEK")},
                            {Op::start_of_month, start_of("MONTH")},
                            {Op::start_of_quarter, start_of("QUARTER")},
                            {Op::start_of_year, start_of("YEAR")},
                            {Op::year, part("YEAR")},
                            {Op::hour, part("HOUR")},
                            {Op::weekday, "(MOD(" + part("DAYOFWEEK") + " + 5, 7) + 1)"},
                            {Op::day_of_month, part("DAY")},
                            {Op::month_of_year, part("MONTH")},
                            {Op::quarter_of_year, part("QUARTER")},
                            {Op::fresh_id, "GENERATE_UUID()"},
                            // A NUMERIC product would be rounded to nine places.
                            {Op::exact_product, "CAST({0} AS BIGNUMERIC) * {1}"},
                            {Op::parse_real, "SAFE_CAST({0} AS FLOAT64)"},
                            {Op::parse_decimal, "SAFE_CAST({0} AS NUMERIC)"},
                            {Op::finite_real, "CASE WHEN NOT (IS_NAN({0}) OR IS_INF({0})) THEN {0} END"},
                            {Op::geography_text, "ST_ASTEXT({0})"},
                            {Op::partition_key, "CAST({0} AS STRING)"},
                            {Op::in_utc, "DATETIME({0}, 'UTC')"},
                            {Op::to_instant, "TIMESTAMP({0}, 'UTC')"},
                        },
                    .folds = {{Fold::quantile,
                               interpolated("ARRAY_AGG({0} IGNORE NULLS ORDER BY {0})[SAFE_OFFSET(CAST(# AS INT64))]")},
                              {Fold::all_true, "LOGICAL_AND({0})"},
                              {Fold::any_true, "LOGICAL_OR({0})"}},
                    .types = {{Type::boolean, "BOOL"},
                              {Type::integer, "INT64"},
                              {Type::decimal, "NUMERIC"},
                              {Type::real, "FLOAT64"},
                              {Type::text, "STRING"},
                              {Type::date, "DATE"},
                              {Type::timestamp, "DATETIME"},
                              {Type::instant, "TIMESTAMP"}},
                    // No name of a table or column can hold either character, and the guard refuses one that does.
                    .quoted =
                        [](std::string_view name) {
                          return '`' + replaced(replaced(std::string(name), "\\", "\\\\"), "`", "\\`") + '`';
                        },
                    .marker = "@p",
                    .bucket_series =
                        [](Grain grain) {
                          return fmt("(SELECT `bucket` FROM UNNEST(GENERATE_DATE_ARRAY({{0}}, {{1}}, {})) AS `bucket`)",
                                     interval_of(grain, ""));
                        },
                    .literal_table =
                        [](const std::vector<Strings>& rows) {
                          Strings structs;
                          Strings names;
                          while (names.size() < rows.front().size())
                            names.push_back(fmt("`value_{}`", names.size() + 1));
                          for (Strings row : rows) {
                            for (std::size_t i = 0; i < row.size(); ++i) row[i] += " AS " + names[i];
                            structs.push_back(fmt("STRUCT({})", join(row, ", ")));
                          }
                          return fmt("(SELECT `s`.{} FROM UNNEST([{}]) AS `s`)", join(names, ", `s`."),
                                     join(structs, ", "));
                        },
                    .sample = "TABLESAMPLE SYSTEM ({0} PERCENT)"},
                   "FLOAT64");
}

}  // namespace crossfoot::sql
