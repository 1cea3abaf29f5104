#include "support/reference_time.h"

#include <algorithm>
#include <utility>

namespace crossfoot::test {

using namespace plan;
using Kind = Move::Kind;

Days Scene::range_of(const FieldRef& date) const {
  if (date.id != event_time_id) return rows.range_of(date.id);
  Days all = no_days;
  for (const Subject& subject : subjects) {
    const Days own = rows.range_of(subject.event_time);
    all = {std::min(all.first, own.first), std::max(all.last, own.last)};
  }
  return all;
}

Setting Setting::filtered(const Condition& condition) const {
  Setting next = *this;
  next.where = {AllOf{{where, condition}}};
  return next;
}

Setting Setting::moved(Move move) const {
  Setting next = *this;
  next.moves.push_back(move);
  return next;
}

Setting Setting::dated(const std::string& field) const {
  Setting next = *this;
  next.own_date = field;
  return next;
}

Setting Setting::split(std::vector<Breakdown> by, std::set<Row>& into) const {
  return {scene, std::move(by), &into, where, moves, own_date};
}

Timeline::Timeline(const Setting& setting, const Subject& subject)
    : calendar_(&setting.scene->rows.world.calendar), as_of_(setting.scene->as_of) {
  // The first date that fits is the one, as the plan spells it.
  const auto is_the_date = [&](const FieldRef& ref) {
    if (date.id.empty() && (setting.own_date.empty() || subject.meant(ref).id == setting.own_date)) date = ref;
    return subject.meant(ref) == subject.meant(date);
  };
  for (std::size_t i = 0; i < setting.breakdowns.size(); ++i) {
    const auto* grain = std::get_if<ByGrain>(&setting.breakdowns[i].by);
    if (grain == nullptr || !is_the_date(setting.breakdowns[i].field)) continue;
    position = i;
    by = *grain;
  }
  const auto without_period = [&](const Condition& condition) {
    AllOf rest;
    for (const Condition& part : parts_of(condition)) {
      if (const auto* period = std::get_if<InPeriod>(&part.node); period != nullptr && is_the_date(period->field)) {
        period_ = period_.within(days_of(*period));
      } else {
        rest.parts.push_back(part);
      }
    }
    return Condition{rest};
  };
  call_filter = without_period(setting.scene->where);
  own_filter = without_period(setting.where);
  if (date.id.empty()) date.id = setting.own_date.empty() ? subject.event_time : setting.own_date;
  range = setting.scene->range_of(date);
  own_range_ = setting.scene->rows.range_of(subject.meant(date).id);
  for (const Move& move : setting.moves) {
    if (move.kind == Kind::look_back) {
      buckets_back_ = move.count;
    } else {
      moves_.insert(move.kind == Kind::running_total ? moves_.begin() : moves_.end(), move);
    }
  }
}

Row Timeline::buckets() const {
  if (!position) return Row(1);
  Row labels;
  for (const int day : calendar_->buckets_in(range, by)) {
    if (!calendar_->bucket_of(day, by).within(period_).within(range).empty()) labels.emplace_back(Date{day});
  }
  return labels;
}

Days Timeline::own_days(const Value& bucket) const {
  if (!position) return period_;
  Days days = calendar_->bucket_of(std::get<Date>(bucket).days, by);
  if (!buckets_back_) return days.within(period_);
  days.last = std::min(days.last, period_.last);
  for (int step = 0; step < buckets_back_; ++step) days = calendar_->bucket_of(days.first - 1, by);
  return days;
}

Days Timeline::finished_part(Days days) const {
  if (days.last == dusk) return {days.first, std::max(own_range_.last, days.first)};
  const int length = days.last - (days.first == dawn ? own_range_.first : days.first) + 1;
  if (days.holds(own_range_.last) && (days.holds(as_of_) || 8 * (days.last - own_range_.last) > length))
    days.last = own_range_.last;
  return days;
}

Days Timeline::after(const Move& move, const Days& days) const {
  const int first = days.first == dawn ? range.first : days.first;
  switch (move.kind) {
    case Kind::running_total: return {period_.first, days.last};
    case Kind::shift: return calendar_->earlier(days, move.count, move.by);
    case Kind::first_day: return {first, first};
    case Kind::start_of: return calendar_->bucket_of(calendar_->bucket_of(first, move.by).first, {Grain::day});
    case Kind::window: return {days.last - move.count + 1, days.last};
    case Kind::to_date: return {calendar_->bucket_of(days.last, move.by).first, days.last};
    case Kind::all_time: return {dawn, days.last};
    case Kind::look_back:
    case Kind::snapshot: return days;
  }
  std::unreachable();
}

std::optional<Days> Timeline::days_for(const Value& bucket) const {
  if (position && is_null(bucket)) return std::nullopt;
  Days days = own_days(bucket);
  if (!moves_.empty()) days = finished_part(days);
  if (days.empty()) return no_days;
  for (const Move& move : moves_) days = after(move, days);
  if (std::ranges::contains(moves_, Kind::shift, &Move::kind) && days.last < own_range_.first) return std::nullopt;
  return days;
}

}  // namespace crossfoot::test
