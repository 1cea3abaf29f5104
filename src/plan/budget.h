// A plan's declared limits, held against the model's profile and the caller's role. No database work.
#pragma once

#include "core/error.h"
#include "plan/terms.h"

namespace crossfoot::plan {

// Lowers the limits to those of the viewer, and says what that changes.
Strings narrow_limits(Limits& limits, const catalog::Model& model);
// Of a valid plan in normal form. `now` is local time.
Result<> check_budget(const Plan& plan, const catalog::Model& model, Timestamp now);

// The field that says how fresh an entity's rows are; null if none does.
const catalog::Field* freshness_field(const catalog::Model& model, const std::string& entity);

}  // namespace crossfoot::plan
