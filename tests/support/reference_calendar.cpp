#include "support/reference_calendar.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace crossfoot::test {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day civil(int day) { return chrono::sys_days(chrono::days(day)); }
int weekday_of(int day) {
  return static_cast<int>(chrono::weekday(chrono::sys_days(chrono::days(day))).iso_encoding());
}
int months_in(Grain grain) { return grain == Grain::year ? 12 : grain == Grain::quarter ? 3 : 1; }

int first_of(int month) {
  const chrono::sys_days day = chrono::year(month / 12) / (month % 12 + 1) / 1;
  return static_cast<int>(day.time_since_epoch().count());
}

}  // namespace

Days Days::within(const Days& other) const { return {std::max(first, other.first), std::min(last, other.last)}; }

Days days_of(const plan::InPeriod& period) {
  return {period.from ? period.from->days : dawn, period.until ? period.until->days - 1 : dusk};
}

std::int64_t ReferenceCalendar::local_micros(const Value& time) const {
  if (const auto* date = std::get_if<Date>(&time)) return date->days * micros_per_day;
  const chrono::sys_time<chrono::microseconds> stored{chrono::microseconds(std::get<Timestamp>(time).micros)};
  return time_zone.empty() ? stored.time_since_epoch().count()
                           : chrono::locate_zone(time_zone)->to_local(stored).time_since_epoch().count();
}

int ReferenceCalendar::day_of(const Value& time) const { return static_cast<int>(local_micros(time) / micros_per_day); }

int ReferenceCalendar::part_of(const Value& time, plan::DatePart part) const {
  const int day = day_of(time);
  const int month = month_of(day, false) % 12;
  return std::array{static_cast<int>(local_micros(time) / 3'600'000'000 % 24), weekday_of(day),
                    static_cast<int>(static_cast<unsigned>(civil(day).day())), month + 1, month / 3 + 1}
      .at(static_cast<std::size_t>(part));
}

int ReferenceCalendar::start_of_month(int month, bool fiscal) const {
  const int offset = fiscal ? fiscal_start_month.value() - 1 : 0;
  if (!fiscal || weeks.empty()) return first_of(month + offset);
  // The year before ended on the day before a week's start: within 3 days of its month's end, or in its last 7.
  int day = first_of(month / 12 * 12 + offset) + (ends_nearest ? 3 : 0);
  while (weekday_of(day) != week_start) --day;
  for (int passed = 0; passed < month % 12; ++passed) day += 7 * weeks[passed % 3];
  return day;
}

int ReferenceCalendar::month_of(int day, bool fiscal) const {
  const chrono::year_month_day date = civil(day);
  int month = static_cast<int>(date.year()) * 12 + static_cast<int>(static_cast<unsigned>(date.month())) - 1;
  if (!fiscal) return month;
  month += 2 - fiscal_start_month.value();
  while (start_of_month(month, true) > day) --month;
  return month;
}

Days ReferenceCalendar::bucket_of(int day, plan::ByGrain by) const {
  if (by.grain == Grain::day) return {day, day};
  if (by.grain == Grain::week) {
    while (weekday_of(day) != week_start) --day;
    return {day, day + 6};
  }
  const int length = months_in(by.grain);
  const int month = month_of(day, by.fiscal) / length * length;
  return {start_of_month(month, by.fiscal), start_of_month(month + length, by.fiscal) - 1};
}

std::vector<int> ReferenceCalendar::buckets_in(const Days& days, plan::ByGrain by) const {
  std::vector<int> starts;
  for (int day = days.first; day <= days.last;) {
    const Days bucket = bucket_of(day, by);
    starts.push_back(bucket.first);
    day = bucket.last + 1;
  }
  return starts;
}

Days ReferenceCalendar::earlier(const Days& days, int periods, plan::ByGrain by) const {
  const plan::ByGrain monthly{Grain::month, by.fiscal};
  const bool is_whole_months = by.grain >= Grain::month &&
                               (days.first == dawn || bucket_of(days.first, monthly).first == days.first) &&
                               (days.last == dusk || bucket_of(days.last, monthly).last == days.last);
  const auto move = [&](int day, bool to_end) {
    if (day == dawn || day == dusk) return day;
    if (by.grain < Grain::month) return day - periods * (by.grain == Grain::week ? 7 : 1);
    const int from = month_of(day, by.fiscal);
    const int to = from - periods * months_in(by.grain);
    const int end = start_of_month(to + 1, by.fiscal) - 1;
    return to_end ? end : std::min(end, start_of_month(to, by.fiscal) + day - start_of_month(from, by.fiscal));
  };
  return {move(days.first, false), move(days.last, is_whole_months)};
}

}  // namespace crossfoot::test
