// Gives each measure its function and its rows.
#include <algorithm>

#include "catalog/routes.h"
#include "language/draft.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;
using plan::Function;
using Term = Measure::Term;

std::vector<Group::Key> all_keys(const Request& request) {
  std::vector<Group::Key> keys = request.head ? request.head->group.keys : std::vector<Group::Key>();
  for (const Request::Key& group : request.groups) keys.push_back(group.key);
  return keys;
}

std::optional<std::string> entity_of(const Group::Key& key) {
  if (key.attribute) return key.attribute->field->entity;
  return key.subject ? std::optional(key.subject->entity->id) : std::nullopt;
}

Strings grouped_entities(const Request& request) {
  Strings entities;
  for (const Group::Key& key : all_keys(request)) {
    if (const auto entity = entity_of(key)) entities.push_back(*entity);
  }
  return entities;
}

// Whether each group is one row of the entity, so that a total and an average are the same.
bool groups_are_rows(const Request& request, const catalog::Entity& entity) {
  return std::ranges::any_of(all_keys(request), [&](const Group::Key& key) {
    if (entity_of(key) != entity.id) return false;
    return key.attribute ? key.attribute->field->unique && !key.attribute->field->is_date()
                         : key.subject->key == nullptr || key.subject->key->unique;
  });
}

bool picks_one_row(const Request& request, const catalog::Model& model, const std::string& entity) {
  return std::ranges::any_of(request.filters, [&](const Request::Filter& filter) {
    const auto* set = std::get_if<plan::InSet>(&filter.predicate.condition.node);
    return set != nullptr && set->values.size() == 1 && model.field(set->field.id).unique &&
           model.field(set->field.id).entity == entity;
  });
}

// Whether the question keeps each of the field's dates, months or years to a figure of its own.
bool keeps_apart(const Draft& draft, const Field& time) {
  constexpr auto days_in = std::to_array({1, 7, 31, 92, 366});
  const double spacing = as_date(time.min) ? 1.2 * (as_date(time.max)->days - as_date(time.min)->days) /
                                                 static_cast<double>(time.distinct - 1)
                         : time.is_year()  ? 366
                                           : 31;
  const auto splits = [&](const Group::Key& key) {
    if (key.subject || key.part || (key.attribute && key.attribute->field != &time)) return false;
    return key.grain ? days_in.at(static_cast<std::size_t>(*key.grain)) <= spacing : !time.is_date() || spacing > 27;
  };
  const auto pins = [&](const Request::Filter& filter) {
    const auto* set = std::get_if<plan::InSet>(&filter.predicate.condition.node);
    const auto* period = std::get_if<plan::InPeriod>(&filter.predicate.condition.node);
    if (set != nullptr) return set->field.id == time.id && set->values.size() == 1;
    return period != nullptr && period->from && period->until && period->until->days - period->from->days <= spacing;
  };
  return std::ranges::any_of(all_keys(draft.request), splits) || std::ranges::any_of(draft.request.filters, pins);
}

// In a table of named things, a date is a fact about each; in any other, it says when a level was taken.
bool adds_levels_over_time(const Draft& draft, const Field& level) {
  const catalog::Entity& entity = draft.model().entity(level.entity);
  if (!level.is_level || (!entity.label_fields.empty() &&
                          (!entity.key.empty() || draft.model().field(entity.label_fields.front()).unique)))
    return false;
  return std::ranges::any_of(draft.model().fields_of(level.entity), [&](const Field* time) {
    return (time->role == Role::time || !time->label_order.empty()) && time->distinct > 1 && !keeps_apart(draft, *time);
  });
}

// `stated` is the function of the measure before: "average fare and tip".
Function bare_function(Draft& draft, const Term& term, const Field& field, std::optional<Function> stated) {
  const Request& request = draft.request;
  const bool is_one_row = groups_are_rows(request, draft.model().entity(field.entity)) ||
                          picks_one_row(request, draft.model(), field.entity);
  std::vector<Function> rivals{field.role == Role::additive && (!field.role_is_guess || !is_one_row) ? Function::sum
                                                                                                     : Function::mean};
  if (field.role_is_guess && !is_one_row) rivals = {Function::sum, Function::mean};
  if (stated && !std::ranges::contains(rivals, *stated)) rivals.insert(rivals.begin(), *stated);
  // "The depot with the highest price" may mean its average or its dearest.
  const bool is_extreme =
      request.rank_by && request.rank_by->direction && !request.rank_by->count && request.rank_by->measure == term;
  if (is_extreme && !is_one_row && rivals.back() == Function::mean)
    rivals.push_back(request.rank_by->direction == plan::Direction::descending ? Function::max : Function::min);
  if (is_one_row) rivals.resize(1);

  // "The fares of the trips" may ask for a list, and "depots with a price over 5" for any such row.
  const bool is_of_own_rows = std::ranges::any_of(request.mentions, [&](const Subject& subject) {
    return subject.entity->id == field.entity && plan::is_always(subject.scope.condition);
  });
  const bool is_ungrouped = !request.head && request.groups.empty();
  const bool is_judged = std::ranges::contains(request.thresholds, term, &Having::measure);

  const bool may_mean_rows = field.role == Role::additive
                                 ? is_ungrouped && is_of_own_rows
                                 : is_judged || (is_ungrouped && (term.plural || !request.mentions.empty()));
  draft.is_guess |= may_mean_rows && !is_one_row;
  const Function function = draft.one_of(rivals);
  draft.assume(fmt("{} is {}", field.name, function == Function::sum ? "summed" : "averaged"));
  return function;
}

// "Count" alone counts the rows that the question mentions, or else those that all its groups describe.
Result<std::string> entity_to_count(Draft& draft) {
  if (!draft.request.mentions.empty()) return misreading();
  const Strings grouped = grouped_entities(draft.request);
  Strings rivals;
  for (const catalog::Entity& entity : draft.model().entities) {
    if (std::ranges::all_of(
            grouped, [&](const std::string& other) { return catalog::reaches(draft.model(), entity.id, other); }))
      rivals.push_back(entity.id);
  }
  if (rivals.empty()) return misreading();
  return draft.one_of(rivals);
}

// "Drivers by port" cannot split drivers, but it can count the different drivers among the trips to each port.
void count_through_children(Draft& draft, plan::Aggregate& count) {
  const catalog::Model& model = draft.model();
  const Strings grouped = grouped_entities(draft.request);
  if (std::ranges::all_of(grouped,
                          [&](const std::string& other) { return catalog::reaches(model, count.entity, other); }))
    return;
  const catalog::Entity& counted = model.entity(count.entity);
  const Strings bridges = catalog::nearest_children(model, grouped, count.entity);
  if (bridges.empty() || (count.field ? count.function != Function::count_distinct : counted.key.empty())) return;
  count = {Function::count_distinct,
           draft.one_of(bridges),
           count.field.value_or(plan::FieldRef{counted.key}),
           {},
           count.where};
  draft.assume(fmt("counted through {}, so one {} can be in several groups", plural(model.entity(count.entity).name),
                   counted.name));
}

Result<> check_mentions(Draft& draft, const plan::Aggregate& aggregate) {
  for (const Subject& subject : draft.request.mentions) {
    if (!catalog::reaches(draft.model(), aggregate.entity, subject.entity->id)) return misreading();
    const bool is_own = subject.entity->id == aggregate.entity && (subject.key == nullptr || subject.key->unique);
    if (is_own) continue;
    if (aggregate.field) draft.distances[aggregate.field->id] = 1;
    if (!plan::starts_at_zero(aggregate.function) && draft.model().field(aggregate.field->id).role == Role::additive) {
      return fail(ErrorCode::unsupported,
                  "This version of Crossfoot has no operation for an average, or the like, of totals.");
    }
    draft.is_guess |= !plan::starts_at_zero(aggregate.function) && subject.key != nullptr;
  }
  return {};
}

Result<plan::Measure> bind_metric(Draft& draft, const Term& term, bool keeps_scope) {
  if (keeps_scope && term.scope.year_guessed) return misreading();
  plan::Measure measure{plan::Metric{
      term.metric->id, plan::all_of(term.aggregate.where, keeps_scope ? term.scope.condition : plan::Condition{})}};
  for (const plan::Term& part : plan::terms_of(measure, draft.model())) {
    for (const Subject& subject : draft.request.mentions) {
      if (!catalog::reaches(draft.model(), part.aggregate.entity, subject.entity->id)) return misreading();
    }
  }
  return measure;
}

// A threshold as the measure's figures are held: 30% is 0.3.
std::optional<Decimal> as_figure(const Number& number, const plan::Measure& measure, const catalog::Model& model) {
  if (const auto* use = std::get_if<plan::Metric>(&measure.node)) {
    const catalog::Metric& metric = *model.find_metric(use->id);
    Field like{.unit = metric.unit, .currency_sign = metric.currency_sign};
    if (metric.unit == catalog::Unit::percent) like.max = whole(1);
    return number.mark == "%" && metric.unit != catalog::Unit::percent ? std::nullopt
                                                                       : as_stored(number.values[0], number.mark, like);
  }
  const auto* aggregate = std::get_if<plan::Aggregate>(&measure.node);
  if (aggregate != nullptr && !plan::is_count(aggregate->function))
    return as_stored(number.values[0], number.mark, model.field(aggregate->field->id));
  return number.mark.empty() ? std::optional(number.values[0]) : std::nullopt;
}

Result<plan::Measure> bind_term(Draft& draft, const Term& term, std::optional<Function> stated, bool keeps_scope) {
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
    draft.is_guess |= means == 1 && std::ranges::contains(term.operands, Term::Form::bare, &Term::form);
    return whole;
  }
  if (term.metric != nullptr) return bind_metric(draft, term, keeps_scope);
  // "Highest takings" may be the best row or the best month.
  draft.is_guess |= term.names_metric_too;
  plan::Aggregate aggregate = term.aggregate;
  if (aggregate.entity.empty()) aggregate.entity = TRY(entity_to_count(draft));
  if (aggregate.field) draft.distances.emplace(aggregate.field->id, 0);
  if (term.form == Term::Form::bare)
    aggregate.function = bare_function(draft, term, draft.model().field(aggregate.field->id), stated);
  draft.is_guess |= aggregate.function == Function::sum && !term.spelt_out &&
                    adds_levels_over_time(draft, draft.model().field(aggregate.field->id));
  // "Highest fare by depot" may ask which depot takes the most.
  if (term.form == Term::Form::peak && !draft.request.groups.empty())
    draft.is_guess |= draft.model().field(aggregate.field->id).role == Role::additive;
  if (plan::is_count(aggregate.function)) count_through_children(draft, aggregate);
  if (keeps_scope) aggregate.where = plan::all_of(aggregate.where, term.scope.condition);
  if (keeps_scope && term.scope.year_guessed) return misreading();
  TRY(check_mentions(draft, aggregate));
  return plan::Measure{aggregate};
}

std::int64_t add_measure(Draft& draft, const plan::Measure& measure) {
  auto& all = draft.call.measures;
  if (!std::ranges::contains(all, measure)) all.push_back(measure);
  return std::ranges::find(all, measure) - all.begin();
}

// "Trips by depot" is a count; "trips by trip id and date" is a list.
bool is_category(const Request::Key& group) {
  const auto& attribute = group.key.attribute;
  return !attribute || (attribute->field->role != Role::identifier && !attribute->field->unique);
}

// "Top 5 depots", by what?
Result<> guess_measure(Draft& draft) {
  const std::string ranked = entity_of(draft.request.head->group.keys.front()).value_or("");
  std::vector<plan::Measure> rivals;
  const auto reaches_head = [&](const std::string& entity) {
    return ranked.empty() || catalog::reaches(draft.model(), entity, ranked);
  };
  for (const catalog::Metric& metric : draft.model().metrics) {
    if (!metric.barred && rivals.size() < 8 &&
        std::ranges::all_of(catalog::folds_of(metric.formula), reaches_head, &catalog::Formula::Fold::entity))
      rivals.push_back({plan::Metric{metric.id}});
  }
  for (const Field& field : draft.model().fields) {
    if (field.role == Role::additive && !field.hidden && reaches_head(field.entity) && rivals.size() < 8)
      rivals.push_back({plan::Aggregate{Function::sum, field.entity, plan::FieldRef{field.id}}});
  }
  for (const catalog::Entity& entity : draft.model().entities) {
    if (reaches_head(entity.id) && rivals.size() < 8) rivals.push_back({plan::Aggregate{Function::count, entity.id}});
  }
  draft.is_guess = true;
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
  return add_measure(draft, TRY(bind_term(draft, term, {}, true)));
}

Result<> bind_measures(Draft& draft) {
  const Request& request = draft.request;
  std::optional<Function> stated;
  for (const Term& term : request.measures) {
    // "Trips in Oslo" may as well be a list.
    draft.is_guess |= term.form == Term::Form::bare_subject && request.groups.empty();
    add_measure(draft, TRY(bind_term(draft, term, stated, request.measures.size() > 1)));
    draft.is_guess |= term.form == Term::Form::bare_subject && !std::ranges::all_of(request.groups, is_category);
    if (term.form == Term::Form::bare) continue;
    stated = term.op || plan::is_count(term.aggregate.function) || term.aggregate.percentile
                 ? std::nullopt
                 : std::optional(term.aggregate.function);
  }
  // "Fare of the top 5 depots" may be one total; "the tolls of the depot with the most trips" asks for one thing of
  // another.
  draft.is_guess |= request.head && !request.measures.empty();
  if (request.rank_by) draft.ranked = TRY(measure_position(draft, request.rank_by->measure));
  for (const Having& having : request.thresholds) {
    const std::int64_t position = TRY(measure_position(draft, having.measure));
    const auto value = as_figure(having.number, draft.call.measures[position], draft.model());
    if (!value) return misreading();
    draft.call.having.push_back({position, having.comparator, *value});
  }
  if (!draft.call.measures.empty()) return {};
  if (request.head) return guess_measure(draft);
  return fail(ErrorCode::unknown_id, "The question names nothing to add up, average or count.");
}

}  // namespace crossfoot::language
