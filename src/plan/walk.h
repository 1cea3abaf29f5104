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
inline Condition is_present(FieldRef field) { return {Not{Condition{IsMissing{std::move(field)}}}}; }

// The field that a condition tests, if it is a single test.
const FieldRef* tested_field(const Condition& condition);

// Visits each test under and, or and not. A HasRelated is one test: what is inside it concerns other rows.
void for_each_test(const Condition& condition, const std::function<void(const Condition&)>& visit);
bool has_test(const Condition& condition, const std::function<bool(const Condition&)>& fits);
// A copy in which `change` has seen the field of each of those tests.
Condition with_fields(const Condition& condition, const std::function<void(FieldRef&)>& change);

// Visits the measure, then each that it is made of, left to right.
void for_each_node(const Measure& measure, const std::function<void(const Measure&)>& visit);
bool has_node(const Measure& measure, const std::function<bool(const Measure&)>& fits);
// A copy in which `change` has seen each measure that this one is directly made of.
Measure with_parts(Measure measure, const std::function<Measure(const Measure&)>& change);
// Those that are written out, not those behind a metric. They point into the measure or call.
std::vector<const Aggregate*> aggregates_of(const Measure& measure);
std::vector<const Aggregate*> aggregates_of(const Call& call);
// The ids of the earlier calls that it refers to, at any depth.
Strings calls_used(const Call& call);

template <class Kind>
bool is_measure(const Measure& measure) {
  return std::holds_alternative<Kind>(measure.node);
}
template <WindowKind kind>
bool is_window(const Measure& measure) {
  return is_measure<Windowed>(measure) && std::get<Windowed>(measure.node).kind == kind;
}

inline bool is_count(Function function) { return function == Function::count || function == Function::count_distinct; }
// Whether its figure over some rows follows from its figures over any division of them.
inline bool is_made_of_parts(Function function) {
  return function == Function::count || function == Function::sum || function == Function::mean ||
         function == Function::min || function == Function::max;
}
// Whether having no rows makes it 0 rather than unknown.
inline bool starts_at_zero(Function function) { return is_count(function) || function == Function::sum; }

template <class Kind>
bool is_by(const Breakdown& breakdown) {
  return std::holds_alternative<Kind>(breakdown.by);
}
inline bool is_by_date(const Breakdown& breakdown) { return is_by<ByGrain>(breakdown) || is_by<ByPart>(breakdown); }
// The coarsest that a date can be cut to and still tell this part, an hour aside.
inline Grain grain_telling(DatePart part) {
  return part == DatePart::month_of_year     ? Grain::month
         : part == DatePart::quarter_of_year ? Grain::quarter
                                             : Grain::day;
}

bool holds(Comparator comparator, const Value& left, const Value& right);

}  // namespace crossfoot::plan
