// Turns group keys into breakdowns, and rankings and orderings into positions.
#include <algorithm>
#include <numeric>

#include "catalog/routes.h"
#include "language/draft.h"
#include "language/english.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Breakdown;
using plan::Direction;
using Breakdowns = std::vector<Breakdown>;

Grain default_grain(Draft& draft, const plan::FieldRef& ref) {
  std::optional<plan::Days> days;
  Grain finest = Grain::day;
  for (const plan::Term& term : draft.terms()) {
    const auto bound = plan::bind_field(draft.model(), term, {ref.id});
    const Field* field = bound ? bound->field : draft.model().find_field(ref.id);
    if (field == nullptr || !as_date(field->min)) continue;
    days = {*as_date(field->min), *as_date(field->max)};
    finest = std::max(finest, field->finest_grain.value_or(Grain::day));
  }
  for (const Request::Filter& filter : draft.request.filters) {
    const auto* period = std::get_if<plan::InPeriod>(&filter.predicate.condition.node);
    if (!days || period == nullptr || (period->field != ref && period->field.id != plan::event_time_id)) continue;
    days = {std::max(days->first, period->from.value_or(days->first)),
            std::min(days->last, period->until ? period->until->plus(-1, Grain::day) : days->last)};
  }
  const auto spans_at_most = [&](int count, Grain unit) { return !days || days->last < days->first.plus(count, unit); };
  const Grain grain = std::max(finest, spans_at_most(1, Grain::quarter) ? Grain::day
                                       : spans_at_most(6, Grain::year)  ? Grain::month
                                                                        : Grain::year);
  draft.assume(fmt("time is shown by {}", name_of(grain)));
  return grain;
}

Result<Breakdowns> time_breakdown(Draft& draft, const Group::Key& key) {
  const plan::FieldRef ref = key.attribute ? key.attribute->ref() : TRY(unnamed_time(draft, draft.entities()));
  if (const Field* field = draft.model().find_field(ref.id); field != nullptr && field->is_year()) {
    if (key.part || key.fiscal || key.grain.value_or(Grain::year) != Grain::year)
      return fail(ErrorCode::wrong_type, fmt("\"{}\" holds whole years, which cannot be divided.", field->name));
    return Breakdowns{{ref}};
  }
  if (key.part) return Breakdowns{{ref, plan::ByPart{*key.part}}};
  // "Which date" is a day; "by date" is a series.
  const bool names_one = draft.request.head && std::ranges::contains(draft.request.head->group.keys, key);
  return Breakdowns{{ref, plan::ByGrain{key.grain   ? *key.grain
                                        : names_one ? Grain::day
                                                    : default_grain(draft, ref),
                                        key.fiscal}}};
}

Breakdown under_pseudonym(Draft& draft, const Field& name) {
  draft.assume(fmt("{} is personal, so people are shown under pseudonyms; the data's owner can pass --show-personal",
                   name.name));
  return {{name.id}, plan::ByValue{.pseudonymous = true}};
}

// Names alone where they tell the things apart, else with the id before them.
Result<Breakdowns> subject_breakdowns(Draft& draft, const Subject& subject) {
  const catalog::Model& model = draft.model();
  const Field* key = subject.key != nullptr ? subject.key : model.find_field(subject.entity->key);
  std::vector<const Field*> labels;
  if (subject.label != nullptr) labels.push_back(subject.label);
  if (subject.key == nullptr) {
    for (const std::string& id : subject.entity->label_fields) labels.push_back(&model.field(id));
  }
  if (key == nullptr && labels.size() == 1 && labels[0]->unique) key = labels[0];
  if (key == nullptr)
    return fail(ErrorCode::wrong_type,
                fmt("No column tells one {} from another. Name the column to group by.", subject.entity->name));

  const auto is_denied = [&](const Field* field) { return draft.context.policy.denies(*field); };
  if (is_denied(key) && key->personal == catalog::Personal::name) return Breakdowns{under_pseudonym(draft, *key)};
  if (std::erase_if(labels, is_denied) > 0)
    draft.assume("names are personal, so people are shown by their ids; the data's owner can pass --show-personal");
  const bool name_suffices = labels.size() == 1 && labels[0]->nulls == 0 && (labels[0]->unique || labels[0] == key);
  Breakdowns breakdowns;
  if (!name_suffices) breakdowns.push_back({{key->id}});
  for (const Field* label : labels) {
    if (label->role != catalog::Role::free_text || subject.key == nullptr) breakdowns.push_back({{label->id}});
  }
  if (breakdowns.empty()) breakdowns.push_back({{key->id}});
  return breakdowns;
}

// A subject may need both an id and a name.
Result<Breakdowns> breakdowns_for(Draft& draft, const Group::Key& key) {
  if (key.subject) return subject_breakdowns(draft, *key.subject);
  if (!key.attribute || key.attribute->field->is_date()) return time_breakdown(draft, key);
  const Field& field = *key.attribute->field;
  if (key.pseudonymous) return Breakdowns{{key.attribute->ref(), plan::ByValue{.pseudonymous = true}}};
  // "By driver" asks for the people; "by driver name" asks for their names, and is refused.
  const bool means_people =
      field.personal == catalog::Personal::name && !field.name.ends_with("name") && key.attribute->via.empty();
  return Breakdowns{means_people && draft.context.policy.denies(field) ? under_pseudonym(draft, field)
                                                                       : Breakdown{key.attribute->ref()}};
}

// "Average fare per driver" and "highest monthly fare" are about totals that would have to be made first.
bool asks_about_totals(const Draft& draft, const Request::Key& group) {
  const auto names_things = [](const Field& field) {
    return english()["thing_noun"].contains(singular(replaced(field.name, " name", "")));
  };
  const bool is_thing_or_period = !group.key.attribute || names_things(*group.key.attribute->field) ||
                                  group.key.attribute->field->role == catalog::Role::identifier ||
                                  group.key.attribute->field->role == catalog::Role::time;
  return group.per && is_thing_or_period &&
         std::ranges::any_of(plan::aggregates_of(draft.call), [&](const plan::Aggregate* aggregate) {
           return !plan::starts_at_zero(aggregate->function) &&
                  draft.model().field(aggregate->field->id).role == catalog::Role::additive;
         });
}

// "Average fare per trip", where each row is a trip, is the plain average.
bool is_per_row(const Draft& draft, const Request::Key& group) {
  const auto& subject = group.key.subject;
  return group.per && subject && subject->key == nullptr &&
         std::ranges::all_of(draft.terms(), [&](const plan::Term& term) {
           return term.aggregate.function == plan::Function::mean && term.aggregate.entity == subject->entity->id;
         });
}

Result<std::vector<std::int64_t>> add_breakdowns(Draft& draft, const Group::Key& key, bool must_exist = false) {
  std::vector<std::int64_t> positions;
  auto& all = draft.call.breakdowns;
  for (const Breakdown& breakdown : TRY(breakdowns_for(draft, key))) {
    if (!std::ranges::contains(all, breakdown)) {
      if (must_exist) return misreading();
      all.push_back(breakdown);
    }
    positions.push_back(std::ranges::find(all, breakdown) - all.begin());
    if (const Field* field = draft.model().find_field(breakdown.field.id)) {
      const auto ways = catalog::routes(draft.model(), draft.entities().front(), field->entity);
      draft.distances[field->id] = ways.empty() ? across_many : static_cast<int>(ways.front().size());
    }
  }
  return positions;
}

Result<> bind_ranking(Draft& draft, std::vector<std::int64_t> others) {
  const auto& head = draft.request.head;
  const auto& rank_by = draft.request.rank_by;
  if (!head && rank_by) {
    draft.call.top = {*rank_by->count, draft.ranked, *rank_by->direction};
    for (const Group::Key& key : rank_by->within.keys)
      draft.call.top->per.append_range(TRY(add_breakdowns(draft, key, true)));
    return {};
  }
  if (!head || (!rank_by && !head->direction)) return {};
  const auto extreme = rank_by ? rank_by->direction : std::nullopt;
  const Direction direction = extreme.value_or(head->direction.value_or(Direction::descending));
  const bool is_plural = head->group.keys.back().plural || head->group.keys.back().grain;
  if (head->count || extreme || (head->direction && !head->group.keys.back().plural)) {
    draft.call.top = {head->count.value_or(1), draft.ranked, direction, std::move(others)};
    draft.is_guess |= !head->count && !extreme && is_plural;
  } else {
    draft.call.order.push_back({plan::Target::measure, draft.ranked, direction});
  }
  return {};
}

Result<> bind_ordering(Draft& draft, const Ordering& ordering) {
  if (ordering.group) {
    for (const std::int64_t position : TRY(add_breakdowns(draft, *ordering.group, true))) {
      draft.call.order.push_back(
          {plan::Target::breakdown, position, ordering.direction.value_or(Direction::ascending)});
    }
    return {};
  }
  const std::size_t shown = draft.call.measures.size();
  const std::int64_t position = ordering.measure ? TRY(measure_position(draft, *ordering.measure)) : draft.ranked;
  if (draft.call.measures.size() > shown ||
      (!ordering.measure && !draft.call.order.empty() && draft.request.order.size() > 1))
    return misreading();
  // After "by month", a bare "ascending" could be the months or the figures.
  const bool is_series = std::ranges::any_of(draft.call.breakdowns, plan::is_by<plan::ByGrain>);
  const bool by_labels = !ordering.measure && is_series && draft.choices.choose(2) == 0;
  if (!ordering.measure) draft.call.order.clear();
  draft.call.order.push_back({by_labels ? plan::Target::breakdown : plan::Target::measure, by_labels ? 0 : position,
                              ordering.direction.value_or(Direction::descending)});
  return {};
}

}  // namespace

Result<> bind_groups(Draft& draft) {
  for (const Request::Key& group : draft.request.groups) {
    if (is_per_row(draft, group)) continue;
    if (asks_about_totals(draft, group))
      return fail(ErrorCode::unsupported,
                  "This version of Crossfoot has no operation for an average, or the like, of totals.");
    TRY(add_breakdowns(draft, group.key));
  }
  std::vector<std::int64_t> others(draft.call.breakdowns.size());
  std::ranges::iota(others, 0);
  for (const Group::Key& key : draft.request.head ? draft.request.head->group.keys : std::vector<Group::Key>())
    TRY(add_breakdowns(draft, key));

  // "Count of depots by depot" is 1 throughout, which is hardly what was meant.
  for (const plan::Measure& measure : draft.call.measures) {
    const auto* count = std::get_if<plan::Aggregate>(&measure.node);
    const bool counts_its_group = count != nullptr && count->function == plan::Function::count_distinct &&
                                  std::ranges::contains(draft.call.breakdowns, Breakdown{*count->field});
    draft.is_guess |= counts_its_group && std::ranges::none_of(draft.request.measures, &Measure::Term::spelt_out) &&
                      !(draft.request.rank_by && draft.request.rank_by->measure.spelt_out);
  }
  TRY(bind_ranking(draft, std::move(others)));
  for (const Ordering& ordering : draft.request.order) TRY(bind_ordering(draft, ordering));
  return {};
}

}  // namespace crossfoot::language
