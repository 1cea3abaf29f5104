#include "ingest/spellings.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

std::string label_key(std::string_view label) {
  std::string key = fold(trim(label));
  std::ranges::replace_if(key, is_space, ' ');
  key.erase(std::ranges::unique(key, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), key.end());
  return key;
}

// The commonest; among equals, "West" before "WEST" and "west".
auto merit(const Spelling& spelling) {
  const auto& [text, rows] = spelling;
  const bool is_capitalised = !is_lower(text.front()) && std::ranges::any_of(text, is_lower);
  return std::tuple(rows, is_capitalised, -std::ssize(text), std::string_view(text));
}

}  // namespace

Respellings take_labels(Draft& draft, catalog::Field& field, const std::vector<Spelling>& spellings) {
  // Case can be all that tells two keys apart; codes that repeat, like a country's, are labels.
  const Name name(field.heading);
  const bool is_key = (name.names_identifier() && name.words().back() != "code") ||
                      field.heading == draft.primary_key ||
                      std::ranges::contains(draft.joins, field.heading, &DeclaredJoin::column);
  std::unordered_map<std::string, const Spelling*> best;
  std::vector<const Spelling* const*> chosen;
  for (const Spelling& spelling : spellings) {
    const Spelling*& so_far = best[is_key ? spelling.text : label_key(spelling.text)];
    if (so_far == nullptr || merit(spelling) > merit(*so_far)) so_far = &spelling;
    chosen.push_back(&so_far);
  }
  Respellings changed;
  for (const auto& [spelling, winner] : std::views::zip(spellings, chosen)) {
    if (*winner != &spelling) changed.push_back({spelling.text, (*winner)->text});
  }
  if (!changed.empty()) {
    draft.entity.changes.push_back(fmt("{}: {} merged with another that differs only in case or spacing.",
                                       field.heading, counted(std::ssize(changed), "spelling")));
  }
  field.distinct = std::ssize(best);
  field.unique = field.distinct == draft.entity.rows - field.nulls;
  if (field.distinct > catalog::max_indexed_labels) return changed;
  for (const Spelling* label : std::views::values(best)) field.labels.push_back(label->text);
  std::ranges::sort(field.labels);
  return changed;
}

}  // namespace crossfoot::ingest
