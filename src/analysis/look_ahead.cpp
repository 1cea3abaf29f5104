// A forecast of a plan's buckets.
#include <algorithm>
#include <ranges>

#include "analysis/history.h"
#include "analysis/methods.h"
#include "analysis/units.h"
#include "plan/analyses.h"
#include "plan/cadence.h"
#include "plan/frames.h"
#include "plan/stocks.h"

namespace crossfoot::analysis {
namespace {

constexpr std::size_t max_targets = 400;

// Past this back-tested error, another way is tried.
constexpr double fair_error = 0.1;

std::unexpected<Error> already_past() {
  return decline("That period is past, and in the data. Ask for its figure instead.");
}

// Its figure for a month is that of the month's last day.
bool is_closing_balance(const Inquiry& inquiry) {
  return std::ranges::all_of(plan::terms_of(inquiry.call(), inquiry.model()), [](const plan::Term& term) {
    return term.is_level() && (!term.snapshot || term.snapshot->takes_last);
  });
}

Result<Forecast> from_history(const Inquiry& inquiry, History history, catalog::TimeUnit step) {
  const catalog::Calendar& calendar = inquiry.model().calendar;
  const plan::InPeriod period = *plan::only_period(inquiry.call().where);
  const catalog::TimeUnit unit = plan::unit_of(std::get<plan::ByGrain>(inquiry.call().breakdowns[0].by));
  Forecast made{.known_until = history.starts.back()};
  if (period.until <= made.known_until) return already_past();
  const std::vector<Date> buckets =
      TRY(plan::buckets_between(calendar, *period.from, period.until->plus(-1, Grain::day), unit));
  if (buckets.size() > max_targets)
    return decline(fmt("A forecast has at most {} buckets. Ask for longer ones.", max_targets));

  std::vector<Date>& starts = history.starts;
  while (starts.back() < period.until) starts.push_back(calendar.plus(starts.back(), 1, step));
  // A week's figure belongs to the month of the day that it is dated.
  const bool goes_by_stamps = step.grain == Grain::week && unit.grain != Grain::week;
  if (goes_by_stamps) {
    const Date stamp = plan::days_with_data(inquiry.model(), inquiry.call(), period.field)->first;
    for (Date& start : starts) start = start.plus(stamp.days - calendar.start_of(stamp, step).days, Grain::day);
  }
  const bool takes_last = is_closing_balance(inquiry);
  const auto stretch = [&](Date from, Date until) -> std::optional<Stretch> {
    const auto first = std::ranges::lower_bound(starts, from);
    const auto end = std::ranges::lower_bound(starts, until);
    if (end == starts.end()) return std::nullopt;
    const bool fits =
        goes_by_stamps ? from.plus(7, Grain::day) > starts.front() && first != end : *first == from && *end == until;
    if (!fits) return std::nullopt;
    return Stretch{static_cast<std::size_t>((takes_last ? end - 1 : first) - starts.begin()),
                   static_cast<std::size_t>(end - starts.begin())};
  };
  const auto actual = [&](Stretch part) {
    Value sum;
    for (std::size_t at = part.from; at < std::min(part.until, history.figures.size()); ++at)
      sum = add(sum, history.figures[at]);
    return sum;
  };

  std::vector<Stretch> targets;
  for (const Date start : buckets) {
    const Date end = calendar.plus(start, 1, unit);
    const auto target = stretch(std::max(start, *period.from), std::min(end, *period.until));
    if (!target) return decline("The period must be of whole buckets, and start within the data.");
    if (target->until <= history.figures.size()) continue;
    if (start < period.from || end > period.until) made.partial_targets.push_back(targets.size());
    targets.push_back(*target);
    made.targets.push_back({start, actual(*target), {}});
  }
  if (targets.empty()) return already_past();
  const bool has_total = history.series.adds_up && buckets.size() > 1;
  if (has_total) targets.push_back(stretch(*period.from, *period.until).value());
  made.outlook = TRY(forecast(history.series, targets));
  for (auto [bucket, range] : std::views::zip(made.targets, made.outlook.targets)) bucket.range = range;
  if (has_total) made.total = made.outlook.targets.back();

  const std::size_t most_shown = unit.grain == Grain::day ? 90 : unit.grain == Grain::week ? 52 : 36;
  for (Date end = calendar.start_of(made.known_until, unit); made.history.size() < most_shown;) {
    const Date start = calendar.plus(end, -1, unit);
    const auto past = stretch(start, std::exchange(end, start));
    if (!past) break;
    made.history.insert(made.history.begin(), {start, actual(*past), {NAN, NAN, NAN}});
  }
  return made;
}

}  // namespace

// By the day if that adds up, since a quarter's total is better told from many figures than from few. But where the
// days follow the calendar month, as billing does, months do better.
Result<Forecast> look_ahead(Inquiry& inquiry) {
  const plan::Call& call = inquiry.call();
  const plan::Breakdown& asked = call.breakdowns[0];
  TRY(require_cadence(inquiry.model(), call, asked));
  const plan::ByGrain grain = std::get<plan::ByGrain>(asked.by);
  const Grain cadence = plan::cadence_of(inquiry.model(), call, asked.field);
  const bool is_balance = is_closing_balance(inquiry);
  const bool adds_up =
      plan::adds_up(call.measures[0], inquiry.model(), true) && !plan::adds_stock_over_time(call, inquiry.model());
  std::vector<plan::ByGrain> steps;
  for (const Grain finer : {Grain::day, Grain::week, Grain::month}) {
    const plan::ByGrain step{finer, grain.fiscal && finer == Grain::month};
    const bool suits = cadence == Grain::week ? finer == cadence : finer >= cadence && finer != Grain::week;
    if (!suits || finer >= grain.grain || !(is_balance || adds_up)) continue;
    plan::Call by_step = call;
    by_step.breakdowns[0].by = step;
    by_step.where = plan::without_periods(call.where);
    if (inquiry.allows(by_step)) steps.push_back(step);
  }
  steps.push_back(grain);
  std::optional<Result<Forecast>> best;
  for (const plan::ByGrain step : steps) {
    History history = TRY(read_history(inquiry, call, {asked.field, step}));
    TRY(require_going(history));
    const bool has_gaps = std::ranges::any_of(history.figures, is_null);
    if (step != grain && (is_balance ? has_gaps : !history.series.adds_up)) continue;
    Result<Forecast> made = from_history(inquiry, std::move(history), plan::unit_of(step));
    if (!best || (made && (!*best || made->outlook.error < (*best)->outlook.error))) best = std::move(made);
    if (*best && (is_balance || cadence == Grain::week || !((*best)->outlook.error > fair_error))) break;
  }
  const Outlook* outlook = *best ? &(*best)->outlook : nullptr;
  if (outlook != nullptr && outlook->error > std::max(3 * fair_error, 1.5 * outlook->naive_error))
    return decline(
        "The history is too short or too unsteady: in back-tests, a forecast did worse than repeating the past.");
  return *best;
}

}  // namespace crossfoot::analysis
