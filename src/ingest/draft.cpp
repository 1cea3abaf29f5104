#include "ingest/draft.h"

#include <algorithm>

#include "ingest/vocabulary.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {

using catalog::Field;
using catalog::Type;

Field& Draft::add_field(std::string heading, Type type) {
  const std::string wanted = slug(heading, "column");
  Field field{.entity = entity.id, .column = wanted, .name = spoken_name(heading), .type = type};
  // DuckDB's own "rowid" must stay within reach.
  for (int repeat = 2; field.column == "rowid" || std::ranges::contains(fields, field.column, &Field::column);
       ++repeat) {
    field.column = fmt("{}_{}", wanted, repeat);
    if (std::ranges::contains(fields, spoken_name(heading), &Field::name))
      field.name = fmt("{} {}", spoken_name(heading), repeat);
  }
  field.id = entity.id + "." + field.column;
  field.heading = std::move(heading);
  return fields.emplace_back(std::move(field));
}

std::string Draft::table() const { return sql::quoted_name(entity.id); }

bool Draft::may_be_key(const Field& field) const {
  return &field == fields.data() || Name(field.heading).names_identifier() || field.heading == primary_key;
}

std::string unused_id(std::string_view name, const std::vector<Draft>& drafts) {
  const std::string wanted = slug(name, "table");
  std::string id = wanted;
  const auto id_of = [](const Draft& draft) -> const std::string& { return draft.entity.id; };
  for (int repeat = 2; std::ranges::contains(drafts, id, id_of); ++repeat) id = fmt("{}_{}", wanted, repeat);
  return id;
}

std::string spoken_name(std::string_view heading) {
  const Strings words = name_words(heading);
  if (words.empty()) return std::string(heading);
  std::string lower = lowercase(heading);
  // Keep a spelling that is already speech: "sub-category", "Q1 sales".
  const auto is_speech = [](char c) { return is_lower(c) || is_digit(c) || c == ' ' || c == '-' || !is_ascii(c); };
  const bool has_humps =
      std::ranges::adjacent_find(heading, [](char a, char b) { return is_lower(a) && is_upper(b); }) != heading.end();
  if (std::ranges::all_of(lower, is_speech) && !has_humps && !lower.contains("  ") && name_words(lower) == words)
    return lower;
  return join(words, " ") + (heading.contains('%') ? " %" : "");
}

}  // namespace crossfoot::ingest
