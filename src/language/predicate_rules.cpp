// Conditions on rows.
#include <algorithm>

#include "language/english.h"
#include "language/rule.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;
using catalog::Type;
using plan::Comparator;
using plan::Condition;
using Form = Predicate::Form;

Predicate negation(Predicate predicate) {
  predicate.condition = {plan::Not{std::move(predicate.condition)}};
  predicate.form = Form::negated;
  return predicate;
}

Predicate in_form(Predicate predicate, Form form) {
  predicate.form = form;
  predicate.is_exception = false;
  return predicate;
}

std::optional<Predicate> has_values(const Attribute& attribute, const Values& values, Form form = Form::simple) {
  if (attribute.field != values.field) return std::nullopt;
  return Predicate{{plan::InSet{attribute.ref(), values.values}}, form, values.joined_by_and};
}

std::optional<Predicate> has_numbers(const Attribute& attribute, const Number& number) {
  if (!attribute.field->is_number()) return std::nullopt;
  plan::InSet set{attribute.ref()};
  for (const Decimal& value : number.values) {
    const auto stored = as_stored(value, number.mark, *attribute.field);
    // A column of two-digit years has no 1975, but it may have 75.
    if (!stored || (attribute.field->is_year() && number.like_year && as_double(attribute.field->max) < 100.0))
      return std::nullopt;
    set.values.emplace_back(*stored);
  }
  return Predicate{{set}, Form::simple, set.values.size() > 1};
}

// For a text that the index does not have: it may be one of too many to index.
std::optional<Predicate> has_text(const Attribute& attribute, const Text& text, const Context& context) {
  const Field& field = *attribute.field;
  if (field.type != Type::text) return std::nullopt;
  const auto found = context.policy.denies(field) ? text.text
                     : field.labels.empty()       ? context.lookup.find(field.id, text.text)
                                                  : std::nullopt;
  return found.transform([&](const std::string& value) { return Predicate{{plan::InSet{attribute.ref(), {value}}}}; });
}

std::optional<Predicate> compared(const Attribute& attribute, Comparator comparator, const Number& number) {
  const auto equal = number.values.size() == 1 ? has_numbers(attribute, number) : std::nullopt;
  if (!equal) return std::nullopt;
  return Predicate{
      {plan::Compare{attribute.ref(), comparator, std::get<plan::InSet>(equal->condition.node).values.front()}}};
}

Produced in_range(const Attribute& attribute, const Number& low, const Number& high) {
  // In "between 5 and 10%" the mark is shared; in "between 5 and 10k" the thousands are, if they can be.
  const auto scaled = low.power == 0 ? low.values[0].shifted(high.power) : std::nullopt;
  if (high.power > 0 && scaled && *scaled < high.values[0] && low.values.size() == 1)
    return in_range(attribute, {{*scaled}, low.mark, false, high.power}, high);
  const auto from =
      compared(attribute, Comparator::at_least, {low.values, low.mark.empty() ? high.mark : low.mark, low.like_year});
  const auto to = compared(attribute, Comparator::at_most, high);
  return from && to && low.values[0] <= high.values[0] ? in_form(both(*from, *to), Form::simple) : Produced();
}

Predicate in_period(const plan::FieldRef& ref, const Period& period, Form form) {
  plan::AnyOf any;
  for (const auto& [from, until] : period.stretches) any.parts.push_back({plan::InPeriod{ref, from, until}});
  return {any.parts.size() == 1 ? any.parts.front() : Condition{any}, form, any.parts.size() > 1, period.year_guessed};
}

Predicate at_event_time(const Period& period, Form form) {
  return in_period({std::string(plan::event_time_id)}, period, form);
}

std::optional<Predicate> flag_is(const Attribute& attribute, bool wanted, Form form = Form::bare) {
  const Field& field = *attribute.field;
  if (field.role != Role::flag) return std::nullopt;
  Value value = field.type == Type::boolean ? Value(wanted) : whole(wanted ? 1 : 0);
  for (const std::string& label : field.labels) {
    if (std::string_view("yYtT").contains(label.front()) == wanted) value = label;
  }
  return Predicate{{plan::InSet{attribute.ref(), {value}}}, form};
}

Predicate is_missing(const Attribute& attribute) { return {{plan::IsMissing{attribute.ref()}}}; }

bool is_single(const Predicate& predicate) { return predicate.form <= Form::simple; }
bool can_be_part(const Predicate& predicate) { return predicate.form != Form::where; }

Produced negated_part(const Matched& m) {
  const auto& part = m.at<Predicate>(2);
  Predicate negated = negation(part);
  negated.is_exception = m.value(0) == "except";
  return is_single(part) || part.form == Form::formal ? negated : Produced();
}

// In "excluding red vans in Oslo", Oslo may narrow what is left out rather than what is kept.
Produced narrowed_exception(const Predicate& exception, const Predicate& narrower) {
  const bool is_period = std::holds_alternative<plan::InPeriod>(narrower.condition.node);
  if (!exception.is_exception || narrower.form > Form::simple || is_period || plan::is_always(narrower.condition))
    return {};
  return negation(both({*std::get<plan::Not>(exception.condition.node).part}, narrower));
}

// "Excluding A and B" leaves out both.
Produced neither(const Matched& m) {
  const auto& first = m.at<Predicate>(1);
  const auto& second = m.at<Predicate>(3);
  if (!is_single(first) || second.form != Form::bare) return {};
  Produced each = in_form(both(negation(first), negation(second)), Form::negated);
  // "Not closed, urgent" may well mean those that are urgent.
  if (m.value(0) == "not" && m.at<Word>(2).word_class == word_class("and"))
    each.emplace_back(in_form(both(negation(first), second), Form::negated));
  return each;
}

Produced has_related(const Subject& owner, const Subject& rows, const Predicate& where) {
  const auto is_table = [](const Subject& subject) {
    return subject.key == nullptr && plan::is_always(subject.scope.condition);
  };
  if (!is_table(owner) || !is_table(rows)) return {};
  return Predicate{
      {plan::HasRelated{owner.entity->id, rows.entity->id, where.condition}}, Form::formal, false, where.year_guessed};
}

const Rule rules[] = {
    {"red", "Values",
     [](const Matched& m) -> Produced {
       return m.at<Values>(0).needs_attribute ? std::nullopt
                                              : has_values({m.at<Values>(0).field}, m.at<Values>(0), Form::bare);
     }},
    {"colour is red", "Attribute is? Values",
     [](const Matched& m) -> Produced { return has_values(m.at<Attribute>(0), m.at<Values>(2)); }},
    {"the red colour", "Values Attribute",
     [](const Matched& m) -> Produced { return has_values(m.at<Attribute>(1), m.at<Values>(0), Form::bare); }},
    {"colour is not red", "Attribute is_not Values",
     [](const Matched& m) -> Produced { return has_values(m.at<Attribute>(0), m.at<Values>(2)).transform(negation); }},
    {"plate is \"XK 42\"", "Attribute is? Text",
     [](const Matched& m) -> Produced { return has_text(m.at<Attribute>(0), m.at<Text>(2), m.context); }},
    {"plate is not \"XK 42\"", "Attribute is_not Text",
     [](const Matched& m) -> Produced {
       return has_text(m.at<Attribute>(0), m.at<Text>(2), m.context).transform(negation);
     }},
    {"plate starts with \"X\"", "Attribute text_test Text",
     [](const Matched& m) -> Produced {
       return Predicate{{plan::TextMatch{m.at<Attribute>(0).ref(), m.meaning<plan::TextTest>(1), m.at<Text>(2).text}}};
     }},
    {"doors is 4", "Attribute is Number",
     [](const Matched& m) -> Produced { return has_numbers(m.at<Attribute>(0), m.at<Number>(2)); }},
    {"depot 7", "Attribute Number",
     [](const Matched& m) -> Produced {
       const Field& field = *m.at<Attribute>(0).field;
       const bool is_code = !field.is_measure() && (field.is_year() || !m.at<Number>(1).like_year);
       return is_code ? has_numbers(m.at<Attribute>(0), m.at<Number>(1)) : std::nullopt;
     }},
    {"doors is not 4", "Attribute is_not Number",
     [](const Matched& m) -> Produced { return has_numbers(m.at<Attribute>(0), m.at<Number>(2)).transform(negation); }},
    {"weight over 5", "Attribute be? comparator Number",
     [](const Matched& m) -> Produced {
       return compared(m.at<Attribute>(0), m.meaning<Comparator>(2), m.at<Number>(3));
     }},
    {"weight is not over 5", "Attribute is_not comparator Number",
     [](const Matched& m) -> Produced {
       return compared(m.at<Attribute>(0), m.meaning<Comparator>(2), m.at<Number>(3)).transform(negation);
     }},
    {"more than 2 doors", "comparator Number Attribute",
     [](const Matched& m) -> Produced {
       const Field& field = *m.at<Attribute>(2).field;
       return field.role == Role::identifier || field.role == Role::time ||
                      (field.role == Role::dimension && !field.role_is_guess)
                  ? std::nullopt
                  : compared(m.at<Attribute>(2), m.meaning<Comparator>(0), m.at<Number>(1));
     }},
    {"weight of 5 or more", "Attribute be? Number or_beyond",
     [](const Matched& m) -> Produced {
       return compared(m.at<Attribute>(0), m.meaning<Comparator>(3), m.at<Number>(2));
     }},
    {"weight between 5 and 9", "Attribute be? between Number and Number",
     [](const Matched& m) { return in_range(m.at<Attribute>(0), m.at<Number>(3), m.at<Number>(5)); }},
    {"weight from 5 to 9", "Attribute be? from? Number to Number",
     [](const Matched& m) { return in_range(m.at<Attribute>(0), m.at<Number>(3), m.at<Number>(5)); }},
    {"older than 40", "by_age Number",
     [](const Matched& m) {
       Produced each;
       for (const Field& field : m.context.model.fields) {
         if (field.name == "age" && !field.hidden)
           each.append_range(Produced(compared({&field}, m.meaning<Comparator>(0), m.at<Number>(1))));
       }
       return each;
     }},
    {"insured", "Attribute", [](const Matched& m) -> Produced { return flag_is(m.at<Attribute>(0), true); }},
    {"insured is false", "Attribute is truth",
     [](const Matched& m) -> Produced { return flag_is(m.at<Attribute>(0), m.value(2) == "true", Form::simple); }},
    {"captain is missing", "Attribute be? missing",
     [](const Matched& m) -> Produced { return is_missing(m.at<Attribute>(0)); }},
    {"captain is not missing", "Attribute is_not missing",
     [](const Matched& m) -> Produced { return negation(is_missing(m.at<Attribute>(0))); }},
    {"missing captain", "missing Attribute",
     [](const Matched& m) -> Produced { return is_missing(m.at<Attribute>(1)); }},
    // Of a number or a flag, "no" could as well mean zero.
    {"with no captain", "has_no Attribute",
     [](const Matched& m) -> Produced {
       const Field& field = *m.at<Attribute>(1).field;
       return field.role == Role::flag || (field.is_number() && field.role != Role::identifier)
                  ? Produced()
                  : is_missing(m.at<Attribute>(1));
     }},

    {"last week", "Period", [](const Matched& m) -> Produced { return at_event_time(m.at<Period>(0), Form::bare); }},
    {"last week's", "Period possessive",
     [](const Matched& m) -> Produced { return at_event_time(m.at<Period>(0), Form::bare); }},
    {"over the last week", "spanning Period",
     [](const Matched& m) -> Produced {
       return m.at<Period>(1).bare_number ? Produced() : at_event_time(m.at<Period>(1), Form::simple);
     }},
    {"arrival date in 2020", "Attribute be? preposition? Period",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       return attribute.field->is_date() || attribute.field->is_year()
                  ? in_period(attribute.ref(), m.at<Period>(3), Form::simple)
                  : Produced();
     }},

    {"in Oslo", "preposition Predicate",
     [](const Matched& m) -> Produced {
       Predicate part = m.at<Predicate>(1);
       part.opens_bare = false;
       return is_single(part) ? in_form(part, Form::simple) : part.form == Form::disjunction ? part : Produced();
     }},
    {"only in Oslo", "only Predicate",
     [](const Matched& m) -> Produced {
       Predicate part = m.at<Predicate>(1);
       part.means_each = true;
       return is_single(part) ? in_form(part, Form::simple) : Produced();
     }},
    {"with weight over 5", "has Predicate",
     [](const Matched& m) -> Produced {
       const auto& part = m.at<Predicate>(1);
       return part.form <= Form::negated ? in_form(part, std::max(part.form, Form::simple)) : Produced();
     }},
    {"where weight is over 5", "where Predicate",
     [](const Matched& m) -> Produced {
       return can_be_part(m.at<Predicate>(1)) ? in_form(m.at<Predicate>(1), Form::where) : Produced();
     }},
    {"not in Oslo", "not hyphen? Predicate", negated_part},
    {"excluding red in Oslo", "Predicate Predicate",
     [](const Matched& m) { return narrowed_exception(m.at<Predicate>(0), m.at<Predicate>(1)); }},
    {"excluding trips of red vans", "Predicate Mention",
     [](const Matched& m) { return narrowed_exception(m.at<Predicate>(0), m.at<Mention>(1).subject.scope); }},
    {"not arrived", "not Attribute",
     [](const Matched& m) -> Produced {
       return m.at<Attribute>(1).is_verb ? is_missing(m.at<Attribute>(1)) : Produced();
     }},
    {"excluding Oslo and red", "not Predicate and Predicate", neither},
    {"not Oslo or red", "not Predicate or Predicate", neither},
    {"excluding red vans", "not Subject",
     [](const Matched& m) -> Produced {
       const Predicate& scope = m.at<Subject>(1).scope;
       Predicate exception = negation(scope);
       exception.is_exception = true;
       return m.value(0) == "except" && !plan::is_always(scope.condition) ? exception : Produced();
     }},
    {"red and in Oslo", "Predicate and Predicate",
     [](const Matched& m) -> Produced {
       const auto& first = m.at<Predicate>(0);
       const auto& second = m.at<Predicate>(2);
       const bool may_be_negated_too = first.form == Form::negated && second.form == Form::bare;
       return can_be_part(first) && can_be_part(second) && first.form != Form::conjunction && !may_be_negated_too
                  ? both(first, second)
                  : Produced();
     }},
    {"red or in Oslo", "Predicate or Predicate",
     [](const Matched& m) -> Produced {
       const auto& first = m.at<Predicate>(0);
       const auto& second = m.at<Predicate>(2);
       if (!can_be_part(first) || !can_be_part(second) || first.form == Form::disjunction) return {};
       // In "colour is red or blue", "blue" belongs to the test before it.
       const bool opens_bare = second.form == Form::bare || (second.form > Form::negated && second.opens_bare);
       if (opens_bare && first.form != Form::bare && (first.form != Form::conjunction || !first.ends_bare)) return {};
       Predicate either = both(first, second);
       either.condition = {plan::AnyOf{{first.condition, second.condition}}};
       return in_form(either, Form::disjunction);
     }},
    {"(red or in Oslo)", "open Predicate close",
     [](const Matched& m) -> Produced {
       return can_be_part(m.at<Predicate>(1)) ? in_form(m.at<Predicate>(1), Form::simple) : Produced();
     }},
    // As a reading writes it.
    {"driver has trips (where ...)", "Subject has Subject open where Predicate close",
     [](const Matched& m) -> Produced { return has_related(m.at<Subject>(0), m.at<Subject>(2), m.at<Predicate>(5)); }},
    {"driver has some trips", "Subject has some Subject",
     [](const Matched& m) -> Produced { return has_related(m.at<Subject>(0), m.at<Subject>(3), {}); }},
};

}  // namespace

std::span<const Rule> predicate_rules() { return rules; }

}  // namespace crossfoot::language
