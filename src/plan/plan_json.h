// A plan as flat JSON: measures and conditions stand in two lists and refer to each other by id.
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "plan/plan.h"

namespace crossfoot::plan {

Json to_json(const Plan& plan);

// Strict: an unknown key, a missing one, or a node that is not used exactly once is an error with a JSON pointer.
Result<Plan> from_json(const Json& json);

// Sorts and compares conditions by what they say.
std::string canonical_text(const Condition& condition);

}  // namespace crossfoot::plan
