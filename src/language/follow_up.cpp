#include "language/follow_up.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Condition;
using Term = Measure::Term;

// The columns that a condition tests. All dates and years count as one.
std::set<std::string> columns_tested(const Condition& condition, const catalog::Model& model) {
  std::set<std::string> columns;
  plan::for_each_test(condition, [&](const Condition& test) {
    if (const auto* related = std::get_if<plan::HasRelated>(&test.node))
      return columns.merge(columns_tested(*related->where, model));
    const catalog::Field* field = model.find_field(plan::tested_field(test)->id);
    columns.insert(field == nullptr || field->role == catalog::Role::time ? std::string(plan::event_time_id)
                                                                          : field->id);
  });
  return columns;
}

// A new value of a column takes the place of the old; a new exception is one more.
Condition with_replaced(const Condition& old, const Condition& added, const catalog::Model& model) {
  std::set<std::string> replaced;
  for (const Condition& part : plan::conjuncts(added)) {
    if (!std::holds_alternative<plan::Not>(part.node)) replaced.merge(columns_tested(part, model));
  }
  Condition kept;
  for (const Condition& part : plan::conjuncts(old)) {
    const auto columns = columns_tested(part, model);
    if (columns.empty() || !std::ranges::includes(replaced, columns)) kept = plan::all_of(kept, part);
  }
  return plan::all_of(kept, added);
}

// A copy in which `change` has seen each aggregate and metric.
plan::Measure with_leaves(const plan::Measure& measure, const std::function<plan::Measure(plan::Measure)>& change) {
  if (plan::is_measure<plan::Aggregate>(measure) || plan::is_measure<plan::Metric>(measure)) return change(measure);
  return plan::with_parts(measure, [&](const plan::Measure& part) { return with_leaves(part, change); });
}

void change_leaves(std::vector<plan::Measure>& measures, const std::function<plan::Measure(plan::Measure)>& change) {
  for (plan::Measure& measure : measures) measure = with_leaves(measure, change);
}

// The different aggregates and metrics that the measures are made of, and the different filters that they have.
std::pair<std::vector<plan::Measure>, std::vector<Condition>> parts_of(std::vector<plan::Measure> measures) {
  std::vector<plan::Measure> cores;
  std::vector<Condition> filters;
  change_leaves(measures, [&](plan::Measure leaf) {
    const Condition filter = std::exchange(*own_filter(leaf), {});
    if (!std::ranges::contains(cores, leaf)) cores.push_back(leaf);
    if (!plan::is_always(filter) && !std::ranges::contains(filters, filter)) filters.push_back(filter);
    return leaf;
  });
  return {cores, filters};
}

Result<> edit_measures(Draft& draft) {
  if (draft.request.measures.empty()) return {};
  if (!draft.call.entity.empty()) return misreading();
  const std::vector<plan::Measure> old = draft.call.measures;
  const auto ranking = std::exchange(draft.request.ranking, std::nullopt);
  const auto thresholds = std::exchange(draft.request.thresholds, {});
  // "Their margin" is that of those that the last measure picked.
  const bool adds = draft.request.said.has(Joint::also) ||
                    (draft.request.refers_back && (draft.call.top || !draft.call.having.empty()));
  if (!adds) draft.call.measures.clear();
  TRY(bind_measures(draft));
  draft.request.ranking = ranking, draft.request.thresholds = thresholds;
  const auto [cores, filters] = parts_of(old);
  if (adds) return filters.empty() ? Result<>() : misreading();
  // A threshold on one measure means nothing for another.
  if (!draft.call.having.empty()) return misreading();
  const bool is_wrapped = !filters.empty() || std::ranges::any_of(old, [](const plan::Measure& one) {
    return plan::has_node(one, plan::is_measure<plan::Windowed>) ||
           plan::has_node(one, plan::is_measure<plan::Shifted>);
  });
  if (!is_wrapped) {
    if (draft.call.top) draft.call.top->measure = 0;
    draft.call.order.clear();
    return {};
  }
  // Shares and changes stay, and are now of the new measure.
  if (cores.size() > 1 || draft.call.measures.size() > 1) return misreading();
  const plan::Measure core = std::exchange(draft.call.measures, old).front();
  change_leaves(draft.call.measures, [&](plan::Measure leaf) { return filtered(core, *own_filter(leaf)); });
  return {};
}

Result<> edit_filters(Draft& draft, const Condition& added) {
  plan::Call& call = draft.call;
  const catalog::Model& model = draft.model();
  const auto columns = columns_tested(added, model);
  const auto shares_column = [&](const Condition& filter) {
    return std::ranges::any_of(columns_tested(filter, model),
                               [&](const std::string& column) { return columns.contains(column); });
  };
  // "And Bergen?", after Oslo's share, asks for Bergen's.
  if (const auto filters = parts_of(call.measures).second; std::ranges::any_of(filters, shares_column)) {
    if (filters.size() > 1) return misreading();
    change_leaves(call.measures, [&](plan::Measure leaf) {
      if (!plan::is_always(*own_filter(leaf))) *own_filter(leaf) = with_replaced(*own_filter(leaf), added, model);
      return leaf;
    });
    return {};
  }
  const bool is_one_value =
      std::holds_alternative<plan::InSet>(added.node) && !draft.request.steps.front().predicate.is_exclusive;
  const auto parts = plan::conjuncts(call.where);
  // "And Bergen", after "excluding Oslo", may exclude that too.
  const auto excludes_others = [&](const Condition& part) {
    return std::holds_alternative<plan::Not>(part.node) && shares_column(part);
  };
  if (is_one_value && std::ranges::any_of(parts, excludes_others) && draft.either())
    return call.where = plan::all_of(call.where, {plan::Not{added}}), Result<>();
  // "What about Oslo?", after "in Sweden", may take its place.
  const auto is_value = [](const Condition& part) { return std::holds_alternative<plan::InSet>(part.node); };
  if (is_one_value && draft.request.said.has(Joint::instead) && std::ranges::any_of(parts, is_value) &&
      std::ranges::none_of(parts, shares_column) && draft.either())
    call.where = {plan::AllOf{{std::from_range, parts | std::views::filter(std::not_fn(is_value))}}};
  call.where = with_replaced(call.where, added, model);
  return {};
}

Result<> apply_tweak(Draft& draft) {
  const auto [function, direction] = *draft.request.tweak;
  if (direction)
    return draft.call.top ? (draft.call.top->direction = *direction, draft.call.order.clear(), Result<>())
                          : misreading();
  const auto cores = parts_of(draft.call.measures).first;
  const auto* core = cores.size() == 1 ? std::get_if<plan::Aggregate>(&cores.front().node) : nullptr;
  if (core == nullptr || plan::is_count(core->function) || !draft.call.entity.empty() || !draft.call.having.empty())
    return misreading();
  change_leaves(draft.call.measures, [&](plan::Measure leaf) {
    std::get<plan::Aggregate>(leaf.node).function = *function;
    std::get<plan::Aggregate>(leaf.node).percentile.reset();
    return leaf;
  });
  return {};
}

Result<> edit_groups(Draft& draft) {
  plan::Call& call = draft.call;
  if (draft.request.groups.empty()) return {};
  if (!call.entity.empty() && !draft.request.said.has(Joint::also)) return misreading();
  const std::size_t old = call.breakdowns.size();
  if (!draft.request.said.has(Joint::also)) {
    // A share within each of something has lost that something.
    const auto has_per = [](const plan::Measure& one) {
      return plan::is_measure<plan::Windowed>(one) && !std::get<plan::Windowed>(one.node).per.empty();
    };
    if (std::ranges::any_of(call.measures, has_per)) return misreading();
    call.breakdowns.clear();
    std::erase_if(call.order, [](const plan::Sort& sort) { return sort.target == plan::Target::breakdown; });
    if (call.top) call.top->per.clear();
    if (old == 0) call.having.clear();
  }
  for (const Split& group : draft.request.groups) {
    const auto positions = TRY(add_breakdowns(draft, group.key));
    if (call.top && draft.request.said.has(Joint::also) && call.entity.empty()) call.top->per.append_range(positions);
  }
  // "By month" after "top 5 depots" does not ask for five months.
  if (call.top && std::ranges::all_of(call.breakdowns, plan::is_by<plan::ByGrain>)) call.top.reset();
  return {};
}

Result<> edit_cuts(Draft& draft) {
  plan::Call& call = draft.call;
  const auto& ranking = draft.request.ranking;
  if (!draft.request.thresholds.empty()) return misreading();
  if (!ranking) return {};
  if (call.breakdowns.empty() || (call.measures.empty() && !ranking->measure) ||
      (ranking->measure && !call.entity.empty()))
    return misreading();
  plan::Top top = call.top.value_or(plan::Top{});
  if (ranking->measure) top.measure = TRY(measure_position(draft, *ranking->measure));
  if (!ranking->count && !call.top) return misreading();
  call.top = {ranking->count.value_or(top.count), top.measure, ranking->direction.value_or(top.direction), top.per};
  call.order.clear();
  return {};
}

}  // namespace

Result<> bind_follow_up(Draft& draft, const plan::Plan& previous) {
  Request& request = draft.request;
  if (request.said.has(Joint::alternative, Joint::no_blanks) ||
      (request.ranking && (request.ranking->is_place || request.ranking->is_ordinal)))
    return misreading();
  if (request.asks_whether || request.window || !request.asides.empty() || request.said.has(Joint::all))
    return misreading();
  // "How did we do last quarter" is whole by itself: it asks for a briefing.
  const auto is_period = [](const Step& step) {
    return std::holds_alternative<plan::InPeriod>(step.predicate.condition.node);
  };
  if (request.said.has(Joint::how) && request.said.has(Joint::does) && !request.said.has(Joint::pronoun) &&
      request.outputs.empty() && request.groups.empty() && std::ranges::all_of(request.steps, is_period))
    return misreading();
  // "The second highest" is two rankings, and an edit would reach only one.
  if (previous.calls.size() > 1 && previous.calls.back().top && previous.calls.end()[-2].top) return misreading();
  draft.attempt.earlier.assign(previous.calls.begin(), previous.calls.end() - 1);
  draft.call = previous.calls.back();
  for (const Output& output : request.outputs) {
    const auto* key = std::get_if<Key>(&output.what);
    if (key == nullptr) {
      request.measures.push_back(std::get<Term>(output.what));
    } else if (is_quantity(*key) && draft.call.entity.empty()) {
      request.measures.push_back(term_of(plan::Function::sum, *key->attribute, Term::Form::bare));
    } else if (!key->subject || is_plain(*key->subject)) {
      // "And orders?" may ask for their number, or for a row for each.
      const bool counts = key->subject && key->plural && !request.ranking && draft.either();
      counts ? request.measures.push_back(count_of(*key->subject)) : request.groups.push_back({*key});
    } else {
      request.steps.push_back({.subject = key->subject});
      request.steps.back().subject->scope = {};
    }
  }
  if (request.tweak) TRY(apply_tweak(draft));
  TRY(edit_measures(draft));
  TRY(edit_groups(draft));
  TRY(edit_cuts(draft));
  if (request.measures.empty() && draft.call.entity.empty()) request.measures.emplace_back();
  const std::vector<Step> steps = request.steps;
  if (const Condition added = TRY(bind_steps(draft, steps)); !plan::is_always(added)) TRY(edit_filters(draft, added));
  if (request.comparison) {
    // The side that is compared is in the filter.
    request.steps.clear();
    for (const Condition& part : plan::conjuncts(draft.call.where)) request.steps.push_back({.predicate = {part}});
    TRY(prepare_comparisons(draft));
    for (const Split& group : request.groups) TRY(add_breakdowns(draft, group.key));
    const std::vector<Step> rest = request.steps;
    draft.call.where = TRY(bind_steps(draft, rest));
    TRY(bind_comparisons(draft, {}));
  }
  TRY(bind_order(draft));
  const auto& earlier = draft.attempt.earlier;
  for (std::size_t at = earlier.size(); at-- > 0;) {
    const auto uses_it = [&](const plan::Call& call) {
      return std::ranges::contains(plan::calls_used(call), earlier[at].id);
    };
    if (!uses_it(draft.call) && std::ranges::none_of(earlier, uses_it))
      draft.attempt.earlier.erase(earlier.begin() + static_cast<std::ptrdiff_t>(at));
  }
  draft.assume("the rest is as in the last question");
  return {};
}

}  // namespace crossfoot::language
