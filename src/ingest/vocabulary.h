// The word lists that ingest decides by, and tests of a name against them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/text.h"
#include "core/word_lists.h"

namespace crossfoot::ingest {

const WordLists& cell_words();
const WordLists& column_words();

bool is_missing_mark(std::string_view cell);
// The sign under which answers show a currency that is written so.
std::optional<std::string_view> currency_sign(std::string_view spelling);

// A column's or table's name, tested against the lists of columns.words.
class Name {
 public:
  explicit Name(std::string_view heading);

  [[nodiscard]] bool is(std::string_view list) const;
  [[nodiscard]] bool has(std::string_view list) const;
  [[nodiscard]] bool starts_with(std::string_view list) const;
  [[nodiscard]] bool ends_with(std::string_view list) const;
  // Singular, without a trailing unit or number.
  [[nodiscard]] const Strings& words() const { return words_; }
  [[nodiscard]] std::string text() const { return join(words_, " "); }
  [[nodiscard]] bool names_identifier() const;
  [[nodiscard]] bool names_quantity() const;

 private:
  [[nodiscard]] bool matches(std::string_view list, std::size_t begin, std::size_t end) const;

  Strings words_;
};

// Lower-case words joined by "_": never empty, and never starting with "_".
std::string slug(std::string_view heading, std::string_view fallback);

}  // namespace crossfoot::ingest
