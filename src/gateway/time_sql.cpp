#include "gateway/time_sql.h"

#include <algorithm>
#include <span>

#include "gateway/scope.h"
#include "plan/frames.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Op;

static_assert(static_cast<int>(Op::start_of_year) - static_cast<int>(Op::start_of_day) ==
              static_cast<int>(Grain::year));

// The result of the last step that starts at or before the value, by halving.
Expr stepped(const Expr& value, std::span<const std::pair<Value, Value>> steps) {
  if (steps.size() == 1) return sql::parameter(steps.front().second);
  const std::size_t half = steps.size() / 2;
  return sql::apply(Op::if_else, {sql::apply(Op::less, {value, sql::parameter(steps[half].first)}),
                                  stepped(value, steps.first(half)), stepped(value, steps.subspan(half))});
}

}  // namespace

Time::Time(const catalog::Model& model, Expr value, const catalog::Field& field)
    : Time(model, std::move(value), field.type, {field.id}) {}

Time::Time(const catalog::Model& model, Expr value, catalog::Type type, const Strings& fields)
    : calendar_(model.calendar),
      value_(std::move(value)),
      is_utc_(type == catalog::Type::timestamp && calendar_.stores_utc) {
  for (const std::string& id : fields) take_range_of(model, id);
}

void Time::take_range_of(const catalog::Model& model, const std::string& id) {
  const catalog::Field& field = model.field(id);
  if (const auto first = as_date(field.min)) {
    first_ = std::min(*first, first_.value_or(*first));
    last_ = std::max(as_date(field.max), last_);
  } else if (field.expression) {
    for (const std::string& read : catalog::fields_read(*field.expression)) take_range_of(model, read);
  }
}

Value Time::start_of_day(Date day) const {
  if (is_utc_) return calendar_.to_stored({day.days * micros_per_day});
  return day;
}

Expr Time::local() const {
  if (!is_utc_) return value_;
  std::vector<std::pair<Value, Value>> offsets;
  for (const auto& [since, seconds] : calendar_.clock_changes(first_.value_or(Date{}), last_.value_or(Date{})))
    offsets.emplace_back(since, whole(seconds));
  return offsets.size() == 1 && offsets.front().second == whole(0)
             ? value_
             : sql::apply(Op::add_seconds, {value_, stepped(value_, offsets)});
}

Expr Time::start_of(catalog::TimeUnit unit) const {
  if (unit.fiscal) {
    std::vector<std::pair<Value, Value>> starts;
    for (const Date start :
         plan::buckets_between(calendar_, first_.value_or(Date{}), last_.value_or(Date{}), unit).value())
      starts.emplace_back(start_of_day(start), start);
    return only_if(sql::apply(Op::is_not_null, {value_}), stepped(value_, starts));
  }
  const int days_to_monday = (8 - calendar_.week_start) % 7;
  if (unit.grain != Grain::week || days_to_monday == 0)
    return sql::apply(static_cast<Op>(static_cast<int>(Op::start_of_day) + static_cast<int>(unit.grain)), {local()});
  const Expr monday = sql::apply(Op::start_of_week,
                                 {sql::apply(Op::add_days, {start_of({Grain::day}), sql::constant(days_to_monday)})});
  return sql::apply(Op::add_days, {monday, sql::constant(-days_to_monday)});
}

Expr Time::is_within(std::optional<Date> from, std::optional<Date> until) const {
  const auto bound = [&](Op op, Date day) { return sql::apply(op, {value_, sql::parameter(start_of_day(day))}); };
  std::vector<Expr> bounds;
  if (from) bounds.push_back(bound(Op::at_least, *from));
  if (until) bounds.push_back(bound(Op::less, *until));
  return junction(Op::all_of, std::move(bounds));
}

}  // namespace crossfoot::gateway
