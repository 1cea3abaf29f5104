// The minimum group size: who must be counted before a figure that rests on a sensitive field is shown.
#pragma once

#include <vector>

#include "core/error.h"
#include "plan/terms.h"

namespace crossfoot::plan {

// A count, over the term's rows, of each kind of person that its sensitive fields describe. None where the viewer has
// no minimum. An error where they cannot be counted.
Result<std::vector<Aggregate>> head_counts(const catalog::Model& model, const Call& call, const Term& term,
                                           bool steps_through_time);

}  // namespace crossfoot::plan
