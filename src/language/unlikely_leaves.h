// Readings of single words that give way to another before any parsing.
#pragma once

#include <vector>

#include "language/phrases.h"
#include "language/tokens.h"

namespace crossfoot::language {

void drop_unlikely_leaves(Tokens tokens, const catalog::Model& model, std::vector<Item>& items);

}  // namespace crossfoot::language
