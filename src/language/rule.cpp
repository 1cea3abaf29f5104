#include "language/rule.h"

#include <algorithm>
#include <cmath>

#include "language/english.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

// "Over 5" is over 5% and "over 0.5" is over a half. But "over 1" may be either, as may "over 0.5" where no value
// reaches a half.
std::optional<Decimal> unsigned_percentage(const Decimal& value, const catalog::Field& field) {
  const double size = std::abs(value.to_double());
  if (size > 1) return value.shifted(-2);
  const double largest =
      std::max(std::abs(as_double(field.min).value_or(1)), std::abs(as_double(field.max).value_or(1)));
  return size < 1 && size <= largest ? std::optional(value) : std::nullopt;
}

}  // namespace

Predicate both(const Predicate& a, const Predicate& b) {
  if (plan::is_always(a.condition) || plan::is_always(b.condition)) return plan::is_always(a.condition) ? b : a;
  return {plan::all_of(a.condition, b.condition), Predicate::Form::conjunction,
          a.means_each || b.means_each,           a.year_guessed || b.year_guessed,
          a.form == Predicate::Form::bare,        b.form == Predicate::Form::bare || b.ends_bare};
}

std::optional<Decimal> as_stored(const Decimal& value, std::string_view mark, const catalog::Field& field) {
  const bool holds_fractions = field.unit == catalog::Unit::percent;
  if (mark.empty()) return holds_fractions ? unsigned_percentage(value, field) : value;
  if (mark != "%") {
    const bool is_that_currency =
        field.currency_sign.empty() ? !holds_fractions && field.currency_field.empty() : field.currency_sign == mark;
    return is_that_currency ? std::optional(value) : std::nullopt;
  }
  const bool says_percent = field.name.contains('%') || field.name.contains("percent") || field.name.contains("pct");
  const bool within_one = as_double(field.min) >= -1.0 && as_double(field.max) <= 1.0;
  if (holds_fractions || (within_one && !says_percent)) return value.shifted(-2);
  return says_percent && !within_one ? std::optional(value) : std::nullopt;
}

bool mixes_scales(const Number& number) {
  const auto is_percentage = [](const Decimal& value) { return std::abs(value.to_double()) > 1; };
  const auto is_fraction = [&](const Decimal& value) { return value.units != 0 && !is_percentage(value); };
  return number.mark.empty() && std::ranges::any_of(number.values, is_fraction) &&
         std::ranges::any_of(number.values, is_percentage);
}

bool mixes_scales(const Bounds& bounds) {
  Number unmarked;
  for (const auto& [comparator, number] : bounds.limits) {
    if (number.mark.empty()) unmarked.values.append_range(number.values);
  }
  return mixes_scales(unmarked);
}

std::optional<std::int64_t> as_rank(const Number& number) {
  const Decimal& value = number.values.front();
  const bool fits = number.values.size() == 1 && number.mark.empty() && value.scale == 0 && value.units >= 1 &&
                    value.units <= INT32_MAX;
  return fits ? std::optional(static_cast<std::int64_t>(value.units)) : std::nullopt;
}

Measure::Term count_of(const Subject& subject) {
  Measure::Term term{.aggregate = {plan::Function::count, subject.entity->id},
                     .scope = subject.scope,
                     .counted = Key{.subject = subject}};
  if (subject.key != nullptr)
    term.aggregate = {plan::Function::count_distinct, subject.entity->id, plan::FieldRef{subject.key->id}};
  return term;
}

Measure::Term term_of(plan::Function function, const Attribute& attribute, Measure::Term::Form form) {
  return {.form = form,
          .aggregate = {function, attribute.field->entity, attribute.ref()},
          .plural = attribute.plural,
          .names_metric_too = attribute.names_metric_too,
          .counted = plan::is_count(function) ? std::optional(Key{.attribute = attribute}) : std::nullopt,
          .is_amount = attribute.is_tally || attribute.is_verb,
          .is_of_rows = attribute.is_owned,
          .is_single = attribute.is_single};
}

bool is_amount_of_money(const catalog::Field& field) {
  return field.role == catalog::Role::additive && !field.hidden && is_named(field, "takings_noun") &&
         !is_named(field, "quantity_noun") && !is_named(field, "effort_word");
}

std::vector<Measure::Term> amounts_or_count(const Subject& subject, const catalog::Model& model) {
  using catalog::Field;
  std::vector<Measure::Term> each;
  const std::string noun = subject.entity->name.substr(subject.entity->name.rfind(' ') + 1);
  const auto is_its_amount = [&](const Field& field) {
    return field.name[0] == noun[0] && field.is_measure() && !field.hidden && singular(field.name) == noun;
  };
  if (!subject.is_generic && std::ranges::any_of(model.fields, is_its_amount)) return each;
  const bool may_mean_amount =
      subject.key == nullptr && !subject.is_generic && !subject.is_countable && english()["amount_noun"].contains(noun);
  for (const Field* field : may_mean_amount ? model.fields_of(subject.entity->id) : std::vector<const Field*>()) {
    if (is_named(*field, "effort_word")) continue;
    if (field->role != catalog::Role::additive &&
        (field->role != catalog::Role::non_additive || !field->name.ends_with("price") || field->name.contains("unit")))
      continue;
    Measure::Term amount = term_of(plan::Function::sum, {field});
    amount.scope = subject.scope;
    each.insert(field->type == catalog::Type::integer ? each.end() : each.begin(), amount);
  }
  // Beside the revenue, "sales" are not the cost or the profit.
  const auto is_other = [&](const Measure::Term& term) {
    return !is_named(model.field(term.aggregate.field->id), "takings_noun");
  };
  if (!std::ranges::all_of(each, is_other)) std::erase_if(each, is_other);
  each.push_back(count_of(subject));
  return each;
}

std::optional<Measure::Term> single(const Measure& measure) {
  const Measure::Term& first = measure.terms.front();
  return measure.terms.size() == 1 && first.form != Measure::Term::Form::peak && !first.periodic && !first.is_operand
             ? std::optional(first)
             : std::nullopt;
}

Predicate in_form(Predicate predicate, Predicate::Form form) {
  predicate.form = form;
  predicate.is_exception = predicate.is_part = false;
  return predicate;
}

Predicate negation(Predicate predicate) {
  predicate.condition = {plan::Not{std::move(predicate.condition)}};
  predicate.form = Predicate::Form::negated;
  predicate.is_part = false;
  predicate.verb_date = nullptr;
  return predicate;
}

Predicate in_period(const plan::FieldRef& ref, const Period& period, Predicate::Form form) {
  plan::AnyOf any;
  for (const auto& [from, until] : period.stretches) any.parts.push_back({plan::InPeriod{ref, from, until}});
  return {any.parts.size() == 1 ? any.parts.front() : plan::Condition{any}, form, any.parts.size() > 1,
          period.year_guessed};
}

Predicate at_event_time(const Period& period, Predicate::Form form) {
  return in_period(plan::event_time_ref(), period, form);
}

plan::Condition with_date_of(const plan::Condition& first, const plan::Condition& second) {
  const auto* period = std::get_if<plan::InPeriod>(&first.node);
  return period == nullptr ? second : plan::with_fields(second, [&](plan::FieldRef& ref) {
    if (ref.id == plan::event_time_id) ref = period->field;
  });
}

Strings tested_entities(const plan::Condition& condition, const catalog::Model& model) {
  Strings entities;
  plan::for_each_test(condition, [&](const plan::Condition& test) {
    const plan::FieldRef* ref = plan::tested_field(test);
    const catalog::Field* field = ref == nullptr ? nullptr : model.find_field(ref->id);
    if (ref == nullptr || field != nullptr)
      entities.push_back(ref == nullptr ? std::get<plan::HasRelated>(test.node).owner : field->entity);
  });
  return entities;
}

std::optional<Predicate> flag_is(const Attribute& attribute, bool wanted, Predicate::Form form) {
  const catalog::Field& field = *attribute.field;
  if (field.role != catalog::Role::flag) return std::nullopt;
  Value value = field.type == catalog::Type::boolean ? Value(wanted) : whole(wanted ? 1 : 0);
  for (const std::string& label : field.labels) {
    if (std::string_view("yYtT").contains(label.front()) == wanted) value = label;
  }
  return Predicate{{plan::InSet{attribute.ref(), {value}}}, form};
}

bool is_named(const catalog::Field& field, std::string_view list) {
  return std::ranges::any_of(name_words(field.name),
                             [&](const std::string& word) { return english()[list].contains(singular(word)); });
}

std::vector<const catalog::Field*> quantities_sold(const catalog::Model& model) {
  std::vector<const catalog::Field*> fields;
  const WordLists::Phrases& nouns = english()["quantity_noun"];
  // Splitting every name into words is slow in a wide model. A plural changes at most the last letter of these.
  const auto may_have_noun = [&](const std::string& name) {
    return std::ranges::any_of(nouns,
                               [&](std::string_view noun) { return name.contains(noun.substr(0, noun.size() - 1)); });
  };
  for (const catalog::Field& field : model.fields) {
    if (field.role == catalog::Role::additive && field.unit == catalog::Unit::none && !field.hidden &&
        may_have_noun(fold(field.name)) && is_named(field, "quantity_noun") && !is_named(field, "amount_noun"))
      fields.push_back(&field);
  }
  return fields;
}

bool has_steps(const catalog::Field& field) {
  constexpr std::int64_t most_steps = 120;
  return field.type == catalog::Type::integer && field.distinct <= most_steps &&
         (field.role != catalog::Role::additive || (field.role_is_guess && field.distinct <= 12));
}

bool is_graded(const catalog::Field& field) {
  return field.is_date() ||
         (field.is_number() && field.role != catalog::Role::identifier && field.role != catalog::Role::flag);
}

}  // namespace crossfoot::language
