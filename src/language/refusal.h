// Says why a question has no reading, and which words are responsible.
#pragma once

#include <optional>
#include <string_view>

#include "language/interpreter.h"
#include "language/parser.h"

namespace crossfoot::language {

// Writes, SQL, injection, or a personal column. For a question that has no sure reading: one that has is only about
// data.
std::optional<Resolution> refuse_unsafe(const Parse& parse, catalog::Policy policy);

// "Is ...?" and "Did ...?" want a yes or no, whatever else their words could be read as.
bool asks_yes_or_no(const Parse& parse);

Resolution refuse(std::string_view question, const Parse& parse);

}  // namespace crossfoot::language
