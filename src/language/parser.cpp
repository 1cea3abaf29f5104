#include "language/parser.h"

#include <algorithm>
#include <set>

#include "language/english.h"
#include "language/numbers.h"
#include "language/periods.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_tokens = 400;
constexpr int max_years = 12;
constexpr std::size_t max_suggested_words = 4;

// Declared before inferred: a column named "month" beats the month of a date.
void drop_outranked(std::vector<Item>& items) {
  static const auto inferred =
      std::to_array({word_class("grain"), word_class("part"), word_class("tally"), word_class("rows")});
  std::set<std::pair<std::size_t, std::size_t>> named;
  for (const Item& item : items) {
    if (std::holds_alternative<Attribute>(item.phrase) && item.leaves[0].match == Leaf::Match::exact)
      named.emplace(item.begin, item.end);
  }
  std::erase_if(items, [&](const Item& item) {
    const auto* word = std::get_if<Word>(&item.phrase);
    return word != nullptr && std::ranges::contains(inferred, word->word_class) &&
           named.contains({item.begin, item.end});
  });
}

// Quoted text, and codes such as "XK-42" that have a digit and no space.
void add_texts(std::string_view question, Tokens tokens, std::vector<Item>& items) {
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    std::size_t end = begin + 1;
    const auto add = [&](std::string text) {
      items.push_back({begin, end, Text{std::move(text)}, {{begin, end, Leaf::Kind::literal}}});
    };
    if (tokens[begin].kind == Token::Kind::quoted) add(tokens[begin].text);
    if (tokens[begin].kind > Token::Kind::number ||
        (tokens[begin].glued && tokens[begin - 1].kind != Token::Kind::symbol))
      continue;
    while (end < tokens.size() && tokens[end].glued && tokens[end].kind < Token::Kind::quoted) ++end;
    while (tokens[end - 1].kind == Token::Kind::symbol) --end;
    const std::string_view code = question.substr(tokens[begin].begin, tokens[end - 1].end - tokens[begin].begin);
    if (std::ranges::any_of(code, is_digit)) add(std::string(code));
  }
}

}  // namespace

Parser::Parser(Context context) : context_(context), lexicon_(context.model, context.policy) {
  std::set<int, std::greater<>> years;
  for (const catalog::Field& field : context.model.fields) {
    if (!as_date(field.max) || context.policy.denies(field)) continue;
    const int last = as_date(field.max)->civil().year;
    for (int year = last; year >= as_date(field.min)->civil().year && year > last - max_years; --year)
      years.insert(year);
  }
  years_.assign(years.begin(), years.end());
}

void Parser::annotate(std::string_view question, Date today, Parse& parse) const {
  const Tokens tokens = parse.tokens;
  std::vector<Item>& items = parse.leaves;
  add_function_words(tokens, items);
  add_numbers(tokens, items);
  Calendar calendar{today, context_.model.calendar, years_};
  const auto allow = [&](int year) {
    if (!std::ranges::contains(calendar.years, year)) calendar.years.push_back(year);
  };
  allow(today.civil().year);
  for (const Item& item : items) {
    const auto* number = std::get_if<Number>(&item.phrase);
    if (number != nullptr && number->like_year)
      allow(static_cast<int>(number->values[0].units)), allow(static_cast<int>(number->values[0].units) - 1);
  }
  add_periods(tokens, calendar, items);
  lexicon_.annotate(question, tokens, items);
  drop_outranked(items);

  std::vector<bool> matched(tokens.size());
  for (const Item& item : items)
    std::fill(matched.begin() + static_cast<std::ptrdiff_t>(item.begin),
              matched.begin() + static_cast<std::ptrdiff_t>(item.end), true);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!matched[at]) parse.unknown.push_back(at);
  }
  add_texts(question, tokens, items);
  if (parse.unknown.size() > max_suggested_words) return;
  for (const std::size_t at : parse.unknown) lexicon_.suggest(tokens, at, items);
}

Parse Parser::parse(std::string_view question, Date today) const {
  Parse parse{tokenise_question(question)};
  if (parse.tokens.size() > max_tokens) return parse;
  annotate(question, today, parse);
  const auto chart = build_chart(parse.leaves, parse.tokens.size(), context_);
  const auto covers = chart ? find_covers(*chart) : std::nullopt;
  if (!covers) return parse;
  parse.reached = covers->reached;
  parse.readings = weigh_readings(covers->all, context_);
  return parse;
}

}  // namespace crossfoot::language
