// The order of the steps of binding, and questions that want a yes or no.
#include <algorithm>
#include <utility>

#include "catalog/conveniences.h"
#include "language/draft.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using enum Joint;

std::unexpected<Error> no_yes_or_no() {
  return fail(ErrorCode::unknown_id,
              "Crossfoot can say whether any or all rows meet a condition, or whether a figure passes a mark. It "
              "cannot tell which this asks.");
}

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
      draft.call.where = plan::all_of(draft.call.where, {plan::Not{plan::Condition{plan::IsMissing{breakdown.field}}}});
  }
  if (draft.request.said.has(no_blanks) && draft.call.breakdowns.empty() &&
      std::ranges::any_of(draft.terms(), [](const plan::Term& term) { return !term.aggregate.field; }))
    return misreading();
  if (draft.request.ranking && draft.request.ranking->is_place) TRY(keep_last_place(draft));
  return bind_order(draft);
}

}  // namespace

Result<std::vector<Step>> prepare_yes_or_no(Draft& draft) {
  Request& request = draft.request;
  std::vector<Step> demanded;
  if (!request.groups.empty() || request.ranking || request.window || !request.order.empty()) return no_yes_or_no();
  if (request.comparison || !request.thresholds.empty()) {
    if (request.said.has(most_of)) return no_yes_or_no();
    // What else is named only says whose figures they are.
    for (const Output& output : std::exchange(request.outputs, {})) {
      const auto* key = std::get_if<Key>(&output.what);
      if (key != nullptr && !is_quantity(*key) && !(key->subject && request.comparison)) return no_yes_or_no();
      const auto is_judged = [&](const Having& having) {
        return having.measure.aggregate == std::get<Measure::Term>(output.what).aggregate &&
               having.measure.metric == std::get<Measure::Term>(output.what).metric;
      };
      if (key == nullptr && !request.comparison && std::ranges::none_of(request.thresholds, is_judged))
        return no_yes_or_no();
      if (request.comparison) request.outputs.push_back(output);
    }
    return demanded;
  }
  const Key* things = request.outputs.size() == 1 ? std::get_if<Key>(&request.outputs.front().what) : nullptr;
  Strings tested;
  for (const Step& step : request.steps) tested.append_range(tested_entities(step.predicate.condition, draft.model()));
  const catalog::Entity* entity = things != nullptr ? entity_of(*things, draft.model())
                                  : tested.empty()  ? nullptr
                                                    : &draft.model().entity(tested.front());
  if (entity == nullptr || request.outputs.size() > 1 || (things != nullptr && is_quantity(*things)) ||
      (things == nullptr && !request.outputs.empty()))
    return no_yes_or_no();
  const bool is_of_all =
      things != nullptr ? request.outputs.front().joints.has(all, most_of) && rows_of(*things, draft.model()) == entity
                        : draft.model().entities.size() == 1 && request.steps.size() == 1 &&
                              request.steps[0].joints.has(all) && !request.said.has(there);
  const bool is_about_gaps = things == nullptr && request.steps.size() == 1 &&
                             std::holds_alternative<plan::IsMissing>(request.steps[0].predicate.condition.node);
  const bool is_of_any = (request.said.has(any, there) || is_about_gaps) && !request.said.has(all, most_of);
  const bool is_of_one =
      !request.said.has(most_of) && picks_one_row(request, draft.model(), entity->id) && request.steps.size() > 1;
  if (request.steps.empty() || (!is_of_all && !is_of_any && !is_of_one)) return no_yes_or_no();
  if (is_of_all) {
    const auto may_be_verb = [](const Step& step) {
      return step.follows_judged && !step.is_relative && !step.is_modifier;
    };
    auto verb = std::ranges::find_if(
        request.steps, [&](const Step& step) { return may_be_verb(step) && (step.link || step.joints.has(be)); });
    for (auto step = request.steps.end(); verb == request.steps.end() && step != request.steps.begin();) {
      --step;
      if (may_be_verb(*step) && !step->joints.has(preposition)) verb = step;
    }
    // "Were most trips late in May" asks about May's trips.
    const auto is_period = [](const Step& step) {
      const auto* period = std::get_if<plan::InPeriod>(&step.predicate.condition.node);
      return period != nullptr && period->field.id == plan::event_time_id && !step.link;
    };
    auto first = verb != request.steps.end() ? verb : request.steps.end() - 1;
    if (!plan::is_always(first->predicate.condition) && !is_period(*first) && !first->subject)
      first = std::stable_partition(first, request.steps.end(), is_period);
    demanded.assign(first, request.steps.end());
    request.steps.erase(first, request.steps.end());
  }
  const bool counts_values = things != nullptr && things->attribute &&
                             things->attribute->field->role != catalog::Role::flag &&
                             rows_of(*things, draft.model()) == nullptr;
  Measure::Term count = counts_values
                            ? term_of(plan::Function::count_distinct, *things->attribute)
                            : count_of(things != nullptr && things->subject ? *things->subject : Subject{entity});
  count.scope = {};
  request.outputs.clear();
  request.thresholds.push_back(
      {count, {{{is_of_all ? plan::Comparator::equal : plan::Comparator::greater, {{Decimal{0}}}}}}});
  return demanded;
}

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
  if (!demanded.empty()) {
    const plan::Condition condition = TRY(bind_steps(draft, demanded));
    if (plan::is_always(condition)) return misreading();
    plan::Measure& count = draft.call.measures.front();
    if (draft.request.said.has(most_of)) {
      count = {plan::Arithmetic{plan::Operator::ratio, filtered(count, condition), count}};
      draft.call.having = {{0, plan::Comparator::greater, *Decimal::parse("0.5")}};
    } else {
      count = filtered(count, {plan::Not{condition}});
    }
  }
  if (draft.request.asks_whether != (draft.call.breakdowns.empty() && !draft.call.having.empty())) return misreading();
  return finish(draft);
}

}  // namespace crossfoot::language
