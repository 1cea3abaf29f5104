#include "core/value.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "core/trees.h"

namespace crossfoot {

std::optional<double> as_double(const Value& value) {
  if (const auto* exact = std::get_if<Decimal>(&value)) return exact->to_double();
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::optional<Date> as_date(const Value& value) {
  if (const auto* date = std::get_if<Date>(&value)) return *date;
  if (const auto* moment = std::get_if<Timestamp>(&value)) return moment->date();
  return std::nullopt;
}

std::int64_t as_count(const Value& value) {
  return is_null(value) ? 0 : static_cast<std::int64_t>(std::get<Decimal>(value).units);
}

std::partial_ordering compare(const Value& a, const Value& b) {
  if (is_null(a) || is_null(b)) return std::partial_ordering::unordered;
  if (a.index() == b.index()) return a <=> b;
  if (as_double(a) && as_double(b)) return *as_double(a) <=> *as_double(b);
  if (as_date(a) && as_date(b)) return *as_date(a) <=> *as_date(b);
  return std::partial_ordering::unordered;
}

bool agree(const Value& a, const Value& b, double slack) {
  const auto x = as_double(a);
  const auto y = as_double(b);
  if (!x || !y || (std::holds_alternative<Decimal>(a) && std::holds_alternative<Decimal>(b))) return a == b;
  constexpr double relative_error = 1e-11;
  return std::abs(*x - *y) <= slack + relative_error * std::max(std::abs(*x), std::abs(*y));
}

Value add(const Value& a, const Value& b) {
  if (is_null(a) || is_null(b)) return is_null(a) ? b : a;
  if (std::holds_alternative<Decimal>(a) && std::holds_alternative<Decimal>(b)) {
    if (const auto sum = std::get<Decimal>(a) + std::get<Decimal>(b)) return *sum;
  }
  return as_double(a).value_or(NAN) + as_double(b).value_or(NAN);
}

Value negated(const Value& value) {
  if (const auto* exact = std::get_if<Decimal>(&value)) return Decimal{-exact->units, exact->scale};
  if (const auto* real = std::get_if<double>(&value)) return -*real;
  return value;
}

std::string to_text(const Value& value) {
  return match(
      value, [](Null) { return std::string(); }, [](bool flag) { return std::string(flag ? "true" : "false"); },
      [](const Decimal& exact) { return exact.to_string(); }, [](double real) { return fmt("{}", real); },
      [](const std::string& text) { return text; }, [](Date date) { return date.iso(); },
      [](Timestamp moment) { return moment.iso(); });
}

}  // namespace crossfoot
