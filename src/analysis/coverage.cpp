#include "analysis/coverage.h"

#include <algorithm>

#include "plan/cadence.h"
#include "plan/frames.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using plan::InPeriod;

int days_of(const InPeriod& period) { return period.until->days - period.from->days; }
int leeway_of(const InPeriod& period) { return days_of(period) / 8; }

// The day that is as far into `to` as this one is into `from`.
Date carried(Date day, const InPeriod& from, const InPeriod& to) {
  const Civil a = from.from->civil();
  const Civil b = to.from->civil();
  return a.day == b.day ? day.plus(12 * (b.year - a.year) + b.month - a.month, Grain::month)
                        : day.plus(to.from->days - from.from->days, Grain::day);
}

// From the first value of the call's first measure to its last, and not past today unless all of it is. Unbounded if it
// has none.
Result<InPeriod> days_measured(Inquiry& inquiry, const plan::Call& call, const plan::FieldRef& time) {
  const catalog::Model& model = inquiry.model();
  const plan::Call first{.measures = {call.measures[0]}};
  auto days = plan::days_covered(model, first, time);
  const plan::Term term = plan::terms_of(first, model).front();
  const catalog::TimeUnit cadence{plan::cadence_of(model, first, time)};
  const auto end_of = [&](Date day) { return model.calendar.plus(model.calendar.start_of(day, cadence), 1, cadence); };
  // A budget has rows for the months to come, and no actual figure in them.
  if (const auto& field = term.aggregate.field;
      days && field && plan::bind_field(model, term, *field)->field->nulls > 0) {
    const auto edge = [&](plan::Function function) {
      return plan::Measure{plan::Aggregate{function, term.aggregate.entity, term.dated(time)}};
    };
    const auto found = TRY(if_possible(inquiry.ask(
        {.measures = {edge(plan::Function::min), edge(plan::Function::max)}, .where = plan::is_present(*field)},
        "the days with a value")));
    if (found && !found->groups.empty() && as_date(found->groups[0].figures[0])) {
      const Row& edges = found->groups[0].figures;
      days = {model.calendar.start_of(*as_date(edges[0]), cadence), end_of(*as_date(edges[1])).plus(-1, Grain::day)};
    }
  }
  if (!days) return InPeriod{time};
  const Date end = days->last.plus(1, Grain::day);
  const auto today = inquiry.plan().as_of;
  return InPeriod{time, days->first, today && today >= days->first ? std::min(end, end_of(*today)) : end};
}

}  // namespace

bool is_covered(const catalog::Model& model, const plan::Call& call, const InPeriod& period) {
  const auto days = plan::days_covered(model, call, period.field);
  if (!days || !period.from || !period.until) return days.has_value();
  return days->first.days <= period.from->days + leeway_of(period) &&
         days->last.days + 1 >= period.until->days - leeway_of(period);
}

Result<plan::Contrast> aligned(Inquiry& inquiry, const plan::Call& call, const plan::Contrast& contrast) {
  const auto* subject = std::get_if<InPeriod>(&contrast.subject.node);
  const auto* base = std::get_if<InPeriod>(&contrast.base.node);
  if (subject == nullptr || base == nullptr || !subject->from || !subject->until || !base->from || !base->until ||
      std::abs(days_of(*subject) - days_of(*base)) > leeway_of(*base))
    return contrast;
  const InPeriod known = TRY(days_measured(inquiry, call, subject->field));
  std::array sides{*subject, *base};
  for (const std::size_t side : {0, 1}) {
    const InPeriod own = sides[side];
    InPeriod& other = sides[1 - side];
    const int leeway = leeway_of(own);
    if (known.until > own.from && known.until < own.until->plus(-leeway, Grain::day)) {
      sides[side].until = known.until;
      other.until = std::min(*other.until, carried(*known.until, own, other));
    }
    if (known.from < sides[side].until && known.from > own.from->plus(leeway, Grain::day)) {
      sides[side].from = known.from;
      other.from = carried(*known.from, own, other);
    }
  }
  const bool are_sound = std::ranges::all_of(
      sides, [&](const InPeriod& side) { return inquiry.approved(narrowed(call, {side})).has_value(); });
  return are_sound ? plan::Contrast{{sides[0]}, {sides[1]}} : contrast;
}

Result<plan::Call> in_whole_buckets(Inquiry& inquiry, plan::Call call) {
  const auto time = std::ranges::find_if(call.breakdowns, plan::is_by_date);
  if (time == call.breakdowns.end()) return call;
  const catalog::Calendar& calendar = inquiry.model().calendar;
  const InPeriod asked = plan::period_of(call, time->field).value_or(InPeriod());
  InPeriod whole{time->field, asked.from.value_or(plan::first_date), asked.until.value_or(plan::last_date)};
  for (const plan::Measure& measure : call.measures) {
    const InPeriod known = TRY(days_measured(inquiry, {.measures = {measure}}, time->field));
    if (!known.from) return call;
    whole = {whole.field, std::max(whole.from, known.from), std::min(whole.until, known.until)};
  }
  if (const auto* by = std::get_if<plan::ByGrain>(&time->by); by != nullptr && whole.from < whole.until) {
    const auto bucket_of = [&](Date day) {
      const Date start = calendar.start_of(day, plan::unit_of(*by));
      return InPeriod{whole.field, start, calendar.plus(start, 1, plan::unit_of(*by))};
    };
    const InPeriod first = bucket_of(*whole.from);
    const InPeriod last = bucket_of(whole.until->plus(-1, Grain::day));
    if (whole.from > first.from->plus(leeway_of(first), Grain::day)) whole.from = first.until;
    if (whole.until < last.until->plus(-leeway_of(last), Grain::day)) whole.until = last.from;
  }
  if (whole.from >= whole.until) return decline("The data has no whole period there to go by.");
  return inquiry.approved(narrowed(call, {whole})) ? narrowed(std::move(call), {whole}) : call;
}

}  // namespace crossfoot::analysis
