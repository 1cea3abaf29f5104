#include "plan/terms.h"

#include <algorithm>

#include "catalog/routes.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

bool is_additive(Function function, bool counts_distinct_too) {
  return starts_at_zero(function) && (counts_distinct_too || function != Function::count_distinct);
}

bool adds_up(const catalog::Formula& formula, bool counts_distinct_too) {
  using catalog::Formula;
  if (const auto* fold = std::get_if<Formula::Fold>(&formula.node))
    return is_additive(fold->function, counts_distinct_too);
  const auto* operation = std::get_if<Formula::Operation>(&formula.node);
  if (operation == nullptr) return false;
  const auto adds = [&](std::size_t side) { return adds_up(operation->operands[side], counts_distinct_too); };
  const auto is_number = [&](std::size_t side) {
    return std::holds_alternative<Decimal>(operation->operands[side].node);
  };
  switch (operation->op) {
    case Operator::sum:
    case Operator::difference: return adds(0) && adds(1);
    case Operator::product: return (adds(0) && is_number(1)) || (is_number(0) && adds(1));
    case Operator::ratio: return adds(0) && is_number(1);
    case Operator::fallback:
      return adds(0) && is_number(1) && std::get<Decimal>(operation->operands[1].node).units == 0;
    case Operator::change: return false;
  }
  std::unreachable();
}

}  // namespace

bool Term::is_level() const {
  return snapshot ||
         std::ranges::any_of(moves, [](const catalog::Move& move) { return move.kind != catalog::Move::Kind::shift; });
}

FieldRef Term::dated(FieldRef ref) const {
  if (ref.id == event_time_id && !time.empty()) ref.id = time;
  return ref;
}

Condition Term::dated(const Condition& condition) const {
  return time.empty() ? condition : with_fields(condition, [&](FieldRef& ref) { ref = dated(ref); });
}

Term term_of(const catalog::Formula::Fold& fold, const catalog::Metric& metric, const Condition& where) {
  Term term{{fold.function, fold.entity, {}, fold.percentile}, fold.time, fold.moves, fold.snapshot, &metric};
  if (!fold.field.empty()) term.aggregate.field = {fold.field};
  for (const std::string& flag : fold.filters)
    term.aggregate.where = all_of(term.aggregate.where, {InSet{{flag}, {true}}});
  term.aggregate.where = all_of(term.aggregate.where, term.dated(where));
  return term;
}

std::vector<Term> terms_of(const Measure& measure, const catalog::Model& model) {
  std::vector<Term> terms;
  for_each_node(measure, [&](const Measure& node) {
    if (const auto* aggregate = std::get_if<Aggregate>(&node.node)) terms.push_back({*aggregate});
    if (const auto* use = std::get_if<Metric>(&node.node)) {
      const catalog::Metric& metric = *model.find_metric(use->id);
      for (const auto* fold : catalog::folds_of(metric.formula)) terms.push_back(term_of(*fold, metric, use->where));
    }
  });
  return terms;
}

std::vector<Term> terms_of(const Call& call, const catalog::Model& model) {
  std::vector<Term> terms;
  if (!call.entity.empty()) terms.push_back({{Function::count, call.entity}});
  for (const Measure& measure : call.measures) terms.append_range(terms_of(measure, model));
  return terms;
}

Strings entities_of(const Call& call, const catalog::Model& model) {
  Strings entities;
  for (const Term& term : terms_of(call, model)) {
    if (!std::ranges::contains(entities, term.aggregate.entity)) entities.push_back(term.aggregate.entity);
  }
  return entities;
}

const catalog::Field* event_time(const catalog::Model& model, const Term& term) {
  return term.time.empty() ? catalog::event_time(model, term.aggregate.entity) : &model.field(term.time);
}

bool is_in_currencies(const catalog::Model& model, const Term& term) {
  const catalog::Field* amount = term.aggregate.field ? model.find_field(term.aggregate.field->id) : nullptr;
  if (amount == nullptr || amount->currency_field.empty() || is_count(term.aggregate.function)) return false;
  // A metric that computes its amounts and names their currency has converted them.
  return term.metric == nullptr || term.metric->currency_sign.empty() || !amount->expression;
}

bool adds_up(const Measure& measure, const catalog::Model& model, bool counts_distinct_too) {
  const auto adds = [&](const Box<Measure>& part) { return adds_up(*part, model, counts_distinct_too); };
  return match(
      measure.node, [&](const Aggregate& aggregate) { return is_additive(aggregate.function, counts_distinct_too); },
      [&](const Metric& use) { return adds_up(model.find_metric(use.id)->formula, counts_distinct_too); },
      [&](const Arithmetic& both) {
        return (both.op == Operator::sum || both.op == Operator::difference) && adds(both.left) && adds(both.right);
      },
      [&](const Windowed& window) { return window.kind == WindowKind::running_total && adds(window.of); },
      [&](const Shifted& shifted) { return adds(shifted.of); }, [](const Nested&) { return false; });
}

}  // namespace crossfoot::plan
