// The order of the steps of binding.
#include <algorithm>
#include <utility>

#include "catalog/conveniences.h"
#include "language/draft.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using enum Joint;

// "The first 5 rows", "10 rows" and "the last trip in the file" go by where they stand, whatever dates they have.
Result<> rank_by_position(Draft& draft) {
  auto& ranking = draft.request.ranking;
  const auto things = ranking && ranking->ranked ? ranking->ranked->keys.back().subject : std::nullopt;
  if (!things) return {};
  if (ranking->is_ordinal && !draft.request.order.empty()) return misreading();
  // "The first 5" of a lone file may be its top lines, whatever dates they have.
  const bool may_be_of_file = ranking->is_ordinal && ranking->count &&
                              ranking->direction == plan::Direction::ascending && draft.model().entities.size() == 1 &&
                              !things->entity->dates_children;
  const bool is_of_file = things->is_generic || draft.request.said.has(in_file) || (may_be_of_file && !draft.either());
  const catalog::Field* position = catalog::row_number_of(draft.model(), things->entity->id);
  if (ranking->is_ordinal && !is_of_file) {
    const bool has_no_date = draft.model().field(ranking->measure->aggregate.field->id).is_row_number();
    draft.guess_if(has_no_date && draft.model().entities.size() > 1);
    return has_no_date && (position == nullptr || position->id != ranking->measure->aggregate.field->id) ? misreading()
                                                                                                         : Result<>();
  }
  if (!ranking->is_ordinal &&
      (ranking->measure || ranking->is_merit || !things->is_generic || !draft.request.order.empty()))
    return {};
  if (position == nullptr || things->key != nullptr) return misreading();
  if (!ranking->is_ordinal) ranking->direction = reversed(ranking->direction.value_or(plan::Direction::descending));
  ranking->measure = term_of(plan::Function::sum, {position}, Measure::Term::Form::bare);
  return {};
}

// The second highest is the lowest of the highest two.
Result<> keep_last_place(Draft& draft) {
  plan::Call& call = draft.call;
  if (!call.top || !call.top->per.empty() || (draft.request.judged.empty() && call.entity.empty()) ||
      call.breakdowns.empty())
    return misreading();
  plan::Call leaders = call;
  leaders.breakdowns.resize(1);
  if (!call.entity.empty()) {
    const catalog::Field* key = draft.model().find_field(draft.model().entity(call.entity).key);
    if (key == nullptr) key = catalog::row_number_of(draft.model(), call.entity);
    if (key == nullptr) return misreading();
    leaders.entity.clear();
    leaders.breakdowns = {{{key->id}}};
  } else if (!plan::is_by<plan::ByValue>(call.breakdowns[0]) ||
             (call.breakdowns.size() > 1 && !draft.model().field(call.breakdowns[0].field.id).unique)) {
    return misreading();
  }
  const plan::FieldRef key = leaders.breakdowns[0].field;
  call.where = plan::all_of(call.where, {plan::InCall{key, draft.add_earlier(std::move(leaders))}});
  draft.assume(fmt("the one in place {0} is the last of the first {0}", call.top->count));
  call.top = {1, call.top->measure, reversed(call.top->direction)};
  return {};
}

Result<> finish(Draft& draft) {
  for (const plan::Breakdown& breakdown :
       draft.request.said.has(no_blanks) ? draft.call.breakdowns : std::vector<plan::Breakdown>()) {
    if (plan::field_of(draft.model(), draft.call, breakdown.field).nulls > 0)
      draft.call.where = plan::all_of(draft.call.where, plan::is_present(breakdown.field));
  }
  if (draft.request.said.has(no_blanks) && draft.call.breakdowns.empty() &&
      std::ranges::any_of(draft.terms(), [](const plan::Term& term) { return !term.aggregate.field; }))
    return misreading();
  if (draft.request.ranking && draft.request.ranking->is_place) TRY(keep_last_place(draft));
  return bind_order(draft);
}

}  // namespace

Result<> bind_call(Draft& draft) {
  TRY(rank_by_position(draft));
  TRY(select_judged(draft));
  const std::vector<Step> demanded = draft.request.asks_whether ? TRY(prepare_yes_or_no(draft)) : std::vector<Step>();
  if (TRY(sort_outputs(draft))) {
    TRY(bind_list(draft));
    return finish(draft);
  }
  const std::vector<Step> part = TRY(prepare_comparisons(draft));
  TRY(bind_measures(draft));
  TRY(bind_groups(draft));
  TRY(bind_filters(draft));
  TRY(bind_comparisons(draft, part));
  if (!demanded.empty()) TRY(bind_demand(draft, demanded));
  if (draft.request.asks_whether != (draft.call.breakdowns.empty() && !draft.call.having.empty())) return misreading();
  return finish(draft);
}

}  // namespace crossfoot::language
