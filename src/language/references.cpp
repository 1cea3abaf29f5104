#include "language/references.h"

#include <algorithm>
#include <ranges>

#include "language/names.h"
#include "language/word_forms.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

// Sees each reference, with a term that it is seen from. A test of related rows gives one with no id.
using Visit = std::function<void(const plan::Term&, plan::FieldRef&)>;

void visit_condition(plan::Condition& condition, const std::vector<plan::Term>& terms, const Visit& visit) {
  match(condition.node, [&](auto& node) {
    if constexpr (requires { node.parts; }) {
      for (plan::Condition& part : node.parts) visit_condition(part, terms, visit);
    } else if constexpr (requires { node.part; }) {
      plan::Condition part = *node.part;
      visit_condition(part, terms, visit);
      node.part = part;
    } else if constexpr (requires { node.rows; }) {
      const plan::Term rows{{plan::Function::count, node.rows}};
      plan::FieldRef owner{"", node.owner};
      visit(rows, owner);
      plan::Condition where = *node.where;
      visit_condition(where, {rows}, visit);
      node.where = where;
    } else {
      for (const plan::Term& term : terms) visit(term, node.field);
    }
  });
}

plan::Measure visited(const plan::Measure& given, const catalog::Model& model, const Visit& visit) {
  plan::Measure measure =
      plan::with_parts(given, [&](const plan::Measure& part) { return visited(part, model, visit); });
  const auto terms = plan::terms_of(measure, model);
  match(measure.node, [&](auto& node) {
    if constexpr (requires { node.where; }) visit_condition(node.where, terms, visit);
    if constexpr (requires { node.field; }) node.field ? visit(terms.front(), *node.field) : void();
    if constexpr (requires { node.per.front().field; }) {
      for (plan::Breakdown& breakdown : node.per) visit(terms.front(), breakdown.field);
    }
  });
  return measure;
}

void visit_call(plan::Call& call, const catalog::Model& model, const Visit& breakdowns, const Visit& others) {
  const auto terms = plan::terms_of(call, model);
  for (plan::Breakdown& breakdown : call.breakdowns) {
    for (const plan::Term& term : terms) breakdowns(term, breakdown.field);
  }
  for (plan::Measure& measure : call.measures) measure = visited(measure, model, others);
  visit_condition(call.where, terms, others);
}

// In a table of friends, the friend id is whom a row is about, and the other id is whose friend that is.
bool is_named_like_its_table(const catalog::Field& reference, const catalog::Model& model) {
  return singular(words_of(reference.name).front()) == singular(model.entity(reference.entity).name);
}

}  // namespace

std::string choose_join(Draft& draft, Strings joins, const Strings& evoked, bool is_shown) {
  const catalog::Model& model = draft.model();
  const auto prefer = [&](const std::function<bool(const std::string&)>& fits) {
    if (std::ranges::any_of(joins, fits)) std::erase_if(joins, std::not_fn(fits));
  };
  const auto is_object = [&](const std::string& join) { return is_named_like_its_table(model.field(join), model); };
  if (is_shown) prefer(is_object);
  prefer([&](const std::string& join) { return std::ranges::contains(evoked, join); });
  prefer([&](const std::string& join) {
    return std::ranges::any_of(
        draft.attempt.roles, [&](const std::string& role) { return model.field(role).name == model.field(join).name; });
  });
  prefer([&](const std::string& join) {
    return !is_object(join) && !is_participle(words_of(model.field(join).name).front());
  });
  const auto [known, is_new] = draft.attempt.ways.try_emplace(join(joins, " "));
  if (is_new) known->second = draft.one_of(joins);
  return known->second;
}

void settle_routes(Draft& draft, plan::Call& call) {
  Strings evoked;
  for (const Step& step : draft.request.steps) {
    if (step.link && plan::is_always(step.predicate.condition)) evoked.append_range(step.link->hinted);
  }
  const bool is_linked = std::ranges::any_of(
      draft.request.steps, [](const Step& step) { return step.link && step.link->kind == Link::Kind::verb; });
  const auto settle = [&](bool is_shown) {
    return [&, is_shown](const plan::Term& term, plan::FieldRef& ref) {
      if (ref.id.empty() || !ref.via.empty()) return;
      const auto bound = plan::bind_field(draft.model(), term, ref);
      if (!bound && bound.error().code == ErrorCode::ambiguous_route && !bound.error().allowed.empty()) {
        // "Courses that each school offers" ties the two themselves, by whatever else they are linked too.
        const auto ways = catalog::routes(draft.model(), term.aggregate.entity, bound.error().subject);
        const bool is_direct = is_linked && ways[0].size() == 1 && ways[1].size() > 1;
        ref.via = is_direct ? ways[0][0]->from : choose_join(draft, bound.error().allowed, evoked, is_shown);
      }
    };
  };
  visit_call(call, draft.model(), settle(!call.entity.empty()), settle(false));
}

std::set<std::string> ids_used(const plan::Plan& plan, const catalog::Model& model) {
  std::set<std::string> used;
  const Visit note = [&](const plan::Term& term, plan::FieldRef& ref) {
    used.insert(term.aggregate.entity);
    const auto bound =
        ref.id.empty()
            ? Result<plan::BoundField>({nullptr, plan::bind_route(model, term.aggregate.entity, ref.via).value()})
            : plan::bind_field(model, term, ref);
    if (bound->field != nullptr) used.insert(bound->field->id);
    for (const catalog::Join* join : bound->route) used.insert({join->from, join->to, model.field(join->to).entity});
  };
  for (plan::Call call : plan.calls) {
    visit_call(call, model, note, note);
    for (const plan::Term& term : plan::terms_of(call, model)) {
      used.insert(term.aggregate.entity);
      if (term.aggregate.field) used.insert(term.aggregate.field->id);
    }
  }
  return used;
}

}  // namespace crossfoot::language
