#include "warehouse/bigquery_values.h"

#include <map>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "core/trees.h"
#include "net/lenient_json.h"
#include "warehouse/bigquery_calls.h"
#include "warehouse/cells.h"

namespace crossfoot::warehouse::bigquery {
namespace {

using sql::Type;

constexpr int numeric_scale = 9;
constexpr int numeric_whole_digits = 29;

struct Parameter {
  std::string type;
  std::string text;
};

Parameter exact_parameter(const Decimal& number) {
  if (number.is_int64()) return {"INT64", number.to_string()};
  const Decimal shortest = number.without_trailing_zeros();
  const bool fits = shortest.scale <= numeric_scale && shortest.digits() - shortest.scale <= numeric_whole_digits;
  return {fits ? "NUMERIC" : "BIGNUMERIC", shortest.to_string()};
}

Parameter parameter_of(const Value& value) {
  return match(
      value, [](Null) { return Parameter{}; }, [](bool flag) { return Parameter{"BOOL", flag ? "true" : "false"}; },
      [](const Decimal& number) { return exact_parameter(number); },
      [](double real) { return Parameter{"FLOAT64", fmt("{}", real)}; },
      [](const std::string& text) { return Parameter{"STRING", text}; },
      [](Date date) { return Parameter{"DATE", date.iso()}; },
      [](Timestamp moment) { return Parameter{"DATETIME", moment.iso()}; });
}

Result<Value> read_instant(std::string_view text) {
  static const std::int64_t first = Date::of(1, 1, 1)->days * micros_per_day;
  static const std::int64_t end = (Date::of(9999, 12, 31)->days + 1) * micros_per_day;
  const auto micros = integer_in(text);
  if (!micros || *micros < first || *micros >= end) return malformed("holds a TIMESTAMP that is not in microseconds");
  return Timestamp{*micros};
}

Result<Value> read_value(const Json& cell, Type type) {
  const auto value = cell.find("v");
  if (value == cell.end() || !(value->is_null() || value->is_string())) return malformed("holds a cell with no value");
  if (value->is_null()) return Null{};
  const auto& text = value->get_ref<const std::string&>();
  if (type == Type::integer && !integer_in(text)) return malformed("holds an INT64 that is not one");
  return type == Type::instant ? read_instant(text) : read_cell(text, type);
}

}  // namespace

Type type_of(const Json& field) {
  static const std::map<std::string, Type> types{
      {"BOOL", Type::boolean},     {"BOOLEAN", Type::boolean}, {"INT64", Type::integer},
      {"INTEGER", Type::integer},  {"NUMERIC", Type::decimal}, {"BIGNUMERIC", Type::decimal},
      {"FLOAT64", Type::real},     {"FLOAT", Type::real},      {"STRING", Type::text},
      {"GEOGRAPHY", Type::text},   {"DATE", Type::date},       {"DATETIME", Type::timestamp},
      {"TIMESTAMP", Type::instant}};
  const auto type = types.find(net::text_at(field, "/type"));
  return type == types.end() || net::text_at(field, "/mode") == "REPEATED" ? Type::unknown : type->second;
}

Result<Json> query_parameters(const Row& values) {
  Json parameters = Json::array();
  for (const Value& value : values) {
    const auto [type, text] = parameter_of(value);
    // JSON would carry another text in the place of one that is not UTF-8.
    if (type.empty() || !is_utf8(text)) return fail(ErrorCode::query_failed, "invalid parameter");
    parameters.push_back({{"name", fmt("p{}", parameters.size() + 1)},
                          {"parameterType", {{"type", type}}},
                          {"parameterValue", {{"value", text}}}});
  }
  return Result<Json>(std::in_place, std::move(parameters));
}

Result<Row> read_row(const Json& row, std::span<const Type> types) {
  const auto cells = row.find("f");
  if (cells == row.end() || !cells->is_array() || cells->size() != types.size())
    return malformed("holds a row that does not fit its columns");
  Row values;
  values.reserve(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) values.push_back(TRY(read_value((*cells)[i], types[i])));
  return values;
}

}  // namespace crossfoot::warehouse::bigquery
