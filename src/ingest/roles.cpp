#include "ingest/roles.h"

#include <algorithm>
#include <map>

#include "catalog/disclosure.h"
#include "catalog/routes.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Role;
using catalog::Type;

// "petid", "uid".
bool ends_in_id(const Name& name) {
  return !name.words().empty() && name.words().back().ends_with("id") && !name.ends_with("not_identifier");
}

bool is_near_unique(const Field& field, std::int64_t rows) {
  return catalog::is_near_unique(field.distinct, rows - field.nulls);
}

Role text_role(const Field& field, const Name& name, std::int64_t rows) {
  const auto says_yes_or_no = [](const std::string& label) {
    return column_words()["yes_or_no"].contains(fold(label));
  };
  if (field.labels.size() == 2 && std::ranges::all_of(field.labels, says_yes_or_no)) return Role::flag;
  const bool is_small_code = name.names_identifier() && name.words().back() == "code" && !field.unique;
  if ((name.names_identifier() && !is_small_code) || (ends_in_id(name) && field.unique)) return Role::identifier;
  return is_near_unique(field, rows) ? Role::free_text : Role::dimension;
}

// Empty if the name does not say.
std::optional<Role> measure_role(const Field& field, const Name& name) {
  // In "downtime min", that is minutes.
  const bool is_in_minutes = name.words().size() > 1 && name.words().back() == "min" &&
                             name.words()[name.words().size() - 2].ends_with("time") &&
                             name.words()[name.words().size() - 2] != "time" &&
                             !Name(name.words().front()).is("never_additive");
  if (is_in_minutes) return std::nullopt;
  if (field.unit == catalog::Unit::percent || name.has("never_additive")) return Role::non_additive;
  const bool counts = name.words().size() > 1 && name.starts_with("counting");
  if (counts && (name.words().front() != "total" || !name.ends_with("score"))) return Role::additive;
  // "Ratings" and "times" may be how many there were.
  if (name.ends_with("non_additive"))
    return name.ends_with("countable") && singular(field.name) != field.name ? std::nullopt
                                                                             : std::optional(Role::non_additive);
  if (name.ends_with("additive")) return Role::additive;
  if (name.starts_with("non_additive")) return Role::non_additive;
  // A discount or a margin is an amount in one table and a rate in the next.
  if (name.ends_with("money") && as_double(field.max) <= 1.0) return Role::non_additive;
  if (name.has("additive") || (field.unit == catalog::Unit::currency && !name.ends_with("money")))
    return Role::additive;
  return std::nullopt;
}

void assign_number_role(Field& field, const Name& name, const Draft& draft) {
  const std::int64_t rows = draft.entity.rows;
  const double low = as_double(field.min).value_or(0);
  const double high = as_double(field.max).value_or(0);
  const bool is_whole = field.type == Type::integer && field.unit == catalog::Unit::none;
  const auto as_measure = measure_role(field, name);
  const bool numbers_the_rows =
      &field == draft.fields.data() && field.unique && rows >= 10 && high - low + 1 == static_cast<double>(rows);
  // A "tax year" is a year; "tax last year" is money, which seldom stays so close to 2000.
  const bool may_be_money = name.has("money") && !(name.ends_with("year") && low >= 1950 && high <= 2100);
  const bool is_year =
      name.is("year") ||
      (name.has("year") && (low >= 1000 || name.ends_with("year")) && high >= 1500 && high <= 2200 && !may_be_money) ||
      ((name.is("happened") || (name.words().size() == 1 && name.text().ends_with("ed") && low >= 1800)) &&
       low >= 1000 && high >= 1500 && high <= 2100);
  if (field.hidden || field.heading == draft.primary_key || (is_whole && name.names_identifier())) {
    field.role = is_whole && is_year ? Role::time : Role::identifier;
  } else if (is_whole && is_year) {
    field.role = Role::time;
  } else if (is_whole && low >= 0 && high <= 1 && (name.has("flag") || (!as_measure && low < high))) {
    field.role = Role::flag;
  } else if (is_whole && !as_measure &&
             (numbers_the_rows || (ends_in_id(name) && (field.unique || name.words().back().size() > 4)))) {
    field.role = Role::identifier;
  } else if (is_whole && name.ends_with("category") && !name.has("never_additive") && !name.starts_with("counting") &&
             singular(field.name) == field.name) {
    field.role = Role::dimension;
  } else if (as_measure) {
    field.role = *as_measure;
  } else {
    const bool is_scale = is_whole && field.distinct <= 12 && rows >= 5 * field.distinct;
    field.role = is_scale ? Role::dimension : Role::additive;
    field.role_is_guess = true;
  }
}

bool names_level(const Name& name) {
  if (name.ends_with("level_in_time")) return true;
  return name.words().size() > 1 && name.ends_with("level_unit") &&
         names_level(Name(join(Strings(name.words().begin(), name.words().end() - 1), " ")));
}

void mark_levels(Draft& draft) {
  const bool holds_snapshots = std::ranges::any_of(draft.fields, [](const Field& field) {
    return field.role == Role::time && field.distinct > 1 && Name(field.heading).has("snapshot_date");
  });
  for (Field& field : draft.fields) {
    const Name name(field.heading);
    const bool can_be_summed = field.is_measure() || field.role_is_guess;
    field.is_level = can_be_summed && !name.has("movement") && (holds_snapshots || names_level(name));
  }
}

void note_label_kinds(Field& field, const Name& name) {
  for (const auto named : {month_named, weekday_named}) {
    if (field.labels.size() < 2 ||
        !std::ranges::all_of(field.labels, [&](const std::string& label) { return named(label).has_value(); }))
      continue;
    field.label_order = field.labels;
    std::ranges::stable_sort(field.label_order, {}, [&](const std::string& label) { return named(label); });
  }
  field.may_void = field.type == catalog::Type::text && name.ends_with("status");
  if (!field.may_void) return;
  for (const std::string& label : field.labels) {
    if (Name(label).starts_with("void")) field.void_labels.push_back(label);
  }
}

bool is_named_after(const Name& field, const Name& table) {
  if (field.words().size() <= 1 || table.words().empty()) return true;
  const std::string& subject = field.words()[field.words().size() - 2];
  return table.words().back().starts_with(subject);
}

void choose_key(Draft& draft) {
  const Name table(draft.source_name);
  int best = 0;
  for (const Field& field : draft.fields) {
    if (!field.unique || field.nulls > 0 || field.hidden || draft.entity.rows == 0 ||
        field.personal != catalog::Personal::no)
      continue;
    const Name name(field.heading);
    const bool is_first = &field == draft.fields.data();
    const bool is_own = field.role == Role::identifier && is_named_after(name, table);
    const int merit = field.heading == draft.primary_key ? 4
                      : field.role != Role::identifier   ? 0
                                                         : (is_own ? 2 : 0) + (is_first ? 1 : 0);
    if (merit > best) best = merit, draft.entity.key = field.id;
  }
}

void choose_labels(Draft& draft) {
  const Name table(draft.source_name);
  Strings& labels = draft.entity.label_fields;
  const auto take = [&](const auto& fits) {
    for (const Field& field : draft.fields) {
      if (labels.empty() && field.type == Type::text && field.personal != catalog::Personal::detail &&
          fits(field, Name(field.heading)))
        labels.push_back(field.id);
    }
  };
  take([&](const Field&, const Name& name) {
    return name.ends_with("label") && is_named_after(name, table) && !name.is("person_name");
  });
  take([&](const Field&, const Name& name) { return name.text() == table.text(); });
  for (const Field& field : labels.empty() ? std::span(draft.fields) : std::span<Field>()) {
    if (field.type == Type::text && Name(field.heading).is("person_name")) labels.push_back(field.id);
  }
  take([&](const Field& field, const Name& name) {
    const bool tells_rows_apart = field.distinct * 10 >= draft.entity.rows * 7 && field.distinct > 1;
    return tells_rows_apart && field.role != Role::identifier && !name.ends_with("description") &&
           (name.ends_with("label") || &field - draft.fields.data() <= 1);
  });
}

void choose_event_time(Draft& draft) {
  const Name table(draft.source_name);
  const Field* best = nullptr;
  int best_merit = 0;
  bool tied = false;
  for (const Field& field : draft.fields) {
    const Name name(field.heading);
    if (!field.is_date() || name.has("side_date")) continue;
    const bool is_plain =
        std::ranges::all_of(name.words(), [](const std::string& word) { return Name(word).is("event_date"); });
    const bool is_own =
        !table.words().empty() && !name.words().empty() && name.words().front().starts_with(table.words().back());
    const bool is_transaction = name.words().size() > 1 && Name(name.words().front()).is("transaction") &&
                                name.words().front() != "date" && name.words().front() != "shipment";
    const bool dates_stock = name.has("snapshot_date") && field.distinct > 1;
    const int merit = is_plain || dates_stock ? 5 : is_own ? 4 : is_transaction ? 3 : name.has("created") ? 2 : 1;
    tied = merit == best_merit || (tied && merit < best_merit);
    if (merit > best_merit) best = &field, best_merit = merit;
  }
  if (best == nullptr || tied) return;
  draft.entity.event_time = best->id;
  draft.entity.dates_children = table.ends_with("transaction") || Name(best->heading).starts_with("transaction");
}

}  // namespace

void assign_roles(Draft& draft) {
  for (Field& field : draft.fields) {
    const Name name(field.heading);
    if (field.is_number()) assign_number_role(field, name, draft);
    if (field.is_date()) field.role = Role::time;
    if (field.type == Type::boolean) field.role = Role::flag;
    if (field.type == Type::text) {
      field.role = field.heading == draft.primary_key && !name.ends_with("label")
                       ? Role::identifier
                       : text_role(field, name, draft.entity.rows);
      note_label_kinds(field, name);
    }
  }
  mark_levels(draft);
  choose_key(draft);
  choose_labels(draft);
  choose_event_time(draft);
}

void link_currencies(catalog::Model& model) {
  for (Field& currency : model.fields) {
    if (!Name(currency.heading).ends_with("currency_column") || currency.is_measure()) continue;
    currency.is_sole_currency = currency.distinct < 2;
    if (currency.is_sole_currency) continue;
    std::map<std::string_view, bool> has_one_route;
    for (const catalog::Entity& entity : model.entities)
      has_one_route[entity.id] = catalog::routes(model, entity.id, currency.entity).size() == 1;
    for (Field& amount : model.fields) {
      if (!amount.is_measure() || !has_one_route.at(amount.entity)) continue;
      const Name name(amount.heading);
      const bool is_money =
          (name.has("money") || name.text() == "total" || name.text().ends_with(" total") || amount.role_is_guess) &&
          amount.unit == catalog::Unit::none;
      const bool is_nearer =
          amount.currency_field.empty() ||
          (currency.entity == amount.entity && model.field(amount.currency_field).entity != amount.entity);
      if (is_money && is_nearer) amount.currency_field = currency.id;
    }
  }
}

}  // namespace crossfoot::ingest
