#include "warehouse/cells.h"

#include <charconv>
#include <cmath>
#include <memory>

#include "core/text.h"

namespace crossfoot::warehouse {
namespace {

std::optional<Value> read_boolean(std::string_view text) {
  if (text == "t" || text == "true") return true;
  if (text == "f" || text == "false") return false;
  return std::nullopt;
}

std::optional<Value> read_real(std::string_view text) {
  double number = 0;
  const char* const last = std::to_address(text.end());
  const auto [stop, failure] = std::from_chars(std::to_address(text.begin()), last, number);
  if (failure != std::errc() || stop != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Decimal::parse counts the zero before the point as a digit, and so refuses a fraction of 38 places.
std::optional<Decimal> parse_plain(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const std::string_view unsigned_text = text.substr(is_negative ? 1 : 0);
  if (!unsigned_text.starts_with("0.")) return Decimal::parse(text);
  const std::string_view fraction = unsigned_text.substr(2);
  const auto digits = all_digits(fraction) ? Decimal::parse(fraction) : std::nullopt;
  if (!digits) return std::nullopt;
  return Decimal{is_negative ? -digits->units : digits->units, static_cast<int>(fraction.size())};
}

// Very small decimals may come as "1.5E-9".
std::optional<Decimal> parse_exact(std::string_view text) {
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    const int sign = power.starts_with('-') ? -1 : 1;
    if (power.starts_with('-') || power.starts_with('+')) power.remove_prefix(1);
    const auto mantissa = parse_plain(text.substr(0, mark));
    if (!mantissa || !all_digits(power) || power.size() > 2) return std::nullopt;
    const auto number = mantissa->shifted(sign * std::stoi(std::string(power)));
    return number && number->digits() <= max_decimal_digits ? number : std::nullopt;
  }
  if (const auto number = parse_plain(text); number || !text.contains('.')) return number;
  text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.remove_suffix(1);
  return parse_plain(text);
}

std::optional<Value> read_decimal(std::string_view text) {
  if (const auto exact = parse_exact(text)) return *exact;
  return read_real(text);
}

// The seconds in "HH", "HH:MM" or "HH:MM:SS".
std::optional<std::int64_t> clock_seconds(std::string_view text) {
  std::int64_t seconds = 0;
  int unit = 3600;
  for (const std::string_view part : split(text, ':')) {
    if (unit == 0 || part.size() != 2 || !all_digits(part)) return std::nullopt;
    const std::int64_t count = (part[0] - '0') * 10 + (part[1] - '0');
    if (count >= (unit == 3600 ? 24 : 60)) return std::nullopt;
    seconds += count * unit;
    unit /= 60;
  }
  return text.empty() ? std::nullopt : std::optional(seconds);
}

// Ahead of UTC. A region's name is refused, as its offset would be a guess.
std::optional<std::int64_t> zone_seconds(std::string_view zone) {
  if (zone.starts_with(' ')) zone.remove_prefix(1);
  if (zone.empty() || zone == "UTC" || zone == "Z") return 0;
  const auto seconds = clock_seconds(zone.substr(1));
  if (!seconds || (zone[0] != '+' && zone[0] != '-')) return std::nullopt;
  return zone[0] == '-' ? -*seconds : *seconds;
}

std::optional<Value> read_timestamp(std::string_view text, bool may_have_zone) {
  constexpr std::size_t date_size = 10;
  constexpr std::size_t clock_size = 8;
  constexpr std::size_t fraction_start = date_size + 1 + clock_size;
  if (text.size() < fraction_start || (text[date_size] != ' ' && text[date_size] != 'T')) return std::nullopt;
  const auto date = Date::parse_iso(text.substr(0, date_size));
  const auto seconds = clock_seconds(text.substr(date_size + 1, clock_size));
  text.remove_prefix(fraction_start);
  std::int64_t fraction = 0;
  if (text.size() > 1 && text[0] == '.' && is_digit(text[1])) {
    text.remove_prefix(1);
    // Places past the sixth are dropped, since rounding could move a moment into the next day.
    for (std::int64_t place = micros_per_second / 10; !text.empty() && is_digit(text[0]); place /= 10) {
      fraction += (text[0] - '0') * place;
      text.remove_prefix(1);
    }
  }
  const auto offset = zone_seconds(text);
  if (!date || !seconds || !offset || (!may_have_zone && !text.empty())) return std::nullopt;
  return Timestamp{date->days * micros_per_day + (*seconds - *offset) * micros_per_second + fraction};
}

Result<Value> or_error(std::optional<Value> value, std::string_view what) {
  if (value) return *std::move(value);
  return fail(ErrorCode::query_failed, fmt("the result holds {}", what));
}

}  // namespace

Result<Value> read_cell(std::string_view text, sql::Type type) {
  constexpr std::string_view bad_number = "a number that is not finite";
  constexpr std::string_view bad_time = "a date or time that cannot be read";
  switch (type) {
    case sql::Type::unknown: return or_error(std::nullopt, "a value of a type that cannot be read");
    case sql::Type::boolean: return or_error(read_boolean(text), "a truth value that cannot be read");
    case sql::Type::integer:
    case sql::Type::decimal: return or_error(read_decimal(text), bad_number);
    case sql::Type::real: return or_error(read_real(text), bad_number);
    case sql::Type::text: return std::string(text);
    case sql::Type::date: return or_error(Date::parse_iso(text), bad_time);
    case sql::Type::timestamp: return or_error(read_timestamp(text, false), bad_time);
    case sql::Type::instant: return or_error(read_timestamp(text, true), bad_time);
  }
  std::unreachable();
}

}  // namespace crossfoot::warehouse
