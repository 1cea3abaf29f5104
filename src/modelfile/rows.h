// From written expressions to checked ones over the rows of a table, and to the hidden fields that hold them.
#pragma once

#include <string>

#include "modelfile/names.h"

namespace crossfoot::modelfile {

// The expression at `scope.at`.
Checked<Expression> row_expression(const Scope& scope);
// The id of a hidden boolean field for the condition; empty if it is absent.
Checked<std::string> filter_field(Builder& builder, const Node& condition, const std::string& entity);
// The id of a field of the scope's entity with this value: its own column, or a hidden one.
Checked<std::string> own_field(const Scope& scope, const Expression& value);
Expression column_of(Builder& builder, const std::string& id, Strings route = {});

// The column that `name` gives, or else the entity's event time. `at` is blamed if there is neither.
Checked<Expression> time_of(Builder& builder, const std::string& entity, const Node& name, const Node& at);
// That column, as the time of a Fold over the scope's entity.
Checked<std::string> fold_time(const Scope& scope, const Expression& time);

Strings aggregate_names();
bool is_aggregate(const Syntax& syntax);
// The table that an aggregate's own text names, or empty.
Checked<std::string> table_of_aggregate(const Builder& builder, const Node& at, const Syntax& aggregate);
// It ranges over the scope's entity.
Checked<catalog::Formula::Fold> fold_of(const Scope& scope, const Syntax& aggregate);

}  // namespace crossfoot::modelfile
