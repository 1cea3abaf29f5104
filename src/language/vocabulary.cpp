#include "language/vocabulary.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <unordered_map>

#include "core/text.h"

namespace crossfoot::language {
namespace {

const WordLists& lists() {
  static const WordLists all(
#include "adjectives.words.inc"
#include "thesaurus.words.inc"
#include "values.words.inc"
#include "verbs.words.inc"
  );
  return all;
}

// From each phrase to the names of the lists that have it.
const std::unordered_multimap<std::string_view, std::string_view>& memberships() {
  static const auto index = [] {
    std::unordered_multimap<std::string_view, std::string_view> all(8192);
    for (const auto& [name, phrases] : lists().all()) {
      for (const std::string& phrase : phrases) all.emplace(phrase, name);
    }
    return all;
  }();
  return index;
}

}  // namespace

const WordLists::Phrases& vocabulary(std::string_view kind, std::string_view subject) {
  static const WordLists::Phrases none;
  const auto found = lists().all().find(std::string(kind).append(".").append(subject));
  return found == lists().all().end() ? none : found->second;
}

std::vector<std::string_view> lists_with(std::string_view kind, std::string_view phrase) {
  std::vector<std::string_view> subjects;
  const auto [first, last] = memberships().equal_range(phrase);
  for (const std::string_view name : std::ranges::subrange(first, last) | std::views::values) {
    if (name.starts_with(kind) && name[kind.size()] == '.') subjects.push_back(name.substr(kind.size() + 1));
  }
  std::ranges::sort(subjects);
  return subjects;
}

std::vector<std::string_view> fellows(std::string_view kind, std::string_view phrase) {
  std::vector<std::string_view> others;
  for (const std::string_view subject : lists_with(kind, phrase)) others.append_range(vocabulary(kind, subject));
  std::erase(others, phrase);
  return others;
}

bool is_headword(std::string_view stem) {
  // Hunspell's format: a stem on each line, then a slash and the flags of its affixes. It promises no order.
  static const std::string_view dictionary =
#include "en_US.dic.inc"
      ;
  const auto has = [](const std::string& word) {
    const std::string line = "\n" + word;
    const std::boyer_moore_horspool_searcher searcher(line.begin(), line.end());
    for (const auto* at = dictionary.begin(); (at = searcher(at, dictionary.end()).second) != dictionary.end();) {
      if (*at == '/' || *at == '\n') return true;
    }
    return false;
  };
  return has(std::string(stem)) || has(capitalised(std::string(stem)));
}

}  // namespace crossfoot::language
