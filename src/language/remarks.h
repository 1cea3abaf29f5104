// The set phrases of conversation.words, and replies to a clarification.
#pragma once

#include <optional>
#include <string_view>

#include "core/text.h"

namespace crossfoot::language {

// If the whole line is a phrase of the list: what stands for each *, without its quotes.
std::optional<Strings> match_remark(std::string_view line, std::string_view list);

// The position of the option that the line picks: "2", "the second one", "yes", or words that only one of them has.
std::optional<std::size_t> pick_by_number(std::string_view line, std::size_t options);
std::optional<std::size_t> pick_by_words(std::string_view line, const Strings& options);

}  // namespace crossfoot::language
