#include "catalog/calendar.h"

#include <algorithm>
#include <ctime>

#include "core/text.h"

namespace crossfoot::catalog {
namespace {

namespace chrono = std::chrono;

int floor_to(int number, int step) { return number - ((number % step) + step) % step; }

// Fiscal months, numbered on from the first of the year that starts in year 0.
class FiscalMonths {
 public:
  explicit FiscalMonths(const Calendar& calendar) : calendar_(calendar), year_(calendar.fiscal.value()) {}

  [[nodiscard]] Date start(int number) const {
    const int first = floor_to(number, 12);
    const Date nominal = Date{}.plus(first - 1970 * 12 + year_.start_month - 1, Grain::month);
    if (!year_.weeks) return nominal.plus(number - first, Grain::month);
    Date day = calendar_.start_of(nominal.plus(year_.ends_nearest ? 3 : 0, Grain::day), {Grain::week});
    for (int month = first; month < number; ++month) day = day.plus(year_.weeks->at((month - first) % 3), Grain::week);
    return day;
  }

  [[nodiscard]] int holding(Date day) const {
    int number = day.civil().year * 12 + day.civil().month - year_.start_month + 1;
    while (start(number) > day) --number;
    return number;
  }

 private:
  const Calendar& calendar_;
  const FiscalYear& year_;
};

int name_ahead(const FiscalYear& year) { return year.named_by_start || year.start_month == 1 ? 0 : 1; }

chrono::sys_seconds to_chrono(Timestamp moment) {
  return chrono::floor<chrono::seconds>(chrono::sys_time<chrono::microseconds>(chrono::microseconds(moment.micros)));
}

}  // namespace

Date Calendar::start_of(Date day, TimeUnit unit) const {
  if (unit.grain == Grain::week) return {day.days - (day.weekday() - week_start + 7) % 7};
  if (!unit.fiscal) return day.start_of(unit.grain);
  const FiscalMonths months(*this);
  return months.start(floor_to(months.holding(day), months_per(unit.grain)));
}

Date Calendar::plus(Date day, int count, TimeUnit unit) const {
  if (!unit.fiscal || !fiscal->weeks) return day.plus(count, unit.grain);
  const FiscalMonths months(*this);
  const int step = months_per(unit.grain);
  const int own = floor_to(months.holding(day), step);
  const int reached = own + count * step;
  return {
      std::min(months.start(reached).days + day.days - months.start(own).days, months.start(reached + step).days - 1)};
}

Date Calendar::fiscal_year_start(int name) const {
  return FiscalMonths(*this).start((name - name_ahead(*fiscal)) * 12);
}

std::string Calendar::spoken(Date start, TimeUnit unit) const {
  if (!unit.fiscal) return start.spoken(unit.grain);
  const int number = FiscalMonths(*this).holding(start);
  std::string year = fmt("FY{:04}", number / 12 + name_ahead(*fiscal));
  if (unit.grain == Grain::year) return year;
  return fmt("{}{} {}", unit.grain == Grain::quarter ? "Q" : "P", number % 12 / months_per(unit.grain) + 1, year);
}

Timestamp Calendar::to_local(Timestamp stored) const {
  return {stored.micros + (stores_utc ? zone->get_info(to_chrono(stored)).offset.count() * micros_per_second : 0)};
}

void Calendar::make_local(Value& cell) const {
  if (auto* moment = std::get_if<Timestamp>(&cell)) *moment = to_local(*moment);
}

Timestamp Calendar::to_stored(Timestamp local) const {
  if (!stores_utc) return local;
  const chrono::local_time<chrono::microseconds> clock{chrono::microseconds(local.micros)};
  return {zone->to_sys(clock, chrono::choose::earliest).time_since_epoch().count()};
}

std::vector<ClockChange> Calendar::clock_changes(Date first, Date last) const {
  // Dates past this stand for "never", and are not worth two changes a year.
  const Date horizon = std::min(last, Date::of(2100, 1, 1).value());
  std::vector<ClockChange> changes;
  for (auto moment = to_chrono({(first.days - 1) * micros_per_day});;) {
    const chrono::sys_info info = zone->get_info(moment);
    if (changes.empty() || changes.back().seconds != info.offset.count())
      changes.push_back({{moment.time_since_epoch().count() * micros_per_second}, info.offset.count()});
    if (info.end > to_chrono({(horizon.days + 2) * micros_per_day})) return changes;
    moment = info.end;
  }
}

Timestamp Calendar::now() const {
  const std::time_t utc = std::time(nullptr);
  std::tm local{};
  localtime_r(&utc, &local);
  const std::int64_t ahead =
      zone != nullptr ? zone->get_info(chrono::sys_seconds(chrono::seconds(utc))).offset.count() : local.tm_gmtoff;
  return {(utc + ahead) * micros_per_second};
}

}  // namespace crossfoot::catalog
