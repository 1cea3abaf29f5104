#include "answer/cross_foot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "answer/figures.h"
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

// The figures that a nested aggregate is over have been cross-footed in a support of their own.
Result<> foot_nested(const plan::Input& input, std::size_t position, const plan::Evidence& evidence) {
  const plan::Evidence& inner = evidence.supports.at(*input.inner);
  TRY(require(evidence.controls[position].parts.rows <= std::ssize(inner.groups) + inner.remainder.groups,
              "the number of inner groups does not agree"));
  if (plan::starts_at_zero(input.function()) || input.function() >= Function::stddev) return {};
  Row edges;
  for (const plan::Group& group : inner.groups) edges.push_back(group.figures.at(0));
  if (inner.remainder.groups > 0)
    edges.insert(edges.end(), {inner.remainder.least.at(0), inner.remainder.greatest.at(0)});
  const auto is_possible = [&](const plan::Group& group) {
    const Value& figure = group.parts[position].figure;
    const auto has_edge = [&](Comparator side) {
      return std::ranges::any_of(edges, [&](const Value& edge) {
        return plan::holds(side, edge, figure) || agree(edge, figure, slack_of(evidence.controls[position]));
      });
    };
    return is_null(figure) || (has_edge(Comparator::at_most) && has_edge(Comparator::at_least));
  };
  return require(std::ranges::all_of(evidence.groups, is_possible), "a figure does not agree");
}

}  // namespace

Result<> cross_foot(const plan::ApprovedPlan& plan, const plan::Evidence& evidence) {
  const auto supports = plan.supports();
  for (std::size_t i = 0; i < supports.size(); ++i) TRY(cross_foot(supports[i], evidence.supports.at(i)));
  const plan::Expansion& expansion = plan.expansion();
  for (std::size_t i = 0; i < expansion.inputs.size(); ++i) {
    TRY(foot_aggregate(expansion.inputs[i].function(), i, evidence));
    if (expansion.inputs[i].inner) TRY(foot_nested(expansion.inputs[i], i, evidence));
  }
  const Figures figures(plan, evidence);
  for (const plan::Group& group : evidence.groups) {
    for (std::size_t i = 0; i < expansion.figures.size(); ++i) {
      const auto [figure, slack] = figures.of(expansion.figures[i], group);
      TRY(require(agree(group.figures.at(i), figure, slack), "a figure does not agree"));
    }
  }
  for (std::size_t i = 0; i < expansion.rankings.size(); ++i)
    TRY(require(figures.ranks_hold(i), "a rank does not agree"));
  return {};
}

}  // namespace crossfoot::answer
