#include "core/decimal.h"

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace crossfoot {
namespace {

Int128 magnitude(Int128 units) { return units < 0 ? -units : units; }

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const std::size_t point = text.find('.');
  const std::string_view whole = text.substr(0, point);
  const std::string_view fraction = point == std::string_view::npos ? "" : text.substr(point + 1);
  if (!all_digits(whole) || (point != std::string_view::npos && !all_digits(fraction))) return std::nullopt;
  if (whole.size() + fraction.size() > max_decimal_digits) return std::nullopt;
  Decimal number{0, static_cast<int>(fraction.size())};
  for (const char c : text) {
    if (c != '.') number.units = number.units * 10 + (c - '0');
  }
  if (negative) number.units = -number.units;
  return number;
}

std::optional<Decimal> Decimal::with_scale(int new_scale) const {
  if (new_scale >= scale) {
    Int128 scaled = 0;
    if (new_scale > max_decimal_digits || __builtin_mul_overflow(units, power_of_ten(new_scale - scale), &scaled)) {
      return std::nullopt;
    }
    return Decimal{scaled, new_scale};
  }
  const Int128 divisor = power_of_ten(scale - new_scale);
  const Int128 rounded = (magnitude(units) + divisor / 2) / divisor;
  return Decimal{units < 0 ? -rounded : rounded, new_scale};
}

std::optional<Decimal> Decimal::shifted(int exponent) const {
  if (scale - exponent > max_decimal_digits) return std::nullopt;
  const auto widened = with_scale(std::max(scale, exponent));
  if (!widened) return std::nullopt;
  return Decimal{widened->units, widened->scale - exponent};
}

Decimal Decimal::without_trailing_zeros() const {
  Decimal shortest = *this;
  while (shortest.scale > 0 && shortest.units % 10 == 0) shortest = {shortest.units / 10, shortest.scale - 1};
  return shortest;
}

int Decimal::digits() const {
  int count = 1;
  for (Int128 rest = magnitude(units); rest >= 10; rest /= 10) ++count;
  return count;
}

double Decimal::to_double() const {
  // Both operands are exact as doubles here, so the quotient is correctly rounded.
  if (magnitude(units) < (Int128{1} << 53) && scale <= 22) {
    return static_cast<double>(units) / static_cast<double>(power_of_ten(scale));
  }
  const std::string text = to_string();
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string Decimal::to_string() const {
  std::string text;
  Int128 rest = magnitude(units);
  for (int place = 0; rest != 0 || place <= scale; ++place, rest /= 10) {
    if (place == scale && place != 0) text += '.';
    text += static_cast<char>('0' + static_cast<int>(rest % 10));
  }
  if (units < 0) text += '-';
  std::ranges::reverse(text);
  return text;
}

std::optional<Decimal> operator+(const Decimal& a, const Decimal& b) {
  Decimal sum{0, std::max(a.scale, b.scale)};
  const auto left = a.with_scale(sum.scale);
  const auto right = b.with_scale(sum.scale);
  if (!left || !right || __builtin_add_overflow(left->units, right->units, &sum.units)) return std::nullopt;
  return sum;
}

std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  const int scale = std::max(a.scale, b.scale);
  const auto left = a.with_scale(scale);
  const auto right = b.with_scale(scale);
  // The one that overflows is the larger in magnitude.
  if (!left) return a.units <=> 0;
  if (!right) return 0 <=> b.units;
  return left->units <=> right->units;
}

}  // namespace crossfoot
