// The open classes of English: thesaurus.words, adjectives.words, verbs.words and values.words, and a dictionary.
#pragma once

#include <string_view>
#include <vector>

#include "core/word_lists.h"

namespace crossfoot::language {

// The members of the list `kind.subject`; none if there is no such list.
const WordLists::Phrases& vocabulary(std::string_view kind, std::string_view subject);
// Whether any list has the phrase, or has it as its subject.
bool is_listed(std::string_view phrase);
// The subject of each list of that kind which has the phrase.
std::vector<std::string_view> lists_with(std::string_view kind, std::string_view phrase);
// The other members of those lists.
std::vector<std::string_view> fellows(std::string_view kind, std::string_view phrase);

// Whether the dictionary has this very stem, given in lower case. It has proper names too.
bool is_headword(std::string_view stem);

}  // namespace crossfoot::language
