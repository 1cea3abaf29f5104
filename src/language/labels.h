// The text values of a model's columns that one caller may see, and the ways that a question may say them.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "language/rule.h"
#include "language/tokens.h"

namespace crossfoot::language {

class Labels {
 public:
  explicit Labels(const Context& context);

  void annotate(std::string_view question, Tokens tokens, std::vector<Item>& items) const;
  // Asks the database whether a column with too many values to index has this one.
  [[nodiscard]] std::vector<Item> look_up(std::string_view text, std::size_t begin, std::size_t end) const;
  // The one value that starts with those words, or has them as its surname.
  [[nodiscard]] std::vector<Item> by_part(Tokens tokens, std::size_t begin, std::size_t end) const;
  // Values that the word is part of, or a misspelling of.
  [[nodiscard]] std::vector<Item> suggest(Tokens tokens, std::size_t at) const;
  // The words of columns with few values, among which a misspelling is no other value.
  [[nodiscard]] Strings category_words() const;

 private:
  struct Entry {
    const catalog::Field* field;
    const std::string* label;
  };

  void add_values(const catalog::Field& field);
  [[nodiscard]] std::span<const Entry> find(const std::string& key) const;
  void annotate_value(Tokens words, std::string_view typed, Leaf leaf, std::vector<Item>& items) const;
  void annotate_other_name(const std::string& key, std::string_view typed, Leaf leaf, std::vector<Item>& items) const;

  Context context_;
  std::unordered_map<std::string, std::vector<Entry>> values_;
  std::size_t longest_ = 4;  // in tokens
};

}  // namespace crossfoot::language
