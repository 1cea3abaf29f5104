// Scans for periods. One that the words leave open ("Q3", "03/04/2025") gives an item for each reading.
// Ranges, lists and bounds ("since ...") are rules of the grammar.
#pragma once

#include <vector>

#include "language/phrases.h"
#include "language/tokens.h"

namespace crossfoot::language {

struct Calendar {
  Date today;
  const catalog::Calendar& rules;
  std::vector<int> years;  // that a month with no year might be in, latest first
};

void add_periods(Tokens tokens, const Calendar& calendar, std::vector<Item>& items);

}  // namespace crossfoot::language
