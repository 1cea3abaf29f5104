#include "ingest/date_cell.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace crossfoot::ingest {
namespace {

struct Digits {
  int value = 0;
  std::size_t count = 0;
};

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] char next() const { return rest_.empty() ? '\0' : rest_.front(); }
  bool take(char wanted) { return next() == wanted && (rest_.remove_prefix(1), true); }
  void skip(std::string_view any_of) {
    while (!done() && any_of.contains(next())) rest_.remove_prefix(1);
  }
  Digits digits() {
    Digits read;
    for (; is_digit(next()) && read.count < 9; ++read.count, rest_.remove_prefix(1))
      read.value = read.value * 10 + (next() - '0');
    return read;
  }
  std::string_view word() {
    const std::string_view letters(rest_.begin(),
                                   std::ranges::find_if_not(rest_, [](char c) { return is_lower(c) || is_upper(c); }));
    rest_.remove_prefix(letters.size());
    return letters;
  }
  [[nodiscard]] bool at_clock() const {
    Cursor ahead = *this;
    return ahead.digits().count > 0 && ahead.next() == ':';
  }

 private:
  std::string_view rest_;
};

// Up to three numbers and a month name, in the order written.
struct DateParts {
  std::array<Digits, 3> numbers;
  std::size_t count = 0;
  std::optional<int> month;
  std::size_t numbers_before_month = 0;
  char separator = '\0';
  bool dashed = false;
};

std::optional<DateParts> read_parts(Cursor& cursor) {
  DateParts parts;
  while (!cursor.done() && parts.count + (parts.month ? 1 : 0) < 3) {
    if (is_digit(cursor.next())) {
      if (cursor.at_clock()) return std::nullopt;
      parts.numbers.at(parts.count++) = cursor.digits();
    } else if (const std::string_view word = cursor.word(); !parts.month && month_named(word)) {
      parts.month = month_named(word);
      parts.numbers_before_month = parts.count;
    } else {
      const bool is_ordinal =
          parts.count > 0 && (word == "st" || word == "nd" || word == "rd" || word == "th" || word == "of");
      if (!is_ordinal && (parts.count > 0 || !weekday_named(word))) return std::nullopt;
    }
    if (parts.count == 1) parts.separator = cursor.next();
    if (parts.count == 2 && !parts.month && !cursor.done() && cursor.next() != parts.separator) return std::nullopt;
    cursor.skip(" -/.,'");
  }
  return parts;
}

// Microseconds into the day.
std::optional<std::int64_t> read_clock(Cursor& cursor, std::int64_t& offset) {
  if (cursor.done()) return 0;
  cursor.take('T');
  Digits hour = cursor.digits();
  if (hour.count == 0 || !cursor.take(':')) return std::nullopt;
  const Digits minute = cursor.digits();
  const Digits second = cursor.take(':') ? cursor.digits() : Digits{};
  const Digits fraction = cursor.take('.') || cursor.take(',') ? cursor.digits() : Digits{};
  if (minute.count != 2 || hour.value > 23 || minute.value > 59 || second.value > 59) return std::nullopt;
  while (cursor.skip(" \u202f"), !cursor.done()) {
    if (const bool is_behind = cursor.take('-'); is_behind || cursor.take('+')) {
      const Digits first = cursor.digits();  // "02" or "0200"
      const std::int64_t hours = first.count > 2 ? first.value / 100 : first.value;
      const std::int64_t minutes = cursor.take(':') ? cursor.digits().value : first.count > 2 ? first.value % 100 : 0;
      if (hours > 23 || minutes > 59) return std::nullopt;
      offset = (is_behind ? -60 : 60) * (hours * 60 + minutes) * micros_per_second;
      continue;
    }
    const std::string word = lowercase(cursor.word());
    if (word.empty() || word.size() > 4) return std::nullopt;
    if (word == "am" || word == "pm") hour.value = hour.value % 12 + (word == "pm" ? 12 : 0);
  }
  const auto micros = static_cast<std::int64_t>(Int128{fraction.value} * micros_per_second /
                                                power_of_ten(static_cast<int>(fraction.count)));
  return ((hour.value * 60 + minute.value) * 60 + second.value) * micros_per_second + micros;
}

// Two-digit years run from 1950 to 2049, as in current spreadsheets.
std::optional<Date> date_of(Digits year, Digits month, Digits day) {
  if ((year.count != 2 && year.count != 4) || month.count > 2 || day.count > 2) return std::nullopt;
  return Date::of(year.count == 4 ? year.value : year.value + (year.value < 50 ? 2000 : 1900), month.value, day.value);
}

std::array<std::optional<Date>, 2> dates_of(const DateParts& parts) {
  const auto& [a, b, c] = parts.numbers;
  const auto either_way = [](std::optional<Date> date) { return std::array{date, date}; };
  constexpr Digits first{1, 1};
  if (parts.month) {
    const Digits month{*parts.month, 2};
    if (parts.count == 2) return either_way(a.count == 4 ? date_of(a, month, b) : date_of(b, month, a));
    // "Mar-25" is how spreadsheets write a month; "Mar 25" is a day with no year.
    return either_way(parts.count == 1 && (a.count == 4 || (parts.numbers_before_month == 0 && parts.dashed))
                          ? date_of(a, month, first)
                          : std::nullopt);
  }
  if (parts.separator != '-' && parts.separator != '/' && parts.separator != '.') return {};
  if (parts.count == 2) {
    if (parts.separator == '.' || (a.count != 4 && b.count != 4)) return {};
    return either_way(a.count == 4 ? (b.count == 2 ? date_of(a, b, first) : std::nullopt) : date_of(b, a, first));
  }
  if (a.count == 4) return either_way(date_of(a, b, c));
  // With points, the day comes first wherever it can; "1.2.30" is a version.
  if (parts.separator != '.') return {date_of(c, a, b), date_of(c, b, a)};
  if (c.count == 2 && (a.count != 2 || b.count != 2)) return {};
  return date_of(c, b, a) ? either_way(date_of(c, b, a))
                          : std::array<std::optional<Date>, 2>{date_of(c, a, b), std::nullopt};
}

}  // namespace

std::optional<DateCell> read_date(std::string_view cell) {
  constexpr std::size_t shortest = 6;
  constexpr std::size_t longest = 48;
  if (cell.size() < shortest || cell.size() > longest) return std::nullopt;
  Cursor cursor(cell);
  auto parts = read_parts(cursor);
  if (!parts) return std::nullopt;
  parts->dashed = cell[3] == '-' || cell.contains('\'');
  DateCell date{.whole_month = parts->count + (parts->month ? 1 : 0) == 2};
  const auto clock = read_clock(cursor, date.offset);
  const auto days = dates_of(*parts);
  if (!clock || (!days[0] && !days[1])) return std::nullopt;
  for (std::size_t i = 0; i < days.size(); ++i) {
    if (days.at(i)) date.readings.by_convention.at(i) = Timestamp{days.at(i)->days * micros_per_day + *clock};
  }
  return date;
}

Timestamp from_serial(double days) {
  constexpr double days_to_1970 = 25'569;
  constexpr double seconds_per_day = 86'400;
  return {std::llround((days - days_to_1970) * seconds_per_day) * micros_per_second};
}

std::optional<Timestamp> decode_date(DateCode code, double number) {
  const auto within = [&](double low, double high) { return number >= low && number < high; };
  switch (code) {
    case DateCode::spreadsheet_serial:
      return within(20'000, 60'000) ? std::optional(from_serial(number)) : std::nullopt;
    case DateCode::year_month_day: {
      if (!within(19'000'000, 22'000'000) || number != std::floor(number)) return std::nullopt;
      const auto digits = static_cast<int>(number);
      return Date::of(digits / 10'000, digits / 100 % 100, digits % 100).transform([](Date date) {
        return Timestamp{date.days * micros_per_day};
      });
    }
    case DateCode::unix_seconds:
      return within(6e8, 2.5e9) ? std::optional(Timestamp{std::llround(number * 1e6)}) : std::nullopt;
    case DateCode::unix_milliseconds: return decode_date(DateCode::unix_seconds, number / 1000);
  }
  std::unreachable();
}

}  // namespace crossfoot::ingest
