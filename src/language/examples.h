// Questions that a model can answer, for someone who has asked none yet.
#pragma once

#include <vector>

#include "catalog/model.h"
#include "plan/plan.h"

namespace crossfoot::language {

std::vector<plan::Call> example_calls(const catalog::Model& model, catalog::Policy policy);

}  // namespace crossfoot::language
