#include "importer/tokens.h"

#include <algorithm>

namespace crossfoot::importer {
namespace {

using enum Token::Kind;

constexpr std::size_t max_sql_length = 20'000;

bool is_in_word(char c) { return is_alphanumeric(c) || c == '_' || !is_ascii(c); }

std::string take(std::string_view& rest, std::size_t length) {
  const std::string taken(rest.substr(0, length));
  rest.remove_prefix(taken.size());
  return taken;
}

// What lies between the opening that `rest` starts with and `closing`, which is as long.
Result<std::string> take_enclosed(std::string_view& rest, std::string_view closing) {
  const std::size_t close = rest.find(closing, closing.size());
  if (close == std::string_view::npos) return cannot(fmt("its SQL lacks a closing {}", closing));
  return take(rest, close + closing.size()).substr(closing.size(), close - closing.size());
}

Result<Token> take_token(std::string_view& rest) {
  const char first = rest.front();
  if (rest.starts_with("{{")) return Token{jinja, TRY(take_enclosed(rest, "}}"))};
  if (first == '\'' || first == '"' || first == '`') {
    const std::string quote(1, first);
    std::string inside = TRY(take_enclosed(rest, quote));
    while (rest.starts_with(first)) inside += quote + TRY(take_enclosed(rest, quote));
    if (inside.contains('\\')) return cannot("its SQL has a backslash, which databases read differently");
    return Token{first == '\'' ? text : quoted_name, inside};
  }
  const bool is_number = is_digit(first) || (first == '.' && rest.size() > 1 && is_digit(rest[1]));
  if (is_number || is_in_word(first)) {
    const auto stop = std::ranges::find_if_not(rest, [&](char c) { return is_in_word(c) || (is_number && c == '.'); });
    return Token{is_number ? number : word, take(rest, stop - rest.begin())};
  }
  return Token{symbol, take(rest, is_among(rest.substr(0, 2), {"<=", ">=", "<>", "!=", "==", "||", "::"}) ? 2 : 1)};
}

}  // namespace

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

Result<std::vector<Token>> tokens_of(std::string_view sql) {
  if (sql.size() > max_sql_length) return cannot("its SQL is too long");
  std::vector<Token> tokens;
  while (!sql.empty()) {
    if (is_space(sql.front())) {
      sql.remove_prefix(1);
    } else if (sql.starts_with("--")) {
      take(sql, sql.find('\n'));
    } else if (sql.starts_with("/*")) {
      TRY(take_enclosed(sql, "*/"));
    } else {
      tokens.push_back(TRY(take_token(sql)));
    }
  }
  tokens.emplace_back();
  return tokens;
}

Strings Call::argument(std::initializer_list<std::string_view> names) const {
  const auto found = std::ranges::find_if(arguments, [&](const auto& given) { return is_among(given.first, names); });
  return found == arguments.end() ? Strings() : found->second;
}

Result<Call> call_in(std::string_view jinja) {
  const std::vector<Token> tokens = TRY(tokens_of(jinja));
  const auto unreadable = [&] { return cannot(fmt("it uses the template {{{{ {} }}}}", trim(jinja))); };
  if (tokens.size() < 5 || tokens[0].kind != word || tokens[1].text != "(") return unreadable();
  Call call{tokens[0].text, {{"0", {}}}};
  bool in_list = false;
  for (std::size_t i = 2; tokens[i].kind != end; ++i) {
    const auto& [kind, spelling] = tokens[i];
    if (kind == text || kind == quoted_name || kind == number) {
      call.arguments.back().second.push_back(spelling);
    } else if (kind == word && is_among(tokens[i + 1].text, {"=", "("})) {
      if (tokens[i + 1].text == "(") call.arguments.emplace_back();
      call.arguments.back().first = spelling;
      ++i;
    } else if (spelling == "[" || spelling == "]") {
      in_list = spelling == "[";
    } else if (spelling == ",") {
      if (!in_list) call.arguments.emplace_back(std::to_string(call.arguments.size()), Strings());
    } else if (!is_among(spelling, {")", ".", "None"})) {
      return unreadable();
    }
  }
  return call;
}

std::string slug(std::string_view name) { return join(name_words(name), "_"); }

std::string spelled(const std::string& id) {
  // DuckDB parses a model file's expressions.
  static const auto keywords = split(
      "all analyse analyze and anti any array as asc asof asymmetric at authorization between binary both by case cast "
      "check collate collation column columns concurrently constraint create cross default deferrable desc describe "
      "distinct do else end except false fetch for foreign freeze from full generated glob group having ilike in "
      "initially inner intersect into is isnull join lambda lateral leading left like limit map natural not notnull "
      "null offset on only or order outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify "
      "references returning right select semi show similar some struct summarize symmetric table tablesample then to "
      "trailing true try_cast union unique unpack unpivot using variadic verbose when where window with",
      ' ');
  const bool is_keyword = std::ranges::contains(keywords, id);
  return is_keyword || id.empty() || is_digit(id.front()) ? '"' + id + '"' : id;
}

}  // namespace crossfoot::importer
