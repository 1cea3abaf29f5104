// Builds every typed phrase that the rules allow.
// Work is limited by count, never by the clock; past the limit, nothing is returned.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "language/rule.h"

namespace crossfoot::language {

// Items by the token that they begin at, with an empty entry for the end.
using Chart = std::vector<std::deque<Item>>;

std::optional<Chart> build_chart(std::vector<Item> leaves, std::size_t tokens, const Context& context);

}  // namespace crossfoot::language
