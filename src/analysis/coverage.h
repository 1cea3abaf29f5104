// Which days a measure really has, so that a whole period is never set against part of one.
#pragma once

#include "analysis/inquiry.h"

namespace crossfoot::analysis {

// Whether the data reaches over all but an eighth of the period, at each end.
bool is_covered(const catalog::Model& model, const plan::Call& call, const plan::InPeriod& period);

// Two periods of one length, cut to the span that the measure has in both. Anything else is left as it is.
Result<plan::Contrast> aligned(Inquiry& inquiry, const plan::Call& call, const plan::Contrast& contrast);

// With a breakdown by time: without the days that are yet to come, and the buckets that are not whole.
Result<plan::Call> in_whole_buckets(Inquiry& inquiry, plan::Call call);

}  // namespace crossfoot::analysis
