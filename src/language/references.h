// The fields that a drafted call refers to: by which joins, and whether they account for the question's words.
#pragma once

#include <set>
#include <string>

#include "language/draft.h"

namespace crossfoot::language {

// One of several joins to the same things. `is_shown` is for those that a list of the joining rows shows.
std::string choose_join(Draft& draft, Strings joins, const Strings& evoked, bool is_shown);
// Gives each reference that has several routes one of them.
void settle_routes(Draft& draft, plan::Call& call);
// The ids of the entities, fields and joins that the plan reads.
std::set<std::string> ids_used(const plan::Plan& plan, const catalog::Model& model);

}  // namespace crossfoot::language
