#include "language/remarks.h"

#include <algorithm>
#include <ranges>

#include <utility>
#include "language/english.h"
#include "language/interpreter.h"
#include "language/numbers.h"

namespace crossfoot::language {
namespace {

const WordLists& remarks() {
  static const WordLists lists(
#include "conversation.words.inc"
  );
  return lists;
}

bool fits(std::string_view line, Tokens tokens, std::span<const std::string_view> pattern, Strings& parts) {
  if (pattern.empty() || tokens.empty()) return pattern.empty() && tokens.empty();
  if (pattern.front() != "*")
    return tokens.front().kind < Token::Kind::quoted && tokens.front().text == pattern.front() &&
           fits(line, tokens.subspan(1), pattern.subspan(1), parts);
  for (std::size_t length = 1; length <= tokens.size(); ++length) {
    if (!fits(line, tokens.subspan(length), pattern.subspan(1), parts)) continue;
    const bool is_quoted = length == 1 && tokens.front().kind == Token::Kind::quoted;
    const Token& last = tokens[length - (length > 1 && tokens[length - 1].text == "," ? 2 : 1)];
    parts.insert(parts.begin(), is_quoted
                                    ? tokens.front().text
                                    : std::string(line.substr(tokens.front().begin, last.end - tokens.front().begin)));
    return true;
  }
  return false;
}

// Words that one stands for another in a reply: "average" for "mean", "March" for "Mar".
std::string gist(const Token& token) {
  if (const auto month = month_named(token.text)) return std::string(month_names.at(*month - 1));
  for (const std::string_view list :
       {"aggregate.sum", "aggregate.mean", "aggregate.min", "aggregate.max", "peak.max", "peak.min"}) {
    if (english()[list].contains(token.text)) return std::string(list.substr(list.find('.')));
  }
  return token.text == "count" ? "number" : singular(token.text);
}

std::vector<Token> telling_words(std::string_view line) {
  auto tokens = tokenise_phrase(line);
  if (tokens.size() > 2 && tokens[0].text == "i" && tokens[1].text == "mean") tokens.erase(tokens.begin() + 1);
  std::erase_if(tokens, [](const Token& token) {
    return token.kind == Token::Kind::symbol || remarks()["reply_filler"].contains(token.text);
  });
  return tokens;
}

}  // namespace

std::optional<Strings> match_remark(std::string_view line, std::string_view list) {
  auto tokens = tokenise_question(line);
  std::erase_if(tokens, [](const Token& token) { return token.text == "please" && token.kind == Token::Kind::word; });
  while (!tokens.empty() && tokens.back().kind == Token::Kind::symbol && tokens.back().text != ")" &&
         tokens.back().text != "%")
    tokens.pop_back();
  std::optional<Strings> best;
  std::size_t longest = 0;
  for (const std::string& phrase : remarks()[list]) {
    if (tokens.empty() || (phrase[0] != '*' && !phrase.starts_with(tokens.front().text))) continue;
    if (Strings parts; phrase.size() > longest && fits(line, tokens, split(phrase, ' '), parts))
      best = parts, longest = phrase.size();
  }
  return best;
}

std::optional<std::size_t> pick_by_number(std::string_view line, std::size_t options) {
  const auto words = telling_words(line);
  auto count = words.empty() ? std::nullopt : read_ordinal(words).or_else([&] { return read_count(words); });
  if (words.size() == 1 && (words[0].text == "last" || words[0].text == "latter"))
    count = {static_cast<int>(options), 1};
  if ((words.size() == 1 && words[0].text == "former") || plain_key(line) == "one") count = {1, words.size()};
  const bool fits =
      count && count->length == words.size() && count->value >= 1 && std::cmp_less_equal(count->value, options);
  return fits ? std::optional<std::size_t>(count->value - 1) : std::nullopt;
}

std::optional<std::size_t> pick_by_words(std::string_view line, const Strings& options) {
  if (match_remark(line, "yes")) return options.size() == 1 ? std::optional<std::size_t>(0) : std::nullopt;
  const auto words = telling_words(line);
  std::vector<std::size_t> fitting;
  for (std::size_t at = 0; at < options.size() && !words.empty(); ++at) {
    const Strings own(std::from_range, tokenise_phrase(options[at]) | std::views::transform(gist));
    if (std::ranges::all_of(words, [&](const Token& word) { return std::ranges::contains(own, gist(word)); }))
      fitting.push_back(at);
  }
  return fitting.size() == 1 ? std::optional(fitting.front()) : std::nullopt;
}

}  // namespace crossfoot::language
