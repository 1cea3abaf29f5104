// Turns group keys into breakdowns, and a ranking into positions.
#include <algorithm>

#include "catalog/routes.h"
#include "language/draft.h"

#include <cmath>
#include "core/enums.h"
#include "plan/binding.h"
#include "plan/cadence.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Breakdown;

using Breakdowns = std::vector<Breakdown>;

Grain default_grain(Draft& draft, const plan::FieldRef& ref) {
  std::optional<plan::Days> days;
  Grain finest = Grain::day;
  for (const plan::Term& term : draft.terms()) {
    const auto bound = plan::bind_field(draft.model(), term, {ref.id});
    const Field* field = bound ? bound->field : draft.model().find_field(ref.id);
    if (field == nullptr || !as_date(field->min)) continue;
    days = {*as_date(field->min), *as_date(field->max)};
    finest = std::max(finest, plan::cadence_of(*field));
  }
  for (const Step& filter : draft.request.steps) {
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

Result<Breakdowns> time_breakdown(Draft& draft, const Key& key) {
  const plan::FieldRef ref = key.attribute ? key.attribute->ref() : TRY(unnamed_time(draft, draft.entities()));
  if (const Field* field = draft.model().find_field(ref.id); field != nullptr && field->is_year()) {
    if (key.part || key.fiscal || key.grain.value_or(Grain::year) != Grain::year)
      return fail(ErrorCode::wrong_type, fmt("\"{}\" holds whole years, which cannot be divided.", field->name));
    return Breakdowns{{ref}};
  }
  if (key.part) return Breakdowns{{ref, plan::ByPart{*key.part}}};
  // "Which date" is a day; "by date" is a series.
  const bool names_one = std::ranges::contains(draft.request.judged, key);
  // A date column that is called "week" is by week.
  const auto own = key.attribute ? enum_named<Grain>(key.attribute->field->name) : std::nullopt;
  const Grain grain = key.grain   ? *key.grain
                      : own       ? std::max(*own, plan::cadence_of(*key.attribute->field))
                      : names_one ? Grain::day
                                  : default_grain(draft, ref);
  return Breakdowns{{ref, plan::ByGrain{grain, key.fiscal}}};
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
  if (key == nullptr && labels.size() == 1 && (labels[0]->unique || !draft.call.entity.empty())) key = labels[0];
  if (draft.shows_only_keys && key != nullptr) labels.clear();
  if (key == nullptr)
    return fail(ErrorCode::wrong_type,
                fmt("No column tells one {} from another. Name the column to group by.", subject.entity->name));

  const auto is_denied = [&](const Field* field) { return draft.policy().denies(*field); };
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
  if (subject.is_role && !std::ranges::contains(draft.entities(), subject.entity->id)) {
    for (Breakdown& breakdown : breakdowns) breakdown.field.via = subject.via;
  }
  return breakdowns;
}

// About ten bins, of a round width.
Decimal default_width(Draft& draft, const Field& field) {
  const double wanted = std::max((as_double(field.max).value_or(1) - as_double(field.min).value_or(0)) / 12,
                                 field.type == catalog::Type::integer ? 1 : 1e-6);
  const int power = static_cast<int>(std::floor(std::log10(wanted)));
  const double leading = wanted / std::pow(10, power);
  const Decimal width = Decimal{leading <= 1   ? 1
                                : leading <= 2 ? 2
                                : leading <= 5 ? 5
                                               : 10}
                            .shifted(power)
                            .value_or(Decimal{1})
                            .without_trailing_zeros();
  draft.assume(fmt("{} is in bins of {}", field.name, to_text(width)));
  return width;
}

bool is_better_when_higher(const Draft& draft) {
  const plan::Term term = plan::terms_of(draft.call.measures[draft.ranked], draft.model()).front();
  const Field named{.name = term.metric != nullptr ? term.metric->name
                            : term.aggregate.field ? draft.model().field(term.aggregate.field->id).name
                                                   : draft.model().entity(term.aggregate.entity).name};
  return is_plainly_good(named);
}

Result<> bind_ranking(Draft& draft, std::vector<std::int64_t> others) {
  auto& ranking = draft.request.ranking;
  if (!ranking) return {};
  if (!ranking->direction) return misreading();
  if (ranking->is_merit && !is_better_when_higher(draft) && draft.either())
    ranking->direction = reversed(*ranking->direction);
  const bool is_plural = ranking->ranked && (ranking->ranked->keys.back().plural ||
                                             (ranking->ranked->keys.back().grain && !ranking->measure));
  // Only a ranking has room for those with none.
  const bool is_fewest = draft.request.ranks_all && ranking->direction == plan::Direction::ascending &&
                         ranking->measure && ranking->measure->counted;
  if (ranking->count || is_fewest || (!is_plural && !draft.request.ranks_all) || draft.shows_only_keys) {
    draft.guess_if(!ranking->count && is_plural);
    draft.call.top = {ranking->count.value_or(1), draft.ranked, *ranking->direction, std::move(others)};
  } else {
    draft.call.order.push_back({plan::Target::measure, draft.ranked, *ranking->direction});
  }
  return {};
}

}  // namespace

Result<Breakdowns> breakdowns_for(Draft& draft, const Key& key) {
  if (key.subject) return subject_breakdowns(draft, *key.subject);
  const bool is_listed = !draft.call.entity.empty() && key.attribute && !key.grain && !key.part;
  if (!key.attribute || (key.attribute->field->is_date() && !is_listed)) return time_breakdown(draft, key);
  const Field& field = *key.attribute->field;
  if (key.binned)
    return Breakdowns{{key.attribute->ref(), plan::ByBin{key.width ? *key.width : default_width(draft, field)}}};
  if (key.pseudonymous) return Breakdowns{{key.attribute->ref(), plan::ByValue{.pseudonymous = true}}};
  // "For each buyer, their name".
  for (const Split& group : key.attribute->via.empty() ? std::span(draft.request.groups) : std::span<Split>()) {
    const auto& role = group.key.subject;
    if (role && role->is_role && role->entity->id == field.entity &&
        !std::ranges::contains(draft.entities(), field.entity))
      return Breakdowns{{{field.id, role->via}}};
  }
  // "By driver" asks for the people; "by driver name" asks for their names, and is refused.
  const bool means_people =
      field.personal == catalog::Personal::name && !field.name.ends_with("name") && key.attribute->via.empty();
  return Breakdowns{means_people && draft.policy().denies(field) ? under_pseudonym(draft, field)
                                                                 : Breakdown{key.attribute->ref()}};
}

Result<std::vector<std::int64_t>> add_breakdowns(Draft& draft, const Key& key) {
  std::vector<std::int64_t> positions;
  auto& all = draft.call.breakdowns;
  for (const Breakdown& breakdown : TRY(breakdowns_for(draft, key))) {
    if (!std::ranges::contains(all, breakdown)) all.push_back(breakdown);
    positions.push_back(std::ranges::find(all, breakdown) - all.begin());
  }
  return positions;
}

Result<> bind_groups(Draft& draft) {
  std::vector<Split> groups = draft.request.groups;
  const bool is_ranked = draft.request.ranking.has_value();
  std::ranges::stable_partition(groups, [&](const Split& group) { return !is_ranked || !group.is_judged; });
  std::vector<std::int64_t> others;
  for (const Split& group : groups) {
    // "Over time, by year" is one series.
    const auto is_finer = [&](const Split& other) {
      return other.key.grain || (other.key.attribute && other.key.attribute->field->role == catalog::Role::time);
    };
    if (group.key == Key{} && std::ranges::any_of(groups, is_finer)) continue;
    const auto positions = TRY(add_breakdowns(draft, group.key));
    if (!group.is_judged) others.append_range(positions);
  }

  // "Count of depots by depot" is 1 throughout, which is hardly what was meant.
  for (const plan::Measure& measure : draft.call.measures) {
    const auto* count = std::get_if<plan::Aggregate>(&measure.node);
    const bool counts_its_group = count != nullptr && count->function == plan::Function::count_distinct &&
                                  std::ranges::contains(draft.call.breakdowns, Breakdown{*count->field});
    if (counts_its_group && std::ranges::none_of(draft.request.measures, &Measure::Term::spelt_out))
      return misreading();
  }
  return bind_ranking(draft, std::move(others));
}

}  // namespace crossfoot::language
