// The functions and operators of a row's expression, and the types that they take and give.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "catalog/expression.h"
#include "modelfile/document.h"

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
// Empty unless it is a whole number in that range.
std::optional<int> whole_in(const Value* value, int least, int most);
// Unchecked.
Expression operation(RowOp op, Type type, std::vector<Expression> operands, Grain unit = Grain::day);
// Checked. The names are those of Syntax::function.
Checked<Expression> call(const Node& at, std::string_view function, std::vector<Expression> operands);
Strings function_names();

}  // namespace crossfoot::modelfile
