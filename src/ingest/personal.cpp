#include "ingest/personal.h"

#include <algorithm>
#include <ranges>

#include "catalog/personal_text.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Personal;

constexpr std::size_t most_values_read = 300;

// Of values spread over the whole list, which may be sorted.
template <class Test>
double share_of(const Strings& values, Test test) {
  const auto spread = values | std::views::stride(values.size() / most_values_read + 1);
  return values.empty() ? 0
                        : static_cast<double>(std::ranges::count_if(spread, test)) / static_cast<double>(spread.size());
}

bool is_given_name(const std::string& word) {
  static const auto& given_names = column_words()["given_name"];
  return given_names.contains(without_accents(word));
}

// "Maria Okafor", "Okafor, Maria", "Dr Maria Okafor".
bool is_full_name(const std::string& value) {
  if (value.size() > 40 || !value.contains(' ') || value.contains("'s ") || std::ranges::any_of(value, is_digit))
    return false;
  const Strings words = name_words(value);
  if (words.size() < 2 || words.size() > 4 || column_words()["company"].contains(words.back())) return false;
  return is_given_name(words[0]) ||
         (is_given_name(words[1]) && (value.contains(',') || (words[0].size() <= 3 && words.size() > 2)));
}

bool is_company(const std::string& value) { return Name(value).ends_with("company"); }

// Two or three capitalised words of letters.
bool is_shaped_like_name(const std::string& value) {
  const auto words = split(value, ' ');
  const auto is_name_word = [](std::string_view word) {
    return word.size() > 1 && !is_lower(word[0]) && std::ranges::none_of(word, is_digit);
  };
  return words.size() >= 2 && words.size() <= 3 && std::ranges::all_of(words, is_name_word) && !is_company(value);
}

bool lists_people(const Draft& table) {
  const auto is_trait = [](const Field& field) { return Name(field.heading).is("person_trait"); };
  return Name(table.source_name).ends_with("people") || std::ranges::any_of(table.fields, is_trait);
}

bool names_people(const Name& name, const Draft& table, const Strings& values) {
  if (name.has("person_name") || column_words()["person_name"].contains(join(name.words(), ""))) return true;
  const Strings& words = name.words();
  const bool is_of_people = words.size() > 1 ? Name(words[words.size() - 2]).is("people") : lists_people(table);
  // Firms and households may share a column.
  if (!words.empty() && words.back() == "name" && is_of_people)
    return share_of(values, is_company) < 0.3 || share_of(values, is_full_name) >= 0.1;
  const auto has_given_name = [](const std::string& value) { return is_given_name(fold(value)); };
  if (name.ends_with("people") && share_of(values, is_shaped_like_name) >= 0.6) return true;
  if ((name.ends_with("people") || name.ends_with("label")) && share_of(values, has_given_name) >= 0.3) return true;
  return share_of(values, is_full_name) >= 0.25 && !name.has("not_of_people");
}

}  // namespace

Personal personal_kind(const Field& field, const Draft& table, const Strings& values) {
  const Name name(field.heading);
  const bool is_text = field.type == catalog::Type::text;
  const bool is_count = field.is_number() && as_double(field.max).value_or(0) < 1e6;
  const bool is_switch = field.type == catalog::Type::boolean ||
                         (is_text && !values.empty() &&
                          share_of(values, [](const std::string& value) { return Name(value).is("yes_or_no"); }) == 1);
  const bool is_other_date = field.is_date() && !name.has("side_date");
  const bool says_detail =
      name.has("person_detail") && (!name.ends_with("impersonal_part") || name.ends_with("person_detail"));
  const bool is_of_place =
      name.has("street_address") && !name.has("people") && Name(table.source_name).ends_with("places");
  if (says_detail && !is_of_place && !is_count && !is_switch && !is_other_date) return Personal::detail;
  if (!is_text) return Personal::no;
  if (share_of(values, catalog::holds_personal_data) >= 0.3) return Personal::detail;
  return names_people(name, table, values) ? Personal::name : Personal::no;
}

void mark_whereabouts(Draft& table) {
  const auto names_each_row = [&](const Field& field) {
    return field.personal == Personal::name && field.distinct * 2 > table.entity.rows;
  };
  if (!lists_people(table) && std::ranges::none_of(table.fields, names_each_row)) return;
  for (Field& field : table.fields) {
    if (Name(field.heading).ends_with("whereabouts")) field.personal = Personal::detail;
  }
}

}  // namespace crossfoot::ingest
