// Words that name nothing in the data, and yet point at something in it: verbs, adjectives, "who", "when", "where".
#pragma once

#include <vector>

#include "language/names.h"

namespace crossfoot::language {

// `items` already holds the function words, names and values, which come first.
void add_implied(const Names& names, const catalog::Model& model, Tokens tokens, std::vector<Item>& items);

}  // namespace crossfoot::language
