#include "language/word_forms.h"

#include <algorithm>

#include "language/vocabulary.h"

namespace crossfoot::language {
namespace {

bool is_vowel(char letter) { return std::string_view("aeiou").contains(letter); }

bool is_within_slips(std::string_view a, std::string_view b, int slips) {
  const auto [x, y] = std::ranges::mismatch(a, b);
  a = {x, a.end()}, b = {y, b.end()};
  if (a.empty() || b.empty()) return std::ssize(a) + std::ssize(b) <= slips;
  if (slips == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within_slips(a.substr(1), b, slips - 1) || is_within_slips(a, b.substr(1), slips - 1) ||
         is_within_slips(a.substr(1), b.substr(1), slips - 1) ||
         (swapped && is_within_slips(a.substr(2), b.substr(2), slips - 1));
}

}  // namespace

Strings without_ending(std::string_view word, std::initializer_list<std::string_view> endings) {
  Strings stems;
  for (const std::string_view ending : endings) {
    if (!word.ends_with(ending) || word.size() < ending.size() + 2) continue;
    const std::string stem(word.substr(0, word.size() - ending.size()));
    stems.push_back(stem);
    if (stem.back() == 'i') stems.push_back(stem.substr(0, stem.size() - 1) + "y");
    if (!is_vowel(ending.front()) && ending != "y") continue;
    stems.push_back(stem + "e");
    if (stem.back() == stem[stem.size() - 2]) stems.push_back(stem.substr(0, stem.size() - 1));
  }
  return stems;
}

Strings verb_bases(std::string_view word) {
  Strings bases = without_ending(word, {"s", "es", "ed", "ing"});
  bases.emplace_back(word);
  for (const std::string_view base : lists_with("irregular", word)) bases.emplace_back(base);
  return bases;
}

bool is_participle(std::string_view word) {
  return (word.size() > 4 && word.ends_with("ed") && !word.ends_with("eed")) ||
         (!word.ends_with("ing") && !word.ends_with('s') && !lists_with("irregular", word).empty() &&
          vocabulary("irregular", word).empty() && !vocabulary("also_noun", "form").contains(word));
}

bool comes_of_verb(std::string_view word, std::string_view base) {
  if (word == base || vocabulary("irregular", base).contains(word) || vocabulary("noun_of", base).contains(word))
    return true;
  return word.starts_with(base.substr(0, base.size() - 1)) &&
         std::ranges::contains(without_ending(word, {"ed", "ing", "er", "or", "ee", "ant", "ment", "ion", "ation", "al",
                                                     "ance", "ence", "ure", "y"}),
                               base);
}

bool is_english(std::string_view word) {
  Strings stems =
      without_ending(word, {"s", "es", "ed", "ing", "er", "est", "ly", "ness", "ment", "ion", "ive", "able"});
  for (const std::string& stem : without_ending(singular(word), {"er", "ing", "ment", "ion"})) stems.push_back(stem);
  stems.emplace(stems.begin(), word);
  return std::ranges::any_of(stems, [](std::string_view stem) {
    return is_headword(stem) ||
           std::ranges::any_of(std::to_array<std::string_view>({"re", "in", "un", "de", "dis", "con", "pro"}),
                               [&](std::string_view prefix) {
                                 return stem.size() > prefix.size() + 2 && stem.starts_with(prefix) &&
                                        is_headword(stem.substr(prefix.size()));
                               });
  });
}

bool abbreviates(std::string_view shorter, std::string_view word) {
  if (shorter.size() < 3 || word.size() <= shorter.size() || shorter[0] != word[0]) return false;
  if (!word.contains(shorter[1]) || !word.contains(shorter[2])) return false;
  std::string consonants(word.substr(0, 1));
  std::ranges::copy_if(word.substr(1), std::back_inserter(consonants), std::not_fn(is_vowel));
  std::size_t matched = 0;
  for (const char letter : consonants) matched += matched < shorter.size() && shorter[matched] == letter ? 1 : 0;
  const bool is_skeleton =
      matched == shorter.size() && consonants.size() <= shorter.size() + 2 && word.size() > shorter.size() + 1;
  return (word.starts_with(shorter) || is_skeleton) && !is_english(shorter);
}

bool is_misspelling(std::string_view typed, std::string_view word, int most_slips) {
  const int slips = typed.size() < 4 ? 0 : typed.size() < 8 ? 1 : most_slips;
  return std::abs(std::ssize(typed) - std::ssize(word)) <= slips && is_within_slips(typed, word, slips);
}

}  // namespace crossfoot::language
