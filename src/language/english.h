// The word classes of english.words.
#pragma once

#include <string_view>
#include <vector>

#include "core/word_lists.h"
#include "language/phrases.h"
#include "language/tokens.h"

namespace crossfoot::language {

const WordLists& english();

// The class must exist.
int word_class(std::string_view name);
bool is_any_word(const Item& item, std::initializer_list<std::string_view> classes);
int word_class_count();

// An item for each class that each stretch of tokens is in.
void add_function_words(Tokens tokens, std::vector<Item>& items);

// Whether the tokens are a phrase that mostly does a grammatical job, like "in" or "total".
bool is_grammar(Tokens tokens);
// Every word of every class, some more than once.
std::vector<std::string_view> function_words();

// The texts of the tokens, with spaces between, less the hyphens that join words.
std::string spaced_key(Tokens tokens);

inline bool is_word(const Item& item, int wanted) {
  const auto* word = std::get_if<Word>(&item.phrase);
  return word != nullptr && word->word_class == wanted;
}

}  // namespace crossfoot::language
