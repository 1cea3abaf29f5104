// Keeps a stock from being added up over time unasked.
#include <algorithm>

#include "language/draft.h"
#include "plan/stocks.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

std::optional<plan::Condition> at_latest_time(const Draft& draft) {
  const auto times = plan::stock_times(draft.call, draft.model());
  const auto looks_back = [](const plan::Measure& measure) {
    return plan::has_node(measure, plan::is_measure<plan::Shifted>);
  };
  if (times.size() != 1 || !draft.attempt.earlier.empty() || std::ranges::any_of(draft.call.measures, looks_back))
    return std::nullopt;
  const catalog::Field& time = **times.begin();
  if (plan::speaks_of(draft.call, time)) return std::nullopt;
  if (const auto last = as_date(time.max)) return {{plan::InPeriod{{time.id}, last, last->plus(1, Grain::day)}}};
  return time.is_year() ? std::optional(plan::Condition{plan::InSet{{time.id}, {time.max}}}) : std::nullopt;
}

}  // namespace

Result<> review_stocks(Draft& draft, const plan::Plan* previous) {
  Attempt& attempt = draft.attempt;
  const auto adds_over_time = [&](const plan::Call& call) { return plan::adds_stock_over_time(call, draft.model()); };
  const bool is_unasked =
      attempt.says_total || (previous != nullptr && std::ranges::none_of(previous->calls, adds_over_time));
  const bool is_doubtful =
      is_unasked && (adds_over_time(draft.call) || std::ranges::any_of(attempt.earlier, adds_over_time));
  draft.guess_if(is_doubtful);
  const auto latest = is_doubtful ? at_latest_time(draft) : std::nullopt;
  if (!latest) return attempt.says_latest ? misreading() : Result<>();
  attempt.is_at_latest = attempt.says_latest || draft.either();
  if (attempt.is_at_latest) draft.call.where = plan::all_of(draft.call.where, *latest);
  return {};
}

}  // namespace crossfoot::language
