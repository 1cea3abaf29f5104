// Turns orderings into positions.
#include <algorithm>

#include "language/draft.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Direction;

using plan::Target;
using Term = Measure::Term;

// A list, or a group that is one row, may gain the column that it is sorted by.
Result<> sort_by_column(Draft& draft, const Key& key, Direction direction) {
  const std::size_t shown = draft.call.breakdowns.size();
  const auto positions = TRY(add_breakdowns(draft, key));
  const catalog::Entity* entity = entity_of(key, draft.model());
  const auto determines = [&](const Split& group) {
    const catalog::Entity* rows = rows_of(group.key, draft.model());
    return rows != nullptr && entity != nullptr && reaches_all(draft.model(), {rows->id}, {entity->id});
  };
  if (draft.call.breakdowns.size() > shown && draft.call.entity.empty() &&
      std::ranges::none_of(draft.request.groups, determines))
    return misreading();
  // Things go by their names, not by the ids before them.
  for (const std::int64_t position : std::span(positions).subspan(positions.size() > 1 ? 1 : 0))
    draft.call.order.push_back({Target::breakdown, position, direction});
  return {};
}

const catalog::Field& field_at(const Draft& draft, const plan::Breakdown& breakdown) {
  return plan::field_of(draft.model(), draft.call, breakdown.field);
}

// "In descending order" and "alphabetically", of what?
Result<> sort_unnamed(Draft& draft, const Ordering& ordering) {
  const plan::Call& call = draft.call;
  const auto add = [&](Target target, std::int64_t position, Direction usual) {
    draft.call.order = {{target, position, ordering.direction.value_or(usual)}};
    return Result<>();
  };
  std::vector<std::int64_t> suitable;
  const auto keep = [&](auto fits) {
    for (const plan::Breakdown& breakdown :
         suitable.empty() ? std::span(call.breakdowns) : std::span<const plan::Breakdown>()) {
      if (fits(field_at(draft, breakdown))) suitable.push_back(&breakdown - call.breakdowns.data());
    }
  };
  if (ordering.by_text) {
    keep([](const catalog::Field& field) {
      return field.type == catalog::Type::text && field.role != catalog::Role::identifier;
    });
    return suitable.empty() ? misreading() : add(Target::breakdown, suitable.front(), Direction::ascending);
  }
  if (draft.request.measures.empty() && !draft.request.ranking && draft.request.thresholds.empty()) {
    keep([](const catalog::Field& field) { return field.is_measure(); });
    if (ordering.by_amount && suitable.empty())
      return call.entity.empty() ? add(Target::measure, 0, Direction::descending) : misreading();
    keep([](const catalog::Field&) { return true; });
    return add(Target::breakdown, draft.one_of(suitable), Direction::ascending);
  }
  // After "by month", a bare "ascending" could be the months or the figures; months that ascend are no surprise.
  const bool is_series = std::ranges::any_of(call.breakdowns, plan::is_by<plan::ByGrain>);
  if (is_series && !ordering.by_amount && (ordering.direction == Direction::ascending || draft.either()))
    return add(Target::breakdown,
               std::ranges::find_if(call.breakdowns, plan::is_by<plan::ByGrain>) - call.breakdowns.begin(),
               Direction::ascending);
  return add(Target::measure, draft.ranked, Direction::descending);
}

Result<> bind_ordering(Draft& draft, const Ordering& ordering) {
  if (ordering.group) return sort_by_column(draft, *ordering.group, ordering.direction.value_or(Direction::ascending));
  if (!ordering.measure) return draft.request.order.size() > 1 ? misreading() : sort_unnamed(draft, ordering);
  const Term& term = *ordering.measure;
  if (term.form == Term::Form::bare) {
    const catalog::Field& field = draft.model().field(term.aggregate.field->id);
    const auto measures_it = [&](const plan::Aggregate* aggregate) { return aggregate->field == term.aggregate.field; };
    const bool is_measured = std::ranges::any_of(plan::aggregates_of(draft.call), measures_it);
    const auto is_it = [&](const plan::Breakdown& breakdown) { return &field_at(draft, breakdown) == &field; };
    const auto column = std::ranges::find_if(draft.call.breakdowns, is_it);
    const Direction direction = ordering.direction.value_or(Direction::ascending);
    if (column != draft.call.breakdowns.end() && !is_measured)
      return draft.call.order.push_back({Target::breakdown, column - draft.call.breakdowns.begin(), direction}),
             Result<>();
    if (!is_measured && (!draft.call.entity.empty() || field.role != catalog::Role::additive))
      return sort_by_column(draft, {.attribute = Attribute{&field, term.aggregate.field->via}}, direction);
  }
  const std::size_t shown = draft.call.measures.size();
  const std::int64_t position = TRY(measure_position(draft, term));
  if (draft.call.measures.size() > shown && (!draft.call.entity.empty() || term.form == Term::Form::bare_subject))
    return misreading();
  draft.call.order.push_back({Target::measure, position, ordering.direction.value_or(Direction::descending)});
  return {};
}

}  // namespace

Result<> bind_order(Draft& draft) {
  if (draft.call.breakdowns.empty() && !draft.request.order.empty()) return misreading();
  if (!draft.request.order.empty()) draft.call.order.clear();
  for (const Ordering& ordering : draft.request.order) TRY(bind_ordering(draft, ordering));
  return {};
}

}  // namespace crossfoot::language
