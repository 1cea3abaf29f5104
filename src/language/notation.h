// Reads a reading back into its plan. A reading is English too, but with brackets it can say what the grammar cannot.
#pragma once

#include <optional>
#include <string_view>

#include "language/rule.h"

namespace crossfoot::language {

// In normal form. Empty unless the text is just what word_plan writes for a plan that the caller may run.
std::optional<plan::Plan> read_notation(std::string_view text, const Context& context);

}  // namespace crossfoot::language
