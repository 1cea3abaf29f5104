#include "language/vocabulary.h"

#include <algorithm>

#include <ranges>
#include <unordered_map>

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
  using Subjects = std::unordered_map<std::string_view, const WordLists::Phrases*>;
  static const auto by_kind = [] {
    std::unordered_map<std::string_view, Subjects> all;
    for (const auto& [list, phrases] : lists().all()) {
      const std::string_view name = list;
      all[name.substr(0, name.find('.'))].emplace(name.substr(name.find('.') + 1), &phrases);
    }
    return all;
  }();
  const Subjects& subjects = by_kind.at(kind);
  const auto found = subjects.find(subject);
  return found == subjects.end() ? none : *found->second;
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
  static const std::string_view sorted_lines =
#include "headwords.inc"
      ;
  for (std::string_view lines = sorted_lines; !lines.empty();) {
    const std::size_t begin = lines.substr(0, lines.size() / 2).rfind('\n') + 1;
    const std::size_t end = lines.find('\n', begin);
    const std::string_view word = lines.substr(begin, end - begin);
    if (word == stem) return true;
    lines = word < stem ? lines.substr(end + 1) : lines.substr(0, begin);
  }
  return false;
}

}  // namespace crossfoot::language
