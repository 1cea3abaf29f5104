// The order of the steps of binding, and questions that want a yes or no.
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
    // What else is named only says whose figures they are.
    for (const Output& output : std::exchange(request.outputs, {})) {
      const auto* key = std::get_if<Key>(&output.what);
      if (key != nullptr && !is_quantity(*key) && !(key->subject && request.comparison)) return no_yes_or_no();
      if (request.comparison) request.outputs.push_back(output);
    }
    return demanded;
  }
  const Key* things = request.outputs.size() == 1 ? std::get_if<Key>(&request.outputs.front().what) : nullptr;
  const Strings tested =
      request.steps.empty() ? Strings() : tested_entities(request.steps.front().predicate.condition, draft.model());
  const catalog::Entity* entity = things != nullptr ? entity_of(*things, draft.model())
                                  : tested.empty()  ? nullptr
                                                    : &draft.model().entity(tested.front());
  if (entity == nullptr || request.outputs.size() > 1 || (things != nullptr && is_quantity(*things)) ||
      (things == nullptr && !request.outputs.empty()))
    return no_yes_or_no();
  const bool is_of_all =
      things != nullptr && request.outputs.front().joints.has(all) && rows_of(*things, draft.model()) == entity;
  const bool is_of_any = request.said.has(any, there) && !request.said.has(all);
  const bool is_of_one = picks_one_row(request, draft.model(), entity->id) && request.steps.size() > 1;
  if (request.steps.empty() || (!is_of_all && !is_of_any && !is_of_one)) return no_yes_or_no();
  if (is_of_all) {
    const auto verb = std::ranges::find_if(request.steps, [](const Step& step) {
      return step.follows_judged && !step.is_relative && (step.link || step.joints.has(be));
    });
    const auto first = verb != request.steps.end() ? verb : request.steps.end() - 1;
    demanded.assign(first, request.steps.end());
    request.steps.erase(first, request.steps.end());
  }
  const bool counts_values = things != nullptr && things->attribute && rows_of(*things, draft.model()) == nullptr;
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
  TRY(select_judged(draft));
  const std::vector<Step> demanded = draft.request.asks_whether ? TRY(prepare_yes_or_no(draft)) : std::vector<Step>();
  if (TRY(sort_outputs(draft))) {
    TRY(bind_list(draft));
    return bind_order(draft);
  }
  const std::vector<Step> part = TRY(prepare_comparisons(draft));
  TRY(bind_measures(draft));
  TRY(bind_groups(draft));
  TRY(bind_filters(draft));
  TRY(bind_comparisons(draft, part));
  if (!demanded.empty()) {
    const plan::Condition condition = TRY(bind_steps(draft, demanded));
    if (plan::is_always(condition)) return misreading();
    draft.call.measures.front() = filtered(draft.call.measures.front(), {plan::Not{condition}});
  }
  if (draft.request.asks_whether != (draft.call.breakdowns.empty() && !draft.call.having.empty())) return misreading();
  return bind_order(draft);
}

}  // namespace crossfoot::language
