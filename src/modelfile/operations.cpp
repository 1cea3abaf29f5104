#include "modelfile/operations.h"

#include <array>

namespace crossfoot::modelfile {

std::string_view spoken(Type type) {
  if (is_number(type)) return "a number";
  return type == Type::boolean ? "a condition"
         : type == Type::text  ? "text"
         : type == Type::date  ? "a date"
                               : "a timestamp";
}

Expression literal(Value value) {
  constexpr auto types =
      std::to_array({Type::boolean, Type::boolean, Type::decimal, Type::real, Type::text, Type::date, Type::timestamp});
  const auto* number = std::get_if<Decimal>(&value);
  const Type type = number != nullptr && number->scale == 0 ? Type::integer : types.at(value.index());
  return {Expression::Literal{std::move(value)}, type};
}

const Value* literal_in(const Expression& expression) {
  const auto* found = std::get_if<Expression::Literal>(&expression.node);
  return found == nullptr ? nullptr : &found->value;
}

bool is_null_literal(const Expression& expression) {
  return literal_in(expression) != nullptr && is_null(*literal_in(expression));
}

std::optional<int> whole_in(const Value* value, int least, int most) {
  const auto* number = std::get_if<Decimal>(value);
  if (number == nullptr) return std::nullopt;
  const Decimal plain = number->without_trailing_zeros();
  if (plain.scale != 0 || plain.units < least || plain.units > most) return std::nullopt;
  return static_cast<int>(plain.units);
}

Expression operation(RowOp op, Type type, std::vector<Expression> operands, Grain unit) {
  return {Expression::Operation{op, std::move(operands), unit}, type};
}

}  // namespace crossfoot::modelfile
