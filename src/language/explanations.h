// Answers from the catalog alone: what can be asked, what a word means, and what the data holds.
#pragma once

#include <optional>
#include <string_view>

#include "language/interpreter.h"
#include "language/parser.h"

namespace crossfoot::language {

// Empty for any other question. It tells of nothing that the caller may not see.
std::optional<Explanation> explanation(std::string_view question, const Parser& parser, const Memory& memory);

}  // namespace crossfoot::language
