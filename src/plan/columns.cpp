#include "plan/columns.h"

#include <algorithm>
#include <utility>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Field;
using catalog::Model;

std::string ordinal(std::int64_t number) {
  constexpr auto endings = std::to_array<std::string_view>({"th", "st", "nd", "rd"});
  return fmt("{}{}", number, endings.at(number % 10 > 3 || number / 10 == 1 ? 0 : number % 10));
}

Column measure_column(const Measure& measure, const Model& model) {
  if (const auto* arithmetic = std::get_if<Arithmetic>(&measure.node)) {
    const auto side = [&](const Measure& operand) {
      Column column = measure_column(operand, model);
      if (std::holds_alternative<Arithmetic>(operand.node)) column.name = "(" + column.name + ")";
      return column;
    };
    Column column = side(*arithmetic->left);
    const Column right = side(*arithmetic->right);
    const bool is_ratio = arithmetic->op == Operator::ratio;
    if (is_ratio ? right.unit != catalog::Unit::none
                 : column.unit != right.unit || column.currency_sign != right.currency_sign) {
      column.unit = catalog::Unit::none;
      column.currency_sign.clear();
    }
    column.name += (is_ratio ? " divided by " : " minus ") + right.name;
    column.is_quantity = true;
    return column;
  }
  const auto& aggregate = std::get<Aggregate>(measure.node);
  const std::string words = function_words(aggregate);
  const auto* set = std::get_if<InSet>(&aggregate.where.node);
  const bool has_one_label =
      set != nullptr && set->values.size() == 1 && std::holds_alternative<std::string>(set->values[0]);
  const std::string filtered =
      is_always(aggregate.where) ? "" : fmt(" ({})", has_one_label ? to_text(set->values[0]) : "filtered");
  Column column{.is_measure = true, .is_quantity = true};
  if (!aggregate.field) {
    column.name = fmt("{} {}{}", words, plural(model.entity(aggregate.entity).name), filtered);
    return column;
  }
  const Field& field = model.field(aggregate.field->id);
  const bool says_it = aggregate.function == Function::sum && field.name.starts_with(words);
  column.name =
      fmt("{}{}{}{}", says_it ? "" : words + " ", field.name, is_count(aggregate.function) ? " values" : "", filtered);
  if (is_count(aggregate.function) || aggregate.function == Function::variance) return column;
  column.unit = field.unit;
  column.currency_sign = field.currency_sign;
  column.is_quantity = field.role != catalog::Role::time && field.role != catalog::Role::identifier;
  return column;
}

Column breakdown_column(const Breakdown& breakdown, const Call& call, const Model& model) {
  if (const auto* by = std::get_if<ByGrain>(&breakdown.by))
    return {.name = std::string(name_of(by->grain)), .grain = by->grain};
  if (const auto* by = std::get_if<ByPart>(&breakdown.by)) return {.name = part_words(by->part)};
  const Field& field = field_of(model, call, breakdown.field);
  const auto is_namesake = [&](const Breakdown& other) {
    return other.field != breakdown.field && field_of(model, call, other.field).name == field.name;
  };
  Column column{
      .name = field.name, .unit = field.unit, .currency_sign = field.currency_sign, .is_quantity = field.is_measure()};
  if (!breakdown.field.via.empty()) {
    column.name += " via " + model.field(breakdown.field.via).name;
  } else if (field.name == "id" || field.name == "name" || std::ranges::any_of(call.breakdowns, is_namesake)) {
    column.name = model.entity(field.entity).name + " " + column.name;
  }
  return column;
}

}  // namespace

std::vector<Column> columns_of(const Call& call, const Model& model) {
  std::vector<Column> columns;
  for (const Breakdown& breakdown : call.breakdowns) columns.push_back(breakdown_column(breakdown, call, model));
  for (const Measure& measure : call.measures) columns.push_back(measure_column(measure, model));
  return columns;
}

std::string function_words(const Aggregate& aggregate) {
  switch (aggregate.function) {
    case Function::count: return "number of";
    case Function::count_distinct: return "number of distinct";
    case Function::sum: return "total";
    case Function::mean: return "average";
    case Function::median: return "median";
    case Function::percentile: return ordinal(aggregate.percentile.value_or(0)) + " percentile of";
    case Function::min: return "minimum";
    case Function::max: return "maximum";
    case Function::stddev: return "standard deviation of";
    case Function::variance: return "variance of";
  }
  std::unreachable();
}

std::string part_words(DatePart part) { return replaced(std::string(name_of(part)), "_", " "); }

}  // namespace crossfoot::plan
