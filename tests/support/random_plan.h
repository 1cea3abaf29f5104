// Random plans over a world, and the names of what they exercise.
#pragma once

#include <set>
#include <string>

#include "support/world.h"

namespace crossfoot::test {

// Not always valid: the caller asks the validator. The whole algebra needs a world made for it.
plan::Plan random_plan(Dice& dice, const World& world, Algebra algebra = Algebra::whole);

// Such as "window growth" and "metric takings". Give it the plan as written: the normal form has no scope.
std::set<std::string> operators_in(const plan::Plan& plan);
// Those that the whole algebra's plans use.
std::set<std::string> all_operators();

}  // namespace crossfoot::test
