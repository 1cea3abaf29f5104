#include <algorithm>
#include <utility>

#include "plan/walk.h"

namespace crossfoot::plan {

std::span<const Condition> conjuncts(const Condition& condition) {
  const auto* all = std::get_if<AllOf>(&condition.node);
  return all != nullptr ? std::span(all->parts) : std::span(&condition, 1);
}

Condition all_of(Condition a, Condition b) {
  if (is_always(a) || is_always(b)) return is_always(a) ? std::move(b) : std::move(a);
  AllOf both;
  both.parts.append_range(conjuncts(a));
  both.parts.append_range(conjuncts(b));
  return {std::move(both)};
}

const FieldRef* tested_field(const Condition& condition) {
  return match(condition.node, [](const auto& test) -> const FieldRef* {
    if constexpr (requires { test.field; }) return &test.field;
    return nullptr;
  });
}

void for_each_test(const Condition& condition, const std::function<void(const Condition&)>& visit) {
  match(condition.node, [&](const auto& node) {
    if constexpr (requires { node.parts; }) {
      for (const Condition& part : node.parts) for_each_test(part, visit);
    } else if constexpr (requires { node.part; }) {
      for_each_test(*node.part, visit);
    } else {
      visit(condition);
    }
  });
}

Condition with_fields(const Condition& condition, const std::function<void(FieldRef&)>& change) {
  Condition copy = condition;
  match(copy.node, [&](auto& node) {
    if constexpr (requires { node.parts; }) {
      for (Condition& part : node.parts) part = with_fields(part, change);
    } else if constexpr (requires { node.part; }) {
      node.part = with_fields(*node.part, change);
    } else if constexpr (requires { node.field; }) {
      change(node.field);
    }
  });
  return copy;
}

std::vector<const Aggregate*> aggregates_of(const Measure& measure) {
  using Found = std::vector<const Aggregate*>;
  return match(
      measure.node, [](const Aggregate& aggregate) { return Found{&aggregate}; }, [](const Metric&) { return Found{}; },
      [](const Arithmetic& arithmetic) {
        Found found = aggregates_of(*arithmetic.left);
        found.append_range(aggregates_of(*arithmetic.right));
        return found;
      },
      [](const auto& wrapper) { return aggregates_of(*wrapper.of); });
}

std::vector<const Aggregate*> aggregates_of(const Call& call) {
  std::vector<const Aggregate*> found;
  for (const Measure& measure : call.measures) found.append_range(aggregates_of(measure));
  return found;
}

Strings entities_of(const Call& call) {
  Strings entities;
  for (const Aggregate* aggregate : aggregates_of(call)) {
    if (!std::ranges::contains(entities, aggregate->entity)) entities.push_back(aggregate->entity);
  }
  return entities;
}

bool holds(Comparator comparator, const Value& left, const Value& right) {
  const auto order = !is_null(left) && agree(left, right) ? std::partial_ordering::equivalent : compare(left, right);
  switch (comparator) {
    case Comparator::less: return order < 0;
    case Comparator::at_most: return order <= 0;
    case Comparator::equal: return order == 0;
    case Comparator::at_least: return order >= 0;
    case Comparator::greater: return order > 0;
  }
  std::unreachable();
}

}  // namespace crossfoot::plan
