// Attributes, values, numbers and subjects, made longer.
#include <algorithm>
#include <utility>

#include "catalog/routes.h"

#include "language/names.h"
#include "language/request.h"
#include "language/rule.h"
#include "language/word_forms.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Comparator;

Produced own_attribute(const Subject& subject, Attribute attribute) {
  const bool is_its_own =
      subject.key == nullptr ? attribute.field->entity == subject.entity->id : attribute.field == subject.label;
  if (!is_plain(subject) || !is_its_own || attribute.is_owned || attribute.is_tally) return {};
  attribute.is_owned = true;
  attribute.names_metric_too = false;
  if (attribute.via.empty() && subject.is_role) attribute.via = subject.via;
  return attribute;
}

// "Name of the region" and "values of the fare" say no more than the column's name.
Produced same_column(const Attribute& attribute, bool suits) {
  return suits && !attribute.is_verb ? attribute : Produced();
}

bool holds_names(const Attribute& attribute, const catalog::Model& model) {
  const auto join = std::ranges::find(model.joins, attribute.field->id, &catalog::Join::from);
  const bool is_code = join != model.joins.end() && !model.entity(model.field(join->to).entity).label_fields.empty() &&
                       !std::ranges::contains(model.entity(model.field(join->to).entity).label_fields, join->to);
  return !is_code && attribute.field->type == catalog::Type::text && attribute.field->role != catalog::Role::flag &&
         !attribute.field->name.ends_with("name");
}

Produced value_list(const Matched& m, bool joined_by_and) {
  Values list = m.at<Values>(0);
  const auto& rest = m.at<Values>(3);
  if (list.field != rest.field || (list.values.size() > 1 && list.joined_by_and)) return {};
  list.values.append_range(rest.values);
  list.needs_attribute |= rest.needs_attribute;
  list.joined_by_and = rest.values.size() > 1 ? rest.joined_by_and : joined_by_and;
  return list;
}

Produced number_list(const Matched& m) {
  Number list = m.at<Number>(0);
  if (list.values.size() > 1 || list.mark != m.at<Number>(2).mark) return {};
  list.values.append_range(m.at<Number>(2).values);
  return list;
}

Produced bound(Comparator comparator, const Number& number) {
  return number.values.size() == 1 ? Bounds{{{comparator, number}}} : Produced();
}

// In "between 5 and 10%" the mark is shared; in "between 5 and 10k" the thousands are, if they can be.
Produced range(Number low, const Number& high) {
  if (low.values.size() > 1 || high.values.size() > 1) return {};
  const auto scaled = low.power == 0 ? low.values[0].shifted(high.power) : std::nullopt;
  if (high.power > 0 && scaled && *scaled < high.values[0]) low = {{*scaled}, low.mark, false, high.power};
  if (low.mark.empty()) low.mark = high.mark;
  return low.values[0] <= high.values[0] ? Bounds{{{Comparator::at_least, low}, {Comparator::at_most, high}}}
                                         : Produced();
}

Produced scoped(const Matched& m) {
  Predicate before = m.at<Predicate>(0);
  Subject subject = m.at<Subject>(2);
  if (before.form != Predicate::Form::bare && (before.form != Predicate::Form::negated || !before.opens_bare))
    return {};
  if (subject.is_by_value && !subject.plural) return {};
  if (before.verb_date != nullptr && (before.verb_date->entity != subject.entity->id || before.verb_date->nulls == 0))
    return {};
  // "2024 drivers" goes by the drivers' own date, whatever is measured.
  const Field* time = subject.key == nullptr ? catalog::event_time(m.context.model, subject.entity->id) : nullptr;
  before.condition = plan::with_fields(before.condition, [&](plan::FieldRef& ref) {
    if (ref.id == plan::event_time_id && time != nullptr) ref.id = time->id;
  });
  subject.scope = both(before, subject.scope);
  return subject;
}

Link link(Link::Kind kind, bool negated = false, bool attaches = false) { return {kind, negated, attaches}; }

const Rule rules[] = {
    {"product category", "Subject possessive? Attribute",
     [](const Matched& m) {
       // "Ships built" and "the trip late" are no columns.
       const auto& attribute = m.at<Attribute>(2);
       const bool says_something =
           attribute.field->role == catalog::Role::flag ||
           (m.at<Subject>(0).plural && (attribute.is_verb || is_participle(words_of(attribute.field->name).back())));
       return says_something && !m.has(1) ? Produced() : own_attribute(m.at<Subject>(0), attribute);
     }},
    {"city via origin id", "Attribute via Attribute",
     [](const Matched& m) -> Produced {
       const auto& join = m.at<Attribute>(2);
       const bool is_join = std::ranges::contains(m.context.model.joins, join.field->id, &catalog::Join::from);
       return is_join && join.via.empty() && m.at<Attribute>(0).via.empty()
                  ? Attribute{m.at<Attribute>(0).field, join.field->id}
                  : Produced();
     }},
    {"number of doors", "quantity_of Attribute",
     [](const Matched& m) {
       Attribute attribute = m.at<Attribute>(1);
       const bool is_quantity = attribute.field->is_measure() || attribute.field->role_is_guess;
       return std::exchange(attribute.is_tally, true) ? Produced() : same_column(attribute, is_quantity);
     }},
    {"values in port", "values_of Attribute", [](const Matched& m) { return same_column(m.at<Attribute>(1), true); }},
    {"fare ($)", "Attribute open unit_sign close",
     [](const Matched& m) { return same_column(m.at<Attribute>(0), m.at<Attribute>(0).field->is_number()); }},
    {"fare values", "Attribute values",
     [](const Matched& m) {
       return same_column(m.at<Attribute>(0), m.value(1) != "amount" || m.at<Attribute>(0).field->is_measure());
     }},
    {"port names", "Attribute name_of",
     [](const Matched& m) {
       return same_column(m.at<Attribute>(0), holds_names(m.at<Attribute>(0), m.context.model));
     }},
    {"names of the ports", "name_of of Attribute",
     [](const Matched& m) {
       return same_column(m.at<Attribute>(2), holds_names(m.at<Attribute>(2), m.context.model));
     }},
    {"kinds of cargo", "kinds_of Attribute",
     [](const Matched& m) {
       Attribute attribute = m.at<Attribute>(1);
       attribute.plural = true;
       return same_column(
           attribute, attribute.field->role == catalog::Role::dimension && !attribute.field->unique &&
                          (is_named(*attribute.field, "kind_word") ||
                           (!is_named(*attribute.field, "place_noun") && !is_named(*attribute.field, "thing_noun"))));
     }},
    {"how old", "opener Scale",
     [](const Matched& m) -> Produced {
       const auto& scale = m.at<Scale>(1);
       return m.value(0) == "how" && scale.degree == Scale::Degree::plain && scale.field->is_measure()
                  ? Attribute{scale.field}
                  : Produced();
     }},
    {"most expensive", "most Scale",
     [](const Matched& m) -> Produced {
       const auto& scale = m.at<Scale>(1);
       return scale.degree == Scale::Degree::plain
                  ? Scale{scale.field, scale.rises == (m.value(0) == "descending"), Scale::Degree::superlative}
                  : Produced();
     }},
    {"more expensive", "more Scale",
     [](const Matched& m) -> Produced {
       const auto& scale = m.at<Scale>(1);
       return scale.degree == Scale::Degree::plain
                  ? Scale{scale.field, scale.rises == (m.value(0) == "greater"), Scale::Degree::comparative}
                  : Produced();
     }},

    {"red and blue", "Values comma? and Values",
     [](const Matched& m) { return m.value(2) == "but" ? Produced() : value_list(m, true); }},
    {"red or blue", "Values comma? or Values",
     [](const Matched& m) { return m.has(1) ? Produced() : value_list(m, false); }},
    {"red nor blue", "Values comma? nor Values",
     [](const Matched& m) { return m.has(1) ? Produced() : value_list(m, false); }},
    {"4, 6 and 8", "Number and Number", number_list},
    {"4 or 6", "Number or Number", number_list},
    {"over 5", "comparator Number", [](const Matched& m) { return bound(m.meaning<Comparator>(0), m.at<Number>(1)); }},
    {"5 or more", "Number or_beyond",
     [](const Matched& m) { return bound(m.meaning<Comparator>(1), m.at<Number>(0)); }},
    {"between 5 and 9", "between Number and Number",
     [](const Matched& m) { return range(m.at<Number>(1), m.at<Number>(3)); }},
    {"from 5 to 9", "from? Number to Number", [](const Matched& m) { return range(m.at<Number>(1), m.at<Number>(3)); }},
    {"over 5 but under 9", "Bounds and Bounds",
     [](const Matched& m) -> Produced {
       Bounds all = m.at<Bounds>(0);
       all.limits.append_range(m.at<Bounds>(2).limits);
       return all.limits.size() == 2 && all.limits[0].first != all.limits[1].first ? all : Produced();
     }},
    {"negative", "signed", [](const Matched& m) { return bound(m.meaning<Comparator>(0), {{Decimal{0}}}); }},
    {"the letter x", "piece Text", [](const Matched& m) -> Produced { return m.at<Text>(1); }},

    {"rows", "rows",
     [](const Matched& m) {
       Produced each;
       for (const catalog::Entity& entity : m.context.model.entities)
         each.emplace_back(Subject{.entity = &entity, .plural = m.value(0).empty(), .is_generic = true});
       return each;
     }},
    {"trip rows", "Subject rows",
     [](const Matched& m) -> Produced {
       const auto& subject = m.at<Subject>(0);
       return is_plain(subject) && !subject.is_generic && subject.key == nullptr
                  ? Subject{.entity = subject.entity, .plural = true, .is_generic = true}
                  : Produced();
     }},
    {"delay events", "Subject occurrences",
     [](const Matched& m) -> Produced {
       Subject subject = m.at<Subject>(0);
       return std::exchange(subject.plural, true) ? Produced() : subject;
     }},
    {"pilots", "Values",
     [](const Matched& m) -> Produced {
       const auto& values = m.at<Values>(0);
       if (values.needs_attribute || values.values.size() > 1 ||
           rows_of({.attribute = Attribute{values.field}}, m.context.model) != nullptr)
         return {};
       const auto is_of_them = [&](const Field* quantity) {
         return std::ranges::any_of(catalog::routes(m.context.model, quantity->entity, values.field->entity),
                                    [](const catalog::Route& way) { return way.size() < 2; });
       };
       return Subject{.entity = &m.context.model.entity(values.field->entity),
                      .plural = values.plural,
                      .scope = {{plan::InSet{{values.field->id}, values.values}}, Predicate::Form::bare},
                      .may_be_quantity = std::ranges::any_of(quantities_sold(m.context.model), is_of_them),
                      .is_countable = true,
                      .is_by_value = true};
     }},
    {"a single fare", "single Attribute",
     [](const Matched& m) -> Produced {
       Attribute attribute = m.at<Attribute>(1);
       attribute.is_single = true;
       return attribute.field->is_measure() && !std::exchange(attribute.is_owned, true) ? attribute : Produced();
     }},
    {"red vans", "Predicate possessive? Subject", scoped},

    {"fare", "Attribute",
     [](const Matched& m) -> Produced {
       return Noun{{.attribute = m.at<Attribute>(0), .plural = m.at<Attribute>(0).plural}};
     }},
    {"drivers", "Subject",
     [](const Matched& m) -> Produced {
       const auto& subject = m.at<Subject>(0);
       return subject.is_by_value && (!subject.plural || subject.may_be_quantity)
                  ? Produced()
                  : Noun{{.subject = subject, .plural = subject.plural}};
     }},
    {"month", "Group",
     [](const Matched& m) -> Produced {
       const auto& keys = m.at<Group>(0).keys;
       return keys.size() == 1 && (keys[0].grain || keys[0].part || keys[0].binned || keys[0].pseudonymous)
                  ? Noun{keys[0]}
                  : Produced();
     }},
    {"with", "has",
     [](const Matched& m) -> Produced {
       const std::string_view kind = m.value(0);
       Link made = link(Link::Kind::has, kind == "no" || kind == "without", kind != "has" && kind != "no");
       made.is_whose = kind == "whose";
       return made;
     }},

    {"never", "negator",
     [](const Matched& m) -> Produced { return Link{.negated = true, .is_never = m.value(0) == "ever"}; }},
};

}  // namespace

std::span<const Rule> noun_rules() { return rules; }

}  // namespace crossfoot::language
