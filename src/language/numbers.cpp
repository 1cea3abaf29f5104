#include "language/numbers.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "language/english.h"

namespace crossfoot::language {
namespace {

constexpr auto ones = std::to_array<std::string_view>(
    {"zero", "one",    "two",    "three",    "four",     "five",    "six",     "seven",     "eight",    "nine",
     "ten",  "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"});
constexpr auto tens =
    std::to_array<std::string_view>({"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"});
constexpr auto ordinals = std::to_array<std::string_view>(
    {"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"});

std::string_view text_at(Tokens tokens, std::size_t at) {
  return at < tokens.size() && tokens[at].kind < Token::Kind::quoted ? std::string_view(tokens[at].text) : "";
}

std::optional<int> position_in(std::span<const std::string_view> words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional(static_cast<int>(found - words.begin()));
}

std::optional<Count> read_below_hundred(Tokens tokens) {
  if (const auto small = position_in(ones, text_at(tokens, 0))) return Count{*small, 1};
  const auto ten = position_in(tens, text_at(tokens, 0));
  if (!ten) return std::nullopt;
  const std::size_t next = text_at(tokens, 1) == "-" ? 2 : 1;
  const int unit = position_in(std::span(ones).first(10), text_at(tokens, next)).value_or(0);
  return Count{20 + 10 * *ten + unit, unit == 0 ? 1 : next + 1};
}

int power_named(const Token& token) {
  const std::string& word = token.text;
  if (word == "thousand" || word == "k") return 3;
  if (word == "million" || word == "mn" || (word == "m" && token.glued)) return 6;
  return word == "billion" || word == "bn" ? 9 : 0;
}

bool is_currency(std::string_view symbol) {
  std::size_t at = 0;
  return !symbol.empty() && is_currency_sign(next_character(symbol, at));
}

std::optional<Item> read_number(Tokens tokens, std::size_t begin) {
  std::size_t at = begin;
  Number number;
  // In "10-20" the hyphen is no minus.
  const bool negative = text_at(tokens, at) == "-" && (!tokens[at].glued || tokens[at - 1].kind == Token::Kind::symbol);
  if (negative) ++at;
  if (negative && (at == tokens.size() || !tokens[at].glued)) return std::nullopt;
  if (is_currency(text_at(tokens, at))) number.mark = tokens[at++].text;
  const bool bare_fraction = text_at(tokens, at) == "." &&
                             (!tokens[at].glued || tokens[at - 1].kind == Token::Kind::symbol) &&
                             all_digits(text_at(tokens, at + 1)) && tokens[at + 1].glued;
  if (bare_fraction) ++at;
  std::optional<Decimal> value = Decimal::parse((bare_fraction ? "0." : "") + std::string(text_at(tokens, at)));
  if (const auto spelt = value ? std::nullopt : read_count(tokens.subspan(at)))
    value = Decimal{spelt->value}, at += spelt->length - 1;
  if (text_at(tokens, at) == "a" && text_at(tokens, at + 1) == "hundred") value = Decimal{100}, ++at;
  if (text_at(tokens, at) == "a" && at + 1 < tokens.size() && tokens[at + 1].text.size() > 2 &&
      power_named(tokens[at + 1]) > 0)
    value = Decimal{1};
  if (!value) return std::nullopt;
  ++at;
  if (at < tokens.size() && power_named(tokens[at]) > 0)
    value = value->shifted(number.power = power_named(tokens[at++]));
  if (!value) return std::nullopt;
  const std::string_view after = text_at(tokens, at);
  if (number.mark.empty() && (after == "%" || after == "percent" || is_currency(after)))
    number.mark = after == "percent" ? "%" : after, ++at;
  if (number.mark.empty() && (after == "dollars" || after == "euros")) number.mark = after == "euros" ? "€" : "$", ++at;
  if (negative) value->units = -value->units;
  number.values = {*value};
  number.like_year = at == begin + 1 && tokens[begin].end - tokens[begin].begin == 4 && value->scale == 0 &&
                     value->units >= 1900 && value->units <= 2100;
  // "5m" may be metres or minutes.
  const bool is_doubtful = tokens[at - 1].text == "m" && number.mark.empty();
  return Item{
      begin, at, number, {{begin, at, Leaf::Kind::literal, is_doubtful ? Leaf::Match::suggested : Leaf::Match::exact}}};
}

}  // namespace

std::optional<Count> read_count(Tokens tokens) {
  if (const std::string_view digits = text_at(tokens, 0); all_digits(digits)) {
    return digits.size() <= 4 ? std::optional(Count{std::stoi(std::string(digits)), 1}) : std::nullopt;
  }
  auto count = read_below_hundred(tokens);
  const std::string_view scale = count ? text_at(tokens, count->length) : "";
  if (scale != "hundred" && (scale != "thousand" || count->value > 9)) return count;
  *count = {count->value * (scale == "hundred" ? 100 : 1000), count->length + 1};
  const std::size_t next = count->length + (text_at(tokens, count->length) == "and" ? 1 : 0);
  const auto rest = read_below_hundred(tokens.subspan(next));
  return rest ? Count{count->value + rest->value, next + rest->length} : count;
}

std::optional<Count> read_ordinal(Tokens tokens) {
  if (const auto position = position_in(ordinals, text_at(tokens, 0))) return Count{*position + 1, 1};
  const auto count = all_digits(text_at(tokens, 0)) ? read_count(tokens) : std::nullopt;
  return count && english()["ordinal"].contains(text_at(tokens, 1)) ? std::optional(Count{count->value, 2})
                                                                    : std::nullopt;
}

void add_numbers(Tokens tokens, std::vector<Item>& items) {
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    if (auto item = read_number(tokens, begin)) items.push_back(std::move(*item));
    const auto quoted = tokens[begin].kind == Token::Kind::quoted ? Decimal::parse(tokens[begin].text) : std::nullopt;
    if (quoted) items.push_back({begin, begin + 1, Number{{*quoted}}, {{begin, begin + 1, Leaf::Kind::literal}}});
  }
}

}  // namespace crossfoot::language
