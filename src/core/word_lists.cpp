#include "core/word_lists.h"

#include <cassert>
#include <ranges>

#include "core/text.h"

namespace crossfoot {

WordLists::WordLists(std::string_view file) {
  Phrases* list = nullptr;
  for (std::string_view line : split(file, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (!line.starts_with(' ')) {
      const std::size_t colon = line.find(':');
      list = &lists_[std::string(line.substr(0, colon))];
      line.remove_prefix(colon + 1);
    }
    for (const auto part : std::views::split(line, '|')) {
      if (const std::string_view phrase = trim(std::string_view(part)); !phrase.empty()) list->emplace(phrase);
    }
  }
  for (const auto& [name, phrases] : lists_) by_name_.emplace(name, &phrases);
}

const WordLists::Phrases& WordLists::operator[](std::string_view list) const {
  const auto found = by_name_.find(list);
  assert(found != by_name_.end());
  return *found->second;
}

}  // namespace crossfoot
