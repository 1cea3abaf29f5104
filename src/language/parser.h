// Tokens to readings: annotate, chart, cover, bind, weigh. After annotation nothing sees the question's text.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "language/lexicon.h"
#include "language/readings.h"

namespace crossfoot::language {

struct Parse {
  std::vector<Token> tokens;
  std::vector<Item> leaves;
  std::vector<std::size_t> unknown;  // tokens that nothing matches
  std::size_t reached = 0;           // the first token that no cover got past
  std::optional<Readings> readings;  // empty if the question is too complex
};

class Parser {
 public:
  explicit Parser(Context context);

  [[nodiscard]] Parse parse(std::string_view question, Date today) const;
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  void annotate(std::string_view question, Date today, Parse& parse) const;

  Context context_;
  Lexicon lexicon_;
  std::vector<int> years_;  // that the data has dates in, latest first
};

}  // namespace crossfoot::language
