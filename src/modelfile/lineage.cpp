#include "modelfile/lineage.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "catalog/routes.h"
#include "modelfile/operations.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Field;
using catalog::Function;
using catalog::Model;
using catalog::Role;

// The numeric fields whose size shows in an expression's value, as opposed to those that it only tests.
struct Amounts {
  std::vector<const Field*> fields;
  std::set<std::string> currency_fields;
  bool is_scaled = false;  // multiplied or divided, so perhaps in another unit

  void add(const Amounts& other) {
    fields.append_range(other.fields);
    currency_fields.insert_range(other.currency_fields);
    is_scaled |= other.is_scaled;
  }
};

Amounts amounts_of(const Field& field) {
  return {{&field}, field.currency_field.empty() ? std::set<std::string>() : std::set{field.currency_field}};
}

Amounts amounts_in(const Expression& expression, const Model& model) {
  if (!is_number(expression.type) || literal_in(expression) != nullptr) return {};
  if (const auto* column = std::get_if<Expression::Column>(&expression.node))
    return amounts_of(model.field(column->field));
  if (const auto* rollup = std::get_if<Expression::Rollup>(&expression.node); rollup && keeps_unit(rollup->function)) {
    Amounts amounts = amounts_of(model.field(rollup->field));
    // A filter on the currency is taken to pick one.
    if (const Field* filter = model.find_field(rollup->filter)) {
      for (const std::string& id : sources_of(*filter->expression)) amounts.currency_fields.erase(id);
    }
    return amounts;
  }
  const auto* operation = std::get_if<Expression::Operation>(&expression.node);
  Amounts all{.is_scaled = operation == nullptr || operation->op == RowOp::multiply || operation->op == RowOp::divide ||
                           std::ranges::none_of(operation->operands, is_number, &Expression::type)};
  if (operation == nullptr) return all;
  for (const Expression& operand : operation->operands) all.add(amounts_in(operand, model));
  if (operation->op == RowOp::divide) {
    for (const std::string& id : amounts_in(operation->operands[1], model).currency_fields)
      all.currency_fields.erase(id);
  }
  return all;
}

void inherit_restrictions(Field& field, const Model& model) {
  for (const std::string& id : catalog::fields_read(*field.expression)) {
    if (!field.open) field.open = model.field(id).open;
  }
  for (const std::string& id : sources_of(*field.expression)) {
    const Field* source = &model.field(id);
    if (source->personal != catalog::Personal::no) field.personal = catalog::Personal::detail;
    // Enough rows of a parent are enough of its child.
    if (!source->sensitive_for.empty() &&
        (field.sensitive_for.empty() || catalog::reaches(model, field.sensitive_for, source->sensitive_for)))
      field.sensitive_for = source->sensitive_for;
  }
}

std::optional<Grain> finest_grain_of(const Expression& expression, const Model& model) {
  if (const auto* column = std::get_if<Expression::Column>(&expression.node))
    return model.field(column->field).finest_grain;
  const auto* operation = std::get_if<Expression::Operation>(&expression.node);
  if (operation == nullptr || operation->op != RowOp::start_of || operation->unit < Grain::month) return std::nullopt;
  return operation->unit;
}

}  // namespace

Strings sources_of(const Expression& expression) {
  if (const auto* column = std::get_if<Expression::Column>(&expression.node)) return {column->field};
  if (const auto* rollup = std::get_if<Expression::Rollup>(&expression.node)) {
    Strings both{rollup->field, rollup->filter};
    std::erase(both, "");
    return both;
  }
  const auto* operation = std::get_if<Expression::Operation>(&expression.node);
  if (operation == nullptr) return catalog::fields_read(expression);
  Strings all;
  for (const Expression& operand : operation->operands) all.append_range(sources_of(operand));
  return all;
}

bool keeps_unit(Function function) {
  return function != Function::count && function != Function::count_distinct && function != Function::variance;
}

void derive(Field& field, const Expression& expression, const Model& model) {
  field.expression = expression;
  field.type = expression.type;
  field.role = field.is_number()          ? Role::additive
               : field.is_date()          ? Role::time
               : field.type == Type::text ? Role::dimension
                                          : Role::flag;
  field.role_is_guess = field.is_number();
  field.finest_grain = finest_grain_of(expression, model);
  inherit_restrictions(field, model);

  const Amounts amounts = amounts_in(expression, model);
  const auto unit_of = [](const Field* one) { return std::tie(one->unit, one->currency_sign, one->unit_name); };
  const auto is_like_first = [&](const Field* other) { return unit_of(other) == unit_of(amounts.fields.front()); };
  if (!amounts.is_scaled && !amounts.fields.empty() && std::ranges::all_of(amounts.fields, is_like_first))
    copy_unit(*amounts.fields.front(), field);
}

Checked<> inherit_currency(Field& field, const Model& model, const Node& at) {
  const std::set<std::string> currencies = amounts_in(*field.expression, model).currency_fields;
  if (currencies.empty()) return {};
  field.currency_field = *currencies.begin();
  if (currencies.size() == 1 &&
      catalog::routes(model, field.entity, model.field(field.currency_field).entity).size() == 1)
    return {};
  return refuse(at, fmt("This would mix the currencies of {}.", listed({currencies.begin(), currencies.end()})),
                "Convert the amounts in a field that declares its \"currency\", and use that.");
}

}  // namespace crossfoot::modelfile
