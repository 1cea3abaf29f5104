// A few words that edit the last plan: "by port instead", "only vans", "and 2024?", "just the top 2".
#pragma once

#include "language/draft.h"

namespace crossfoot::language {

Result<> bind_follow_up(Draft& draft, const plan::Plan& previous);

}  // namespace crossfoot::language
