// Splits a question, a name or a value into tokens. Letters and digits never share one: "Q1" is "q", "1".
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crossfoot::language {

struct Token {
  enum class Kind { word, number, symbol, quoted, field_id };
  Kind kind;
  std::string text;   // a word is folded and has no accents; a number has no commas; quotes and brackets are gone
  std::size_t begin;  // in bytes
  std::size_t end;
  bool glued = false;  // to the token before
};

using Tokens = std::span<const Token>;

// In a question, "..." and '...' are quoted text and [table.column] is a field's id.
std::vector<Token> tokenise_question(std::string_view question);
std::vector<Token> tokenise_phrase(std::string_view phrase);

}  // namespace crossfoot::language
