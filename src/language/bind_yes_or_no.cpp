// Questions that want a yes or no: a threshold on one figure.
#include <algorithm>
#include <utility>

#include "language/draft.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using enum Joint;

std::unexpected<Error> no_yes_or_no() {
  return fail(ErrorCode::unknown_id,
              "Crossfoot can say whether any or all rows meet a condition, or whether a figure passes a mark. It "
              "cannot tell which this asks.");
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

Result<> bind_demand(Draft& draft, std::span<const Step> demanded) {
  const plan::Condition condition = TRY(bind_steps(draft, demanded));
  if (plan::is_always(condition)) return misreading();
  plan::Measure& count = draft.call.measures.front();
  if (draft.request.said.has(most_of)) {
    count = {plan::Arithmetic{plan::Operator::ratio, filtered(count, condition), count}};
    draft.call.having = {{0, plan::Comparator::greater, *Decimal::parse("0.5")}};
  } else {
    count = filtered(count, {plan::Not{condition}});
  }
  return {};
}

}  // namespace crossfoot::language
