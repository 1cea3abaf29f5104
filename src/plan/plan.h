// The closed plan: catalog ids, enumerated operators and typed literals, and no place for SQL.
// Conditions have two values: a test of a missing value is false, so its negation is true.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "catalog/kinds.h"
#include "core/trees.h"
#include "core/value.h"

namespace crossfoot::plan {

using catalog::CostClass;
using catalog::Function;
using catalog::Operator;

enum class Comparator { less, at_most, equal, at_least, greater };
enum class TextTest { contains, starts_with, ends_with };
enum class DatePart { hour, weekday, day_of_month, month_of_year, quarter_of_year };
enum class WindowKind { share, rank, running_total, moving_average, growth };
enum class Direction { descending, ascending };
enum class Target { measure, breakdown };
enum class Shape { scalar, breakdown, series, rows, yes_no };
enum class Method {
  welch_t,
  paired_t,
  proportions,
  chi_square,
  fisher,
  anova,
  mann_whitney,
  kruskal_wallis,
  pearson,
  spearman,
  regression,
  normality,
  trend,
  season
};
enum class Precision { exact, approximate };

// clang-format off
constexpr auto enum_names(Comparator /*tag*/) { return std::to_array<std::string_view>({"less", "at_most", "equal", "at_least", "greater"}); }
constexpr auto enum_names(TextTest /*tag*/) { return std::to_array<std::string_view>({"contains", "starts_with", "ends_with"}); }
constexpr auto enum_names(DatePart /*tag*/) { return std::to_array<std::string_view>({"hour", "weekday", "day_of_month", "month_of_year", "quarter_of_year"}); }
constexpr auto enum_names(WindowKind /*tag*/) { return std::to_array<std::string_view>({"share", "rank", "running_total", "moving_average", "growth"}); }
constexpr auto enum_names(Direction /*tag*/) { return std::to_array<std::string_view>({"descending", "ascending"}); }
constexpr auto enum_names(Target /*tag*/) { return std::to_array<std::string_view>({"measure", "breakdown"}); }
constexpr auto enum_names(Shape /*tag*/) { return std::to_array<std::string_view>({"scalar", "breakdown", "series", "rows", "yes_no"}); }
constexpr auto enum_names(Method /*tag*/) { return std::to_array<std::string_view>({"welch_t", "paired_t", "proportions", "chi_square", "fisher", "anova", "mann_whitney", "kruskal_wallis", "pearson", "spearman", "regression", "normality", "trend", "season"}); }
constexpr auto enum_names(Precision /*tag*/) { return std::to_array<std::string_view>({"exact", "approximate"}); }
// clang-format on

// In place of a field id: the event time of whichever entity is being measured.
constexpr std::string_view event_time_id = "event_time";

struct FieldRef {
  std::string id;
  std::string via;  // a join that the route must take, where there are several routes
  auto operator<=>(const FieldRef&) const = default;
};

inline FieldRef event_time_ref() { return {std::string(event_time_id)}; }

struct Condition;

struct AllOf {
  std::vector<Condition> parts;  // none: every row
  bool operator==(const AllOf&) const = default;
};
struct AnyOf {
  std::vector<Condition> parts;
  bool operator==(const AnyOf&) const = default;
};
struct Not {
  Box<Condition> part;
  bool operator==(const Not&) const = default;
};
struct Compare {
  FieldRef field;
  Comparator comparator = Comparator::equal;
  Value value;
  bool operator==(const Compare&) const = default;
};
struct InSet {
  FieldRef field;
  std::vector<Value> values;
  bool operator==(const InSet&) const = default;
};
struct InPeriod {
  FieldRef field;
  std::optional<Date> from;
  std::optional<Date> until;  // the first day after
  bool operator==(const InPeriod&) const = default;
};
// Ignores case.
struct TextMatch {
  FieldRef field;
  TextTest test = TextTest::contains;
  std::string text;
  bool operator==(const TextMatch&) const = default;
};
struct IsMissing {
  FieldRef field;
  bool operator==(const IsMissing&) const = default;
};
// Some row of `rows` that meets `where` belongs to this row's `owner`. Combined: both, either and except.
struct HasRelated {
  std::string owner;
  std::string rows;
  Box<Condition> where;
  bool operator==(const HasRelated&) const = default;
};
// Against the one figure of an earlier call: "above average".
struct CompareToCall {
  FieldRef field;
  Comparator comparator = Comparator::equal;
  std::string call;
  bool operator==(const CompareToCall&) const = default;
};
// Among the groups that an earlier call kept: "in the three largest regions".
struct InCall {
  FieldRef field;
  std::string call;
  bool operator==(const InCall&) const = default;
};

struct Condition {
  std::variant<AllOf, AnyOf, Not, Compare, InSet, InPeriod, TextMatch, IsMissing, HasRelated, CompareToCall, InCall>
      node;
  bool operator==(const Condition&) const = default;
};

struct ByValue {
  bool pseudonymous = false;
  bool operator==(const ByValue&) const = default;
};
struct ByGrain {
  Grain grain = Grain::day;
  bool fiscal = false;
  bool operator==(const ByGrain&) const = default;
};
struct ByPart {
  DatePart part = DatePart::weekday;
  bool operator==(const ByPart&) const = default;
};
struct ByBin {
  Value width;
  bool operator==(const ByBin&) const = default;
};

struct Breakdown {
  FieldRef field;
  std::variant<ByValue, ByGrain, ByPart, ByBin> by;
  bool operator==(const Breakdown&) const = default;
};

struct Measure;

// Over the rows of `entity`, each taken once. A count with no field counts the rows.
struct Aggregate {
  Function function = Function::count;
  std::string entity;
  std::optional<FieldRef> field;
  std::optional<std::int64_t> percentile;
  Condition where;
  bool operator==(const Aggregate&) const = default;
};
struct Metric {
  std::string id;
  Condition where;
  bool operator==(const Metric&) const = default;
};
struct Arithmetic {
  Operator op = Operator::ratio;
  Box<Measure> left;
  Box<Measure> right;
  bool operator==(const Arithmetic&) const = default;
};
// Computed across groups. A share or a rank starts afresh within each value of the breakdowns in `per`.
struct Windowed {
  WindowKind kind = WindowKind::share;
  Box<Measure> of;
  std::optional<std::int64_t> buckets;  // of a moving average, or back to the base of a growth
  std::vector<std::int64_t> per;
  bool operator==(const Windowed&) const = default;
};
// The same measure some periods earlier.
struct Shifted {
  Box<Measure> of;
  std::int64_t periods = 1;
  Grain grain = Grain::year;
  bool fiscal = false;
  bool operator==(const Shifted&) const = default;
};
// An aggregate of an aggregate: "average orders per customer".
struct Nested {
  Function function = Function::mean;
  Box<Measure> of;
  std::vector<Breakdown> per;
  bool operator==(const Nested&) const = default;
};

struct Measure {
  std::variant<Aggregate, Metric, Arithmetic, Windowed, Shifted, Nested> node;
  bool operator==(const Measure&) const = default;
};

// Measures and breakdowns are referred to by their position in the call.
struct Threshold {
  std::int64_t measure = 0;
  Comparator comparator = Comparator::equal;
  Value value;
  bool operator==(const Threshold&) const = default;
};
struct Sort {
  Target target = Target::measure;
  std::int64_t index = 0;
  Direction direction = Direction::descending;
  bool operator==(const Sort&) const = default;
};
struct Top {
  std::int64_t count = 1;
  std::int64_t measure = 0;
  Direction direction = Direction::descending;
  std::vector<std::int64_t> per;
  bool operator==(const Top&) const = default;
};

struct Call {
  std::string id;
  Shape shape = Shape::scalar;
  std::vector<Measure> measures;
  std::vector<Breakdown> breakdowns;  // the columns, where the shape is `rows`
  Condition where;
  std::vector<Threshold> having;
  std::optional<Top> top;
  std::vector<Sort> order;  // none: see default_order
  std::string entity;       // whose rows are listed, where the shape is `rows`
  bool operator==(const Call&) const = default;
};

// Two sets of rows with none in common, both within the call's filter.
struct Contrast {
  Condition subject;
  Condition base;
  bool operator==(const Contrast&) const = default;
};

// With no method, the measure and the number of groups choose one.
struct Test {
  std::optional<Method> method;
  std::optional<Contrast> contrast;
  std::optional<Direction> premise;  // ascending: the question takes the subject to be the higher
  bool operator==(const Test&) const = default;
};
// Where a gap lies, or with no contrast what makes a ratio high or low. The call's breakdown, if any, is the one to
// use.
struct Drivers {
  std::optional<Contrast> contrast;
  std::optional<Direction> premise;
  bool operator==(const Drivers&) const = default;
};
// Of one field of the rows that the call counts, or of all.
struct Profile {
  std::optional<FieldRef> field;
  bool operator==(const Profile&) const = default;
};
struct Outliers {
  FieldRef field;
  bool operator==(const Outliers&) const = default;
};
// The call's period says which buckets are judged, against all the others.
struct Anomalies {
  std::optional<Direction> only;  // ascending: those above the usual
  bool operator==(const Anomalies&) const = default;
};
// Of the call's period, from the time before it.
struct Forecast {
  bool operator==(const Forecast&) const = default;
};
struct Briefing {
  bool operator==(const Briefing&) const = default;
};

// What to find out about the plan's one call, in place of its result.
struct Analysis {
  std::variant<Test, Drivers, Profile, Outliers, Anomalies, Forecast, Briefing> node;
  bool operator==(const Analysis&) const = default;
};

constexpr std::int64_t default_row_limit = 10'000;

struct Limits {
  std::int64_t rows = default_row_limit;
  std::optional<std::int64_t> series;
  std::optional<std::int64_t> freshness_seconds;
  Precision precision = Precision::exact;
  CostClass cost = CostClass::medium;
  bool operator==(const Limits&) const = default;
};

// A call may refer to those before it; the last one is the answer.
struct Plan {
  std::vector<Call> calls;
  Condition scope;  // holds for every call
  Limits limits;
  std::optional<Date> as_of;  // the day on which an unfinished period stops
  std::optional<Analysis> analysis;
  bool operator==(const Plan&) const = default;
};

inline bool is_always(const Condition& condition) { return condition == Condition{}; }

}  // namespace crossfoot::plan
