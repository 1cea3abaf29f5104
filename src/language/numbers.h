// Scans for numbers: "2,500", "-3.5", "$20", "150k", "12%", "twenty five".
#pragma once

#include <optional>
#include <vector>

#include "language/phrases.h"
#include "language/tokens.h"

namespace crossfoot::language {

void add_numbers(Tokens tokens, std::vector<Item>& items);

struct Count {
  int value;
  std::size_t length;  // in tokens
};

// At the start of the tokens: a whole number in digits or words, up to 9999.
std::optional<Count> read_count(Tokens tokens);
// "3rd", "third".
std::optional<Count> read_ordinal(Tokens tokens);

}  // namespace crossfoot::language
