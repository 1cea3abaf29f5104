// Attributes, values, numbers and subjects, made longer.
#include <algorithm>

#include "catalog/routes.h"
#include "language/rule.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

bool is_plain(const Subject& subject) { return plan::is_always(subject.scope.condition); }

// The entities that a condition tests fields of. The event time counts as nobody's.
Strings tested_entities(const plan::Condition& condition, const catalog::Model& model) {
  Strings entities;
  plan::for_each_test(condition, [&](const plan::Condition& test) {
    const plan::FieldRef* ref = plan::tested_field(test);
    if (ref == nullptr || ref->id != plan::event_time_id)
      entities.push_back(ref == nullptr ? std::get<plan::HasRelated>(test.node).owner : model.field(ref->id).entity);
  });
  return entities;
}

bool describes(const Predicate& predicate, const Subject& subject, const catalog::Model& model) {
  return std::ranges::all_of(tested_entities(predicate.condition, model), [&](const std::string& entity) {
    return catalog::reaches(model, subject.entity->id, entity);
  });
}

Produced own_attribute(const Subject& subject, const Attribute& attribute) {
  return is_plain(subject) && subject.key == nullptr && attribute.field->entity == subject.entity->id
             ? Attribute{attribute.field, attribute.via, attribute.plural, attribute.is_verb}
             : Produced();
}

Produced value_list(const Matched& m, bool joined_by_and) {
  Values list = m.at<Values>(0);
  const auto& rest = m.at<Values>(2);
  if (list.field != rest.field || list.values.size() > 1) return {};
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

Produced with_related(Subject owner, const Subject& rows, const Predicate& where, bool has,
                      const catalog::Model& model) {
  const bool are_its_rows = owner.key == nullptr && rows.key == nullptr && owner.entity != rows.entity &&
                            catalog::reaches(model, rows.entity->id, owner.entity->id);
  if (!are_its_rows || where.means_each || !describes(where, rows, model)) return {};
  const plan::Condition related{plan::HasRelated{owner.entity->id, rows.entity->id, where.condition}};
  owner.scope = both(owner.scope, {has ? related : plan::Condition{plan::Not{related}}, Predicate::Form::simple, false,
                                   where.year_guessed});
  return owner;
}

Produced with_rows(const Matched& m, bool has) {
  const auto& rows = m.at<Subject>(2);
  return with_related(m.at<Subject>(0), rows, m.has(3) ? both(rows.scope, m.at<Predicate>(3)) : rows.scope, has,
                      m.context.model);
}

const Rule rules[] = {
    {"product category", "Subject possessive? Attribute",
     [](const Matched& m) { return own_attribute(m.at<Subject>(0), m.at<Attribute>(2)); }},
    {"city via origin id", "Attribute via Attribute",
     [](const Matched& m) -> Produced {
       const auto& join = m.at<Attribute>(2);
       const bool is_join = std::ranges::contains(m.context.model.joins, join.field->id, &catalog::Join::from);
       return is_join && join.via.empty() && m.at<Attribute>(0).via.empty()
                  ? Attribute{m.at<Attribute>(0).field, join.field->id}
                  : Produced();
     }},
    {"red and blue", "Values and Values", [](const Matched& m) { return value_list(m, true); }},
    {"red or blue", "Values or Values", [](const Matched& m) { return value_list(m, false); }},
    {"4, 6 and 8", "Number and Number", number_list},
    {"4 or 6", "Number or Number", number_list},
    {"rows", "rows",
     [](const Matched& m) {
       Produced each;
       for (const catalog::Entity& entity : m.context.model.entities)
         each.emplace_back(Subject{.entity = &entity, .plural = true, .is_generic = true});
       return each;
     }},
    {"trip rows", "Subject rows",
     [](const Matched& m) -> Produced {
       const auto& subject = m.at<Subject>(0);
       return is_plain(subject) && !subject.is_generic && subject.key == nullptr
                  ? Subject{.entity = subject.entity, .plural = true, .is_generic = true}
                  : Produced();
     }},
    {"red vans", "Predicate Subject",
     [](const Matched& m) -> Produced {
       Predicate before = m.at<Predicate>(0);
       Subject subject = m.at<Subject>(1);
       if (before.form != Predicate::Form::bare || !describes(before, subject, m.context.model)) return {};
       // "2024 drivers" goes by the drivers' own date, whatever is measured.
       const catalog::Field* time =
           subject.key == nullptr ? catalog::event_time(m.context.model, subject.entity->id) : nullptr;
       before.condition = plan::with_fields(before.condition, [&](plan::FieldRef& ref) {
         if (ref.id == plan::event_time_id && time != nullptr) ref.id = time->id;
       });
       subject.scope = both(before, subject.scope);
       return subject;
     }},
    {"drivers with night trips", "Subject has Subject Predicate?", [](const Matched& m) { return with_rows(m, true); }},
    {"drivers without any trips", "Subject has_no Subject Predicate?",
     [](const Matched& m) { return with_rows(m, false); }},
    {"shipments that include glass", "Subject has Predicate",
     [](const Matched& m) {
       const auto& where = m.at<Predicate>(2);
       const catalog::Model& model = m.context.model;
       Produced each;
       if (where.form != Predicate::Form::bare || describes(where, m.at<Subject>(0), model)) return each;
       for (const std::string& bridge :
            catalog::nearest_children(model, tested_entities(where.condition, model), m.at<Subject>(0).entity->id)) {
         each.append_range(with_related(m.at<Subject>(0), {&model.entity(bridge)}, where, true, model));
       }
       return each;
     }},
};

}  // namespace

std::span<const Rule> noun_rules() { return rules; }

}  // namespace crossfoot::language
