// What a plan means, worked out row by row from docs/plans.md and docs/model.md. It shares no code with the compiler.
#pragma once

#include "support/world.h"

namespace crossfoot::test {

// The labels and then the figures of every group that the plan asks for, in order, before the row limit.
// The plan must be valid, and in normal form unless it is scalar.
Table evaluate(const plan::Plan& plan, const World& world);

}  // namespace crossfoot::test
