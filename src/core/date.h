// Calendar dates and clock times, with no time zone. Weeks start on Monday.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace crossfoot {

enum class Grain { day, week, month, quarter, year };

constexpr auto enum_names(Grain /*tag*/) {
  return std::to_array<std::string_view>({"day", "week", "month", "quarter", "year"});
}

// Of a month, a quarter or a year.
constexpr int months_per(Grain grain) { return grain == Grain::month ? 1 : grain == Grain::quarter ? 3 : 12; }

constexpr auto month_names =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});
constexpr auto weekday_names =
    std::to_array<std::string_view>({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});

struct Civil {
  int year;
  int month;
  int day;
};

struct Date {
  std::int32_t days = 0;  // since 1970-01-01

  // Empty if there is no such day in the years 1 to 9999.
  static std::optional<Date> of(int year, int month, int day);
  static std::optional<Date> parse_iso(std::string_view text);
  static Date local_today();

  [[nodiscard]] Civil civil() const;
  [[nodiscard]] int weekday() const;  // Monday is 1
  [[nodiscard]] Date start_of(Grain grain) const;
  // A day past the end of the month reached becomes its last day.
  [[nodiscard]] Date plus(int count, Grain grain) const;
  [[nodiscard]] std::string iso() const;
  [[nodiscard]] std::string spoken() const;  // 3 Mar 2025
  // The bucket that starts on this date: "Mar 2025", "Q1 2025".
  [[nodiscard]] std::string spoken(Grain grain) const;

  auto operator<=>(const Date&) const = default;
};

constexpr std::int64_t micros_per_second = 1'000'000;
constexpr std::int64_t micros_per_day = 86'400 * micros_per_second;

struct Timestamp {
  std::int64_t micros = 0;  // since 1970-01-01 00:00

  [[nodiscard]] Date date() const;
  [[nodiscard]] std::string iso() const;

  auto operator<=>(const Timestamp&) const = default;
};

// Since 1970, by the wall clock, which unlike the steady one runs on while a laptop sleeps.
std::int64_t epoch_seconds();

// 1 to 12 for an English month name or its abbreviation, in any case.
std::optional<int> month_named(std::string_view word);
std::optional<int> weekday_named(std::string_view word);

}  // namespace crossfoot
