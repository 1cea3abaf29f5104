// The auditor's check: what the groups hold, with the remainder, must be what the control total holds.
#pragma once

#include "plan/evidence.h"

namespace crossfoot::answer {

// Rows and values must add up for every aggregate. Then sums and counts add up; a mean is its total over its count;
// extremes are the control's; a distinct count, a median or a spread lies within its bounds; and each figure
// follows from its parts. So must the figures that a share, a moving average, a nested aggregate or a filter rests on.
Result<> cross_foot(const plan::ApprovedPlan& plan, const plan::Evidence& evidence);

}  // namespace crossfoot::answer
