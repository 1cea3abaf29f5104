// A model's calendar, worked out from docs/model.md with std::chrono. Days are counted from 1970-01-01.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/value.h"
#include "plan/plan.h"

namespace crossfoot::test {

// Stand for no bound.
constexpr int dawn = -500'000;
constexpr int dusk = 500'000;

struct Days {
  int first = dawn;
  int last = dusk;

  [[nodiscard]] bool holds(int day) const { return first <= day && day <= last; }
  [[nodiscard]] bool empty() const { return first > last; }
  [[nodiscard]] Days within(const Days& other) const;
};

constexpr Days no_days{dusk, dawn};

Days days_of(const plan::InPeriod& period);

struct ReferenceCalendar {
  std::string time_zone;  // with one, timestamps are stored in UTC
  int week_start = 1;     // Monday
  std::optional<int> fiscal_start_month;
  std::vector<int> weeks;  // in each month of a fiscal quarter
  bool ends_nearest = false;

  // Of a date or a timestamp.
  [[nodiscard]] int day_of(const Value& time) const;
  [[nodiscard]] int part_of(const Value& time, plan::DatePart part) const;
  [[nodiscard]] Days bucket_of(int day, plan::ByGrain by) const;
  // The first day of each bucket that has one of the days.
  [[nodiscard]] std::vector<int> buckets_in(const Days& days, plan::ByGrain by) const;
  [[nodiscard]] Days earlier(const Days& days, int periods, plan::ByGrain by) const;

 private:
  [[nodiscard]] std::int64_t local_micros(const Value& time) const;
  // Months are numbered on from the first of the year 0, calendar or fiscal.
  [[nodiscard]] int month_of(int day, bool fiscal) const;
  [[nodiscard]] int start_of_month(int month, bool fiscal) const;
};

}  // namespace crossfoot::test
