// Reads a *.words file: lines of `list: phrase | phrase`, continued on indented lines, and # comments.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

namespace crossfoot {

class WordLists {
 public:
  using Phrases = std::set<std::string, std::less<>>;

  explicit WordLists(std::string_view file);
  WordLists(const WordLists&) = delete;
  WordLists& operator=(const WordLists&) = delete;

  // The list must exist.
  const Phrases& operator[](std::string_view list) const;
  [[nodiscard]] const auto& all() const { return lists_; }

 private:
  std::map<std::string, Phrases, std::less<>> lists_;
  std::unordered_map<std::string_view, const Phrases*> by_name_;
};

}  // namespace crossfoot
