#include "plan/binding.h"

#include <algorithm>

#include "plan/frames.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Field;
using catalog::Model;
using catalog::Route;

bool takes(const Route& route, std::string_view join) {
  return std::ranges::contains(route, join, &catalog::Join::from);
}

Strings telling_joins(const std::vector<Route>& ways) {
  Strings joins;
  for (const Route& way : ways) {
    const auto telling = std::ranges::find_if(way, [&](const catalog::Join* join) {
      return std::ranges::count_if(ways, [&](const Route& other) { return takes(other, join->from); }) == 1;
    });
    if (telling != way.end()) joins.push_back((*telling)->from);
  }
  return joins;
}

}  // namespace

std::optional<Days> days_in_scope(const Model& model, const Call& call, const FieldRef& ref) {
  auto days = days_with_data(model, call, ref);
  const auto period = period_of(call, ref);
  if (!days || !period) return days;
  if (period->from) days->first = std::max(days->first, *period->from);
  if (period->until) days->last = std::min(days->last, period->until->plus(-1, Grain::day));
  return days->first <= days->last ? days : std::nullopt;
}

double max_values(const Model& model, const Call& call, const Breakdown& breakdown) {
  constexpr auto shortest_days = std::to_array<double>({1, 7, 28, 89, 364});
  constexpr double most_parts = 31;
  if (const auto* by = std::get_if<ByGrain>(&breakdown.by)) {
    const Days days = days_in_scope(model, call, breakdown.field).value_or(Days{});
    return 2 + (days.last.days - days.first.days) / shortest_days.at(static_cast<std::size_t>(by->grain));
  }
  if (is_by<ByPart>(breakdown)) return most_parts;
  const Field& field = field_of(model, call, breakdown.field);
  // Larger counts are estimates, and so no bound.
  return static_cast<double>(field.distinct <= catalog::max_indexed_labels ? field.distinct
                                                                           : model.entity(field.entity).rows);
}

Result<Route> bind_route(const Model& model, std::string_view from, std::string_view to, std::string_view via) {
  auto ways = catalog::routes(model, from, to);
  if (!via.empty()) std::erase_if(ways, [&](const Route& way) { return !takes(way, via); });
  if (ways.size() == 1) return std::move(ways.front());
  const std::string& child = model.entity(from).name;
  const std::string& parent = model.entity(to).name;
  if (ways.empty()) {
    return fail(ErrorCode::no_route,
                fmt("{} do not each belong to one {}, so they cannot be split or filtered by it.",
                    capitalised(plural(child)), parent),
                std::string(to));
  }
  return fail(ErrorCode::ambiguous_route,
              fmt("{} are linked to {} in more than one way.", capitalised(plural(child)), plural(parent)),
              std::string(to), telling_joins(ways));
}

Result<BoundField> bind_field(const Model& model, std::string_view from, const FieldRef& ref) {
  const bool wants_time = ref.id == event_time_id;
  const Field* field = wants_time ? catalog::event_time(model, from) : model.find_field(ref.id);
  if (field == nullptr) {
    return fail(ErrorCode::unknown_id,
                wants_time ? fmt("{} have no evident date.", capitalised(plural(model.entity(from).name)))
                           : fmt("There is no field \"{}\".", ref.id),
                ref.id);
  }
  return BoundField{field, TRY(bind_route(model, from, field->entity, ref.via))};
}

const Field& field_of(const Model& model, const Call& call, const FieldRef& ref) {
  return ref.id == event_time_id ? *event_time(model, terms_of(call, model).front()) : model.field(ref.id);
}

std::optional<Days> days_with_data(const Model& model, const Call& call, const FieldRef& ref) {
  std::optional<Days> days;
  for (const Term& term : terms_of(call, model)) {
    const Field& field = *bind_field(model, term, ref).value().field;
    if (!as_date(field.min)) continue;
    const Days own{*as_date(field.min), *as_date(field.max)};
    days = days ? Days{std::min(days->first, own.first), std::max(days->last, own.last)} : own;
  }
  return days;
}

std::optional<InPeriod> period_of(const Call& call, const FieldRef& ref) {
  InPeriod found{ref};
  for (const Condition& conjunct : conjuncts(call.where)) {
    bool mentions = false;
    for_each_test(conjunct, [&](const Condition& test) {
      mentions |= tested_field(test) != nullptr && *tested_field(test) == ref;
    });
    if (!mentions) continue;
    const auto* period = std::get_if<InPeriod>(&conjunct.node);
    if (period == nullptr || found.from || found.until) return std::nullopt;
    found = *period;
  }
  return found;
}

double max_groups(const Model& model, const Call& call) {
  if (!call.entity.empty()) return static_cast<double>(model.entity(call.entity).rows);
  double groups = 1;
  for (const Breakdown& breakdown : call.breakdowns) groups *= max_values(model, call, breakdown) + 1;
  return groups;
}

std::optional<Buckets> buckets_to_fill(const Model& model, const Call& call, std::int64_t row_limit) {
  const auto& all = call.breakdowns;
  if (call.shape == Shape::rows || std::ranges::count_if(all, is_by<ByGrain>) != 1) return std::nullopt;
  if ((call.top || !call.having.empty()) && all.size() > 1) return std::nullopt;
  const auto time = std::ranges::find_if(all, is_by<ByGrain>);
  const auto same_field = [&](const Breakdown& other) { return other.field == time->field; };
  if (std::ranges::count_if(all, same_field) > 1 || !period_of(call, time->field)) return std::nullopt;
  const auto days = days_in_scope(model, call, time->field);
  if (!days || max_groups(model, call) > static_cast<double>(row_limit)) return std::nullopt;
  const catalog::TimeUnit unit = unit_of(std::get<ByGrain>(time->by));
  return Buckets{static_cast<std::size_t>(time - all.begin()), unit, model.calendar.start_of(days->first, unit),
                 model.calendar.start_of(days->last, unit)};
}

std::optional<Roster> roster_of(const Model& model, const Call& call) {
  if ((!call.top && call.having.empty()) || call.shape > Shape::series) return std::nullopt;
  const FieldRef& first = call.breakdowns.front().field;
  Roster roster{field_of(model, call, first).entity};
  const auto is_on_roster = [&](const Breakdown& breakdown) {
    return breakdown.by == Breakdown{}.by && breakdown.field.via == first.via &&
           field_of(model, call, breakdown.field).entity == roster.entity;
  };
  const Strings measured = entities_of(call, model);
  if (!std::ranges::all_of(call.breakdowns, is_on_roster) || std::ranges::contains(measured, roster.entity))
    return std::nullopt;

  const Route way_there = bind_field(model, measured.front(), first).value().route;
  for (const Condition& conjunct : conjuncts(call.where)) {
    Condition from_there = with_fields(conjunct, [&](FieldRef& ref) {
      if (takes(way_there, ref.via)) ref.via.clear();
    });
    bool concerns_roster = true;
    for_each_test(from_there, [&](const Condition& test) {
      const FieldRef* ref = tested_field(test);
      concerns_roster &= ref != nullptr
                             ? ref->id != event_time_id && bind_field(model, roster.entity, *ref).has_value()
                             : bind_route(model, roster.entity, std::get<HasRelated>(test.node).owner).has_value();
    });
    if (concerns_roster) roster.where = all_of(std::move(roster.where), std::move(from_there));
  }
  return roster;
}

}  // namespace crossfoot::plan
