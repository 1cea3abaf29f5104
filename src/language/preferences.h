// The named preferences: the only way that a complete, well-typed reading is dropped for another.
#pragma once

#include <vector>

#include "language/readings.h"

namespace crossfoot::language {

// Closest attachment: the first has a phrase of which the second leaves a piece standing by itself.
bool attaches_more(const Cover& a, const Cover& b);

void apply_preferences(std::vector<Reading>& readings, const catalog::Model& model);

}  // namespace crossfoot::language
