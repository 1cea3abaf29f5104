#include "ingest/row_nouns.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

// "2025", "202503" and "20250304".
bool starts_with_year(const std::string& word) {
  return all_digits(word) && word.size() >= 4 && word.size() % 2 == 0 &&
         (word.starts_with("19") || word.starts_with("20"));
}

bool may_be_in_date(const std::string& word) {
  return all_digits(word) || month_named(word) || word == "q" || word == "fy" || word == "v" || word == "final";
}

// "Orders export (2)" and "orders - Copy" are as a browser or a file manager left them.
bool drop_traces_of_saving(Strings& words) {
  const std::size_t before = words.size();
  const auto is_trace = [](const std::string& word) { return column_words()["saved"].contains(word); };
  if (words.size() > 1 && all_digits(words.back()) && words.back().size() <= 2) {
    const std::string& noun = words[words.size() - 2];
    if (is_trace(noun) || singular(noun) != noun) words.pop_back();
  }
  while (words.size() > 1 && is_trace(words.back())) words.pop_back();
  return words.size() < before;
}

std::string row_noun(const std::string& name) {
  Strings words = name_words(name);
  const auto end = std::ranges::find_if_not(words | std::views::reverse, may_be_in_date).base();
  const bool is_dated = end != words.begin() && std::any_of(end, words.end(), starts_with_year);
  if (is_dated) words.erase(end, words.end());
  const bool is_cut = drop_traces_of_saving(words) || is_dated;
  if (words.size() > 1 && column_words()["listing"].contains(words.back())) return join(words, " ") + " entry";
  return is_cut ? singular(join(words, " ")) : name;
}

}  // namespace

void name_rows(std::vector<catalog::Entity>& entities) {
  // By the id, which has kept its plural: the rows of "bug reports" are reports.
  const auto noun_of = [](const catalog::Entity& entity) {
    const std::string noun = row_noun(entity.id);
    return noun == entity.id ? entity.name : noun;
  };
  std::map<std::string, int> uses;
  for (const catalog::Entity& entity : entities) ++uses[noun_of(entity)];
  for (catalog::Entity& entity : entities) {
    if (const std::string noun = noun_of(entity); noun != entity.name && uses[noun] == 1)
      entity.synonyms.push_back(std::exchange(entity.name, noun));
  }
}

}  // namespace crossfoot::ingest
