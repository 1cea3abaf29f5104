// Numbers as people write them: "$1,200.00", "(200)", "1.250,50 €", "12%", "7 kg", "1e3".
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/decimal.h"
#include "core/text.h"

namespace crossfoot::ingest {

// The decimal mark of a number, or the order of a date: each has a usual way and another.
enum class Convention { point_or_month_first, comma_or_day_first };

// What a cell means under each convention; at least one of the two is present.
template <class T>
struct Readings {
  std::array<std::optional<T>, 2> by_convention;

  [[nodiscard]] bool fits(Convention convention) const {
    return by_convention.at(static_cast<std::size_t>(convention)).has_value();
  }
  [[nodiscard]] bool differ() const {
    return by_convention[0] && by_convention[1] && *by_convention[0] != *by_convention[1];
  }
  // Under that convention if the cell allows it, else under the other.
  [[nodiscard]] const T& under(Convention convention) const {
    const auto wanted = static_cast<std::size_t>(convention);
    return *by_convention[by_convention[wanted] ? wanted : 1 - wanted];
  }
};

struct NumberCell {
  Readings<Decimal> readings;  // a percentage is its fraction
  std::string_view mark;       // a currency sign, "%" or a unit; it may point into the cell
  bool is_currency = false;
  bool like_code = false;  // "007", "+15550100", or more digits than any count has
};

// Digits with an optional minus and decimal mark, and no zero in front.
struct PlainNumber {
  std::int64_t units = 0;
  int scale = 0;
  int digits = 0;

  // False if it has more places, or would then have more than 18 digits.
  bool widen_to(int places) {
    if (scale > places || digits + places - scale > 18) return false;
    for (; scale < places; ++scale) units *= 10;
    return true;
  }
};

constexpr std::size_t most_digits_in_a_count = 15;

// Inline, and with no optional, because every cell of a large file passes through it.
inline bool read_plain_number(std::string_view cell, char decimal_mark, PlainNumber& number) {
  const bool negative = cell.starts_with('-');
  if (negative) cell.remove_prefix(1);
  if (cell.empty() || cell.size() > most_digits_in_a_count) return false;
  std::int64_t units = 0;
  std::size_t point = cell.size();
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (is_digit(cell[i])) {
      units = units * 10 + (cell[i] - '0');
    } else if (cell[i] == decimal_mark && point == cell.size() && i > 0 && i + 1 < cell.size()) {
      point = i;
    } else {
      return false;
    }
  }
  const int scale = point == cell.size() ? 0 : static_cast<int>(cell.size() - point - 1);
  number = {negative ? -units : units, scale, static_cast<int>(point) + scale};
  return cell.front() != '0' || point == 1;
}

// A number that its source stores as one, written so that no decimal comma can be read into it: 1.125 as "1.1250".
std::string beyond_doubt(std::string number);

// The cell must be trimmed.
std::optional<NumberCell> read_number(std::string_view cell);

}  // namespace crossfoot::ingest
