#include "analysis/units.h"

#include <algorithm>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/cadence.h"
#include "plan/columns.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using catalog::Field;
using catalog::Model;
using plan::Function;

Unit groups_of(const Model& model, const plan::Call& call) {
  const plan::Breakdown& first = call.breakdowns.front();
  const Field* field = model.find_field(first.field.id);
  if (field != nullptr && field->unique && first.by == plan::Breakdown().by)
    return {call.breakdowns, model.entity(field->entity).name, field->entity};
  return {call.breakdowns, call.breakdowns.size() == 1 ? plan::columns_of(call, model).front().name : "group"};
}

// A column's own values, whichever way it is usually summed up.
bool as_row_values(plan::Measure& measure) {
  auto* aggregate = std::get_if<plan::Aggregate>(&measure.node);
  if (aggregate == nullptr || plan::is_count(aggregate->function)) return false;
  aggregate->function = Function::mean;
  aggregate->percentile.reset();
  return true;
}

}  // namespace

Unit values_of(const Model& model, const plan::FieldRef& ref) {
  const Field* field = &model.field(ref.id);
  const plan::Breakdown key{ref, plan::ByValue{field->personal == catalog::Personal::name}};
  if (const auto join = std::ranges::find(model.joins, ref.id, &catalog::Join::from); join != model.joins.end())
    field = &model.field(join->to);
  const std::string& name = field->unique ? model.entity(field->entity).name : field->name;
  return {{key}, name.ends_with(" id") ? name.substr(0, name.size() - 3) : name, field->unique ? field->entity : ""};
}

Unit rows_of(const Model& model, const std::string& entity) {
  const Field* key = model.find_field(model.entity(entity).key);
  const bool can_split = key != nullptr && key->personal == catalog::Personal::no && !key->is_date() &&
                         key->role != catalog::Role::free_text && !key->open;
  return {{{{can_split ? key->id : entity + ".row_number"}}},
          model.entities.size() == 1 && (key == nullptr || model.entity(entity).name.size() <= 3)
              ? "row"
              : model.entity(entity).name,
          entity,
          true};
}

Result<Unit> buckets_of(const Model& model, const plan::Call& call, const plan::FieldRef& time) {
  for (const plan::Term& term : plan::terms_of(call, model)) TRY(plan::bind_field(model, term, time));
  const Grain grain = plan::cadence_of(model, call, time);
  return Unit{.keys = {{time, plan::ByGrain{grain}}}, .name = std::string(name_of(grain)), .is_in_time = true};
}

Result<> require_cadence(const Model& model, const plan::Call& call, const plan::Breakdown& by) {
  if (!plan::is_by_date(by)) return {};
  const auto* grain = std::get_if<plan::ByGrain>(&by.by);
  const Grain asked = grain != nullptr ? grain->grain : plan::grain_telling(std::get<plan::ByPart>(by.by).part);
  const Grain cadence = plan::cadence_of(model, call, by.field);
  if (asked >= cadence) return {};
  return decline(fmt("The data has one date for each {}, and says nothing of shorter times.", name_of(cadence)));
}

Result<Unit> unit_of(const Model& model, const plan::Call& call) {
  const Strings entities = plan::entities_of(call, model);
  std::optional<plan::FieldRef> counted;
  for (const plan::Term& term : plan::terms_of(call, model)) {
    if (term.aggregate.function != Function::count_distinct) continue;
    if (entities.size() > 1 || (counted && counted != term.aggregate.field))
      return decline("This measure counts things of several kinds, so it has no one kind of observation.");
    counted = term.aggregate.field;
  }
  if (counted) return values_of(model, *counted);
  if (entities.size() > 1) return buckets_of(model, call, plan::event_time_ref());
  // The lines of one order share its fate, so they are not separate evidence.
  for (const catalog::Join& join : model.joins) {
    const Field& from = model.field(join.from);
    if (from.entity == entities.front() && from.nulls == 0 && !from.unique && from.personal == catalog::Personal::no &&
        model.entity(model.field(join.to).entity).dates_children)
      return values_of(model, {from.id});
  }
  return rows_of(model, entities.front());
}

Result<Observed> totals_observed(const Model& model, plan::Call call) {
  const auto* nested = std::get_if<plan::Nested>(&call.measures.front().node);
  if (nested == nullptr) {
    Unit unit = TRY(unit_of(model, call));
    return Observed{std::move(call), std::move(unit)};
  }
  const plan::Call inner{.measures = {*nested->of}, .breakdowns = nested->per};
  call.measures = inner.measures;
  return Observed{std::move(call), groups_of(model, inner)};
}

Result<Observed> values_observed(const Model& model, plan::Call call) {
  if (as_row_values(call.measures.front())) {
    Unit rows = rows_of(model, plan::entities_of(call, model).front());
    return Observed{std::move(call), std::move(rows)};
  }
  Observed observed = TRY(totals_observed(model, std::move(call)));
  observed.call = narrowed(observed.call, shared_filter(model, observed.call));
  return observed;
}

Result<Observed> measures_observed(const Model& model, plan::Call call) {
  if (!call.breakdowns.empty()) {
    Unit groups = groups_of(model, call);
    call.breakdowns.clear();
    return Observed{std::move(call), std::move(groups)};
  }
  if (call.measures.size() == 1) return values_observed(model, std::move(call));
  const Strings entities = plan::entities_of(call, model);
  const auto owner = std::ranges::find_if(entities, [&](const std::string& candidate) {
    return std::ranges::all_of(
        entities, [&](const std::string& entity) { return plan::bind_route(model, entity, candidate).has_value(); });
  });
  if (owner == entities.end())
    return decline("These measures have no rows in common. Say what to pair them by, such as \"by month\".");
  const bool has_metric = std::ranges::any_of(call.measures, plan::is_measure<plan::Metric>);
  if (entities.size() == 1 && has_metric) {
    Unit unit = TRY(unit_of(model, call));
    return Observed{narrowed(call, shared_filter(model, call)), std::move(unit)};
  }
  for (plan::Measure& measure : call.measures) {
    if (plan::terms_of(measure, model).front().aggregate.entity == *owner) as_row_values(measure);
  }
  return Observed{std::move(call), rows_of(model, *owner)};
}

bool counts_distinctly(const Model& model, const plan::Call& call) {
  return std::ranges::contains(plan::terms_of(call, model), Function::count_distinct,
                               [](const plan::Term& term) { return term.aggregate.function; });
}

plan::Condition shared_filter(const Model& model, const plan::Call& call) {
  const std::vector<plan::Term> terms = plan::terms_of(call, model);
  plan::Condition shared;
  for (const plan::Condition& part : plan::conjuncts(terms.front().aggregate.where)) {
    const auto has_it = [&](const plan::Term& term) {
      return std::ranges::contains(plan::conjuncts(term.aggregate.where), part);
    };
    if (std::ranges::all_of(terms, has_it)) shared = plan::all_of(std::move(shared), part);
  }
  return shared;
}

}  // namespace crossfoot::analysis
