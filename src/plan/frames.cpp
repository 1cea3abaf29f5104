#include "plan/frames.h"

#include <algorithm>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Calendar;
using catalog::Move;
using catalog::TimeUnit;
using Kind = Move::Kind;

constexpr std::size_t max_buckets = 5000;

struct Stretch {
  Date from = first_date;
  Date until = last_date;

  void narrow(const InPeriod& period) {
    from = std::max(from, period.from.value_or(from));
    until = std::min(until, period.until.value_or(until));
  }
  [[nodiscard]] Date last() const { return {until.days - 1}; }
  [[nodiscard]] bool holds(Date day) const { return day >= from && day < until; }
};

Stretch moved(Stretch days, const Move& move, Date period_start, const Calendar& calendar) {
  const auto [count, unit] = move.by;
  const auto back = [&](Date day) {
    return day == first_date ? day : std::max(first_date, calendar.plus(day, -count, unit));
  };
  switch (move.kind) {
    case Kind::shift: {
      const auto starts_month = [&](Date day) {
        return day == first_date || calendar.start_of(day, {Grain::month, unit.fiscal}) == day;
      };
      const bool is_whole = starts_month(days.from) && starts_month(days.until);
      return {back(days.from), is_whole ? back(days.until) : Date{back(days.last()).days + 1}};
    }
    case Kind::trailing: return {back(days.until), days.until};
    case Kind::to_date: return {calendar.start_of(days.last(), unit), days.until};
    case Kind::all_time: return {first_date, days.until};
    case Kind::opening: return {calendar.start_of(days.from, unit), {calendar.start_of(days.from, unit).days + 1}};
    case Kind::running: return {period_start, days.until};
    case Kind::look_back: return {calendar.plus(calendar.start_of(days.from, unit), 1 - count, unit), days.until};
  }
  std::unreachable();
}

std::unexpected<Error> cannot_move(const std::string& reason) { return fail(ErrorCode::not_allowed, reason); }

class Framer {
 public:
  Framer(const catalog::Model& model, const Call& call, const Term& term, const std::vector<Move>& asked)
      : model_(model), call_(call), term_(term), is_asked_(!asked.empty()), moves_(asked) {
    moves_.append_range(term.moves);
    // A shifted running total starts at the shifted start.
    std::ranges::stable_partition(moves_, [](const Move& move) { return move.kind >= Kind::running; });
  }

  Result<Frame> frame(std::optional<Date> as_of) && {
    frame_.axis = TRY(choose_axis());
    axis_ = TRY(bind_field(model_, term_, frame_.axis));
    TRY(find_breakdown());
    frame_.where = TRY(without_period(term_.dated(call_.where)));
    frame_.own_where = TRY(without_period(term_.aggregate.where));
    TRY(check_moves());
    frame_.is_shifted = has(Kind::shift);
    if (!as_date(axis_.field->min)) return std::move(frame_);
    const Grain finest = axis_.field->finest_grain.value_or(Grain::day);
    data_ = {*as_date(axis_.field->min), as_date(axis_.field->max)->plus(1, finest)};
    if (frame_.breakdown) {
      TRY(add_buckets(as_of));
    } else {
      add_slot({},
               {period_.from,
                period_.until == last_date ? std::max(data_.until, Date{period_.from.days + 1}) : period_.until},
               last_date, as_of);
    }
    return std::move(frame_);
  }

 private:
  [[nodiscard]] bool is_on_axis(const FieldRef& ref) const {
    const BoundField other = bind_field(model_, term_, ref).value();
    return other.field == axis_.field && other.route == axis_.route;
  }
  // Another date, a year or a month's name on the same rows. It would stay behind when the days read move.
  [[nodiscard]] bool stays_behind(const FieldRef& ref) const {
    const auto [field, route] = bind_field(model_, term_, ref).value();
    const bool names_months = !field->label_order.empty() && month_named(field->label_order.front());
    return route == axis_.route &&
           (field->is_date() ? has(Kind::shift)
                             : !moves_.empty() && (field->role == catalog::Role::time || names_months));
  }
  [[nodiscard]] bool has(Kind kind) const { return std::ranges::contains(moves_, kind, &Move::kind); }

  [[nodiscard]] Result<FieldRef> choose_axis() const {
    if (term_.is_moved()) return term_.dated(event_time_ref());
    const auto series = std::ranges::find_if(call_.breakdowns, is_by<ByGrain>);
    if (series != call_.breakdowns.end()) return term_.dated(series->field);
    std::optional<FieldRef> axis;
    const Condition where = all_of(call_.where, term_.aggregate.where);
    for (const Condition& part : conjuncts(where)) {
      const auto* period = std::get_if<InPeriod>(&part.node);
      if (period != nullptr && (!axis || bind_field(model_, term_, period->field)->field == event_time(model_, term_)))
        axis = period->field;
    }
    if (!axis) return cannot_move("A comparison in time needs one period, or a breakdown by time.");
    return term_.dated(*axis);
  }

  Result<> find_breakdown() {
    for (const Breakdown& breakdown : call_.breakdowns) {
      const bool is_own = is_on_axis(breakdown.field);
      if (is_own ? frame_.breakdown || !is_by<ByGrain>(breakdown)
                 : (is_asked_ && is_by<ByGrain>(breakdown)) || stays_behind(breakdown.field))
        return cannot_move(
            fmt("This measure moves along {}, so time can only be split by one grain of that.", axis_.field->name));
      if (is_own) frame_.breakdown = &breakdown - call_.breakdowns.data();
    }
    return {};
  }

  Result<Condition> without_period(const Condition& where) {
    Condition rest;
    for (const Condition& part : conjuncts(where)) {
      const auto* period = std::get_if<InPeriod>(&part.node);
      if (period != nullptr && is_on_axis(period->field)) {
        period_.narrow(*period);
        continue;
      }

      bool is_in_the_way = false;
      for_each_test(part, [&](const Condition& test) {
        const FieldRef* ref = tested_field(test);
        is_in_the_way |= ref != nullptr &&
                         (is_on_axis(*ref) || (!std::holds_alternative<IsMissing>(test.node) && stays_behind(*ref)));
      });
      if (is_in_the_way)
        return cannot_move(
            fmt("This measure moves along {}, so time can only be filtered by one period of that.", axis_.field->name));
      rest = all_of(std::move(rest), part);
    }
    return rest;
  }

  [[nodiscard]] Result<> check_moves() const {
    const Grain finest = axis_.field->finest_grain.value_or(Grain::day);
    for (const Move& move : moves_) {
      if ((move.kind == Kind::shift || move.kind == Kind::trailing) && move.by.unit.grain < finest)
        return cannot_move(fmt("\"{}\" holds whole {}s, which cannot be divided.", axis_.field->name, name_of(finest)));
    }
    const bool has_start = period_.from != first_date;
    const bool needs_period = has(Kind::shift) || has(Kind::trailing) || has(Kind::to_date);
    if (frame_.breakdown || has_start || (!has(Kind::opening) && (!needs_period || period_.until != last_date)))
      return {};
    return cannot_move(fmt("{} needs a period, or a breakdown by time.",
                           term_.metric != nullptr ? fmt("\"{}\"", term_.metric->name) : "This measure"));
  }

  Result<> add_buckets(std::optional<Date> as_of) {
    const Breakdown& series = call_.breakdowns[*frame_.breakdown];
    const TimeUnit unit = unit_of(std::get<ByGrain>(series.by));
    const auto days = days_in_scope(model_, call_, series.field);
    if (!days) return {};
    for (const Date bucket : TRY(buckets_between(model_.calendar, days->first, days->last, unit))) {
      const Date next = model_.calendar.plus(bucket, 1, unit);
      add_slot(bucket, {std::max(bucket, period_.from), std::min(next, period_.until)}, next, as_of);
    }
    return {};
  }

  void add_slot(Date bucket, Stretch days, Date next, std::optional<Date> as_of) {
    if (days.from >= days.until) return;
    const int leeway = (days.until.days - (days.from == first_date ? data_.from : days.from).days) / 8;
    const bool holds_today = as_of && days.holds(*as_of);
    if (days.holds(data_.last()) && data_.until < days.until &&
        (holds_today || data_.until.days + leeway < days.until.days)) {
      days.until = data_.until;
      frame_.stops_on = days.last();
    }
    for (const Move& move : moves_) days = moved(days, move, period_.from, model_.calendar);
    if (has(Kind::shift) && days.until <= data_.from) {
      frame_.known_from = next;
      return;
    }
    frame_.reads_before_data |= days.from != first_date && !has(Kind::look_back) &&
                                (has(Kind::shift) || has(Kind::trailing)) &&
                                days.from.days + (days.until.days - days.from.days) / 8 < data_.from.days;
    frame_.slots.push_back({bucket, days.from, days.until});
  }

  const catalog::Model& model_;
  const Call& call_;
  const Term& term_;
  bool is_asked_;
  std::vector<Move> moves_;
  BoundField axis_{};
  Stretch period_;
  Stretch data_;
  Frame frame_;
};

}  // namespace

bool Frame::is_known(const Row& labels) const {
  return breakdown ? as_date(labels[*breakdown]) >= known_from : known_from == first_date;
}

InPeriod Frame::hull() const {
  if (slots.empty()) return {axis, last_date, first_date};
  const Date from = std::ranges::min(slots, {}, &Slot::from).from;
  return {axis, from == first_date ? std::nullopt : std::optional(from),
          std::ranges::max(slots, {}, &Slot::until).until};
}

Result<Frame> frame_of(const catalog::Model& model, const Call& call, const Term& term, const std::vector<Move>& asked,
                       std::optional<Date> as_of) {
  return Framer(model, call, term, asked).frame(as_of);
}

Result<std::vector<Date>> buckets_between(const Calendar& calendar, Date first, Date last, TimeUnit unit) {
  std::vector<Date> buckets;
  for (Date bucket = calendar.start_of(first, unit); bucket <= last; bucket = calendar.plus(bucket, 1, unit)) {
    if (buckets.size() == max_buckets)
      return fail(ErrorCode::over_limit,
                  "This series would have over 5,000 buckets. Ask for a shorter period or a coarser grain.");
    buckets.push_back(bucket);
  }
  return buckets;
}

}  // namespace crossfoot::plan
