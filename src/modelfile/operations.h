// The literals and operations that a row's expression is built from, and their types.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "catalog/expression.h"

namespace crossfoot::modelfile {

using catalog::Expression;
using catalog::RowOp;
using catalog::Type;

constexpr bool is_number(Type type) { return type == Type::integer || type == Type::decimal || type == Type::real; }
constexpr bool is_time(Type type) { return type == Type::date || type == Type::timestamp; }
constexpr bool are_alike(Type a, Type b) { return a == b || (is_number(a) && is_number(b)); }
// "a number", "text".
std::string_view spoken(Type type);

Expression literal(Value value);
// Null unless it is a literal.
const Value* literal_in(const Expression& expression);
bool is_null_literal(const Expression& expression);
// Empty unless it is a whole number in that range.
std::optional<int> whole_in(const Value* value, int least, int most);
// The operands' types are not checked.
Expression operation(RowOp op, Type type, std::vector<Expression> operands, Grain unit = Grain::day);

}  // namespace crossfoot::modelfile
