#include "plan/walk.h"

#include <utility>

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

bool has_test(const Condition& condition, const std::function<bool(const Condition&)>& fits) {
  bool found = false;
  for_each_test(condition, [&](const Condition& test) { found |= fits(test); });
  return found;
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

void for_each_node(const Measure& measure, const std::function<void(const Measure&)>& visit) {
  visit(measure);
  match(measure.node, [&](const auto& node) {
    if constexpr (requires { node.left; }) for_each_node(*node.left, visit), for_each_node(*node.right, visit);
    if constexpr (requires { node.of; }) for_each_node(*node.of, visit);
  });
}

bool has_node(const Measure& measure, const std::function<bool(const Measure&)>& fits) {
  bool found = false;
  for_each_node(measure, [&](const Measure& node) { found = found || fits(node); });
  return found;
}

Measure with_parts(Measure measure, const std::function<Measure(const Measure&)>& change) {
  match(measure.node, [&](auto& node) {
    if constexpr (requires { node.left; }) node.left = change(*node.left), node.right = change(*node.right);
    if constexpr (requires { node.of; }) node.of = change(*node.of);
  });
  return measure;
}

std::vector<const Aggregate*> aggregates_of(const Measure& measure) {
  std::vector<const Aggregate*> found;
  for_each_node(measure, [&](const Measure& node) {
    if (const auto* aggregate = std::get_if<Aggregate>(&node.node)) found.push_back(aggregate);
  });
  return found;
}

std::vector<const Aggregate*> aggregates_of(const Call& call) {
  std::vector<const Aggregate*> found;
  for (const Measure& measure : call.measures) found.append_range(aggregates_of(measure));
  return found;
}

Strings calls_used(const Call& call) {
  Strings ids;
  const auto search = [&](this const auto& self, const auto& holder) -> void {
    if constexpr (requires { holder.call; }) ids.push_back(holder.call);
    if constexpr (requires { *holder.where; })
      for_each_test(*holder.where, [&](const Condition& test) { std::visit(self, test.node); });
    else if constexpr (requires { holder.where; })
      for_each_test(holder.where, [&](const Condition& test) { std::visit(self, test.node); });
  };
  search(call);
  for (const Measure& measure : call.measures)
    for_each_node(measure, [&](const Measure& node) { std::visit(search, node.node); });
  return ids;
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
