// Makes a step's condition whole, where it needs more than its own words.
#include <algorithm>
#include <ranges>
#include <utility>

#include "catalog/routes.h"

#include "language/relations.h"
#include "plan/columns.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Condition;
using plan::Function;

// "From Oslo" and "arriving at Oslo" each pick one end of a trip.
Result<> pick_end(Draft& draft, Step& step) {
  const catalog::Model& model = draft.model();
  const std::string_view wanted = step.joints.has(Joint::from) ? "from_word"
                                  : step.joints.has(Joint::to) ? "to_word"
                                                               : "";
  const std::string_view opposite = step.joints.has(Joint::from) ? "to_word" : "from_word";
  const Strings evoked = step.link && wanted.empty() ? step.link->hinted : Strings();
  const auto joins_to = [&](const std::string& entity) {
    Strings picked;
    for (const catalog::Join& join : model.joins) {
      const auto is_twin = [&](const catalog::Join& other) {
        return &other != &join && other.to == join.to &&
               model.field(other.from).entity == model.field(join.from).entity;
      };
      const bool is_meant = std::ranges::contains(evoked, join.from) ||
                            (!wanted.empty() && is_named(model.field(join.from), wanted)) ||
                            (step.subject && step.subject->is_role && step.subject->via == join.from);
      if (is_meant && std::ranges::any_of(model.joins, is_twin) &&
          catalog::reaches(model, model.field(join.to).entity, entity))
        picked.push_back(join.from);
    }
    return picked;
  };
  if (step.subject) draft.attempt.roles.append_range(joins_to(step.subject->entity->id));
  bool is_wrong_end = false;
  step.predicate.condition = plan::with_fields(step.predicate.condition, [&](plan::FieldRef& ref) {
    const Field* field = model.find_field(ref.id);
    if (field == nullptr || !ref.via.empty()) return;
    is_wrong_end |= !wanted.empty() && field->type == catalog::Type::text && is_named(*field, opposite) &&
                    !is_named(*field, wanted);
    if (const Strings picked = joins_to(field->entity); picked.size() == 1) ref.via = picked.front();
  });
  return is_wrong_end ? misreading() : Result<>();
}

// "Names that start with A", "ships starting with A".
Result<> pick_text_column(Draft& draft, Step& step) {
  const catalog::Model& model = draft.model();
  Strings rivals;
  for (const Output& output : draft.request.outputs) {
    const auto* key = std::get_if<Key>(&output.what);
    if (key != nullptr && key->attribute && key->attribute->field->type == catalog::Type::text)
      rivals.push_back(key->attribute->field->id);
  }
  if (step.owner && step.owner->attribute) rivals = {step.owner->attribute->field->id};
  if (rivals.empty() && step.owner && step.owner->subject) rivals = step.owner->subject->entity->label_fields;
  bool is_found = true;
  step.predicate.condition = plan::with_fields(step.predicate.condition, [&](plan::FieldRef& ref) {
    is_found &= !ref.id.empty() || !rivals.empty();
    if (!ref.id.empty() || !is_found) return;
    ref.id = draft.one_of(rivals);
    draft.assume(fmt("the text is looked for in {}", model.field(ref.id).name));
  });
  return is_found ? Result<>() : misreading();
}

// "With a captain", "with no captain". Of a number that can be zero, that is what "no" may mean.
Result<> test_attribute(Draft& draft, Step& step) {
  const Field& field = *step.attribute->field;
  const bool can_be_zero = (field.is_measure() || field.role_is_guess) && as_double(field.min) <= 0.0;
  const bool is_tested = step.link->kind != Link::Kind::none && step.link->evoked.empty() &&
                         field.role != catalog::Role::flag &&
                         (field.nulls > 0 || can_be_zero ||
                          (!field.is_measure() && (step.link->negated || step.link->kind == Link::Kind::has)));
  if (!is_tested || as_double(field.min).value_or(0) < 0.0) {
    draft.attempt.echoes.push_back({.attribute = step.attribute});
    return step.link->negated ? misreading() : Result<>();
  }
  const bool means_above_zero = can_be_zero && (field.nulls == 0 || draft.either());
  step.predicate = {means_above_zero
                        ? Condition{plan::Compare{step.attribute->ref(), plan::Comparator::greater, whole(0)}}
                        : Condition{plan::Not{Condition{plan::IsMissing{step.attribute->ref()}}}}};
  return {};
}

Result<> set_benchmark(Draft& draft, Step& step) {
  const catalog::Model& model = draft.model();
  auto [attribute, comparator, function, of] = *step.benchmark;
  // "Built after the Aurora sank".
  for (const Step& mark : step.marks) {
    if (mark.predicate.verb_date != nullptr && !function) of = mark.predicate.verb_date;
    if (mark.link && plan::is_always(mark.predicate.condition) && !mark.subject &&
        (mark.link->needs_object || !mark.link->evoked.empty()))
      return misreading();
  }
  const catalog::Entity* rows = step.owner ? rows_of(*step.owner, model) : nullptr;
  const bool is_of_totals = step.owner && attribute.field->role == catalog::Role::additive &&
                            (rows == nullptr || !catalog::reaches(model, rows->id, attribute.field->entity));
  if (is_of_totals)
    return fail(ErrorCode::unsupported, "Crossfoot can compare rows with an average, but not the totals of groups.");
  Draft inner{.request = {.steps = step.marks}, .attempt = draft.attempt};
  // In "above the average fare in Oslo", Oslo may be meant of the rows, or of the average.
  if (function && !step.marks.empty() && !step.marks.front().joints.has(Joint::of) && !draft.either()) {
    const std::vector<Step> marks = std::exchange(inner.request.steps, {});
    step.predicate.condition = TRY(bind_steps(draft, marks));
  }
  const bool wants_more = comparator > plan::Comparator::equal;
  Function chosen = function.value_or(wants_more ? Function::max : Function::min);
  if (!function) {
    const auto is_narrowing = [](const Step& mark) { return !plan::is_always(mark.predicate.condition); };
    if (std::ranges::none_of(step.marks, is_narrowing)) return misreading();
    if (comparator == plan::Comparator::equal) {
      inner.call = {.measures = {{plan::Aggregate{Function::count, of->entity}}}, .breakdowns = {{{of->id}}}};
      TRY(bind_filters(inner));
      step.predicate.condition = {plan::InCall{attribute.ref(), draft.add_earlier(std::move(inner.call))}};
      return {};
    }
    // "Heavier than any Danish ship" is said both of those that beat all and of those that beat one.
    const bool beats_all = step.marks.front().joints.has(Joint::all) || picks_one_row(inner.request, model, of->entity);
    if (!beats_all && !draft.either()) chosen = wants_more ? Function::min : Function::max;
  }
  inner.call.measures = {{plan::Aggregate{chosen, of->entity, plan::FieldRef{of->id}}}};
  TRY(bind_filters(inner));
  if (function && plan::is_always(inner.call.where) && draft.request.steps.size() > 1)
    draft.assume(
        fmt("the {} is that of all {}", plan::function_words({chosen}), plural(model.entity(of->entity).name)));
  step.predicate.condition =
      plan::all_of(step.predicate.condition,
                   {plan::CompareToCall{attribute.ref(), comparator, draft.add_earlier(std::move(inner.call))}});
  return {};
}

}  // namespace

Result<Step> spelt_out(Draft& draft, Step step) {
  if (step.benchmark) TRY(set_benchmark(draft, step));
  if (step.attribute) TRY(test_attribute(draft, step));
  TRY(pick_text_column(draft, step));
  TRY(pick_end(draft, step));
  return step;
}

}  // namespace crossfoot::language
