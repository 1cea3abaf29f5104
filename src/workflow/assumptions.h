#pragma once

#include "core/text.h"
#include "plan/validator.h"

namespace crossfoot::workflow {

// The defaults and definitions that follow from the plan, the source and the caller, whatever words asked for it.
Strings standing_assumptions(const plan::ApprovedPlan& plan);

}  // namespace crossfoot::workflow
