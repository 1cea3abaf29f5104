#include "language/labels.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "catalog/personal_text.h"
#include "language/english.h"
#include "language/names.h"
#include "language/vocabulary.h"
#include "language/word_forms.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using Match = Leaf::Match;

constexpr std::size_t max_value_tokens = 24;
constexpr std::size_t max_columns_searched = 12;
constexpr std::size_t most_categories = 100;

std::string value_key(Tokens tokens) {
  std::string key = replaced(spaced_key(tokens), "&", "and");
  if (tokens.empty() || tokens.back().kind != Token::Kind::word) return key;
  return singular(key.ends_with("ie") ? key + "s" : key);
}

Item value_item(const Field& field, const std::string& label, Leaf leaf, bool needs_attribute) {
  leaf.kind = Leaf::Kind::value;
  leaf.field = &field;
  return {leaf.begin, leaf.end, Values{&field, {label}, needs_attribute}, {leaf}};
}

}  // namespace

Labels::Labels(const Context& context) : context_(context) {
  for (const Field& field : context.model.fields) {
    if (!field.hidden && !field.has_copy && !context.policy.denies(field)) add_values(field);
  }
  if (context.policy.show_personal) return;
  std::erase_if(values_, [](const auto& entry) { return catalog::holds_personal_data(*entry.second.front().label); });
}

void Labels::add_values(const Field& field) {
  for (const auto& [alias, value] : field.value_aliases) {
    const auto label = std::ranges::find(field.labels, value);
    const auto tokens = tokenise_phrase(alias);
    if (label == field.labels.end() || tokens.empty()) continue;
    longest_ = std::max(longest_, tokens.size());
    values_[value_key(tokens)].emplace_back(&field, &*label);
  }
  for (const std::string& label : field.labels) {
    if (label.size() > 8 * max_value_tokens) continue;
    const auto tokens = tokenise_phrase(label);
    if (tokens.empty() || tokens.size() > max_value_tokens) continue;
    longest_ = std::max(longest_, tokens.size());
    const std::string key = value_key(tokens);
    values_[key].emplace_back(&field, &label);
    if (const auto month = field.label_order.empty() ? std::nullopt : month_named(label)) {
      const std::string full = lowercase(month_names.at(*month - 1));
      if (full.size() > 3) values_[key == full ? full.substr(0, 3) : full].emplace_back(&field, &label);
    }
  }
}

std::span<const Labels::Entry> Labels::find(const std::string& key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::span<const Entry>() : found->second;
}

// "Danish" for Denmark, "Texas" for TX, "women" for F.
void Labels::annotate_other_name(const std::string& key, std::string_view typed, Leaf leaf,
                                 std::vector<Item>& items) const {
  leaf.match = Match::synonym;
  std::map<const Field*, Item> found;
  const auto take = [&](std::string_view other, std::string_view column_words) {
    for (const auto& [field, label] : find(value_key(tokenise_phrase(other)))) {
      if (!column_words.empty() && !is_named(*field, column_words)) continue;
      auto& values =
          std::get<Values>(found.try_emplace(field, value_item(*field, *label, leaf, false)).first->second.phrase)
              .values;
      if (!std::ranges::contains(values, Value(*label))) values.emplace_back(*label);
      std::get<Values>(found.at(field).phrase).plural = key != lowercase(typed) && column_words == "gender_word";
    }
  };
  const std::string spelt = lowercase(typed);
  const bool is_shouted = typed.size() > 1 && std::ranges::all_of(typed, is_upper);
  if (key.size() < 3 && !is_shouted) return;
  if (!is_listed(key) && !is_listed(spelt) && !key.ends_with("ful") && !key.ends_with("ed")) return;
  std::vector<std::string_view> places = lists_with("place", key);
  if (places.empty()) places = lists_with("place", spelt);
  if (is_shouted && places.empty()) places = lists_with("country_code", spelt);
  if (!vocabulary("place", spelt).empty()) places = {spelt};
  for (const std::string_view place : places) {
    take(place, {});
    for (const std::string& other : vocabulary("place", place)) take(other, "homeland_word");
    for (const std::string& code : vocabulary("country_code", place)) take(code, "homeland_word");
  }
  for (const std::string& code : vocabulary("state_code", spelt)) take(code, "state_word");
  for (const std::string_view state : is_shouted ? lists_with("state_code", spelt) : std::vector<std::string_view>())
    take(state, "state_word");
  for (const std::string_view other : fellows("gender", key)) take(other, "gender_word");
  // What was opened need not still be open.
  for (const std::string& stem : key == "opened" ? Strings() : without_ending(key, {"ful", "ed"}))
    take(stem, "status_word");
  for (const Field& field : found.empty() ? std::span<const Field>() : context_.model.fields) {
    if (found.contains(&field)) items.push_back(found.at(&field));
  }
}

void Labels::annotate_value(Tokens words, std::string_view typed, Leaf leaf, std::vector<Item>& items) const {
  const std::string key = value_key(words);
  const auto entries = find(key);
  const bool is_quoted = leaf.kind == Leaf::Kind::literal;
  const std::size_t before = items.size();
  if (words.size() <= 4) annotate_other_name(key, typed, leaf, items);
  if (entries.empty()) return;
  // Beside a value that is spelt just so, another name needs its column named: "the state of New York". But
  // "women" may as well be a gender as a department, and "Dutch" a country as a language.
  for (Item& other : std::span(items).subspan(before)) {
    const bool is_as_good =
        is_named(*other.leaves[0].field, "gender_word") ||
        (is_named(*other.leaves[0].field, "homeland_word") && !other.leaves[0].field->name.ends_with("code"));
    std::get<Values>(other.phrase).needs_attribute = !is_as_good;
    other.leaves[0].match = is_as_good ? Match::exact : Match::close;
  }
  const auto is_direct = [&](const Item& other) {
    return std::ranges::contains(entries, other.leaves[0].field, &Entry::field);
  };
  items.erase(std::remove_if(items.begin() + static_cast<std::ptrdiff_t>(before), items.end(), is_direct), items.end());
  const auto is_as_typed = [&](const Entry& entry) {
    const auto alias = entry.field->value_aliases.find(std::string(typed));
    return fold(*entry.label) == fold(typed) ||
           (alias != entry.field->value_aliases.end() && alias->second == *entry.label);
  };
  const bool has_one_as_typed = std::ranges::any_of(entries, is_as_typed);
  const bool has_no_word =
      std::ranges::none_of(words, [](const Token& token) { return token.kind == Token::Kind::word; });
  for (const Entry& entry : entries) {
    const auto& [field, label] = entry;
    if ((has_one_as_typed || is_quoted) && !is_as_typed(entry)) continue;
    const bool is_shouted_code = typed == *label && typed.size() > 1 && std::ranges::all_of(typed, is_upper);
    // The country code ARE is no reading of "are", nor is CAR one of "cars".
    const bool is_quiet_code =
        typed != *label && label->size() <= 3 && std::ranges::all_of(*label, is_upper) && is_english(key);
    const bool is_weak = has_no_word || typed.size() == 1 || field->role == catalog::Role::flag || is_quiet_code ||
                         (is_grammar(words) && !is_shouted_code);
    const bool is_common = !is_quoted && !is_weak && english()["common_modifier_word"].contains(fold(typed));
    items.push_back(value_item(*field, *label, leaf, (is_weak && !is_quoted) || is_common));
    std::get<Values>(items.back().phrase).plural = !is_as_typed(entry) && plural(fold(*label)) == fold(typed);
    if (is_common)
      items.push_back(value_item(*field, *label, {leaf.begin, leaf.end, leaf.kind, Match::suggested}, false));
  }
}

void Labels::annotate(std::string_view question, Tokens tokens, std::vector<Item>& items) const {
  // In a question that is all in capitals, IN is no code.
  const bool has_case = std::ranges::any_of(question, is_lower);
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    const Token& first = tokens[begin];
    if (first.kind >= Token::Kind::quoted)
      annotate_value(tokenise_phrase(first.text), first.text, {begin, begin + 1, Leaf::Kind::literal}, items);
    for (std::size_t end = begin + 1;
         end <= std::min(tokens.size(), begin + longest_) && tokens[end - 1].kind < Token::Kind::quoted; ++end) {
      const Tokens words = tokens.subspan(begin, end - begin);
      const std::string_view typed = question.substr(first.begin, words.back().end - first.begin);
      annotate_value(words, has_case || !is_grammar(words) ? typed : std::string_view(lowercase(typed)),
                     {begin, end, Leaf::Kind::value}, items);
    }
  }
}

std::vector<Item> Labels::look_up(std::string_view text, std::size_t begin, std::size_t end) const {
  std::vector<Item> items;
  if (!context_.policy.show_personal && catalog::holds_personal_data(text)) return items;
  auto unindexed = context_.model.fields | std::views::filter([&](const Field& field) {
                     return field.type == catalog::Type::text && field.labels.empty() && !field.is_empty &&
                            !field.hidden && !field.has_copy && !context_.policy.denies(field);
                   });
  // A search of some of them could find the wrong one.
  if (std::cmp_greater(std::ranges::distance(unindexed), max_columns_searched)) return items;
  for (const Field& field : unindexed) {
    if (const auto label = context_.lookup.find(field.id, text))
      items.push_back(value_item(field, *label, {begin, end, Leaf::Kind::value}, false));
  }
  return items;
}

// Only where no other value has those words at all. Virginia is not short for West Virginia.
std::vector<Item> Labels::by_part(Tokens tokens, std::size_t begin, std::size_t end) const {
  const std::string words = value_key(tokens.subspan(begin, end - begin));
  const auto has_them = [&](const auto& entry) {
    return entry.first.contains(words) && (" " + entry.first + " ").contains(" " + words + " ");
  };
  auto found = values_ | std::views::filter(has_them);
  const bool is_place = !vocabulary("place", words).empty() || !lists_with("place", words).empty() ||
                        !vocabulary("state_code", words).empty();
  if (is_place || words.size() < 4 || std::ranges::distance(found) != 1) return {};
  std::vector<Item> items;
  for (const auto& [field, label] : found.front().second) {
    const bool is_surname =
        found.front().first.ends_with(words) &&
        (field->personal == catalog::Personal::name || vocabulary("broader", "person").contains(field->name));
    if (!found.front().first.starts_with(words) && !is_surname) return {};
    items.push_back(value_item(*field, *label, {begin, end, Leaf::Kind::value, Match::partial}, false));
  }
  return items;
}

std::vector<Item> Labels::suggest(Tokens tokens, std::size_t at) const {
  const std::string word = singular(tokens[at].text);
  const std::string padded = " " + word + " ";
  std::map<std::string_view, std::vector<Item>> found;  // in a fixed order, unlike the table that is searched
  for (const auto& [key, entries] : values_) {
    const bool has_word = word.size() > 2 && key.contains(word) && (" " + key + " ").contains(padded);
    if (!has_word && (key[0] != word[0] || !is_misspelling(word, key))) continue;
    for (const auto& [field, label] : entries)
      found[key].push_back(value_item(*field, *label, {at, at + 1, Leaf::Kind::value, Match::suggested}, false));
  }
  return {std::from_range, found | std::views::values | std::views::join};
}

Strings Labels::category_words() const {
  Strings words;
  for (const Field& field : context_.model.fields) {
    const bool is_category = field.role == catalog::Role::dimension && field.personal == catalog::Personal::no &&
                             !field.unique && field.labels.size() <= most_categories;
    if (!is_category || field.hidden || context_.policy.denies(field)) continue;
    for (const std::string& label : field.labels) words.append_range(words_of(label));
  }
  return words;
}

}  // namespace crossfoot::language
