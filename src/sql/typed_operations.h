// One operation or aggregate with its operands brought to the types that a strict database asks for.
#pragma once

#include <span>

#include "core/error.h"
#include "sql/tree.h"

namespace crossfoot::sql {

struct Typed {
  Expr expr;
  Type type = Type::unknown;
};

Type type_of(const Value& value);
Type common_type(Type a, Type b);
Typed coerced(Typed value, Type type);
// So that it sorts as it does in DuckDB.
Expr sortable(const Typed& value);

// An error is `not_expressible`.
Result<Typed> typed_operation(Op op, std::vector<Typed> operands);
// Not every warehouse has FILTER, so it moves into the operand.
Typed typed_aggregate(Fold fold, std::vector<Typed> operands, const std::optional<Expr>& filter);

}  // namespace crossfoot::sql
