#include "language/lexicon.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "language/english.h"
#include "language/implied.h"
#include "language/numbers.h"
#include "language/periods.h"
#include "language/unlikely_leaves.h"
#include "language/vocabulary.h"
#include "language/word_forms.h"

namespace crossfoot::language {
namespace {

using Match = Leaf::Match;

constexpr int max_years = 12;
constexpr std::size_t max_suggested_words = 4;
constexpr std::size_t max_suggestions = 4;
constexpr std::size_t max_look_ups = 6;
constexpr std::size_t shortest_corrected = 5;

// The "'s" of a word has no bytes of its own, and may lie at the very end.
bool is_capitalised(std::string_view question, const Token& token) {
  return token.begin < token.end && is_upper(question[token.begin]);
}

std::vector<std::size_t> unmatched(std::size_t tokens, const std::vector<Item>& items) {
  std::vector<bool> matched(tokens);
  for (const Item& item : items)
    if (item.leaves[0].match != Match::suggested || item.leaves[0].kind == Leaf::Kind::literal)
      std::fill(matched.begin() + static_cast<std::ptrdiff_t>(item.begin),
                matched.begin() + static_cast<std::ptrdiff_t>(item.end), true);
  return {std::from_range,
          std::views::iota(std::size_t{0}, tokens) | std::views::filter([&](std::size_t at) { return !matched[at]; })};
}

// Those that take the fewest slips, in the number that was typed.
std::set<std::string> nearest_words(const std::string& typed, const std::vector<std::string_view>& known) {
  std::set<std::string> near;
  for (int slips = 1; slips <= 2 && near.empty(); ++slips) {
    for (const std::string_view word : known) {
      if (word.size() < 4 || word[0] != typed[0]) continue;
      const std::string form = typed.ends_with('s') && !word.ends_with('s') ? plural(word) : std::string(word);
      if (is_misspelling(typed, form, slips)) near.insert(form);
    }
  }
  return near;
}

// Quoted text, codes such as "XK-42" that have a digit and no space, and the word after "contains" or "the letter".
void add_texts(std::string_view question, Tokens tokens, std::vector<Item>& items) {
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    std::size_t end = begin + 1;
    const auto add = [&](std::string_view text) {
      items.push_back({begin, end, Text{std::string(text)}, {{begin, end, Leaf::Kind::literal}}});
    };
    if (tokens[begin].kind == Token::Kind::quoted) add(tokens[begin].text);
    if (tokens[begin].kind > Token::Kind::number ||
        (tokens[begin].glued && tokens[begin - 1].kind != Token::Kind::symbol))
      continue;
    while (end < tokens.size() && tokens[end].glued && tokens[end].kind < Token::Kind::quoted) ++end;
    while (tokens[end - 1].kind == Token::Kind::symbol) --end;
    const std::string_view code = question.substr(tokens[begin].begin, tokens[end - 1].end - tokens[begin].begin);
    const bool is_sought = std::ranges::any_of(items, [&](const Item& before) {
      return before.end == begin &&
             (is_any_word(before, {"piece"}) ||
              (is_any_word(before, {"text_test"}) && (is_upper(code[0]) || !is_grammar(tokens.subspan(begin, 1)))));
    });
    // "With Star in the name".
    const bool is_inside = begin > 0 && is_upper(code[0]) && end + 2 < tokens.size() && tokens[end].text == "in" &&
                           english()["article"].contains(tokens[end + 1].text) &&
                           std::ranges::any_of(items, [&](const Item& before) {
                             return before.end == begin && is_any_word(before, {"has"});
                           });
    if (is_sought || is_inside || std::ranges::any_of(code, is_digit)) add(code);
  }
}

// "Answer with a number", "(yes/no)".
void add_form_of_answer(Tokens tokens, std::vector<Item>& items) {
  std::size_t end = tokens.size();
  if (end > 0 && tokens.back().text == ")") --end;
  for (std::size_t begin = end; begin > 1 && english()["form_word"].contains(tokens[begin - 1].text) &&
                                tokens[begin - 1].kind != Token::Kind::quoted;
       --begin) {
    const Token& before = tokens[begin - 2];
    const auto opens = [&](std::size_t words) {
      return begin - 1 + words <= end &&
             english()["form_opening_word"].contains(spaced_key(tokens.subspan(begin - 1, words)));
    };
    if (before.kind != Token::Kind::symbol || !std::string_view("?.(").contains(before.text) ||
        (!opens(1) && !opens(2)))
      continue;
    items.push_back(
        {begin - 2, tokens.size(), Word{word_class("end")}, {{begin - 2, tokens.size(), Leaf::Kind::function_word}}});
    // Its words have no other reading.
    std::erase_if(items, [&](const Item& item) {
      return item.end > begin - 1 && !(is_word(item, word_class("end")) && item.begin == begin - 2);
    });
  }
}

// "At Acme", of a lone file "acme staff", leaves out no row.
void add_what_file_is_about(std::string_view question, Tokens tokens, const catalog::Model& model,
                            std::vector<Item>& items) {
  const Strings words = words_of(model.entities.front().name);
  const auto joins_two = [](const std::string& word) { return english()["joining_word"].contains(word); };
  if (model.entities.size() > 1 || std::ranges::any_of(words, joins_two)) return;
  for (const std::size_t at : unmatched(tokens.size(), items)) {
    if (at > 0 && is_capitalised(question, tokens[at]) &&
        (!is_english(tokens[at].text) || is_upper(question[tokens[at].end - 1])) &&
        std::ranges::contains(words, tokens[at].text))
      items.push_back({at,
                       at + 1,
                       Predicate{},
                       {{at, at + 1, Leaf::Kind::name, Match::partial, nullptr, nullptr, model.entities.data()}}});
  }
}

}  // namespace

Lexicon::Lexicon(const Context& context) : context_(context), names_(context.model), labels_(context) {
  std::set<int, std::greater<>> years;
  for (const catalog::Field& field : context.model.fields) {
    if (!as_date(field.max) || context.policy.denies(field)) continue;
    const int last = as_date(field.max)->civil().year;
    for (int year = last; year >= as_date(field.min)->civil().year && year > last - max_years; --year)
      years.insert(year);
  }
  years_.assign(years.begin(), years.end());
}

// Ids in brackets, and names in quotes.
void Lexicon::add_enclosed(Tokens tokens, std::vector<Item>& items) const {
  const catalog::Model& model = context_.model;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind < Token::Kind::quoted) continue;
    const std::string& text = tokens[at].text;
    const bool is_id = tokens[at].kind == Token::Kind::field_id;
    const Leaf alone{at, at + 1, Leaf::Kind::name};
    if (const catalog::Field* field = is_id ? model.find_field(text) : nullptr; field != nullptr && !field->hidden) {
      items.push_back(name_item(Attribute{field}, alone, false));
    } else if (is_id && model.find_entity(text) != nullptr) {
      items.push_back(name_item(Subject{.entity = model.find_entity(text), .is_generic = true}, alone, true));
    } else if (is_id && text.starts_with("metric:") && model.find_metric(text.substr(7)) != nullptr) {
      items.push_back(name_item(Measure{{{.metric = model.find_metric(text.substr(7))}}}, alone, false));
    } else {
      for (Item& item : names_.whole(tokenise_phrase(text))) {
        item.begin = item.leaves[0].begin = at;
        item.end = item.leaves[0].end = at + 1;
        if (item.leaves[0].match <= Match::partial) items.push_back(std::move(item));
      }
    }
  }
}

void Lexicon::add_known(std::string_view question, Date today, Annotation& found) const {
  const Tokens tokens = found.tokens;
  std::vector<Item>& items = found.leaves;
  items.clear();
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
  names_.annotate(tokens, items);
  labels_.annotate(question, tokens, items);
  add_enclosed(tokens, items);
  drop_unlikely_leaves(tokens, context_.model, items);
  add_implied(names_, context_.model, tokens, items);
  add_form_of_answer(tokens, items);
  add_what_file_is_about(question, tokens, context_.model, items);
  found.unknown = unmatched(tokens.size(), items);
}

// What is quoted, a run of unknown words, or the capitalised words around them, may be a value that no index has.
void Lexicon::add_looked_up(std::string_view question, Annotation& found) const {
  const Tokens tokens = found.tokens;
  const auto is_unknown = [&](std::size_t at) { return std::ranges::contains(found.unknown, at); };
  const auto is_proper = [&](std::size_t at) {
    return is_unknown(at) || (at > 0 && is_capitalised(question, tokens[at])) ||
           tokens[at].kind == Token::Kind::number ||
           (tokens[at].glued && at + 1 < tokens.size() && tokens[at + 1].glued);
  };
  std::set<std::pair<std::size_t, std::size_t>> spans;
  for (const std::size_t at : found.unknown) {
    for (const auto& belongs : std::to_array<std::function<bool(std::size_t)>>({is_unknown, is_proper})) {
      std::size_t begin = at;
      std::size_t end = at + 1;
      while (tokens[at].kind < Token::Kind::quoted && begin > 0 && belongs(begin - 1)) --begin;
      while (tokens[at].kind < Token::Kind::quoted && end < tokens.size() && belongs(end)) ++end;
      spans.emplace(begin, end);
    }
  }
  const auto is_unsafe = [](const Item& item) { return is_any_word(item, {"writes", "sql", "injection"}); };
  if (spans.size() > max_look_ups || std::ranges::any_of(found.leaves, is_unsafe)) return;
  for (const auto& [begin, end] : spans) {
    const std::string_view typed = question.substr(tokens[begin].begin, tokens[end - 1].end - tokens[begin].begin);
    found.leaves.append_range(
        labels_.look_up(tokens[begin].kind == Token::Kind::quoted ? tokens[begin].text : typed, begin, end));
  }
  found.unknown = unmatched(tokens.size(), found.leaves);
  // "Lakeview" for Lakeview Meadows.
  for (const auto& [begin, end] : spans) {
    const auto is_name = [&](std::size_t at) { return at > 0 && is_capitalised(question, tokens[at]); };
    const auto positions = std::views::iota(begin, end);
    const bool is_whole = begin > 0 && (!is_name(begin - 1) || english()["padding"].contains(tokens[begin - 1].text)) &&
                          (end == tokens.size() || !is_name(end));
    if ((end > begin + 1 || is_name(begin)) && is_whole && std::ranges::any_of(positions, is_unknown) &&
        std::ranges::any_of(question, is_lower))
      found.leaves.append_range(labels_.by_part(tokens, begin, end));
  }
  found.unknown = unmatched(tokens.size(), found.leaves);
}

// Only what is no word at all, and only into the one word that it is near to.
bool Lexicon::correct_spelling(std::string_view question, Annotation& found) const {
  std::vector<std::string_view> known = function_words();
  const Strings categories = labels_.category_words();
  known.append_range(categories);
  for (const Name& name : names_.all()) {
    known.append_range(name.words);
    for (const std::string& word : name.words) known.append_range(lists_with("short", word));
  }
  for (const std::size_t at : found.unknown) {
    Token& token = found.tokens[at];
    if (token.kind != Token::Kind::word || token.text.size() < shortest_corrected) continue;
    const auto near = nearest_words(token.text, known);
    if (near.size() != 1 || is_english(token.text)) continue;
    found.corrections.push_back(
        fmt("\"{}\" is read as \"{}\"", question.substr(token.begin, token.end - token.begin), *near.begin()));
    token.text = *near.begin();
  }
  return !found.corrections.empty();
}

Annotation Lexicon::annotate(std::string_view question, std::vector<Token> tokens, Date today) const {
  Annotation found{std::move(tokens)};
  add_known(question, today, found);
  add_looked_up(question, found);
  if (!found.unknown.empty() && found.unknown.size() <= max_suggested_words && correct_spelling(question, found)) {
    add_known(question, today, found);
    add_looked_up(question, found);
  }
  add_texts(question, found.tokens, found.leaves);
  if (found.unknown.size() > max_suggested_words) return found;
  for (const std::size_t at : found.unknown) {
    const auto is_its_text = [&](const Item& item) {
      return item.begin == at && std::holds_alternative<Text>(item.phrase);
    };
    if (found.tokens[at].kind != Token::Kind::word || std::ranges::any_of(found.leaves, is_its_text)) continue;
    std::vector<Item> guesses = names_.suggest(found.tokens, at);
    guesses.append_range(labels_.suggest(found.tokens, at));
    found.leaves.append_range(guesses | std::views::take(max_suggestions));
  }
  return found;
}

std::vector<Item> Lexicon::long_names(std::string_view text, Tokens tokens) const {
  std::vector<Item> items;
  names_.annotate(tokens, items);
  labels_.annotate(text, tokens, items);
  std::erase_if(items,
                [](const Item& item) { return item.end == item.begin + 1 || item.leaves[0].match != Match::exact; });
  return items;
}

std::vector<Item> Lexicon::meanings(std::string_view phrase) const {
  const auto tokens = tokenise_phrase(phrase);
  std::vector<Item> items = names_.whole(tokens);
  labels_.annotate(phrase, tokens, items);
  std::erase_if(items, [&](const Item& item) {
    return item.begin > 0 || item.end < tokens.size() || item.leaves[0].match == Match::suggested;
  });
  return items;
}

}  // namespace crossfoot::language
