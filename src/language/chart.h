// Builds every typed phrase that the rules allow, and finds the ways to cover a question with clauses.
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

struct Clause {
  const Item* item;
  bool follows_and;
};

// Clauses in the order of the question. Between them there is only filler: every other token is used exactly once.
using Cover = std::vector<Clause>;

struct Covers {
  std::vector<Cover> all;
  std::size_t reached = 0;  // the first token that no attempt got past
};

std::optional<Covers> find_covers(const Chart& chart);

}  // namespace crossfoot::language
