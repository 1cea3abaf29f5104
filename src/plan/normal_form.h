// One spelling for plans that mean the same, and the digest that names it.
#pragma once

#include <string>
#include <vector>

#include "catalog/model.h"
#include "plan/plan.h"

namespace crossfoot::plan {

// Flattened, sorted and without repeats; sets on one field merged; overlapping or touching periods joined.
Condition normal_form(const Condition& condition);

// The plan must be valid in the model.
Plan normal_form(const Plan& plan, const catalog::Model& model);

// Of a plan in normal form: its earlier calls in an order that follows from what they say, each once.
Plan with_calls_in_order(Plan plan, const catalog::Model& model);

// Of a plan in normal form.
std::string digest(const Plan& plan, const catalog::Model& model);

// The shape that a call's other parts give it.
Shape shape_of(const Call& call);

// A ranking in rank order, times and numbers in their own order, anything else by the first measure, largest first.
// Whatever the order, ties go by the labels, and missing values come last.
std::vector<Sort> default_order(const Call& call, const catalog::Model& model);

}  // namespace crossfoot::plan
