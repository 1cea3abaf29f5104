// An exact decimal number of up to 38 digits.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace crossfoot {

using Int128 = __int128;

constexpr int max_decimal_digits = 38;

constexpr Int128 power_of_ten(int exponent) {
  Int128 power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

struct Decimal {
  Int128 units = 0;  // the number times 10^scale
  int scale = 0;

  // A plain number such as "-12.50".
  static std::optional<Decimal> parse(std::string_view text);
  // Rounds half away from zero. Empty on overflow.
  [[nodiscard]] std::optional<Decimal> with_scale(int new_scale) const;
  // Times 10^exponent. Empty on overflow.
  [[nodiscard]] std::optional<Decimal> shifted(int exponent) const;
  [[nodiscard]] Decimal without_trailing_zeros() const;
  [[nodiscard]] int digits() const;
  [[nodiscard]] bool is_int64() const { return scale == 0 && units >= INT64_MIN && units <= INT64_MAX; }
  [[nodiscard]] double to_double() const;
  [[nodiscard]] std::string to_string() const;

  friend std::optional<Decimal> operator+(const Decimal& a, const Decimal& b);
  friend std::strong_ordering operator<=>(const Decimal& a, const Decimal& b);
  friend bool operator==(const Decimal& a, const Decimal& b) { return (a <=> b) == 0; }
};

}  // namespace crossfoot
