// Tests of one column of a row.
#include <algorithm>

#include "language/english.h"
#include "language/names.h"
#include "language/rule.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;
using catalog::Type;
using plan::Comparator;

using Form = Predicate::Form;

std::optional<Predicate> has_values(const Attribute& attribute, const Values& values, Form form = Form::simple) {
  if (attribute.field != values.field) return std::nullopt;
  return Predicate{{plan::InSet{attribute.ref(), values.values}}, form, values.joined_by_and};
}

std::optional<Predicate> has_numbers(const Attribute& attribute, const Number& number) {
  if (!attribute.field->is_number() || (attribute.field->unit == catalog::Unit::percent && mixes_scales(number)))
    return std::nullopt;
  plan::InSet set{attribute.ref()};
  for (const Decimal& value : number.values) {
    const auto stored = as_stored(value, number.mark, *attribute.field);
    // A column of two-digit years has no 1975, but it may have 75.
    if (!stored || (attribute.field->is_year() && number.like_year && as_double(attribute.field->max) < 100.0))
      return std::nullopt;
    set.values.emplace_back(*stored);
  }
  return Predicate{.condition = {set}, .means_each = set.values.size() > 1, .is_of_rows = attribute.is_owned};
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

std::optional<Predicate> within(const Attribute& attribute, const Bounds& bounds) {
  if (attribute.field->unit == catalog::Unit::percent && mixes_scales(bounds)) return std::nullopt;
  Predicate all{.is_of_rows = attribute.is_owned, .is_verbal = attribute.is_verb};
  for (const auto& [comparator, number] : bounds.limits) {
    const auto equal = has_numbers(attribute, number);
    if (!equal) return std::nullopt;
    all.condition = plan::all_of(
        all.condition,
        {plan::Compare{attribute.ref(), comparator, std::get<plan::InSet>(equal->condition.node).values.front()}});
  }
  return all;
}

// What a number can stand before: "2 doors", but not "2 years" of a column of years.
bool is_amount(const Attribute& attribute) {
  return !attribute.is_verb && (attribute.field->is_measure() || attribute.field->role_is_guess);
}

Produced of_age(const Context& context, const std::function<std::optional<Predicate>(const Attribute&)>& test) {
  Produced each;
  for (const Field& field : context.model.fields) {
    if (!field.hidden && field.is_measure() && std::ranges::contains(words_of(field.name), "age"))
      each.append_range(Produced(test({&field})));
  }
  return each;
}

Predicate is_missing(const Attribute& attribute) { return {{plan::IsMissing{attribute.ref()}}}; }

Produced text_match(const plan::FieldRef& ref, plan::TextTest test, const Text& text) {
  return Predicate{{plan::TextMatch{ref, test, text.text}}};
}

const Rule rules[] = {
    {"red", "Values",
     [](const Matched& m) -> Produced {
       return m.at<Values>(0).needs_attribute ? std::nullopt
                                              : has_values({m.at<Values>(0).field}, m.at<Values>(0), Form::bare);
     }},
    {"colour is red", "Attribute is? Values",
     [](const Matched& m) -> Produced { return has_values(m.at<Attribute>(0), m.at<Values>(2)); }},
    {"red-coloured", "Values hyphen Link",
     [](const Matched& m) -> Produced {
       const auto& values = m.at<Values>(0);
       return std::ranges::contains(m.at<Link>(2).hinted, values.field->id)
                  ? has_values({values.field}, values, Form::bare)
                  : std::nullopt;
     }},
    {"the red colour", "Values is? theirs? Attribute",
     [](const Matched& m) -> Produced {
       return m.has(2) ? std::nullopt
                       : has_values(m.at<Attribute>(3), m.at<Values>(0), m.has(1) ? Form::simple : Form::bare);
     }},
    {"colour is not red", "Attribute is_not Values",
     [](const Matched& m) -> Produced { return has_values(m.at<Attribute>(0), m.at<Values>(2)).transform(negation); }},
    {"plate is \"XK 42\"", "Attribute is? Text",
     [](const Matched& m) -> Produced { return has_text(m.at<Attribute>(0), m.at<Text>(2), m.context); }},
    {"plate is not \"XK 42\"", "Attribute is_not Text",
     [](const Matched& m) -> Produced {
       return has_text(m.at<Attribute>(0), m.at<Text>(2), m.context).transform(negation);
     }},
    {"plate starts with \"X\"", "Attribute relative? text_test Text",
     [](const Matched& m) {
       return text_match(m.at<Attribute>(0).ref(), m.meaning<plan::TextTest>(2), m.at<Text>(3));
     }},
    {"plate does not contain \"X\"", "Attribute filler? negator text_test Text",
     [](const Matched& m) -> Produced {
       return negation({{plan::TextMatch{m.at<Attribute>(0).ref(), m.meaning<plan::TextTest>(3), m.at<Text>(4).text}}});
     }},
    {"plate has \"X\"", "Attribute has Text",
     [](const Matched& m) {
       const bool is_whole = has_text(m.at<Attribute>(0), m.at<Text>(2), m.context) ||
                             std::ranges::contains(m.at<Attribute>(0).field->labels, m.at<Text>(2).text);
       return m.value(1) == "has" && !is_whole && m.at<Attribute>(0).field->type == Type::text
                  ? text_match(m.at<Attribute>(0).ref(), plan::TextTest::contains, m.at<Text>(2))
                  : Produced();
     }},
    {"plate has the letter x", "Attribute has piece Text",
     [](const Matched& m) {
       return m.value(1) == "has" ? text_match(m.at<Attribute>(0).ref(), plan::TextTest::contains, m.at<Text>(3))
                                  : Produced();
     }},
    {"\"X\" in its plate", "Text inside Attribute",
     [](const Matched& m) { return text_match(m.at<Attribute>(2).ref(), plan::TextTest::contains, m.at<Text>(0)); }},
    {"starting with \"X\"", "text_test Text",
     [](const Matched& m) {
       return m.value(0) == "contains" ? Produced() : text_match({}, m.meaning<plan::TextTest>(0), m.at<Text>(1));
     }},
    {"the word \"X\"", "piece Text",
     [](const Matched& m) { return text_match({}, plan::TextTest::contains, m.at<Text>(1)); }},

    {"doors is 4", "Attribute is Number",
     [](const Matched& m) -> Produced {
       return m.touch(1, 2) && (!m.at<Number>(2).like_year || m.value(1) != "in" || m.at<Attribute>(0).field->is_year())
                  ? has_numbers(m.at<Attribute>(0), m.at<Number>(2))
                  : std::nullopt;
     }},
    {"depot 7", "Attribute Number",
     [](const Matched& m) -> Produced {
       const Field& field = *m.at<Attribute>(0).field;
       const bool is_code = field.role != Role::additive && (field.is_year() || !m.at<Number>(1).like_year) &&
                            field.type == Type::integer;
       return is_code && m.touch(0, 1) ? has_numbers(m.at<Attribute>(0), m.at<Number>(1)) : std::nullopt;
     }},
    {"trip 1042", "Subject Number",
     [](const Matched& m) -> Produced {
       const auto& subject = m.at<Subject>(0);
       const Field* key = subject.key != nullptr ? subject.key : m.context.model.find_field(subject.entity->key);
       const bool fits = key != nullptr && key->type == Type::integer && is_plain(subject) && !subject.plural &&
                         !subject.is_generic && subject.via.empty() && m.touch(0, 1) && !m.at<Number>(1).like_year &&
                         as_rank(m.at<Number>(1));
       return fits ? has_numbers({key}, m.at<Number>(1)) : std::nullopt;
     }},
    {"doors is not 4", "Attribute is_not Number",
     [](const Matched& m) -> Produced { return has_numbers(m.at<Attribute>(0), m.at<Number>(2)).transform(negation); }},
    {"4 doors", "Number hyphen? Attribute",
     [](const Matched& m) -> Produced {
       auto equal = is_amount(m.at<Attribute>(2)) && !m.at<Number>(0).like_year
                        ? has_numbers(m.at<Attribute>(2), m.at<Number>(0))
                        : std::nullopt;
       if (equal) equal->form = Form::bare, equal->needs_link = true;
       return equal;
     }},
    {"weight over 5", "Attribute copula? Bounds",
     [](const Matched& m) -> Produced {
       const bool is_period = are_years(m.at<Bounds>(2)) && !m.has(1) && !m.at<Attribute>(0).field->is_year();
       return is_period ? std::nullopt : within(m.at<Attribute>(0), m.at<Bounds>(2));
     }},
    {"a rating better than 5", "Attribute copula? Scale than Number",
     [](const Matched& m) -> Produced {
       const auto& scale = m.at<Scale>(2);
       const bool fits = scale.degree == Scale::Degree::comparative && scale.field == m.at<Attribute>(0).field &&
                         m.at<Number>(4).values.size() == 1;
       return fits ? within(m.at<Attribute>(0),
                            {{{scale.rises ? Comparator::greater : Comparator::less, m.at<Number>(4)}}})
                   : std::nullopt;
     }},
    {"weight over 5 kg", "Attribute copula? Bounds Attribute",
     [](const Matched& m) -> Produced {
       return m.at<Attribute>(0).field == m.at<Attribute>(3).field ? within(m.at<Attribute>(0), m.at<Bounds>(2))
                                                                   : std::nullopt;
     }},
    {"aging over 5 months", "Attribute copula? preposition? Bounds grain",
     [](const Matched& m) -> Produced {
       const Strings words = words_of(m.at<Attribute>(0).field->name);
       const bool is_its_unit =
           std::ranges::contains(words, m.value(4), [](const std::string& word) { return singular(word); });
       return is_its_unit && m.at<Attribute>(0).field->is_measure() ? within(m.at<Attribute>(0), m.at<Bounds>(3))
                                                                    : std::nullopt;
     }},
    {"weighing 5 kg or more", "Attribute? Number Attribute or_beyond",
     [](const Matched& m) -> Produced {
       const auto& unit = m.at<Attribute>(2);
       const bool fits = is_amount(unit) && m.at<Number>(1).values.size() == 1 &&
                         (!m.has(0) || m.at<Attribute>(0).field == unit.field);
       return fits ? within(unit, {{{m.meaning<Comparator>(3), m.at<Number>(1)}}}) : std::nullopt;
     }},
    {"viewed over 5 times", "Attribute Bounds time_count",
     [](const Matched& m) -> Produced {
       return m.at<Attribute>(0).is_verb && m.at<Attribute>(0).field->is_measure() &&
                      m.at<Attribute>(0).field->type == Type::integer
                  ? within(m.at<Attribute>(0), m.at<Bounds>(1))
                  : std::nullopt;
     }},
    {"weight is not over 5", "Attribute is_not Bounds",
     [](const Matched& m) -> Produced { return within(m.at<Attribute>(0), m.at<Bounds>(2)).transform(negation); }},
    {"weight under 5 or over 9", "Attribute copula? Bounds or Bounds",
     [](const Matched& m) -> Produced {
       const auto low = within(m.at<Attribute>(0), m.at<Bounds>(2));
       const auto high = within(m.at<Attribute>(0), m.at<Bounds>(4));
       return low && high ? Predicate{{plan::AnyOf{{low->condition, high->condition}}}} : Produced();
     }},
    {"more than 2 doors", "Bounds of? Attribute",
     [](const Matched& m) -> Produced {
       return is_amount(m.at<Attribute>(2)) ? within(m.at<Attribute>(2), m.at<Bounds>(0)) : std::nullopt;
     }},
    {"over 5 in weight", "Bounds inside Attribute",
     [](const Matched& m) -> Produced {
       return is_amount(m.at<Attribute>(2)) ? within(m.at<Attribute>(2), m.at<Bounds>(0)) : std::nullopt;
     }},
    {"below age 30", "comparator Attribute of? Number",
     [](const Matched& m) -> Produced {
       return m.at<Number>(3).values.size() == 1
                  ? within(m.at<Attribute>(1), {{{m.meaning<Comparator>(0), m.at<Number>(3)}}})
                  : std::nullopt;
     }},
    {"heavier than 5", "Scale than Number Attribute?",
     [](const Matched& m) -> Produced {
       const auto& [field, rises, degree, needs_noun] = m.at<Scale>(0);
       // "Older than 40" is no year.
       const bool fits = degree == Scale::Degree::comparative &&
                         field->is_year() == (m.at<Number>(2).like_year && field->role == Role::time) &&
                         m.at<Number>(2).values.size() == 1 && (!m.has(3) || m.at<Attribute>(3).field == field);
       return fits ? within({field}, {{{rises ? Comparator::greater : Comparator::less, m.at<Number>(2)}}})
                   : std::nullopt;
     }},
    {"older than 40 years", "Scale than Number years",
     [](const Matched& m) -> Produced {
       const auto& scale = m.at<Scale>(0);
       const bool fits = scale.degree == Scale::Degree::comparative &&
                         std::ranges::contains(words_of(scale.field->name), "age") &&
                         m.at<Number>(2).values.size() == 1;
       return fits ? within({scale.field}, {{{scale.rises ? Comparator::greater : Comparator::less, m.at<Number>(2)}}})
                   : std::nullopt;
     }},
    {"aged over 40", "aged Bounds years?",
     [](const Matched& m) {
       return of_age(m.context, [&](const Attribute& age) { return within(age, m.at<Bounds>(1)); });
     }},
    {"aged 40", "aged Number years?",
     [](const Matched& m) {
       return of_age(m.context, [&](const Attribute& age) { return has_numbers(age, m.at<Number>(1)); });
     }},
    {"over 40 years old", "Bounds years_old",
     [](const Matched& m) {
       return of_age(m.context, [&](const Attribute& age) { return within(age, m.at<Bounds>(0)); });
     }},
    {"40 or older", "Number years? or_older",
     [](const Matched& m) {
       return of_age(m.context, [&](const Attribute& age) {
         return m.at<Number>(0).values.size() == 1 ? within(age, {{{m.meaning<Comparator>(2), m.at<Number>(0)}}})
                                                   : std::nullopt;
       });
     }},
    {"40 years old", "Number years_old",
     [](const Matched& m) {
       return of_age(m.context, [&](const Attribute& age) { return has_numbers(age, m.at<Number>(0)); });
     }},

    {"insured", "Attribute", [](const Matched& m) -> Produced { return flag_is(m.at<Attribute>(0), true); }},
    {"insured is false", "Attribute is? truth",
     [](const Matched& m) -> Produced { return flag_is(m.at<Attribute>(0), m.value(2) == "true", Form::simple); }},
    {"captain is missing", "Attribute copula? missing",
     [](const Matched& m) -> Produced { return is_missing(m.at<Attribute>(0)); }},
    {"captain is not missing", "Attribute is_not missing",
     [](const Matched& m) -> Produced { return negation(is_missing(m.at<Attribute>(0))); }},
    {"no value for captain", "has values preposition Attribute",
     [](const Matched& m) {
       return m.value(0) == "no" && m.value(1).empty() ? is_missing(m.at<Attribute>(3)) : Produced();
     }},
    {"missing values in captain", "missing values_of Attribute",
     [](const Matched& m) -> Produced { return is_missing(m.at<Attribute>(2)); }},
    {"captain has missing values", "Attribute has any? missing values",
     [](const Matched& m) { return m.value(1) == "has" ? is_missing(m.at<Attribute>(0)) : Produced(); }},
    {"missing captain", "missing Attribute",
     [](const Matched& m) -> Produced { return is_missing(m.at<Attribute>(1)); }},
    {"arrived", "Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       Predicate happened = in_form(negation(is_missing(attribute)), Form::bare);
       happened.verb_date = attribute.field;
       return attribute.is_verb && !attribute.is_vague && attribute.field->role == Role::time ? happened : Produced();
     }},
    {"known captain", "non_missing Attribute",
     [](const Matched& m) -> Produced { return negation(is_missing(m.at<Attribute>(1))); }},

    {"last week", "Period possessive?",
     [](const Matched& m) -> Produced { return at_event_time(m.at<Period>(0), Form::bare); }},
    {"the year is 2020", "grain is Period",
     [](const Matched& m) -> Produced {
       const auto is_one = [&](const Period::Stretch& one) {
         return one.from && one.until == one.from->plus(1, m.meaning<Grain>(0));
       };
       return std::ranges::all_of(m.at<Period>(2).stretches, is_one) ? at_event_time(m.at<Period>(2), Form::simple)
                                                                     : Produced();
     }},
    {"over the last week", "spanning Period",
     [](const Matched& m) -> Produced {
       return m.at<Period>(1).bare_number ? Produced() : at_event_time(m.at<Period>(1), Form::simple);
     }},
    {"arrival date in 2020", "Attribute copula? preposition? Period",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       const bool fits =
           (attribute.field->is_date() || attribute.field->is_year()) && (!m.has(2) || m.value(2) != "to");
       Predicate dated = in_period(attribute.ref(), m.at<Period>(3), Form::simple);
       dated.is_verbal = attribute.is_verb;
       return fits ? dated : Produced();
     }},
    {"the 2020 cohorts", "Period Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(1);
       return attribute.field->role == Role::time && !attribute.is_verb
                  ? in_period(attribute.ref(), m.at<Period>(0), Form::simple)
                  : Produced();
     }},
    {"built before 1750", "Attribute copula? bound Number",
     [](const Matched& m) -> Produced {
       const std::string_view bound = m.value(2);
       const Comparator comparator = bound == "before"  ? Comparator::less
                                     : bound == "after" ? Comparator::greater
                                     : bound == "since" ? Comparator::at_least
                                                        : Comparator::at_most;
       const Number& year = m.at<Number>(3);
       const bool is_no_period = year.values.size() == 1 && year.values[0] < Decimal{1800};
       return m.at<Attribute>(0).field->is_year() && is_no_period ? within(m.at<Attribute>(0), {{{comparator, year}}})
                                                                  : std::nullopt;
     }},

    {"Ann Lee", "Values Values",
     [](const Matched& m) -> Produced {
       const Field* first = m.at<Values>(0).field;
       const Field* last = m.at<Values>(1).field;
       if (first == last || first->entity != last->entity || first->personal != catalog::Personal::name ||
           last->personal != catalog::Personal::name || !m.touch(0, 1))
         return {};
       return in_form(both(*has_values({first}, m.at<Values>(0)), *has_values({last}, m.at<Values>(1))), Form::simple);
     }},
    {"red versus blue versus green", "Values versus Values versus Values",
     [](const Matched& m) -> Produced {
       Values all = m.at<Values>(0);
       for (const std::size_t at : {2, 4}) {
         if (m.at<Values>(at).field != all.field) return {};
         all.values.append_range(m.at<Values>(at).values);
       }
       return Predicate{.condition = {plan::InSet{{all.field->id}, all.values}}, .means_each = true, .splits = true};
     }},
};

}  // namespace

std::span<const Rule> predicate_rules() { return rules; }

}  // namespace crossfoot::language
