#include "analysis/history.h"

#include <algorithm>
#include <map>

#include "analysis/coverage.h"
#include "analysis/units.h"
#include "plan/analyses.h"
#include "plan/frames.h"
#include "plan/stocks.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

// The rows have ceased if none has come for far longer than ever before.
std::optional<std::size_t> first_of_last_gap(const std::vector<Date>& starts, const std::map<Date, Value>& figures,
                                             Grain grain) {
  std::size_t longest = 0;
  std::size_t gap = 0;
  for (const Date start : starts)
    figures.contains(start) ? void(longest = std::max(longest, std::exchange(gap, 0))) : void(++gap);
  const std::size_t shortest = grain == Grain::day ? 28 : grain == Grain::week ? 6 : 3;
  return gap >= std::max(shortest, 4 * longest) && starts.size() >= gap + shortest ? std::optional(starts.size() - gap)
                                                                                   : std::nullopt;
}

}  // namespace

Result<> require_going(const History& history) {
  if (!history.ceased) return {};
  return decline(fmt("There have been no such rows from {} on, so there is no course to follow.",
                     history.starts[*history.ceased].spoken(history.series.grain)));
}

Result<History> read_history(Inquiry& inquiry, const plan::Call& call, const plan::Breakdown& by) {
  const catalog::Model& model = inquiry.model();
  const catalog::TimeUnit unit = plan::unit_of(std::get<plan::ByGrain>(by.by));
  const plan::Call all{.measures = call.measures, .breakdowns = {by}, .where = plan::without_periods(call.where)};
  TRY(require_cadence(model, all, by));
  const plan::Evidence evidence = TRY(inquiry.ask(all, "the history"));
  if (evidence.remainder.too_small > 0) return too_few_people();

  std::map<Date, Value> figures;
  Value sum;
  for (const plan::Group& group : evidence.groups) {
    sum = add(sum, group.figures[0]);
    const bool has_any = std::ranges::any_of(group.parts, [](const plan::Parts& parts) { return parts.rows > 0; });
    if (has_any && as_date(group.labels[0])) figures.emplace(*as_date(group.labels[0]), group.figures[0]);
  }
  const bool is_level =
      std::ranges::any_of(plan::terms_of(all, model), &plan::Term::is_level) || plan::takes_stock(all, model);
  const bool starts_at_zero = plan::adds_up(all.measures[0], model, true) && !is_level;
  // Orders add up over days, though they are counted distinctly; buyers do not.
  const bool adds_up =
      starts_at_zero && (plan::adds_up(all.measures[0], model) || agree(sum, evidence.controls[0].parts.figure));
  History history{{.grain = unit.grain, .adds_up = adds_up}};
  Date start = figures.empty() ? inquiry.today() : figures.begin()->first;
  for (Date end; end = model.calendar.plus(start, 1, unit), end <= inquiry.today(); start = end) {
    if (!is_covered(model, all, {by.field, start, end})) {
      if (history.starts.empty()) continue;
      break;
    }
    const auto found = figures.find(start);
    history.starts.push_back(start);
    history.figures.push_back(found != figures.end() ? found->second : starts_at_zero ? whole(0) : Value());
    history.series.figures.push_back(as_double(history.figures.back()).value_or(NAN));
  }
  if (history.starts.empty()) return decline("The history is too short: the data has no whole period before today.");
  history.series.first = history.starts.front();
  history.ceased = first_of_last_gap(history.starts, figures, unit.grain);
  history.starts.push_back(start);
  return history;
}

}  // namespace crossfoot::analysis
