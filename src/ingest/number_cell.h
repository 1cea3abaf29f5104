// Numbers as people write them: "$1,200.00", "(200)", "1.250,50 €", "12%", "7 kg", "1e3".
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/decimal.h"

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

// The cell must be trimmed.
std::optional<NumberCell> read_number(std::string_view cell);

}  // namespace crossfoot::ingest
