// The closed sets that the model and the plan share.
#pragma once

#include <array>
#include <string_view>

namespace crossfoot::catalog {

enum class Type { boolean, integer, decimal, real, text, date, timestamp };
enum class Role { identifier, dimension, additive, non_additive, time, flag, free_text };
// A person's name may be ranked under a pseudonym; a detail may not be used at all.
enum class Personal { no, name, detail };
enum class Unit { none, currency, percent };
enum class Function { count, count_distinct, sum, mean, median, percentile, min, max, stddev, variance };
// `change` is (left - right) / |right|; `fallback` is right where left is null.
enum class Operator { ratio, difference, sum, product, change, fallback };
enum class CostClass { small, medium, large };

// clang-format off
constexpr auto enum_names(Type /*tag*/) { return std::to_array<std::string_view>({"boolean", "integer", "decimal", "real", "text", "date", "timestamp"}); }
constexpr auto enum_names(Role /*tag*/) { return std::to_array<std::string_view>({"identifier", "dimension", "additive", "non_additive", "time", "flag", "free_text"}); }
constexpr auto enum_names(Personal /*tag*/) { return std::to_array<std::string_view>({"no", "name", "detail"}); }
constexpr auto enum_names(Unit /*tag*/) { return std::to_array<std::string_view>({"", "currency", "percent"}); }
constexpr auto enum_names(Function /*tag*/) { return std::to_array<std::string_view>({"count", "count_distinct", "sum", "mean", "median", "percentile", "min", "max", "stddev", "variance"}); }
constexpr auto enum_names(Operator /*tag*/) { return std::to_array<std::string_view>({"ratio", "difference", "sum", "product", "change", "fallback"}); }
constexpr auto enum_names(CostClass /*tag*/) { return std::to_array<std::string_view>({"small", "medium", "large"}); }
// clang-format on

}  // namespace crossfoot::catalog
