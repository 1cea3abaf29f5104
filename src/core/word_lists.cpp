#include "core/word_lists.h"

#include <cassert>

#include "core/text.h"

namespace crossfoot {

WordLists::WordLists(std::string_view file) {
  std::string list;
  for (std::string_view line : split(file, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (!line.starts_with(' ')) {
      list = line.substr(0, line.find(':'));
      line.remove_prefix(list.size() + 1);
    }
    for (const std::string_view phrase : split(line, '|')) {
      if (!trim(phrase).empty()) lists_[list].emplace(trim(phrase));
    }
  }
}

const WordLists::Phrases& WordLists::operator[](std::string_view list) const {
  const auto found = lists_.find(list);
  assert(found != lists_.end());
  return found->second;
}

}  // namespace crossfoot
