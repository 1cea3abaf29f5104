// A plan as flat JSON: measures and conditions stand in two lists and refer to each other by id.
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "plan/plan.h"

namespace crossfoot::plan {

Json to_json(const Plan& plan);

// Fails with `malformed_plan` exactly where the schema refuses the document. Failing that, with `broken_link` where a
// node's id is repeated, leads nowhere, or is not used exactly once. The error has a pointer.
Result<Plan> from_json(const Json& json);

// JSON Schema 2020-12: closed, and not recursive.
Json plan_schema();

// The pointer into `plan_json` for a path that goes through references as if the nodes were nested. A path that ends
// at a reference gives the node; one that meets an absent key ends with that key.
std::string locate(const Json& plan_json, std::string_view path);

// Sorts and compares conditions by what they say.
std::string canonical_text(const Condition& condition);

}  // namespace crossfoot::plan
