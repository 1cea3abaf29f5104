// The measures that are made of other measures.
#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "support/reference_figures.h"

namespace crossfoot::test {
namespace {

using namespace plan;
using Kind = Move::Kind;

template <class T>
std::vector<T> picked(const std::vector<T>& items, const std::vector<std::int64_t>& positions) {
  std::vector<T> some;
  for (const std::int64_t position : positions) some.push_back(items.at(position));
  return some;
}

Value apply(Operator op, const Value& left, const Value& right) {
  if (op == Operator::fallback) return is_null(left) ? right : left;
  if (is_null(left) || is_null(right)) return {};
  const double a = *as_double(left);
  const double b = *as_double(right);
  if (op == Operator::product) return a * b;
  if (op == Operator::sum) return order_of(a, -b) == 0 ? 0.0 : a + b;
  const double difference = order_of(a, b) == 0 ? 0.0 : a - b;
  if (op == Operator::difference) return difference;
  if (b == 0) return {};
  return op == Operator::ratio ? a / b : difference / std::abs(b);
}

ByGrain grain_of(const Setting& setting) {
  for (const Breakdown& breakdown : setting.breakdowns) {
    if (const auto* by = std::get_if<ByGrain>(&breakdown.by)) return *by;
  }
  throw std::logic_error("no time breakdown");
}

Figure shifted(const Measure& measure, const Setting& setting, std::int64_t periods, ByGrain by) {
  return figure_of(measure, setting.moved({Kind::shift, static_cast<int>(periods), by}));
}

Figure share(const Windowed& window, const Setting& setting) {
  std::set<Row> wholes;
  const Figure total = figure_of(*window.of, setting.split(picked(setting.breakdowns, window.per), wholes));
  return combined(Operator::ratio, figure_of(*window.of, setting),
                  [total, per = window.per](const Row& group) { return total(picked(group, per)); });
}

Figure rank(const Windowed& window, const Setting& setting) {
  return [figure = figure_of(*window.of, setting), per = window.per, all = setting.groups,
          ranks = std::make_shared<std::map<Row, Value>>()](const Row& group) {
    if (ranks->empty()) {
      const Table groups(all->begin(), all->end());
      Row figures;
      for (const Row& other : groups) figures.push_back(figure(other));
      const Row found = ranks_of(groups, figures, per, Direction::descending);
      for (std::size_t i = 0; i < groups.size(); ++i) ranks->emplace(groups[i], found[i]);
    }
    return ranks->at(group);
  };
}

Figure moving_average(const Windowed& window, const Setting& setting) {
  const auto length = static_cast<int>(window.buckets.value());
  std::vector<Figure> figures;
  for (int back = 0; back < length; ++back)
    figures.push_back(figure_of(*window.of, setting.moved({Kind::look_back, back})));
  if (setting.scene->is_survey) return {};
  Scene alone{setting.scene->rows, setting.scene->where, setting.scene->as_of, false};
  Setting survey = setting.moved({Kind::look_back, 0});
  survey.scene = &alone;
  figure_of(*window.of, survey);
  const Timeline own(survey, alone.subjects.front());
  return [=](const Row& group) {
    if (is_null(own.bucket_in(group))) return Value();
    const ReferenceCalendar& calendar = setting.scene->rows.world.calendar;
    Days earliest = calendar.bucket_of(std::get<Date>(own.bucket_in(group)).days, own.by);
    if (earliest.first > own.range.last) return Value();
    for (int back = 1; back < length; ++back) earliest = calendar.bucket_of(earliest.first - 1, own.by);
    setting.scene->met_no_days = false;
    Row values;
    for (const Figure& figure : figures) values.push_back(figure(group));
    return earliest.last < own.range.first || setting.scene->met_no_days ? Value()
                                                                         : fold_values(Function::mean, values);
  };
}

Figure windowed(const Windowed& window, const Setting& setting) {
  switch (window.kind) {
    case WindowKind::share: return share(window, setting);
    case WindowKind::rank: return rank(window, setting);
    case WindowKind::running_total: return figure_of(*window.of, setting.moved({Kind::running_total}));
    case WindowKind::moving_average: return moving_average(window, setting);
    case WindowKind::growth:
      return combined(Operator::change, figure_of(*window.of, setting),
                      shifted(*window.of, setting, window.buckets.value_or(1), grain_of(setting)));
  }
  std::unreachable();
}

Figure nested(const Nested& nest, const Setting& setting) {
  std::vector<Breakdown> finer = setting.breakdowns;
  finer.append_range(nest.per);
  std::set<Row> parts;

  if (setting.scene->is_survey) return figure_of(*nest.of, setting.split(finer, parts));

  const Figure inner = figure_of(*nest.of, setting.split(finer, parts));
  std::map<Row, Row> members;
  for (const Row& part : parts) {
    const auto own_labels = part.begin() + std::ssize(setting.breakdowns);
    const Row group(part.begin(), own_labels);
    setting.groups->insert(group);
    if (!std::all_of(own_labels, part.end(), is_null)) members[group].push_back(inner(part));
  }
  const bool is_by_time = std::ranges::any_of(
      nest.per, [](const Breakdown& breakdown) { return std::holds_alternative<ByGrain>(breakdown.by); });
  return [=, function = nest.function, width = finer.size()](const Row& group) {
    // Shifted to before the data, it is null like the aggregates inside it.
    Row probe = group;
    probe.resize(width);
    setting.scene->met_no_days = false;
    if (!setting.moves.empty() && !is_by_time) inner(probe);
    if (setting.scene->met_no_days) return Value();
    return fold_values(function, members.contains(group) ? members.at(group) : Row());
  };
}

}  // namespace

Figure combined(Operator op, Figure left, Figure right) {
  return [op, a = std::move(left), b = std::move(right)](const Row& group) { return apply(op, a(group), b(group)); };
}

Row ranks_of(const Table& groups, const Row& figures, const std::vector<std::int64_t>& per, Direction direction) {
  std::map<Row, std::vector<std::pair<double, std::size_t>>> contests;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    bool has_label = false;
    for (std::int64_t at = 0; at < std::ssize(groups[i]); ++at)
      has_label |= !std::ranges::contains(per, at) && !is_null(groups[i][at]);
    if (has_label && !is_null(figures[i]))
      contests[picked(groups[i], per)].emplace_back(
          *as_double(figures[i]) * (direction == Direction::ascending ? 1 : -1), i);
  }
  Row ranks(groups.size());
  for (auto& [labels, entrants] : contests) {
    std::ranges::sort(entrants);
    std::int64_t better = 0;
    for (const auto& [figure, i] : entrants) {
      while (order_of(entrants[better].first, figure) < 0) ++better;
      ranks[i] = whole(better + 1);
    }
  }
  return ranks;
}

Figure figure_of(const Measure& measure, const Setting& setting) {
  return match(
      measure.node, [&](const Aggregate& aggregate) { return aggregated(setting, {aggregate.entity}, aggregate); },
      [&](const Metric& metric) { return metric_figure(metric.id, setting.filtered(metric.where)); },
      [&](const Arithmetic& both) {
        Figure left = figure_of(*both.left, setting);
        return combined(both.op, std::move(left), figure_of(*both.right, setting));
      },
      [&](const Windowed& window) { return windowed(window, setting); },
      [&](const Shifted& shift) { return shifted(*shift.of, setting, shift.periods, {shift.grain, shift.fiscal}); },
      [&](const Nested& nest) { return nested(nest, setting); });
}

}  // namespace crossfoot::test
