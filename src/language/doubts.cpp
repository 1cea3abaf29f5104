#include "language/doubts.h"

#include <algorithm>
#include <ranges>

#include "plan/walk.h"

namespace crossfoot::language {
namespace {

// All that a model may not choose.
struct Outline {
  std::vector<plan::Condition> periods;
  std::vector<plan::Breakdown> times;
  Strings metrics;
  std::vector<std::size_t> operators;
  plan::Call frame;
  std::optional<plan::Analysis> analysis;
  bool operator==(const Outline&) const = default;
};

bool is_time(const plan::FieldRef& ref, const catalog::Model& model) {
  return ref.id == plan::event_time_id || model.field(ref.id).is_date() ||
         model.field(ref.id).role == catalog::Role::time;
}

Outline outline_of(const plan::Plan& plan, const catalog::Model& model) {
  Outline outline{.analysis = plan.analysis};
  const auto add_periods = [&](this const auto& self, const plan::Condition& where) -> void {
    plan::for_each_test(where, [&](const plan::Condition& test) {
      const plan::FieldRef* field = plan::tested_field(test);
      if (field != nullptr && is_time(*field, model)) outline.periods.push_back(test);
      if (const auto* related = std::get_if<plan::HasRelated>(&test.node)) self(*related->where);
    });
  };
  for (const plan::Call& call : plan.calls) {
    add_periods(call.where);
    for (const plan::Breakdown& by : call.breakdowns) {
      if (is_time(by.field, model)) outline.times.push_back(by);
    }
    for (const plan::Measure& measure : call.measures) {
      plan::for_each_node(measure, [&](const plan::Measure& node) {
        outline.operators.push_back(node.node.index());
        if (const auto* metric = std::get_if<plan::Metric>(&node.node))
          outline.metrics.push_back(metric->id), add_periods(metric->where);
        if (const auto* aggregate = std::get_if<plan::Aggregate>(&node.node)) add_periods(aggregate->where);
        if (const auto* arithmetic = std::get_if<plan::Arithmetic>(&node.node))
          outline.operators.push_back(std::to_underlying(arithmetic->op));
        if (const auto* window = std::get_if<plan::Windowed>(&node.node))
          outline.operators.push_back(std::to_underlying(window->kind));
        if (const auto* shift = std::get_if<plan::Shifted>(&node.node))
          outline.operators.insert(outline.operators.end(),
                                   {static_cast<std::size_t>(shift->periods), static_cast<std::size_t>(shift->grain)});
      });
    }
  }
  const plan::Call& last = plan.calls.back();
  outline.frame = {.shape = last.shape, .having = last.having, .top = last.top, .order = last.order};
  outline.frame.breakdowns.resize(last.breakdowns.size());
  return outline;
}

std::vector<std::optional<plan::FieldRef>> measured(const plan::Call& call) {
  return {std::from_range, plan::aggregates_of(call) | std::views::transform([](const plan::Aggregate* aggregate) {
                             return aggregate->field;
                           })};
}

}  // namespace

std::optional<Doubt> doubt_between(std::span<const Reading> rivals, const catalog::Model& model) {
  // A label that is only like the one asked for is another label.
  const auto is_near_miss = [](const Leaf& leaf) {
    return leaf.kind == Leaf::Kind::value && leaf.match == Leaf::Match::suggested;
  };
  const auto is_shaky = [&](const Reading& rival) {
    return !rival.plan || rival.rests_on_guess() || std::ranges::any_of(rival.leaves, is_near_miss);
  };
  if (rivals.size() < 2 || std::ranges::any_of(rivals, is_shaky)) return std::nullopt;
  const auto differ_in = [&](const auto& part) {
    return std::ranges::any_of(rivals,
                               [&](const Reading& rival) { return part(*rival.plan) != part(*rivals.front().plan); });
  };
  if (differ_in([&](const plan::Plan& plan) { return outline_of(plan, model); })) return std::nullopt;
  if (differ_in([](const plan::Plan& plan) { return measured(plan.calls.back()); })) return Doubt::measure;
  if (differ_in([](const plan::Plan& plan) { return plan.calls.back().breakdowns; })) return Doubt::dimension;
  if (differ_in([](const plan::Plan& plan) { return plan.calls.back().where; })) return Doubt::filter;
  if (std::ranges::any_of(rivals, [&](const Reading& rival) { return rival.functions != rivals.front().functions; }))
    return Doubt::role;
  return std::nullopt;
}

}  // namespace crossfoot::language
