#include "answer/figures.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using plan::Figure;
using plan::Operator;

Derived combined(Operator op, const Derived& left, const Derived& right) {
  if (op == Operator::fallback) return is_null(left.figure) ? right : left;
  if (is_null(left.figure) || is_null(right.figure)) return {};
  const double a = as_double(left.figure).value_or(NAN);
  const double b = as_double(right.figure).value_or(NAN);
  if (op == Operator::product) return {a * b, left.slack * std::abs(b) + right.slack * std::abs(a)};
  if (op == Operator::ratio)
    return b == 0 ? Derived{} : Derived{a / b, (left.slack + right.slack * std::abs(a / b)) / std::abs(b)};
  if (op == Operator::change)
    return combined(Operator::ratio, combined(Operator::difference, left, right), {std::abs(b), right.slack});
  return {add(left.figure, op == Operator::sum ? right.figure : negated(right.figure)),
          left.slack + right.slack + 1e-14 * (std::abs(a) + std::abs(b))};
}

Row labels_at(const plan::Group& group, const std::vector<std::int64_t>& positions) {
  Row labels;
  for (const std::int64_t position : positions) labels.push_back(group.labels.at(position));
  return labels;
}

}  // namespace

double slack_of(const plan::Control& control) {
  const double largest =
      std::max(std::abs(as_double(control.least).value_or(0)), std::abs(as_double(control.greatest).value_or(0)));
  return 1e-13 * largest * static_cast<double>(control.parts.values);
}

Figures::Figures(const plan::ApprovedPlan& plan, const plan::Evidence& evidence) : plan_(plan), evidence_(evidence) {
  for (std::size_t i = 0; i < plan.expansion().supports.size(); ++i) {
    auto& figures = supports_.emplace_back();
    for (const plan::Group& group : evidence.supports.at(i).groups) figures.emplace(group.labels, group.figures.at(0));
  }
}

Derived Figures::of(const Figure& figure, const plan::Group& group) const {
  return match(
      figure.node, [](const Decimal& number) { return Derived{number}; },
      [&](const Figure::Of& of) { return of_input(of.input, group); },
      [&](const Figure::Operation& operation) {
        return combined(operation.op, of(operation.operands[0], group), of(operation.operands[1], group));
      },
      [&](const Figure::Share& share) {
        return combined(Operator::ratio, of(*share.part, group),
                        of_support(share.support, labels_at(group, share.per)));
      },
      [&](const Figure::Moving& moving) { return of_moving(moving, group); },
      [&](const Figure::Ranked& ranked) { return Derived{group.ranks.at(ranked.ranking)}; },
      [&](const Figure::Verdict&) { return verdict(group); });
}

Derived Figures::of_input(std::size_t position, const plan::Group& group) const {
  const plan::Input& input = plan_.expansion().inputs[position];
  const plan::Parts& parts = group.parts.at(position);
  if (input.frame && !input.frame->is_known(group.labels)) return {};
  if (parts.rows == 0) return {input.starts_at_zero() ? whole(0) : Value()};
  return {parts.figure, slack_of(evidence_.controls.at(position))};
}

Derived Figures::of_support(std::size_t support, const Row& labels) const {
  const auto found = supports_[support].find(labels);
  if (found == supports_[support].end()) return {};
  Derived figure{found->second, 1e-12 * std::abs(as_double(found->second).value_or(0))};
  for (const plan::Control& control : evidence_.supports[support].controls) figure.slack += slack_of(control);
  return figure;
}

Derived Figures::of_moving(const Figure::Moving& moving, const plan::Group& group) const {
  const auto bucket = as_date(group.labels.at(moving.breakdown));
  const auto slot =
      bucket ? std::ranges::lower_bound(moving.slots, *bucket, {}, &plan::Slot::bucket) : moving.slots.end();
  if (slot == moving.slots.end() || slot->bucket != bucket) return {};
  if (!supports_[moving.support].contains(group.labels)) return of(*moving.of_no_rows, group);
  const catalog::TimeUnit unit = plan::unit_of(std::get<plan::ByGrain>(plan_.call().breakdowns[moving.breakdown].by));
  Derived sum{0.0};
  double count = 0;
  Row labels = group.labels;
  for (Date day = slot->from; day < slot->until; day = plan_.model().calendar.plus(day, 1, unit)) {
    labels[moving.breakdown] = day;
    const Derived one = of_support(moving.support, labels);
    if (!is_null(one.figure)) sum = combined(Operator::sum, sum, one), ++count;
  }
  return combined(Operator::ratio, sum, {count});
}

Derived Figures::verdict(const plan::Group& group) const {
  bool holds = true;
  for (const auto& [measure, comparator, value] : plan_.call().having) {
    if (is_null(group.figures.at(measure))) return {};
    holds = holds && plan::holds(comparator, group.figures[measure], value);
  }
  return {holds};
}

Value Figures::overall(const Figure& figure) const {
  if (const auto* operation = std::get_if<Figure::Operation>(&figure.node)) {
    // A missing figure may only mean that the control total does not compute it.
    const Value left = overall(operation->operands[0]);
    return is_null(left) ? left : combined(operation->op, {left}, {overall(operation->operands[1])}).figure;
  }
  if (const auto* number = std::get_if<Decimal>(&figure.node)) return *number;
  const auto* of = std::get_if<Figure::Of>(&figure.node);
  return of != nullptr && plan_.expansion().inputs[of->input].is_plain() ? evidence_.controls.at(of->input).parts.figure
                                                                         : Value();
}

bool Figures::ranks_hold(std::size_t ranking) const {
  const auto& [ranked, per] = plan_.expansion().rankings[ranking];
  std::map<Row, std::vector<double>> rivals;
  std::vector<Derived> figures;
  for (const plan::Group& group : evidence_.groups) {
    const bool has_label =
        std::ranges::count_if(group.labels, is_null) - std::ranges::count_if(labels_at(group, per), is_null) <
        std::ssize(group.labels) - std::ssize(per);
    figures.push_back(has_label ? of(ranked, group) : Derived{});
    if (const auto figure = as_double(figures.back().figure)) rivals[labels_at(group, per)].push_back(*figure);
  }
  for (std::vector<double>& own : std::views::values(rivals)) std::ranges::sort(own);
  for (const auto& [group, derived] : std::views::zip(evidence_.groups, figures)) {
    const auto figure = as_double(derived.figure);
    if (is_null(group.ranks.at(ranking)) == figure.has_value()) return false;
    if (!figure) continue;
    const std::vector<double>& own = rivals[labels_at(group, per)];
    const auto count_above = [&](double bound) { return own.end() - std::ranges::upper_bound(own, bound); };
    const double blur = plan_.expansion().floats(ranked) ? derived.slack + 1e-11 * std::abs(*figure) : 0;
    const std::int64_t ahead = as_count(group.ranks[ranking]) - 1;
    if (ahead < count_above(*figure + blur) || ahead > count_above(*figure - blur) + evidence_.remainder.groups)
      return false;
  }
  return true;
}

}  // namespace crossfoot::answer
