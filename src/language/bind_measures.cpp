// Gives each measure its function and its rows.
#include <algorithm>
#include <utility>

#include "catalog/routes.h"
#include "core/enums.h"
#include "language/draft.h"
#include "language/rule.h"
#include "plan/columns.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;
using plan::Function;
using Term = Measure::Term;

Strings grouped_entities(const Draft& draft) {
  Strings entities;
  for (const Split& group : draft.request.groups) {
    if (const catalog::Entity* entity = entity_of(group.key, draft.model())) entities.push_back(entity->id);
  }
  return entities;
}

// Whether each group is one row of the entity, or of a child of it, so that a total and an average are the same.
bool groups_are_rows(const Draft& draft, const std::string& entity) {
  return std::ranges::any_of(draft.request.groups, [&](const Split& group) {
    const catalog::Entity* rows = rows_of(group.key, draft.model());
    const bool may_repeat = group.key.attribute && !group.key.attribute->field->unique;
    return rows != nullptr && !may_repeat && catalog::reaches(draft.model(), rows->id, entity);
  });
}

// `stated` is the function of the measure before: "average fare and tip".
Function bare_function(Draft& draft, const Term& term, const Field& field, std::optional<Function> stated) {
  const Request& request = draft.request;
  const bool is_one_row = groups_are_rows(draft, field.entity) || picks_one_row(request, draft.model(), field.entity);
  const bool is_ranked = request.ranking && request.ranking->measure == term;
  const Function extreme =
      is_ranked && request.ranking->direction == plan::Direction::ascending ? Function::min : Function::max;
  if (field.role == Role::time) return extreme;
  // "Top drivers by trip fare" adds their fares up; "the driver with the highest trip fare" may not.
  if (is_ranked && term.is_of_rows &&
      (term.is_single || field.role != Role::additive || (!request.ranking->ranked && draft.either())))
    return extreme;
  // Who "sells more" need not charge more.
  draft.guess_if(term.is_amount && request.comparison && field.name.ends_with("price"));
  const bool is_total = (field.role == Role::additive && (!field.role_is_guess || !is_one_row)) ||
                        (field.role_is_guess && request.said.has(Joint::overall));
  std::vector<Function> rivals{is_total ? Function::sum : Function::mean};
  if (field.role_is_guess && !is_one_row && !request.said.has(Joint::overall)) rivals = {Function::sum, Function::mean};
  // What one has "the most" of, or "more than 5" of, is an amount.
  if (field.role_is_guess && field.is_measure() && (term.is_amount || draft.request.window)) rivals = {Function::sum};
  // The best paid depot is not the one with the largest payroll.
  const bool is_weighed = is_ranked || request.comparison || request.said.has(Joint::compare, Joint::versus) ||
                          std::ranges::contains(request.thresholds, term, &Having::measure);
  if ((is_weighed || (request.groups.empty() && !request.steps.empty())) && !is_one_row &&
      is_named(field, "pay_noun") && !request.said.has(Joint::overall))
    rivals = {Function::mean, Function::sum};
  if (stated && !std::ranges::contains(rivals, *stated)) rivals.insert(rivals.begin(), *stated);
  // "The depot with the highest price" may mean its average or its dearest.
  if (is_ranked && !request.ranking->ranked && !is_one_row && rivals.back() == Function::mean)
    rivals.push_back(extreme);
  if (is_one_row) rivals.resize(1);
  if (request.said.has(Joint::on_average)) return Function::mean;

  // "Depots with a price over 5" may mean any such row.
  const bool is_judged = std::ranges::contains(request.thresholds, term, &Having::measure);
  draft.guess_if(field.role != Role::additive && !term.is_amount && !is_one_row &&
                 (is_judged || (request.groups.empty() && (term.plural || !request.mentions().empty()))));
  const Function function = draft.one_of(rivals);
  if (rivals.size() > 1 && !stated && !is_ranked) draft.attempt.functions[field.id] = name_of(function);
  if (!is_one_row || function == Function::sum)
    draft.assume(fmt("{} is {}", field.name, function == Function::sum ? "summed" : "averaged"));
  return function;
}

// "Count" alone counts the rows that the question mentions, or else the nearest that all its words describe.
Result<std::string> entity_to_count(Draft& draft) {
  const catalog::Model& model = draft.model();
  Strings described = grouped_entities(draft);
  for (const Step& step : draft.request.steps) {
    if (step.subject) described.push_back(step.subject->entity->id);
    if (!step.link || step.is_spent) described.append_range(tested_entities(step.predicate.condition, model));
  }
  if (const auto& window = draft.request.window; window && window->part)
    described.append_range(tested_entities(window->part->condition, model));
  Strings rivals;
  for (const catalog::Entity& entity : model.entities) {
    if (reaches_all(model, {entity.id}, described) && !groups_are_rows(draft, entity.id)) rivals.push_back(entity.id);
  }
  const auto keep = [&](const Strings& wanted) {
    if (std::ranges::find_first_of(rivals, wanted) != rivals.end())
      std::erase_if(rivals, [&](const std::string& id) { return !std::ranges::contains(wanted, id); });
  };
  for (const Step& step : draft.request.steps) keep(step.link ? step.link->hinted : Strings());
  // "The most common colour" is that of most of the things that have one.
  if (!draft.request.mentions().empty() || draft.request.ranking || draft.request.window ||
      draft.request.said.has(Joint::chart, Joint::spread, Joint::there))
    keep(described);
  if (rivals.empty()) return misreading();
  return draft.one_of(rivals);
}

// "Drivers by port" cannot split drivers, but it can count the different drivers among the trips to each port.
void count_through_children(Draft& draft, plan::Aggregate& count) {
  const catalog::Model& model = draft.model();
  const Strings grouped = grouped_entities(draft);
  if (reaches_all(model, {count.entity}, grouped)) return;
  const catalog::Entity& counted = model.entity(count.entity);
  const Strings bridges = evoked_among(draft.request.steps, catalog::nearest_children(model, grouped, count.entity));
  if (bridges.empty() || (count.field ? count.function != Function::count_distinct : counted.key.empty())) return;
  count = {Function::count_distinct,
           draft.one_of(bridges),
           count.field.value_or(plan::FieldRef{counted.key}),
           {},
           count.where};
  draft.assume(fmt("counted through {}, so one {} can be in several groups", plural(model.entity(count.entity).name),
                   counted.name));
}

// "Average fare of drivers" may be that of their trips, or of their totals.
std::optional<Key> mentioned_unit(Draft& draft, const plan::Aggregate& aggregate) {
  const auto mentions = draft.request.mentions();
  if (mentions.empty() || plan::starts_at_zero(aggregate.function)) return std::nullopt;
  const Key unit{.subject = mentions.front()};
  const bool is_own = rows_of(unit, draft.model()) != nullptr &&
                      catalog::reaches(draft.model(), unit.subject->entity->id, aggregate.entity);
  if (is_own || draft.model().field(aggregate.field->id).role != Role::additive) {
    // The age of drivers is not that of their vans.
    draft.guess_if(!is_own && (unit.subject->key != nullptr ||
                               is_named(draft.model().field(aggregate.field->id), "intrinsic_noun")));
    return std::nullopt;
  }
  return draft.either() ? std::optional(unit) : std::nullopt;
}

Result<plan::Measure> bind_metric(const Term& term, bool keeps_scope) {
  if (keeps_scope && term.scope.year_guessed) return misreading();
  return plan::Measure{plan::Metric{term.metric->id, keeps_scope ? term.scope.condition : plan::Condition{}}};
}

// A threshold as the measure's figures are held: 30% is 0.3.
std::optional<Decimal> as_figure(const Number& number, const plan::Measure& measure, const catalog::Model& model) {
  if (const auto* use = std::get_if<plan::Metric>(&measure.node)) {
    const catalog::Metric& metric = *model.find_metric(use->id);
    const Field like{.unit = metric.unit, .currency_sign = metric.currency_sign};
    return number.mark == "%" && metric.unit != catalog::Unit::percent ? std::nullopt
                                                                       : as_stored(number.values[0], number.mark, like);
  }
  const auto* aggregate = std::get_if<plan::Aggregate>(&measure.node);
  if (aggregate != nullptr && !plan::is_count(aggregate->function))
    return as_stored(number.values[0], number.mark, model.field(aggregate->field->id));
  return number.mark.empty() ? std::optional(number.values[0]) : std::nullopt;
}

Result<plan::Measure> bind_term(Draft& draft, const Term& term, std::optional<Function> stated, bool keeps_scope);

Result<plan::Measure> bind_nested(Draft& draft, const Term& term, bool keeps_scope) {
  if (term.per.empty()) return misreading();
  Term inner = term;
  inner.outer.reset();
  inner.per.clear();
  // The inner measure is split by both.
  Draft within{draft.request, draft.attempt, {}, 0, draft.times, true};
  for (const Key& key : term.per) within.request.groups.push_back({key});
  within.call.measures = {TRY(bind_term(within, inner, {}, keeps_scope))};
  for (const Key& key : term.per) TRY(add_breakdowns(within, key));
  const Key& last = term.per.back();
  // An average for each day would be expected to take in the days with nothing.
  const catalog::Field* time =
      last.grain == Grain::day ? plan::event_time(draft.model(), within.terms().front()) : nullptr;
  const auto days = time != nullptr && as_date(time->min) ? as_date(time->max)->days - as_date(time->min)->days + 1 : 0;
  draft.guess_if(*term.outer != Function::max && time != nullptr &&
                 time->distinct < (time->type == catalog::Type::date ? days : 10 * days));
  draft.assume(fmt("any {} with no rows is left out",
                   last.subject ? (last.subject->key != nullptr ? last.subject->key->name : last.subject->entity->name)
                   : last.grain ? std::string(name_of(*last.grain))
                   : last.attribute ? last.attribute->field->name
                                    : "period"));
  return plan::Measure{plan::Nested{*term.outer, within.call.measures.front(), within.call.breakdowns}};
}

Result<plan::Measure> bind_term(Draft& draft, const Term& term, std::optional<Function> stated, bool keeps_scope) {
  if (term.outer) return bind_nested(draft, term, keeps_scope);
  if (term.op) {
    const Term& left = term.operands[0];
    const bool shares_function = left.form == Term::Form::stated && !left.op && left.metric == nullptr &&
                                 !plan::is_count(left.aggregate.function) && !left.aggregate.percentile;
    const plan::Measure first = TRY(bind_term(draft, left, stated, true));
    plan::Measure whole{plan::Arithmetic{
        *term.op, first,
        TRY(bind_term(draft, term.operands[1], shares_function ? left.aggregate.function : stated, true))}};
    // "Fare minus unit cost" would take one average from a total.
    const auto means = std::ranges::count(plan::aggregates_of(whole), Function::mean, &plan::Aggregate::function);
    draft.guess_if(means == 1 && std::ranges::contains(term.operands, Term::Form::bare, &Term::form));
    return whole;
  }
  if (term.metric != nullptr) return bind_metric(term, keeps_scope);
  // "Highest takings" may be the best row or the best month.
  draft.guess_if(term.names_metric_too);
  plan::Aggregate aggregate = term.aggregate;
  if (aggregate.entity.empty()) aggregate.entity = TRY(entity_to_count(draft));

  if (term.form == Term::Form::bare)
    aggregate.function = bare_function(draft, term, draft.model().field(aggregate.field->id), stated);

  // Fractions such as discounts make no total.
  const Field* summed =
      aggregate.function == Function::sum && !term.spelt_out ? &draft.model().field(aggregate.field->id) : nullptr;
  draft.guess_if(summed != nullptr && summed->role == Role::non_additive && summed->type != catalog::Type::integer &&
                 as_double(summed->max) <= 1.0);
  draft.attempt.says_total |= summed != nullptr && summed->is_level;
  draft.attempt.says_latest |= term.is_latest;
  // "Highest fare by depot" may ask which depot takes the most.
  if (term.form == Term::Form::peak && !std::ranges::all_of(draft.request.groups, &Split::each))
    draft.guess_if(draft.model().field(aggregate.field->id).role == Role::additive);
  // Where each row has a count of its own, that may be what is asked for.
  for (const Field* field : aggregate.field || (term.counted && term.counted->subject->is_generic)
                                ? std::vector<const Field*>()
                                : draft.model().fields_of(aggregate.entity)) {
    if (field->name == "count" && field->role == Role::additive && term.counted && draft.either())
      aggregate = {Function::sum, aggregate.entity, plan::FieldRef{field->id}};
  }
  if (plan::is_count(aggregate.function)) count_through_children(draft, aggregate);
  if (keeps_scope) aggregate.where = plan::all_of(aggregate.where, term.scope.condition);
  if (keeps_scope && term.scope.year_guessed) return misreading();
  if (const auto unit = mentioned_unit(draft, aggregate)) {
    Term total = term;
    total.outer = std::exchange(total.aggregate.function, Function::sum);
    total.form = Term::Form::stated;
    total.per = {*unit};
    return bind_nested(draft, total, keeps_scope);
  }
  return plan::Measure{aggregate};
}

std::int64_t add_measure(Draft& draft, const plan::Measure& measure) {
  auto& all = draft.call.measures;
  if (!std::ranges::contains(all, measure)) all.push_back(measure);
  return std::ranges::find(all, measure) - all.begin();
}

// "Top 5 depots", by what? A model's first metric is its headline figure.
Result<> guess_measure(Draft& draft) {
  const Strings grouped = grouped_entities(draft);
  std::vector<plan::Measure> rivals;
  const auto reaches_groups = [&](const std::string& entity) { return reaches_all(draft.model(), {entity}, grouped); };
  ++draft.attempt.fallbacks;
  for (const catalog::Metric& metric : draft.model().metrics) {
    if (metric.barred ||
        !std::ranges::all_of(catalog::folds_of(metric.formula), reaches_groups, &catalog::Formula::Fold::entity))
      continue;
    if (rivals.size() < 8) rivals.push_back({plan::Metric{metric.id}});
    if (&metric != draft.model().metrics.data()) continue;
    draft.assume(fmt("no measure is named, so it is {}, the model's first metric", metric.name));
    return add_measure(draft, rivals.front()), Result<>();
  }
  for (const bool takings_first : {true, false}) {
    for (const Field& field : draft.model().fields) {
      if (field.role == Role::additive && !field.hidden && is_named(field, "takings_noun") == takings_first &&
          reaches_groups(field.entity) && rivals.size() < 8)
        rivals.push_back({plan::Aggregate{Function::sum, field.entity, plan::FieldRef{field.id}}});
    }
  }
  for (const catalog::Entity& entity : draft.model().entities) {
    if (reaches_groups(entity.id) && rivals.size() < 8) rivals.push_back({plan::Aggregate{Function::count, entity.id}});
  }
  if (rivals.empty()) return misreading();
  draft.guess_if(true);
  add_measure(draft, draft.one_of(rivals));
  return {};
}

std::unexpected<Error> names_no_measure() {
  return fail(ErrorCode::unknown_id, "The question names nothing to add up, average or count.");
}

// "How much is overdue" is offered as each amount of money that could be meant.
Result<> offer_amounts(Draft& draft) {
  std::vector<plan::Measure> rivals;
  for (const Field& field : draft.model().fields) {
    if (is_amount_of_money(field) && rivals.size() < 4)
      rivals.push_back({plan::Aggregate{Function::sum, field.entity, plan::FieldRef{field.id}}});
  }
  if (rivals.empty() || !draft.model().metrics.empty()) return names_no_measure();
  draft.guess_if(true);
  add_measure(draft, draft.one_of(rivals));
  return {};
}

}  // namespace

Result<std::int64_t> measure_position(Draft& draft, const Term& term) {
  // "Average fare by depot, sorted by fare" means that average.
  for (const plan::Measure& measure :
       term.form == Term::Form::bare ? std::span(draft.call.measures) : std::span<plan::Measure>()) {
    const auto* aggregate = std::get_if<plan::Aggregate>(&measure.node);
    if (aggregate != nullptr && aggregate->field == term.aggregate.field && !plan::is_count(aggregate->function))
      return &measure - draft.call.measures.data();
  }
  const auto counts = [&](const plan::Measure& measure) {
    const auto terms = plan::terms_of(measure, draft.model());
    return terms.size() == 1 && plan::is_count(terms[0].aggregate.function);
  };
  if (term == Term{} && std::ranges::count_if(draft.call.measures, counts) == 1)
    return std::ranges::find_if(draft.call.measures, counts) - draft.call.measures.begin();
  return add_measure(draft, TRY(bind_term(draft, term, {}, true)));
}

Result<> bind_measures(Draft& draft) {
  const Request& request = draft.request;
  std::optional<Function> stated;
  for (const Term& term : request.measures) {
    // "Ports with over 5 ships, and the count".
    const auto judged_by = !request.thresholds.empty() ? request.thresholds.front().measure
                           : request.ranking           ? request.ranking->measure
                                                       : std::nullopt;
    const bool is_that_count = term == Term{} && judged_by && judged_by->counted;
    add_measure(draft, TRY(bind_term(draft, is_that_count ? *judged_by : term, stated, true)));
    if (term.form == Term::Form::bare) continue;
    const bool can_be_shared = !term.op && !term.outer && term.metric == nullptr &&
                               !plan::is_count(term.aggregate.function) && !term.aggregate.percentile;
    stated = can_be_shared ? std::optional(term.aggregate.function) : std::nullopt;
  }
  if (request.ranking && request.ranking->measure)
    draft.ranked = TRY(measure_position(draft, *request.ranking->measure));
  for (const Having& having : request.thresholds) {
    const std::int64_t position = TRY(measure_position(draft, having.measure));
    if (mixes_scales(having.bounds) &&
        plan::columns_of({.measures = {draft.call.measures[position]}}, draft.model())[0].unit ==
            catalog::Unit::percent)
      return misreading();
    for (const auto& [comparator, number] : having.bounds.limits) {
      const auto value = as_figure(number, draft.call.measures[position], draft.model());
      if (!value) return misreading();
      draft.call.having.push_back({position, comparator, *value});
    }
  }
  if (!draft.call.measures.empty()) return {};
  if (request.ranking || request.comparison || (request.said.has(Joint::compare) && !request.groups.empty()))
    return guess_measure(draft);
  return request.said.has(Joint::how_much) && !request.steps.empty() ? offer_amounts(draft) : names_no_measure();
}

}  // namespace crossfoot::language
