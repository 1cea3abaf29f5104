#include "language/notation_scanner.h"

#include <algorithm>

#include "language/periods.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t longest_period = 24;  // in bytes

bool is_in_word(char c) { return is_alphanumeric(c) || !is_ascii(c); }

}  // namespace

bool NotationScanner::starts_with(std::string_view words) const {
  return !words.empty() && rest.starts_with(words) &&
         (rest.size() == words.size() || !is_in_word(words.back()) || !is_in_word(rest[words.size()]));
}

bool NotationScanner::take(std::string_view words) {
  return starts_with(words) && (rest.remove_prefix(words.size()), true);
}

std::optional<plan::FieldRef> NotationScanner::field(std::string_view entity) {
  const catalog::Model& model = context_.model;
  std::vector<plan::FieldRef> found;
  std::size_t longest = 0;
  const auto consider = [&](const plan::FieldRef& ref) {
    for (const std::string& name : {spelling_.name(ref), spelling_.name(ref, true)}) {
      if (name.size() < longest || !starts_with(name)) continue;
      if (name.size() > longest) found.clear();
      if (!std::ranges::contains(found, ref)) found.push_back(ref);
      longest = name.size();
    }
  };
  consider(plan::event_time_ref());
  for (const catalog::Field& field : model.fields) {
    const bool may_be_named = spelling_.style == Style::exact
                                  ? rest.substr(std::min<std::size_t>(1, rest.size())).starts_with(field.id)
                                  : rest.contains(field.name.substr(0, field.name.size() / 2));
    if ((field.hidden && !field.is_row_number()) || !may_be_named) continue;
    consider({field.id});
    for (const catalog::Join& join : model.joins) {
      if (!join.role.empty() || rest.contains(" via ")) consider({field.id, join.from});
    }
  }
  if (found.size() > 1)
    std::erase_if(found, [&](const plan::FieldRef& ref) { return ref.id.substr(0, ref.id.find('.')) != entity; });
  if (found.size() != 1) return std::nullopt;
  rest.remove_prefix(longest);
  return found.front();
}

std::optional<std::string> NotationScanner::things() {
  std::optional<std::string> found;
  std::string longest;
  for (const catalog::Entity& entity : context_.model.entities) {
    for (const std::string& name : {spelling_.things(entity.id, true), spelling_.things(entity.id, false)}) {
      if (name.size() > longest.size() && starts_with(name)) found = entity.id, longest = name;
    }
  }
  take(longest);
  return found;
}

const catalog::Metric* NotationScanner::metric() {
  const catalog::Metric* found = nullptr;
  std::string longest;
  for (const catalog::Metric& metric : context_.model.metrics) {
    if (const std::string name = spelling_.metric(metric); name.size() > longest.size() && starts_with(name))
      found = &metric, longest = name;
  }
  take(longest);
  return found;
}

std::optional<Decimal> NotationScanner::number() {
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("-0123456789."));
  const auto value = Decimal::parse(digits);
  if (value) rest.remove_prefix(digits.size());
  return value;
}

std::optional<Decimal> NotationScanner::figure() {
  const auto value = number();
  return value && take("%") ? value->shifted(-2) : value;
}

std::optional<std::int64_t> NotationScanner::count() {
  return number().and_then([](const Decimal& value) { return as_rank({{value}}); });
}

std::optional<std::string> NotationScanner::quoted() {
  if (!rest.starts_with('"')) return std::nullopt;
  std::string text;
  for (std::size_t at = 1; at < rest.size(); text += rest[at++]) {
    if (rest[at] != '"') continue;
    ++at;
    if (!rest.substr(at).starts_with('"')) return rest.remove_prefix(at), text;
  }
  return std::nullopt;
}

std::optional<Value> NotationScanner::literal(const plan::FieldRef& ref) {
  const catalog::Field* field = context_.model.find_field(ref.id);
  if (field == nullptr || context_.policy.denies(*field)) return std::nullopt;
  if (field->is_number()) return figure();
  if (field->type == catalog::Type::boolean)
    return take("true") ? std::optional<Value>(true) : take("false") ? std::optional<Value>(false) : std::nullopt;
  const std::string_view start = rest;
  if (const auto text = quoted()) {
    if (field->labels.empty() ? context_.lookup.find(field->id, *text) == text
                              : std::ranges::contains(field->labels, *text))
      return *text;
    rest = start;
    return std::nullopt;
  }
  std::string_view longest;
  for (const std::string& label : field->labels) {
    if (label.size() > longest.size() && starts_with(label)) longest = label;
  }
  return take(longest) ? std::optional<Value>(std::string(longest)) : std::nullopt;
}

std::optional<Period::Stretch> NotationScanner::stretch() {
  const auto tokens = tokenise_phrase(rest.substr(0, std::min(longest_period, rest.find_first_of(",()"))));
  std::vector<Item> items;
  add_periods(tokens, {{}, context_.model.calendar}, items);
  const auto found = std::ranges::find(items, 0, &Item::begin);
  if (found == items.end()) return std::nullopt;
  rest.remove_prefix(tokens[found->end - 1].end);
  return std::get<Period>(found->phrase).stretches.front();
}

std::optional<plan::InPeriod> NotationScanner::period(const plan::FieldRef& ref) {
  const std::string_view start = rest;
  for (const std::string_view opening : {"in ", "on ", "since ", "before ", "from "}) {
    const auto first = take(opening) ? stretch() : std::nullopt;
    const auto last = first && opening == "from " ? (take(" to ") ? stretch() : std::nullopt) : first;
    if (last && opening == "before ") return plan::InPeriod{ref, {}, first->from};
    if (last) return plan::InPeriod{ref, first->from, opening == "since " ? std::nullopt : last->until};
    rest = start;
  }
  return std::nullopt;
}

}  // namespace crossfoot::language
