// Questions about the structure of a plan that need no catalog.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/text.h"
#include "plan/plan.h"

namespace crossfoot::plan {

// The conditions that must all hold.
std::span<const Condition> conjuncts(const Condition& condition);
Condition all_of(Condition a, Condition b);

// The field that a condition tests, if it is a single test.
const FieldRef* tested_field(const Condition& condition);

// Visits each test under and, or and not. A HasRelated is one test: what is inside it concerns other rows.
void for_each_test(const Condition& condition, const std::function<void(const Condition&)>& visit);
// A copy in which `change` has seen the field of each of those tests.
Condition with_fields(const Condition& condition, const std::function<void(FieldRef&)>& change);

// Left to right. They point into the measure or call.
std::vector<const Aggregate*> aggregates_of(const Measure& measure);
std::vector<const Aggregate*> aggregates_of(const Call& call);
// Those that the measures range over: each once, in the order of first use.
Strings entities_of(const Call& call);

inline bool is_count(Function function) { return function == Function::count || function == Function::count_distinct; }
// Whether having no rows makes it 0 rather than unknown.
inline bool starts_at_zero(Function function) { return is_count(function) || function == Function::sum; }

template <class Kind>
bool is_by(const Breakdown& breakdown) {
  return std::holds_alternative<Kind>(breakdown.by);
}

bool holds(Comparator comparator, const Value& left, const Value& right);

}  // namespace crossfoot::plan
