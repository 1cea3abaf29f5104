#include "core/date.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <span>
#include <utility>

#include "core/text.h"

namespace crossfoot {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day to_chrono(Date date) { return chrono::sys_days(chrono::days(date.days)); }

Date from_chrono(chrono::year_month_day day) {
  return {static_cast<std::int32_t>(chrono::sys_days(day).time_since_epoch().count())};
}

std::optional<int> position_named(std::span<const std::string_view> names, std::string_view word) {
  const auto same_letter = [](char a, char b) { return (a | ' ') == (b | ' '); };
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = names[i];
    const bool usual_length =
        word.size() == 3 || word.size() == name.size() || (word.size() == 4 && name[1] == 'e' && name[0] == 'S');
    if (usual_length && std::ranges::equal(word, name.substr(0, word.size()), same_letter))
      return static_cast<int>(i) + 1;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Date> Date::of(int year, int month, int day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  return date.ok() ? std::optional(from_chrono(date)) : std::nullopt;
}

std::optional<Date> Date::parse_iso(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto number = [&](std::size_t begin, std::size_t end) {
    int value = 0;
    for (std::size_t at = begin; at < end && value >= 0; ++at)
      value = is_digit(text[at]) ? value * 10 + (text[at] - '0') : -1;
    return value;
  };
  return of(number(0, 4), number(5, 7), number(8, 10));
}

Date Date::local_today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return of(local.tm_year + 1900, local.tm_mon + 1, local.tm_mday).value();
}

Civil Date::civil() const {
  const auto date = to_chrono(*this);
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

int Date::weekday() const { return static_cast<int>(chrono::weekday(to_chrono(*this)).iso_encoding()); }

Date Date::start_of(Grain grain) const {
  const auto [year, month, day] = civil();
  switch (grain) {
    case Grain::day: return *this;
    case Grain::week: return {days - (weekday() - 1)};
    case Grain::month: return {days - (day - 1)};
    case Grain::quarter: return from_chrono(chrono::year(year) / (month - (month - 1) % 3) / 1);
    case Grain::year: return from_chrono(chrono::year(year) / 1 / 1);
  }
  std::unreachable();
}

Date Date::plus(int count, Grain grain) const {
  if (grain == Grain::day || grain == Grain::week) return {days + count * (grain == Grain::day ? 1 : 7)};
  const auto moved = to_chrono(*this) + chrono::months(count * months_per(grain));
  return from_chrono(moved.ok() ? moved : chrono::year_month_day(moved.year() / moved.month() / chrono::last));
}

std::string Date::iso() const {
  const auto [year, month, day] = civil();
  return fmt("{:04}-{:02}-{:02}", year, month, day);
}

std::string Date::spoken() const { return fmt("{} {}", civil().day, spoken(Grain::month)); }

std::string Date::spoken(Grain grain) const {
  const Civil date = civil();
  switch (grain) {
    case Grain::day: return spoken();
    case Grain::week: return "week of " + spoken();
    case Grain::month: return fmt("{} {:04}", month_names.at(date.month - 1).substr(0, 3), date.year);
    case Grain::quarter: return fmt("Q{} {:04}", (date.month + 2) / 3, date.year);
    case Grain::year: return fmt("{:04}", date.year);
  }
  std::unreachable();
}

Date Timestamp::date() const {
  return {static_cast<std::int32_t>(chrono::floor<chrono::days>(chrono::microseconds(micros)).count())};
}

std::string Timestamp::iso() const {
  const std::int64_t of_day = micros - date().days * micros_per_day;
  const std::int64_t seconds = of_day / micros_per_second;
  const std::int64_t fraction = of_day % micros_per_second;
  return fmt("{}T{:02}:{:02}:{:02}{}", date().iso(), seconds / 3600, seconds / 60 % 60, seconds % 60,
             fraction == 0 ? "" : fmt(".{:06}", fraction));
}

std::int64_t epoch_seconds() { return chrono::system_clock::to_time_t(chrono::system_clock::now()); }

std::optional<int> month_named(std::string_view word) { return position_named(month_names, word); }

std::optional<int> weekday_named(std::string_view word) { return position_named(weekday_names, word); }

}  // namespace crossfoot
