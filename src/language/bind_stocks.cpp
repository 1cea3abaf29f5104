// Stocks, such as a headcount, add up across things at one time but not over time.
#include <algorithm>
#include <array>

#include "language/draft.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;

// Whether the question keeps each of the field's dates, months or years to a figure of its own.
bool keeps_apart(const Draft& draft, const Field& time) {
  constexpr auto days_in = std::to_array({1, 7, 31, 92, 366});
  const double spacing = as_date(time.min) ? 1.2 * (as_date(time.max)->days - as_date(time.min)->days) /
                                                 static_cast<double>(time.distinct - 1)
                         : time.is_year()  ? 366
                                           : 31;
  const auto splits = [&](const Key& key) {
    if (key.subject || key.part || (key.attribute && key.attribute->field != &time)) return false;
    return key.grain ? days_in.at(static_cast<std::size_t>(*key.grain)) <= spacing : !time.is_date() || spacing > 27;
  };
  const auto pins = [&](const Step& filter) {
    const auto* set = std::get_if<plan::InSet>(&filter.predicate.condition.node);
    const auto* period = std::get_if<plan::InPeriod>(&filter.predicate.condition.node);
    if (set != nullptr) return set->field.id == time.id && set->values.size() == 1;
    return period != nullptr && period->from && period->until && period->until->days - period->from->days <= spacing;
  };
  return std::ranges::any_of(draft.request.groups, splits, &Split::key) ||
         std::ranges::any_of(draft.request.steps, pins);
}

// In a table of named things, a date is a fact about each; in any other, it says when a level was taken.
bool lists_things(const catalog::Entity& entity, const catalog::Model& model) {
  return !entity.label_fields.empty() && (!entity.key.empty() || model.field(entity.label_fields.front()).unique);
}

bool speaks_of(const Draft& draft, const Field& time) {
  const auto is_it = [&](const plan::FieldRef& ref) { return ref.id == time.id || ref.id == plan::event_time_id; };
  const auto tests_it = [&](const plan::Condition& where) {
    return plan::has_test(where, [&](const plan::Condition& test) {
      return plan::tested_field(test) != nullptr && is_it(*plan::tested_field(test));
    });
  };
  return tests_it(draft.call.where) || std::ranges::any_of(draft.call.breakdowns, is_it, &plan::Breakdown::field) ||
         std::ranges::any_of(plan::aggregates_of(draft.call), tests_it, &plan::Aggregate::where);
}

}  // namespace

void review_sum(Draft& draft, const Field& summed) {
  if (!summed.is_level || lists_things(draft.model().entity(summed.entity), draft.model())) return;
  for (const Field* time : draft.model().fields_of(summed.entity)) {
    const bool is_time = time->role == catalog::Role::time || !time->label_order.empty();
    if (is_time && time->distinct > 1 && !keeps_apart(draft, *time)) draft.stock_times.insert(time);
  }
  draft.guess_if(!draft.stock_times.empty());
}

void offer_latest_stock(Draft& draft) {
  if (draft.stock_times.size() != 1 || draft.request.comparison) return;
  const Field& time = **draft.stock_times.begin();
  const auto last = as_date(time.max);
  if ((!last && !time.is_year()) || speaks_of(draft, time) || !draft.either()) return;
  draft.call.where =
      plan::all_of(draft.call.where, last ? plan::Condition{plan::InPeriod{{time.id}, last, last->plus(1, Grain::day)}}
                                          : plan::Condition{plan::InSet{{time.id}, {time.max}}});
}

}  // namespace crossfoot::language
