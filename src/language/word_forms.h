// How English words are inflected, derived, shortened and misspelt.
#pragma once

#include <string_view>

#include "core/text.h"

namespace crossfoot::language {

// What the word might be without one of the endings: "shipped" gives "shipp", "shippe" and "ship".
Strings without_ending(std::string_view word, std::initializer_list<std::string_view> endings);
// The base forms of the verbs that the word might be a form of.
Strings verb_bases(std::string_view word);
bool is_participle(std::string_view word);
// "Delivery", "deliverer" and "delivered" all come of "deliver".
bool comes_of_verb(std::string_view word, std::string_view base);

bool is_english(std::string_view word);
// "Indep" and "mngr", but not "car" for "carrier".
bool abbreviates(std::string_view shorter, std::string_view word);
// Whether one slip of the fingers (two in a long word) turns the first into the second.
bool is_misspelling(std::string_view typed, std::string_view word, int most_slips = 2);

}  // namespace crossfoot::language
