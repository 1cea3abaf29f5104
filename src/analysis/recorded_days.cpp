#include "analysis/recorded_days.h"

#include <algorithm>

#include "analysis/units.h"
#include "plan/binding.h"
#include "plan/cadence.h"
#include "plan/frames.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using plan::Function;

// With about one order a day, its channel is that of the day by chance.
bool has_few_transactions(const catalog::Model& model, const plan::Call& rows, std::int64_t days) {
  constexpr std::int64_t enough_to_tell = 20;
  const auto unit = unit_of(model, rows);
  if (!unit || unit->entity.empty()) return false;
  const catalog::Entity& things = model.entity(unit->entity);
  const catalog::Field* key = model.find_field(things.key);
  const bool are_days = key == nullptr || key->is_date() || key->name.starts_with("date");
  return things.dates_children && !are_days && things.rows < days + enough_to_tell;
}

// Where most days have no row, any column may happen to have one value on each of the others.
Result<bool> describes_days(Inquiry& inquiry, const plan::Call& rows, const plan::FieldRef& column,
                            const Unit& bucket) {
  const auto& count = std::get<plan::Aggregate>(rows.measures[0].node);
  const plan::Measure values{plan::Aggregate{Function::count_distinct, count.entity, column}};
  const plan::Call call{.measures = {{plan::Nested{Function::max, values, bucket.keys}},
                                     {plan::Nested{Function::count, rows.measures[0], bucket.keys}}}};
  const auto found = TRY(if_possible(inquiry.ask(call, "the values of a column in one " + bucket.name)));
  const auto days = plan::days_covered(inquiry.model(), rows, bucket.keys[0].field);
  if (!found || found->groups.empty() || !days || as_double(found->groups[0].figures[0]) != 1.0) return false;
  const std::int64_t recorded = as_count(found->groups[0].figures[1]);
  const Grain grain = std::get<plan::ByGrain>(bucket.keys[0].by).grain;
  return days->first.plus(static_cast<int>(2 * recorded), grain) > days->last &&
         !has_few_transactions(inquiry.model(), rows, recorded);
}

}  // namespace

Result<std::optional<RecordedDays>> recorded_days(Inquiry& inquiry, const plan::Call& call,
                                                  const std::vector<plan::Condition>& sides, const Unit& bucket,
                                                  const DayFilter& calendar) {
  const plan::Term first = plan::terms_of(call, inquiry.model()).front();
  plan::Call rows{.measures = {{plan::Aggregate{Function::count, first.aggregate.entity}}}};
  Unit dated = bucket;
  dated.keys[0].field = first.dated(bucket.keys[0].field);
  std::set<plan::FieldRef> daily;
  for (const plan::FieldRef& column : fields_used(call, sides)) {
    if (!calendar.knows(column) && plan::field_of(inquiry.model(), call, column).distinct > 1 &&
        TRY(describes_days(inquiry, rows, column, dated)))
      daily.insert(column);
  }
  if (daily.empty()) return std::nullopt;

  const auto is_of_day = [&](const plan::FieldRef& column) { return daily.contains(column) || calendar.knows(column); };
  const auto is_of_rows = [&](const plan::Condition& test) {
    return plan::tested_field(test) == nullptr || !is_of_day(*plan::tested_field(test));
  };
  const auto of_days = [&](const plan::Condition& filter) {
    plan::Condition kept;
    for (const plan::Condition& part : plan::conjuncts(filter)) {
      if (!plan::has_test(part, is_of_rows)) kept = plan::all_of(std::move(kept), first.dated(part));
    }
    return kept;
  };
  rows.where = of_days(call.where);
  for (plan::Breakdown by : call.breakdowns) {
    const auto* part = std::get_if<plan::ByPart>(&by.by);
    if (!is_of_day(by.field) || (part != nullptr && part->part == plan::DatePart::hour)) continue;
    by.field = first.dated(by.field);
    rows.breakdowns.push_back(std::move(by));
  }
  std::vector<plan::Condition> day_sides;
  std::ranges::transform(sides, std::back_inserter(day_sides), of_days);
  const plan::Sampling sampling = TRY(inquiry.sampling(rows, day_sides, dated, plan::Sampling::Of::totals, true));
  plan::Sample sample = TRY(inquiry.sample(sampling));
  return RecordedDays{std::move(daily), std::move(sample.groups)};
}

}  // namespace crossfoot::analysis
