// The changes that keep a plan's meaning. Whatever no rule allows is refused.
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "plan/json_places.h"

namespace crossfoot::plan {

struct RepairAttempt {
  const Json& original;
  const Error& error;
  const Json& proposal;
};

// For a change at or under the error's pointer.
bool keeps_meaning(const RepairAttempt& attempt, const Difference& change);

// Only these two kinds of change may lie beside the pointer.
// The key at the pointer, now under the name that it must have been meant to have.
bool is_renamed_key(const RepairAttempt& attempt, const Difference& change);
// The shape of a scalar call that gains a breakdown by currency.
bool is_forced_shape(const RepairAttempt& attempt, const Difference& change);

}  // namespace crossfoot::plan
