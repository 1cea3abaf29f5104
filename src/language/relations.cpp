#include "language/relations.h"

#include <algorithm>
#include <ranges>

#include "catalog/routes.h"
#include "language/references.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Condition;

bool are_exclusive(const Condition& a, const Condition& b) {
  // "Red vans or blue ships" is not red and (vans or blue) and ships.
  if (const auto* any = std::get_if<plan::AnyOf>(&a.node))
    return std::ranges::any_of(any->parts, [&](const Condition& part) {
      return std::holds_alternative<plan::InSet>(part.node) && are_exclusive(part, b);
    });
  if (std::holds_alternative<plan::AnyOf>(b.node)) return are_exclusive(b, a);
  const auto denies = [](const Condition& one, const Condition& other) { return one == Condition{plan::Not{other}}; };
  if (denies(a, b) || denies(b, a)) return true;
  if (a.node.index() != b.node.index() || plan::tested_field(a) == nullptr ||
      *plan::tested_field(a) != *plan::tested_field(b) || a == b)
    return false;
  const auto* first = std::get_if<plan::InPeriod>(&a.node);
  const auto* second = std::get_if<plan::InPeriod>(&b.node);
  if (const auto* x = std::get_if<plan::Compare>(&a.node)) {
    const auto& y = std::get<plan::Compare>(b.node);
    const bool face_one_way = (x->comparator > plan::Comparator::equal && y.comparator > plan::Comparator::equal) ||
                              (x->comparator < plan::Comparator::equal && y.comparator < plan::Comparator::equal);
    return !face_one_way && !plan::holds(x->comparator, y.value, x->value) &&
           !plan::holds(y.comparator, x->value, y.value);
  }
  if (first == nullptr) return std::holds_alternative<plan::InSet>(a.node);
  const auto ends_before = [](const plan::InPeriod* x, const plan::InPeriod* y) {
    return x->until && y->from && x->until <= y->from;
  };
  return ends_before(first, second) || ends_before(second, first) ||
         (first->from && first->until && second->from && second->until);
}

// "Oslo and Bergen" as "Oslo" and "Bergen".
std::vector<Condition> each_of(const Condition& condition) {
  if (const auto* any = std::get_if<plan::AnyOf>(&condition.node)) return any->parts;
  const auto parts = plan::conjuncts(condition);
  const auto several = std::ranges::find_if(parts, [](const Condition& part) {
    return std::holds_alternative<plan::InSet>(part.node) && std::get<plan::InSet>(part.node).values.size() > 1;
  });
  if (several == parts.end()) return {condition};
  std::vector<Condition> each;
  for (const Value& value : std::get<plan::InSet>(several->node).values) {
    plan::AllOf one{{parts.begin(), parts.end()}};
    std::get<plan::InSet>(one.parts[several - parts.begin()].node).values = {value};
    each.push_back({one});
  }
  return each;
}

Condition among_values(Draft& draft, const plan::FieldRef& tested, const std::string& rows,
                       const plan::FieldRef& listed, const Condition& where) {
  return {plan::InCall{tested, draft.add_earlier({.measures = {{plan::Aggregate{plan::Function::count, rows}}},
                                                  .breakdowns = {{listed}},
                                                  .where = where})}};
}

// Where the rows point at the owner in two ways, the plan has to name one.
Result<Condition> has_rows(Draft& draft, const Relation& relation, const std::string& owner, const std::string& rows,
                           const Condition& where) {
  const catalog::Model& model = draft.model();
  const auto ways = catalog::routes(model, rows, owner);
  if (ways.size() == 1) return Condition{plan::HasRelated{owner, rows, where}};
  Strings joins;
  for (const catalog::Route& way : ways) {
    if (way.size() == ways.front().size()) joins.push_back(way.front()->from);
  }
  plan::for_each_test(where, [&](const Condition& test) {
    if (plan::tested_field(test) != nullptr && joins.size() > 1) std::erase(joins, plan::tested_field(test)->via);
  });
  Strings evoked;
  for (const Step& step : relation.links) {
    // Those who "are liked" are the liked ids; those who "like" are not.
    if (step.joints.has(Joint::be) || !plan::is_always(step.predicate.condition) || step.subject)
      evoked.append_range(step.link->hinted);
  }
  const std::string join = choose_join(draft, joins, evoked, false);
  const plan::FieldRef key{model.entity(owner).key};
  if (key.id.empty()) return misreading();
  return among_values(draft, key, rows, {key.id, join}, where);
}

// The owner, or else a parent of it, and the rows that tie it to what the relation names.
Result<std::pair<std::string, std::string>> find_bridge(Draft& draft, const Relation& relation) {
  const catalog::Model& model = draft.model();
  if (relation.key && reaches_all(model, {relation.owner}, relation.entities))
    return std::pair(relation.owner, relation.owner);
  Strings bridges = catalog::nearest_children(model, relation.entities, relation.owner);
  // A verb may name rows beyond those: "who returned a red van".
  Strings evoked;
  for (const Step& step : relation.links) evoked.append_range(evoked_children(step, relation.owner, model));
  const bool names_none = std::ranges::contains(bridges, relation.owner);
  const auto passes_evoked = [&](const std::string& bridge) {
    return std::ranges::any_of(evoked,
                               [&](const std::string& child) { return catalog::reaches(model, bridge, child); });
  };
  if (std::ranges::any_of(bridges, passes_evoked)) {
    std::erase_if(bridges, std::not_fn(passes_evoked));
  } else if (names_none || std::ranges::any_of(relation.links, [&](const Step& step) {
               return !step.link->evoked.empty() && !evoked_children(step, relation.owner, model).empty();
             })) {
    bridges.clear();
    for (const std::string& child : evoked) {
      Strings all = relation.entities;
      all.push_back(child);
      const bool is_beyond_another = std::ranges::any_of(
          evoked, [&](const std::string& other) { return other != child && catalog::reaches(model, child, other); });
      for (const std::string& bridge :
           is_beyond_another ? Strings() : catalog::nearest_children(model, all, relation.owner)) {
        if (!std::ranges::contains(bridges, bridge)) bridges.push_back(bridge);
      }
    }
  }
  if (!bridges.empty()) return std::pair(relation.owner, draft.one_of(bridges));
  // Ships and pilots of one port have something to do with each other, but perhaps not what was meant.
  for (const catalog::Join& join : model.joins) {
    const std::string& parent = model.field(join.to).entity;
    bridges = model.field(join.from).entity == relation.owner
                  ? catalog::nearest_children(model, relation.entities, parent)
                  : Strings();
    if (bridges.empty() || relation.entities.empty() || std::ranges::contains(bridges, parent)) continue;
    draft.guess_if(true);
    return std::pair(parent, draft.one_of(bridges));
  }
  return misreading();
}

}  // namespace

bool contradicts(const Condition& a, const Condition& b) {
  return std::ranges::any_of(plan::conjuncts(a), [&](const Condition& x) {
    return std::ranges::any_of(plan::conjuncts(b), [&](const Condition& y) { return are_exclusive(x, y); });
  });
}

Strings entities_named(const Step& step, const catalog::Model& model) {
  Strings entities = tested_entities(step.predicate.condition, model);
  plan::for_each_test(step.predicate.condition, [&](const Condition& test) {
    const plan::FieldRef* ref = plan::tested_field(test);
    if (ref != nullptr && !ref->via.empty()) entities.push_back(model.field(ref->via).entity);
  });
  if (step.subject) entities.push_back(step.subject->entity->id);
  if (step.subject && step.subject->is_role && step.link) entities.push_back(model.field(step.subject->via).entity);
  return entities;
}

Strings evoked_children(const Step& step, const std::string& owner, const catalog::Model& model) {
  Strings children;
  for (const std::string& id : step.link ? std::span(step.link->hinted) : std::span<const std::string>()) {
    const std::string entity = id.substr(0, id.find('.'));
    const catalog::Field* field = model.find_field(id);
    const bool is_mere_column =
        field != nullptr && !field->is_measure() && !std::ranges::contains(model.joins, id, &catalog::Join::from);
    if (entity != owner && !is_mere_column && catalog::reaches(model, entity, owner) &&
        !std::ranges::contains(children, entity))
      children.push_back(entity);
  }
  return children;
}

Result<Condition> bind_relation(Draft& draft, const Relation& relation) {
  const catalog::Model& model = draft.model();
  const auto [owner, rows] = TRY(find_bridge(draft, relation));
  std::vector<Condition> wheres{{plan::AllOf{relation.nested}}};
  for (const Predicate& test : relation.tests) {
    // With no verb, "drivers in Oslo and Bergen" may be those in either.
    const bool is_each =
        test.means_each && !relation.negated && (!relation.is_implicit || relation.says_both || !draft.either());
    std::vector<Condition> narrower;
    for (const Condition& part : is_each ? each_of(test.condition) : std::vector{test.condition}) {
      const Condition dated = TRY(with_dates(draft, part, {rows}, test.year_guessed));
      for (const Condition& where : wheres) {
        if (contradicts(where, dated)) return misreading();
        narrower.push_back(plan::all_of(where, dated));
      }
    }
    wheres = std::move(narrower);
  }
  if (relation.is_implicit && !relation.tests.empty())
    draft.assume(
        fmt("each {} counts if any of its {} matches", model.entity(owner).name, plural(model.entity(rows).name)));
  Condition all;
  for (const Condition& where : wheres) {
    const Condition one = relation.key ? among_values(draft, *relation.key, rows, *relation.key, where)
                                       : TRY(has_rows(draft, relation, owner, rows, where));
    all = plan::all_of(all, relation.negated ? Condition{plan::Not{one}} : one);
  }
  return all;
}

Result<Condition> bind_roles(Draft& draft) {
  const Request& request = draft.request;
  std::vector<Subject> subjects = request.mentions();
  const auto note = [&](const std::optional<Key>& key) {
    if (key && key->subject) subjects.push_back(*key->subject);
  };
  for (const Output& output : request.outputs)
    std::holds_alternative<Key>(output.what) ? note(std::get<Key>(output.what))
                                             : note(std::get<Measure::Term>(output.what).counted);
  for (const Split& group : request.groups) note(group.key);
  for (const Having& having : request.thresholds) note(having.measure.counted);
  if (request.ranking && request.ranking->measure) note(request.ranking->measure->counted);
  Condition all;
  for (const Subject& subject : subjects) {
    if (!subject.via.empty()) draft.attempt.roles.push_back(subject.via);
    if (!subject.is_role) continue;
    const catalog::Field& reference = draft.model().field(subject.via);
    const bool is_passed =
        reference.entity != subject.entity->id && reaches_all(draft.model(), draft.entities(), {reference.entity});
    if (is_passed) continue;
    // "The manager of Ann" is another row than Ann's, which one call cannot have.
    const auto is_of_same_rows = [&](const Step& step) {
      return std::ranges::contains(tested_entities(step.predicate.condition, draft.model()), subject.entity->id) ||
             step.link.value_or(Link{}).negated;
    };
    const auto is_another = [&](const Subject& other) {
      return other.entity == subject.entity && other.via != subject.via;
    };
    if (std::ranges::any_of(request.steps, is_of_same_rows) || std::ranges::any_of(subjects, is_another) ||
        !request.groups.empty())
      return misreading();
    draft.assume(fmt("only the {} that some {} refers to count", plural(subject.entity->name), reference.name));
    all = plan::all_of(all,
                       among_values(draft, {draft.model().join(subject.via).to}, reference.entity, {reference.id}, {}));
  }
  return all;
}

}  // namespace crossfoot::language
