#include "language/hints.h"

#include <algorithm>
#include <ranges>

#include "catalog/disclosure.h"
#include "catalog/personal_text.h"
#include "language/english.h"
#include "language/mentions.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using Kind = Hint::Kind;

constexpr std::size_t most_suggestions = 8;
constexpr std::size_t most_words_completed = 4;

// Of a sensitive field, even that a value exists may be about one person.
Hint hint_of(const Field& field) {
  return {field.name, field.is_measure() ? Kind::measure : Kind::dimension, field.description};
}

// Empty for a mere guess, and for what the caller may not see.
std::optional<Hint> hint_of(const Item& item, const Context& context) {
  const Leaf& leaf = item.leaves[0];
  if (const auto* period = std::get_if<Period>(&item.phrase)) return Hint{"", Kind::period, days_of(*period)};
  if (leaf.kind < Leaf::Kind::name || leaf.is_implied) return Hint();
  if (leaf.match == Leaf::Match::suggested || (leaf.field != nullptr && context.policy.denies(*leaf.field)) ||
      (leaf.entity != nullptr && leaf.entity->barred) || (leaf.metric != nullptr && leaf.metric->barred))
    return std::nullopt;
  if (leaf.metric != nullptr) return Hint{"", Kind::measure, leaf.metric->name};
  if (const auto* values = std::get_if<Values>(&item.phrase))
    return !context.shows_values(*values->field) ? std::optional<Hint>()
           : values->needs_attribute             ? Hint()
                                                 : Hint{"", Kind::value, values->field->name};
  if (leaf.field != nullptr) return Hint{"", hint_of(*leaf.field).kind, leaf.field->name};
  return Hint{"", Kind::dimension, leaf.entity != nullptr ? plural(leaf.entity->name) : ""};
}

// In the order in which they are offered.
void for_each_name(const Context& context,
                   const std::function<void(std::string_view, const std::function<Hint()>&)>& visit) {
  const catalog::Model& model = context.model;
  for (const catalog::Metric& metric : model.metrics) {
    if (!metric.barred) visit(metric.name, [&] { return Hint{metric.name, Kind::measure, metric.description}; });
  }
  auto fields = model.fields | std::views::filter([&](const Field& field) {
                  return catalog::may_name(field, context.policy) && !model.entity(field.entity).barred;
                });
  for (const Field& field : fields) {
    if (field.role != catalog::Role::identifier) visit(field.name, [&] { return hint_of(field); });
  }
  for (const catalog::Entity& entity : model.entities) {
    const std::string name = plural(entity.name);
    if (!entity.barred) visit(name, [&] { return Hint{name, Kind::dimension, entity.description}; });
  }
  for (const std::string_view period : {"last month", "last quarter", "last year", "last week", "last 30 days",
                                        "this month", "this quarter", "this year", "year to date", "yesterday"})
    visit(period, [&] { return Hint{std::string(period), Kind::period}; });
  for (const Grain grain : {Grain::month, Grain::quarter, Grain::year, Grain::week, Grain::day}) {
    const std::string_view name = enum_names(grain).at(static_cast<std::size_t>(grain));
    visit(name, [&] { return Hint{std::string(name), Kind::dimension}; });
  }
  for (const Field& field : fields) {
    if (field.role == catalog::Role::free_text || !context.shows_values(field)) continue;
    for (const std::string& label : field.labels) visit(label, [&] { return Hint{label, Kind::value, field.name}; });
  }
}

// In any case of ASCII letters.
bool starts_with(std::string_view name, std::string_view typed) {
  return std::ranges::starts_with(
      name, typed, [](char a, char b) { return a == b || ((is_upper(a) || is_lower(a)) && (a ^ b) == ' '); });
}

}  // namespace

std::vector<Hint> Hints::stretches(std::string_view text) const {
  std::vector<Token> tokens = tokenise_question(text);
  if (tokens.size() > most_question_tokens) return {{std::string(text)}};
  const Annotation found =
      with_whole_periods(parser_.lexicon().annotate(text, std::move(tokens), today_), parser_.context());
  std::vector<Hint> all;
  std::size_t done = 0;
  for (std::size_t begin = 0, end = 1; begin < found.tokens.size(); begin = end++) {
    std::optional<Hint> best;
    for (const Item& item : found.leaves) {
      const auto hint = item.begin == begin && item.end >= end ? hint_of(item, parser_.context()) : std::nullopt;
      const bool is_better =
          hint && (!best || item.end > end || best->kind == Kind::plain || item.leaves[0].metric != nullptr);
      if (is_better) best = hint, end = item.end;
    }
    const std::size_t from = found.tokens[begin].begin;
    const std::size_t to = found.tokens[end - 1].end;
    if (!best && to < text.size() && found.tokens[begin].kind == Token::Kind::word) best = Hint{.kind = Kind::unknown};
    if (!best || best->kind == Kind::plain || from < done) continue;
    if (from > done) all.push_back({std::string(text.substr(done, from - done))});
    best->text = text.substr(from, to - from);
    all.push_back(std::move(*best));
    done = to;
  }
  if (done < text.size()) all.push_back({std::string(text.substr(done))});
  return all;
}

std::vector<Hint> Hints::suggestions(std::string_view text) const {
  const std::vector<Token> tokens = tokenise_question(text);
  if (tokens.empty()) return {};
  std::vector<Hint> all;
  const auto add_those = [&](std::size_t from, const std::function<bool(const Hint&)>& fits) {
    const std::string_view typed = text.substr(from);
    for_each_name(parser_.context(), [&](std::string_view name, const std::function<Hint()>& make) {
      if (all.size() >= most_suggestions || name.size() == typed.size() || !starts_with(name, typed) ||
          std::ranges::contains(all, name, &Hint::text))
        return;
      if (!parser_.context().policy.show_personal && catalog::holds_personal_data(name)) return;
      if (Hint hint = make(); fits(hint)) hint.replaces_from = from, all.push_back(std::move(hint));
    });
  };
  const auto is_dimension = [](const Hint& hint) { return hint.kind == Kind::dimension; };
  const auto groups = [](const Token& token) { return token.text == "by" || token.text == "per"; };
  const bool is_between_words = tokens.back().end < text.size();
  if (is_between_words && groups(tokens.back())) return add_those(text.size(), is_dimension), all;
  // The longest match first, so that "net rev" does not become "net revenue per ...".
  for (std::size_t at = tokens.size() - std::min(tokens.size(), most_words_completed);
       at < tokens.size() && all.empty(); ++at) {
    const Tokens rest = Tokens(tokens).subspan(at);
    if (rest[0].glued || (rest.size() == 1 && !is_between_words && is_grammar(rest))) continue;
    if (at > 0 && groups(tokens[at - 1])) add_those(rest[0].begin, is_dimension);
    add_those(rest[0].begin, [](const Hint&) { return true; });
  }
  return all;
}

std::vector<ValueMatch> Hints::values(std::string_view text) const {
  const Annotation found = parser_.lexicon().annotate(text, tokenise_question(text), today_);
  std::vector<ValueMatch> matches;
  for (const Item& item : found.leaves) {
    const auto* values = std::get_if<Values>(&item.phrase);
    if (values == nullptr || item.begin > 0 || item.end < found.tokens.size() ||
        !parser_.context().shows_values(*values->field))
      continue;
    const Leaf::Match how = item.leaves[0].match;
    for (const Value& value : values->values) {
      const ValueMatch match{values->field->id, value,
                             found.corrections.empty() && how != Leaf::Match::suggested && how != Leaf::Match::partial};
      if (!std::ranges::contains(matches, match)) matches.push_back(match);
    }
  }
  return matches;
}

std::vector<Days> Hints::periods(std::string_view text) const {
  const Annotation found =
      with_whole_periods(parser_.lexicon().annotate(text, tokenise_question(text), today_), parser_.context());
  std::vector<Days> readings;
  for (const Item& item : found.leaves) {
    const auto* period = std::get_if<Period>(&item.phrase);
    if (period == nullptr || item.begin > 0 || item.end < found.tokens.size()) continue;
    Days days;
    for (const auto& [from, until] : period->stretches) days.emplace_back(from, until);
    if (!std::ranges::contains(readings, days)) readings.push_back(std::move(days));
  }
  return readings;
}

}  // namespace crossfoot::language
