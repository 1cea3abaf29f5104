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

Resolution refuse(std::string_view question, const Parse& parse);

// Where the question names percentages, it with "%" after each bare number of at most 1. Empty if there is none.
std::optional<std::string> with_percent_signs(std::string_view question, const Parse& parse);

// The question without its unknown words, then without more and more of its end.
Strings nearest_wordings(std::string_view question, const Parse& parse);

}  // namespace crossfoot::language
