// How a business counts time: its zone, its weeks and its fiscal year. All calendar arithmetic is here, none in SQL.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/date.h"
#include "core/value.h"

namespace crossfoot::catalog {

// Only months, quarters and years can be fiscal.
struct TimeUnit {
  Grain grain = Grain::day;
  bool fiscal = false;
  bool operator==(const TimeUnit&) const = default;
};

struct Length {
  int count = 1;
  TimeUnit unit;
  bool operator==(const Length&) const = default;
};

struct FiscalYear {
  int start_month = 1;
  bool named_by_start = false;
  std::optional<std::array<int, 3>> weeks;  // in the months of a quarter
  bool ends_nearest = false;                // to the month's end, rather than on its last such day
};

// From `since` (in UTC) on, local time is `seconds` ahead.
struct ClockChange {
  Timestamp since;
  std::int64_t seconds;
};

struct Calendar {
  std::string zone_name;
  const std::chrono::time_zone* zone = nullptr;  // with the name
  bool stores_utc = false;                       // so timestamps must be converted
  int week_start = 1;                            // Monday is 1
  std::optional<FiscalYear> fiscal;

  // A fiscal unit needs `fiscal`.
  [[nodiscard]] Date start_of(Date day, TimeUnit unit) const;
  // A day past the end of the month or fiscal period reached becomes its last day.
  [[nodiscard]] Date plus(Date day, int count, TimeUnit unit) const;
  [[nodiscard]] Date fiscal_year_start(int name) const;
  // The bucket that starts on this date: "Mar 2025", "Q1 FY2025".
  [[nodiscard]] std::string spoken(Date start, TimeUnit unit) const;

  // These two change nothing unless `stores_utc`. A skipped local time is the moment of the change; a repeated one, its
  // first.
  [[nodiscard]] Timestamp to_local(Timestamp stored) const;
  [[nodiscard]] Timestamp to_stored(Timestamp local) const;
  // Leaves all but a timestamp as it is.
  void make_local(Value& cell) const;
  // The offset on `first`, then each change up to `last`.
  [[nodiscard]] std::vector<ClockChange> clock_changes(Date first, Date last) const;
  // On the zone's clock, else the machine's.
  [[nodiscard]] Timestamp now() const;
};

}  // namespace crossfoot::catalog
