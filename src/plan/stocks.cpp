#include "plan/stocks.h"

#include <algorithm>
#include <array>

#include "catalog/routes.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Field;
using catalog::TimeUnit;

// In a table of named things, a date is a fact about each; in any other, it says when a stock was taken.
bool lists_things(const catalog::Entity& entity, const catalog::Model& model) {
  return !entity.label_fields.empty() && (!entity.key.empty() || model.field(entity.label_fields.front()).unique);
}

std::vector<const Field*> times_of(const Field& stock, const catalog::Model& model) {
  if (lists_things(model.entity(stock.entity), model)) return {};
  const Field* usual = catalog::event_time(model, stock.entity);
  auto times = usual != nullptr && usual->entity == stock.entity ? std::vector{usual} : model.fields_of(stock.entity);
  std::erase_if(times, [](const Field* time) {
    return (time->role != catalog::Role::time && time->label_order.empty()) || time->distinct < 2;
  });
  return times;
}

bool refers_to(const FieldRef& ref, const Field& time) {
  return ref.id == time.id || (ref.id == event_time_id && time.is_date());
}

bool has_one_time_in_each(const Field& time, TimeUnit unit, const catalog::Calendar& calendar) {
  if (unit.grain == Grain::day && time.type == catalog::Type::date) return true;
  if (time.stock_dates.empty() || (unit.fiscal && !calendar.fiscal)) return false;
  const auto bucket_of = [&](const Value& date) { return calendar.start_of(*as_date(date), unit); };
  return std::ranges::adjacent_find(time.stock_dates, {}, bucket_of) == time.stock_dates.end();
}

// It must hold for every period of that kind, since a comparison reads earlier ones.
bool has_one_time_in(const Field& time, const InPeriod& period, const catalog::Calendar& calendar) {
  const auto holds_it = [&](TimeUnit unit) {
    return has_one_time_in_each(time, unit, calendar) &&
           period.until <= calendar.plus(calendar.start_of(*period.from, unit), 1, unit);
  };
  return period.from && period.until &&
         std::ranges::any_of(
             std::array{Grain::day, Grain::week, Grain::month, Grain::quarter, Grain::year},
             [&](Grain grain) { return holds_it({grain}) || (grain >= Grain::month && holds_it({grain, true})); });
}

// Whether the groups or the filter keep each of the field's values to a figure of its own.
bool keeps_apart(const Field& time, std::span<const Breakdown> groups, const Condition& where,
                 const catalog::Calendar& calendar) {
  const auto splits = [&](const Breakdown& group) {
    const auto* bucket = std::get_if<ByGrain>(&group.by);
    return refers_to(group.field, time) &&
           (bucket != nullptr ? has_one_time_in_each(time, {bucket->grain, bucket->fiscal}, calendar)
                              : is_by<ByValue>(group));
  };
  const auto pins = [&](const Condition& test) {
    if (tested_field(test) == nullptr || !refers_to(*tested_field(test), time)) return false;
    return match(test.node, [&]<class Test>(const Test& node) {
      if constexpr (std::same_as<Test, InSet>) return node.values.size() == 1;
      if constexpr (std::same_as<Test, InPeriod>) return has_one_time_in(time, node, calendar);
      if constexpr (requires { node.comparator; }) return node.comparator == Comparator::equal;
      return false;
    });
  };
  return std::ranges::any_of(groups, splits) || std::ranges::any_of(conjuncts(where), pins);
}

}  // namespace

std::set<const Field*> stock_times(const Call& call, const catalog::Model& model, Function function) {
  std::set<const Field*> times;
  const auto visit = [&](this const auto& self, const Measure& measure, std::vector<Breakdown> groups) -> void {
    if (const auto* aggregate = std::get_if<Aggregate>(&measure.node)) {
      const Field* stock = aggregate->field ? model.find_field(aggregate->field->id) : nullptr;
      if (stock == nullptr || !stock->is_level || aggregate->function != function) return;
      for (const Field* time : times_of(*stock, model)) {
        if (!keeps_apart(*time, groups, all_of(call.where, aggregate->where), model.calendar)) times.insert(time);
      }
      return;
    }
    const auto* nested = std::get_if<Nested>(&measure.node);
    if (nested != nullptr && nested->function != Function::sum) groups.append_range(nested->per);
    if (is_window<WindowKind::running_total>(measure)) groups.clear();
    with_parts(measure, [&](const Measure& part) { return self(part, groups), part; });
  };
  for (const Measure& measure : call.entity.empty() ? std::span(call.measures) : std::span<const Measure>())
    visit(measure, call.breakdowns);
  return times;
}

bool takes_stock(const Call& call, const catalog::Model& model) {
  const Call whole{.measures = call.measures, .where = call.where};
  return adds_stock_over_time(whole, model) && !adds_stock_over_time(call, model);
}

bool speaks_of(const Call& call, const Field& time) {
  const auto is_it = [&](const FieldRef& ref) { return refers_to(ref, time); };
  const auto tests_it = [&](const Condition& where) {
    return has_test(where,
                    [&](const Condition& test) { return tested_field(test) != nullptr && is_it(*tested_field(test)); });
  };
  return tests_it(call.where) || std::ranges::any_of(call.breakdowns, is_it, &Breakdown::field) ||
         std::ranges::any_of(aggregates_of(call), tests_it, &Aggregate::where);
}

}  // namespace crossfoot::plan
