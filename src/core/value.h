// One cell, and a table of them. Whole numbers are decimals of scale 0.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/date.h"
#include "core/decimal.h"

namespace crossfoot {

using Null = std::monostate;
using Value = std::variant<Null, bool, Decimal, double, std::string, Date, Timestamp>;
using Row = std::vector<Value>;
using Table = std::vector<Row>;

inline Value whole(std::int64_t number) { return Decimal{number, 0}; }
inline bool is_null(const Value& value) { return std::holds_alternative<Null>(value); }

std::optional<double> as_double(const Value& value);
std::optional<Date> as_date(const Value& value);
// 0 for null. The value must otherwise be a whole number.
std::int64_t as_count(const Value& value);

// Numbers compare with numbers and times with times; other mixtures, and nulls, are unordered.
std::partial_ordering compare(const Value& a, const Value& b);
inline bool is_less(const Value& a, const Value& b) { return std::is_lt(compare(a, b)); }
// Equality, allowing for the order in which floating-point numbers were added up. `slack` is absolute.
bool agree(const Value& a, const Value& b, double slack = 0);
// Exact where both are decimals. A null counts as nothing.
Value add(const Value& a, const Value& b);
Value negated(const Value& value);

// Unrounded and unadorned; empty for null.
std::string to_text(const Value& value);

}  // namespace crossfoot
