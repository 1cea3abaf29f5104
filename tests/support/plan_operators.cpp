// Names for the parts of the plan algebra, so that a test can count how often it met each.
#include <array>

#include "core/enums.h"
#include "support/random_plan.h"

namespace crossfoot::test {
namespace {

using namespace plan;
using Names = std::set<std::string>;

// In the order of their variants.
constexpr std::array condition_kinds = {"all_of",      "any_of",          "not",        "compare",
                                        "in_set",      "in_period",       "text_match", "is_missing",
                                        "has_related", "compare_to_call", "in_call"};
constexpr std::array breakdown_kinds = {"value", "grain", "part", "bin"};
constexpr std::array measure_kinds = {"aggregate", "metric", "arithmetic", "windowed", "shifted", "nested"};
static_assert(condition_kinds.size() == std::variant_size_v<decltype(Condition::node)>);
static_assert(breakdown_kinds.size() == std::variant_size_v<decltype(Breakdown::by)>);
static_assert(measure_kinds.size() == std::variant_size_v<decltype(Measure::node)>);

const Names derived_fields = {"products.band", "lines.worth", "refunds.wait",
                              "buyers.cohort", "orders.size", "buyers.tier"};

struct Census {
  Names names;

  void add(std::string_view group, std::string_view name) { names.insert(fmt("{} {}", group, name)); }
  void add_each(std::string_view group, const auto& members) {
    for (const auto& name : members) add(group, name);
  }

  void note(const FieldRef& field) {
    if (derived_fields.contains(field.id)) add("field", field.id);
  }

  void note(const Condition& condition) {
    if (is_always(condition)) return;
    add("condition", condition_kinds.at(condition.node.index()));
    match(condition.node, [&](const auto& node) {
      if constexpr (requires { node.parts; }) note(node.parts);
      if constexpr (requires { node.part; }) note(*node.part);
      if constexpr (requires { node.where; }) note(*node.where);
      if constexpr (requires { node.field; }) note(node.field);
      if constexpr (requires { node.comparator; }) add("comparator", name_of(node.comparator));
    });
  }

  void note(const Breakdown& breakdown) {
    add("breakdown", breakdown_kinds.at(breakdown.by.index()));
    note(breakdown.field);
    if (const auto* by = std::get_if<ByGrain>(&breakdown.by)) add(by->fiscal ? "fiscal" : "grain", name_of(by->grain));
    if (const auto* by = std::get_if<ByPart>(&breakdown.by)) add("part", name_of(by->part));
  }

  void note(const Measure& measure) {
    add("measure", measure_kinds.at(measure.node.index()));
    match(
        measure.node,
        [&](const Aggregate& aggregate) {
          add("function", name_of(aggregate.function));
          if (aggregate.field) note(*aggregate.field);
          note(aggregate.where);
        },
        [&](const Metric& metric) {
          add("metric", metric.id);
          note(metric.where);
        },
        [&](const Arithmetic& both) {
          add("operator", name_of(both.op));
          note(*both.left);
          note(*both.right);
        },
        [&](const Windowed& window) {
          add("window", name_of(window.kind));
          note(*window.of);
        },
        [&](const Shifted& shift) {
          add("shift", shift.fiscal ? "fiscal" : name_of(shift.grain));
          note(*shift.of);
        },
        [&](const Nested& nest) {
          note(*nest.of);
          note(nest.per);
        });
  }

  void note(const Call& call) {
    add("shape", name_of(call.shape));
    note(call.measures);
    note(call.breakdowns);
    note(call.where);
    if (!call.having.empty()) names.insert("having");
    if (call.top) names.insert(call.top->per.empty() ? "top" : "top per");
    if (!call.order.empty()) names.insert("order");
  }

  template <class T>
  void note(const std::vector<T>& items) {
    for (const T& item : items) note(item);
  }
};

}  // namespace

Names operators_in(const Plan& plan) {
  Census census;
  census.note(plan.calls);
  census.note(plan.scope);
  if (!is_always(plan.scope)) census.names.insert("scope");
  return census.names;
}

Names all_operators() {
  Census census{{"having", "top", "top per", "order", "scope", "shift fiscal"}};
  census.add_each("condition", condition_kinds);
  census.add_each("breakdown", breakdown_kinds);
  census.add_each("measure", measure_kinds);
  census.add_each("field", derived_fields);
  census.add_each("comparator", enum_names(Comparator{}));
  census.add_each("grain", enum_names(Grain{}));
  census.add_each("shift", enum_names(Grain{}));
  census.add_each("fiscal", std::array{"month", "quarter", "year"});
  census.add_each("part", enum_names(DatePart{}));
  census.add_each("function", enum_names(Function{}));
  census.add_each("operator", enum_names(Operator{}));
  census.add_each("window", enum_names(WindowKind{}));
  census.add_each("shape", std::array{"scalar", "breakdown", "series", "rows", "yes_no"});
  for (const WorldMetric& metric : World::metrics()) census.add("metric", metric.id);
  return census.names;
}

}  // namespace crossfoot::test
