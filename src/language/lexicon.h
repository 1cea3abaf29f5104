// Everything that the words of a question can stand for in one model, as one caller may see it.
#pragma once

#include <string>
#include <vector>

#include "language/labels.h"
#include "language/names.h"

namespace crossfoot::language {

struct Annotation {
  std::vector<Token> tokens;
  std::vector<Item> leaves;
  std::vector<std::size_t> unknown;  // tokens that nothing matches
  Strings corrections;
};

class Lexicon {
 public:
  explicit Lexicon(const Context& context);

  [[nodiscard]] Annotation annotate(std::string_view question, std::vector<Token> tokens, Date today) const;
  // What the whole phrase names.
  [[nodiscard]] std::vector<Item> meanings(std::string_view phrase) const;
  // The names and values in the text, of two words or more.
  [[nodiscard]] std::vector<Item> long_names(std::string_view text, Tokens tokens) const;

 private:
  void add_known(std::string_view question, Date today, Annotation& found) const;
  void add_enclosed(Tokens tokens, std::vector<Item>& items) const;
  void add_looked_up(std::string_view question, Annotation& found) const;
  bool correct_spelling(std::string_view question, Annotation& found) const;

  Context context_;
  Names names_;
  Labels labels_;
  std::vector<int> years_;  // that the data has dates in, latest first
};

}  // namespace crossfoot::language
