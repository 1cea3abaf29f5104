#include "language/lifts.h"

#include <algorithm>
#include <ranges>

#include "language/draft.h"
#include "language/english.h"
#include "plan/analyses.h"
#include "plan/cadence.h"
#include "plan/frames.h"
#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Model;
using plan::Call;
using plan::Condition;

bool is_whole_answer(const Call& call) {
  return !call.top && call.entity.empty() && (call.having.empty() || call.breakdowns.empty());
}

std::optional<Sides> shifted_sides(const Call& call, catalog::Length back, const Model& model, Date today) {
  const Call plain{.measures = {call.measures[0]}, .breakdowns = call.breakdowns, .where = call.where};
  const plan::InPeriod* period = plan::only_period(call.where);
  if (period == nullptr || !period->from) return std::nullopt;
  const auto periods = plan::against_earlier(plain, back, model, today);
  if (!periods) return std::nullopt;
  return Sides{{.measures = plain.measures, .breakdowns = call.breakdowns, .where = plan::without_periods(call.where)},
               {{periods->first}, {periods->second}}};
}

// The date that the call's period is of, or else its measure's own; empty if it has none.
std::optional<plan::FieldRef> time_of(const Call& call, const Model& model) {
  if (call.shape == plan::Shape::series) return call.breakdowns[0].field;
  if (const plan::InPeriod* period = plan::only_period(call.where)) return period->field;
  const auto is_dated = [&](const plan::Term& term) { return plan::event_time(model, term) != nullptr; };
  return std::ranges::all_of(plan::terms_of(call, model), is_dated) ? std::optional(plan::event_time_ref())
                                                                    : std::nullopt;
}

// The start of the first bucket that the data does not have whole.
Date end_of_data(const Call& call, const plan::FieldRef& time, catalog::TimeUnit unit, const Model& model, Date today) {
  const auto days = plan::days_covered(model, call, time);
  const Date end = days ? days->last.plus(1, Grain::day) : today;
  const int leeway = unit.grain >= Grain::month ? 3 : 0;
  return model.calendar.start_of(std::min(today, end.plus(leeway, Grain::day)), unit);
}

bool count_the_same(const catalog::Formula& a, const catalog::Formula& b) {
  const auto* left = std::get_if<catalog::Formula::Fold>(&a.node);
  const auto* right = std::get_if<catalog::Formula::Fold>(&b.node);
  return left != nullptr && right != nullptr && plan::is_count(left->function) && !left->filters.empty() &&
         std::tie(left->function, left->entity, left->field, left->filters, left->time, left->moves) ==
             std::tie(right->function, right->entity, right->field, right->filters, right->time, right->moves);
}

bool tests_an_event(const Condition& part, const Model& model) {
  const auto* set = std::get_if<plan::InSet>(&part.node);
  const Field* field = set != nullptr ? model.find_field(set->field.id) : nullptr;
  return field != nullptr &&
         (field->role == catalog::Role::flag || std::ranges::all_of(set->values, [&](const Value& value) {
            return std::ranges::contains(field->void_labels, to_text(value));
          }));
}

}  // namespace

std::optional<Sides> sides_compared(const Call& call, const Model& model, Date today, bool needs_order) {
  if (!is_whole_answer(call) || call.shape == plan::Shape::series) return std::nullopt;
  if (call.measures.size() == 1) {
    for (const Condition& part :
         call.breakdowns.size() == 1 && !needs_order ? plan::conjuncts(call.where) : std::span<const Condition>()) {
      const auto* set = std::get_if<plan::InSet>(&part.node);
      if (set == nullptr || set->values.size() != 2 || call.breakdowns[0] != plan::Breakdown{set->field}) continue;
      plan::AllOf others;
      std::ranges::remove_copy(plan::conjuncts(call.where), std::back_inserter(others.parts), part);
      return Sides{{.measures = call.measures, .where = {others}},
                   {{plan::InSet{set->field, {set->values[0]}}}, {plan::InSet{set->field, {set->values[1]}}}}};
    }
    return std::nullopt;
  }
  // Anything after the two figures must be made of them.
  const auto is_of_both = [&](const plan::Measure& measure) {
    const auto* both = std::get_if<plan::Arithmetic>(&measure.node);
    return both != nullptr &&
           std::ranges::is_permutation(std::array{*both->left, *both->right}, std::span(call.measures).first(2));
  };
  if (!std::ranges::all_of(call.measures | std::views::drop(2), is_of_both)) return std::nullopt;
  const auto* third = call.measures.size() > 2 ? &std::get<plan::Arithmetic>(call.measures[2].node) : nullptr;
  plan::Measure subject = third != nullptr ? *third->left : call.measures[0];
  plan::Measure base = third != nullptr ? *third->right : call.measures[1];
  for (const bool is_reversed : {false, true}) {
    const auto* shift = std::get_if<plan::Shifted>(&(is_reversed ? subject : base).node);
    if (shift == nullptr || *shift->of != (is_reversed ? base : subject)) continue;
    auto sides = shifted_sides({.measures = {*shift->of}, .breakdowns = call.breakdowns, .where = call.where},
                               {static_cast<int>(shift->periods), {shift->grain, shift->fiscal}}, model, today);
    if (sides && is_reversed) std::swap(sides->contrast.subject, sides->contrast.base);
    return sides;
  }
  if (own_filter(subject) == nullptr || own_filter(base) == nullptr) return std::nullopt;
  const plan::Contrast contrast{std::exchange(*own_filter(subject), {}), std::exchange(*own_filter(base), {})};
  if (subject != base) return std::nullopt;
  return Sides{{.measures = {subject}, .breakdowns = call.breakdowns, .where = call.where}, contrast};
}

std::optional<Sides> against_previous(const Call& call, const Model& model, Date today) {
  const plan::InPeriod* period = plan::only_period(call.where);
  if (!is_whole_answer(call) || call.measures.size() != 1 || period == nullptr || !period->from || !period->until)
    return std::nullopt;
  catalog::Length back = plan::length_of(*period, model.calendar);
  // "This year" ends today, and is set against last year, not against as many days before it.
  for (const Grain grain : {Grain::month, Grain::quarter, Grain::year}) {
    if (period->until == today.plus(1, Grain::day) && period->from == today.start_of(grain)) back = {1, {grain}};
  }
  if (back.unit.grain == Grain::day && back.count < 7) back.count = 7;
  return shifted_sides(call, back, model, today);
}

std::optional<Sides> against_others(const Call& call) {
  const Condition filter = plan::without_periods(call.where);
  if (!is_whole_answer(call) || plan::conjuncts(filter).size() != 1) return std::nullopt;
  const plan::InPeriod* period = plan::only_period(call.where);
  if (period == nullptr && filter != call.where) return std::nullopt;
  return Sides{{.measures = call.measures,
                .breakdowns = call.breakdowns,
                .where = period != nullptr ? Condition{*period} : Condition()},
               {filter, {plan::Not{filter}}}};
}

std::vector<Call> in_recent_periods(const Call& call, const Model& model, Date today) {
  std::vector<Call> calls;
  const auto time = time_of(call, model);
  if (!time || plan::without_periods(call.where) != call.where) return calls;
  for (const Grain grain : {Grain::quarter, Grain::month, Grain::year}) {
    const Date end = end_of_data(call, *time, {grain}, model, today);
    calls.push_back(call);
    calls.back().where = plan::all_of(call.where, {plan::InPeriod{*time, end.plus(-1, grain), end}});
  }
  return calls;
}

std::optional<Call> as_rate(Call call, const Model& model) {
  if (call.measures.size() != 1) return std::nullopt;
  if (auto* use = std::get_if<plan::Metric>(&call.measures[0].node)) {
    for (const catalog::Metric& rate : model.metrics) {
      const auto* ratio = std::get_if<catalog::Formula::Operation>(&rate.formula.node);
      if (ratio == nullptr || ratio->op != plan::Operator::ratio || rate.unit != catalog::Unit::percent ||
          rate.barred || !count_the_same(ratio->operands[0], model.find_metric(use->id)->formula))
        continue;
      use->id = rate.id;
      return call;
    }
    return std::nullopt;
  }
  const auto* count = std::get_if<plan::Aggregate>(&call.measures[0].node);
  if (count == nullptr || count->function != plan::Function::count || count->field) return std::nullopt;
  plan::AllOf events;
  plan::AllOf others;
  const Condition whole = plan::all_of(call.where, count->where);
  for (const Condition& part : plan::conjuncts(whole))
    (tests_an_event(part, model) ? events : others).parts.push_back(part);
  if (events.parts.size() != 1) return std::nullopt;
  const plan::Aggregate all{plan::Function::count, count->entity};
  call.measures = {{plan::Arithmetic{plan::Operator::ratio,
                                     plan::Measure{plan::Aggregate{all.function, all.entity, {}, {}, events.parts[0]}},
                                     plan::Measure{all}}}};
  call.where = {others};
  return call;
}

Call as_means(Call call) {
  auto* aggregate = call.measures.size() == 1 ? std::get_if<plan::Aggregate>(&call.measures[0].node) : nullptr;
  if (aggregate != nullptr && aggregate->function == plan::Function::sum) aggregate->function = plan::Function::mean;
  return call;
}

std::optional<Call> as_series(Call call, std::optional<Grain> grain, const Model& model) {
  const auto time = time_of(call, model);
  if (!time || call.breakdowns.size() != (call.shape == plan::Shape::series ? 1 : 0))
    return time ? std::optional(call) : std::nullopt;
  if (call.shape == plan::Shape::series)
    return grain && call.breakdowns[0].by != plan::Breakdown{{}, plan::ByGrain{*grain}}.by ? std::nullopt
                                                                                           : std::optional(call);
  const plan::Days days = plan::days_with_data(model, call, *time).value_or(plan::Days());
  const std::int64_t span = days.last.days - days.first.days + 1;
  const plan::InPeriod* period = plan::only_period(call.where);
  const bool is_short =
      period != nullptr && period->from && period->until && period->until->days - period->from->days < 28;
  const bool is_dense = model.entity(plan::entities_of(call, model).front()).rows >= span * 2 / 3;
  const Grain suited = std::max(is_dense || is_short ? Grain::day
                                : span > 365         ? Grain::month
                                                     : Grain::week,
                                plan::cadence_of(model, call, *time));
  call.breakdowns = {{*time, plan::ByGrain{grain.value_or(suited)}}};
  call.shape = plan::Shape::series;
  return call;
}

std::optional<plan::Plan> forecast_of(Call call, const Model& model, Date today) {
  const auto time = time_of(call, model);
  if (!time || !is_whole_answer(call) || call.shape == plan::Shape::yes_no) return std::nullopt;
  const auto* by = call.breakdowns.empty() ? nullptr : std::get_if<plan::ByGrain>(&call.breakdowns[0].by);
  catalog::TimeUnit unit = by != nullptr
                               ? plan::unit_of(*by)
                               : catalog::TimeUnit{std::max(Grain::month, plan::cadence_of(model, call, *time))};
  const plan::InPeriod* asked = plan::only_period(call.where);
  const Date start = end_of_data(call, *time, unit, model, today);
  plan::InPeriod period =
      asked != nullptr
          ? *asked
          : plan::InPeriod{*time, start, model.calendar.plus(start, unit.grain == Grain::day ? 14 : 3, unit)};
  if (!period.from) period.from = start;
  // To a forecast, "this year" is all of it.
  for (const Grain grain : {Grain::year, Grain::quarter, Grain::month}) {
    if (period.until == today.plus(1, Grain::day) && period.from == today.start_of(grain))
      period.until = period.from->plus(1, grain);
  }
  if (!period.until || period.until <= std::min(today, end_of_data(call, *time, {Grain::day}, model, today)))
    return std::nullopt;
  if (by == nullptr && asked != nullptr) unit = plan::length_of(period, model.calendar).unit;
  if (by == nullptr) call.breakdowns.insert(call.breakdowns.begin(), {*time, plan::ByGrain{unit.grain, unit.fiscal}});
  call.where = plan::all_of(plan::without_periods(call.where), {period});
  call.shape = plan::Shape::series;
  return plan::Plan{.calls = {call}, .analysis = {{plan::Forecast{}}}};
}

plan::Measure usual_measure(const Field& field) {
  const bool adds_up = field.role == catalog::Role::additive && !field.role_is_guess && !field.is_level;
  return {
      plan::Aggregate{adds_up ? plan::Function::sum : plan::Function::mean, field.entity, plan::FieldRef{field.id}}};
}

std::vector<plan::Measure> headline_measures(const Model& model, catalog::Policy policy) {
  constexpr std::size_t most_inferred = 6;
  std::vector<plan::Measure> measures;
  const auto add_metric = [&](const catalog::Metric& metric) {
    const plan::Measure measure{plan::Metric{metric.id}};
    if (!metric.barred && time_of({.measures = {measure}}, model)) measures.push_back(measure);
  };
  for (const std::string& id : model.headlines) add_metric(*model.find_metric(id));
  if (!measures.empty()) return measures;
  std::ranges::for_each(model.metrics, add_metric);
  const catalog::Entity* largest = nullptr;
  for (const catalog::Entity& entity :
       measures.empty() ? std::span(model.entities) : std::span<const catalog::Entity>()) {
    if (!entity.barred && catalog::event_time(model, entity.id) != nullptr &&
        (largest == nullptr || entity.rows > largest->rows))
      largest = &entity;
  }
  if (largest != nullptr) {
    std::vector<const Field*> fields = model.fields_of(largest->id);
    std::erase_if(fields, [&](const Field* field) {
      return !field->is_measure() || field->hidden || field->open || policy.denies(*field) ||
             !field->repeated_for.empty() || !field->currency_field.empty() || !field->sensitive_for.empty();
    });
    std::ranges::stable_sort(fields, {}, [](const Field* field) {
      const bool is_chief = std::ranges::any_of(
          name_words(field->name), [](const std::string& word) { return english()["headline_word"].contains(word); });
      return std::tuple(!is_chief, field->role_is_guess, field->role, field->type == catalog::Type::integer);
    });
    for (const Field* field : fields | std::views::take(most_inferred - 1)) measures.push_back(usual_measure(*field));
    measures.push_back({plan::Aggregate{plan::Function::count, largest->id}});
  }
  measures.resize(std::min(measures.size(), most_inferred));
  return measures;
}

}  // namespace crossfoot::language
