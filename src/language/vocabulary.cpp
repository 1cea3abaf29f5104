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

struct List {
  std::string_view kind;
  std::string_view subject;
  const WordLists::Phrases* phrases;
};

struct Entry {
  std::vector<List> about;    // the lists whose subject the phrase is
  std::vector<List> holding;  // the lists that have it, in order
};

const Entry& entry_for(std::string_view phrase) {
  static const Entry none;
  static const auto index = [] {
    std::unordered_map<std::string_view, Entry> all(8192);
    for (const auto& [key, phrases] : lists().all()) {
      const std::string_view name = key;
      const List list{name.substr(0, name.find('.')), name.substr(name.find('.') + 1), &phrases};
      all[list.subject].about.push_back(list);
      for (const std::string& held : phrases) all[held].holding.push_back(list);
    }
    return all;
  }();
  const auto found = index.find(phrase);
  return found == index.end() ? none : found->second;
}

}  // namespace

const WordLists::Phrases& vocabulary(std::string_view kind, std::string_view subject) {
  static const WordLists::Phrases none;
  const auto& about = entry_for(subject).about;
  const auto found = std::ranges::find(about, kind, &List::kind);
  return found == about.end() ? none : *found->phrases;
}

bool is_listed(std::string_view phrase) {
  const Entry& entry = entry_for(phrase);
  return !entry.about.empty() || !entry.holding.empty();
}

std::vector<std::string_view> lists_with(std::string_view kind, std::string_view phrase) {
  std::vector<std::string_view> subjects;
  for (const List& list : entry_for(phrase).holding) {
    if (list.kind == kind) subjects.push_back(list.subject);
  }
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
