// What a plan means, worked out row by row from docs/plans.md. It shares no code with the compiler.
#pragma once

#include "support/world.h"

namespace crossfoot::test {

// Every group that the plan asks for, in order, before the row limit. The plan must be in normal form.
Table evaluate(const plan::Plan& plan, const World& world);

}  // namespace crossfoot::test
