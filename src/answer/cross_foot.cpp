#include "answer/cross_foot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using plan::Comparator;
using plan::Function;
using plan::Parts;

Result<> require(bool holds, std::string_view what) {
  if (holds) return {};
  return fail(ErrorCode::withheld, fmt("{} with the control total", what), "cross-foot");
}

// What adding up in another order can change a floating-point sum by.
double slack_of(const plan::Control& control) {
  const double largest =
      std::max(std::abs(as_double(control.least).value_or(0)), std::abs(as_double(control.greatest).value_or(0)));
  return 1e-13 * largest * static_cast<double>(control.parts.values);
}

bool within(const Value& figure, const Value& least, const Value& greatest) {
  return plan::holds(Comparator::at_least, figure, least) && plan::holds(Comparator::at_most, figure, greatest);
}

// Whether one group's figure is what its own parts, and the range of the field, allow.
bool follows_from_parts(Function function, const Parts& parts, const plan::Control& control) {
  if (parts.values > parts.rows) return false;
  const double range = as_double(control.greatest).value_or(0) - as_double(control.least).value_or(0);
  const bool is_spread = function == Function::stddev || function == Function::variance;
  if (parts.values <= (is_spread ? 1 : 0))
    return is_null(parts.figure) || (plan::is_count(function) && parts.figure == whole(0));
  switch (function) {
    case Function::count: return parts.figure == whole(parts.values);
    case Function::count_distinct:
      return within(parts.figure, whole(1), whole(parts.values)) && compare(parts.figure, control.parts.figure) <= 0;
    case Function::sum: return !is_null(parts.figure) && agree(parts.figure, parts.total, slack_of(control));
    case Function::mean:
      return agree(parts.figure, as_double(parts.total).value_or(NAN) / static_cast<double>(parts.values),
                   slack_of(control));
    case Function::min: return compare(parts.figure, control.parts.figure) >= 0;
    case Function::max: return compare(parts.figure, control.parts.figure) <= 0;
    case Function::median:
    case Function::percentile: return within(parts.figure, control.least, control.greatest);
    case Function::stddev: return within(parts.figure, 0.0, range + slack_of(control));
    case Function::variance: return within(parts.figure, 0.0, range * range + slack_of(control));
  }
  std::unreachable();
}

Result<> foot_aggregate(Function function, std::size_t position, const plan::Evidence& evidence) {
  const plan::Control& control = evidence.controls.at(position);
  Parts sum;
  bool reaches_extreme = is_null(control.parts.figure);
  const auto take = [&](const Parts& parts) {
    sum = {plan::is_count(function) ? add(sum.figure, parts.figure) : Value(), sum.rows + parts.rows,
           sum.values + parts.values, add(sum.total, parts.total)};
    reaches_extreme |= parts.figure == control.parts.figure;
  };
  for (const plan::Group& group : evidence.groups) {
    TRY(require(follows_from_parts(function, group.parts.at(position), control), "a figure does not agree"));
    take(group.parts[position]);
  }
  if (evidence.remainder.groups > 0) take(evidence.remainder.parts.at(position));
  TRY(require(sum.rows == control.parts.rows && sum.values == control.parts.values,
              "the number of rows in the groups does not agree"));
  TRY(require(agree(sum.total, control.parts.total, slack_of(control)), "the sum of the groups does not agree"));
  if (function == Function::min || function == Function::max)
    return require(reaches_extreme, "the extreme value does not agree");
  return require(function != Function::count_distinct || as_count(sum.figure) >= as_count(control.parts.figure),
                 "the distinct counts do not agree");
}

struct Derived {
  Value figure;
  double slack = 0;
};

// `next` is the position of the measure's first aggregate, and moves past its last.
Derived derive(const plan::Measure& measure, const plan::Group& group, const plan::Evidence& evidence,
               std::size_t& next) {
  const auto* arithmetic = std::get_if<plan::Arithmetic>(&measure.node);
  if (arithmetic == nullptr) {
    const Parts& parts = group.parts.at(next);
    const bool is_zero = parts.rows == 0 && plan::starts_at_zero(std::get<plan::Aggregate>(measure.node).function);
    return {is_zero ? whole(0) : parts.figure, slack_of(evidence.controls.at(next++))};
  }
  const Derived left = derive(*arithmetic->left, group, evidence, next);
  const Derived right = derive(*arithmetic->right, group, evidence, next);
  if (is_null(left.figure) || is_null(right.figure)) return {};
  const double a = as_double(left.figure).value_or(NAN);
  const double b = as_double(right.figure).value_or(NAN);
  if (arithmetic->op == plan::Operator::difference)
    return {add(left.figure, negated(right.figure)), left.slack + right.slack + 1e-14 * (std::abs(a) + std::abs(b))};
  return b == 0 ? Derived{} : Derived{a / b, (left.slack + right.slack * std::abs(a / b)) / std::abs(b)};
}

}  // namespace

Result<> cross_foot(const plan::ApprovedPlan& plan, const plan::Evidence& evidence) {
  const auto aggregates = plan::aggregates_of(plan.call());
  for (std::size_t i = 0; i < aggregates.size(); ++i) TRY(foot_aggregate(aggregates[i]->function, i, evidence));
  for (const plan::Group& group : evidence.groups) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < plan.call().measures.size(); ++i) {
      const auto [figure, slack] = derive(plan.call().measures[i], group, evidence, next);
      TRY(require(agree(group.figures.at(i), figure, slack), "a figure does not agree"));
    }
  }
  return {};
}

}  // namespace crossfoot::answer
