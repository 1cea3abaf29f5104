// From the names in a model file to tables, columns and the joins that lead to them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "modelfile/builder.h"

namespace crossfoot::modelfile {

// Where names are looked up, and what is blamed if that fails.
struct Scope {
  Builder& builder;
  const Node& at;
  std::string entity;
  std::string defining;  // the field whose expression this is
};

// For a new field or metric.
Checked<> check_id(const Node& entry);
Checked<std::string> table_named(const Builder& builder, const Node& at, const std::string& name);
// Only its id: the field may be unfinished.
Checked<std::string> field_named(const Builder& builder, const Node& at, const std::string& entity,
                                 const std::string& column);
// The ids of the joins of the only route. The fields at their ends are finished.
Checked<Strings> only_route(Builder& builder, const Node& at, const std::string& from, const std::string& to);
// Tables or roles to pass through, then a column. The field is finished.
Checked<Expression> column_at(const Scope& scope, const Strings& path);
// The same, for a value that is a name rather than an expression.
Checked<Expression> column_named(Builder& builder, const Node& name, const std::string& entity);
// The id of such a column. It must be reached by one route, or with `own` by none.
Checked<std::string> plain_column(Builder& builder, const Node& name, const std::string& entity, bool own);
// The nearest table from which all of the names can be read. Empty if none is written with a table.
Checked<std::string> table_reaching(const Builder& builder, const Node& at, const std::vector<Strings>& paths);
// A list of fields and whole tables, as field ids. Bare columns are those of `entity`, if one is given.
Checked<std::set<std::string>> dimensions_named(Builder& builder, const Node& list, const std::string& entity);

}  // namespace crossfoot::modelfile
