// Works out the type of every expression of a query over a warehouse's tables, and writes out each conversion.
#pragma once

#include "core/error.h"
#include "sql/tree.h"

namespace crossfoot::sql {

struct TypedQuery {
  Query query;
  std::vector<Type> types;  // of its outputs; none is unknown or an instant
};

// `suffix` goes after the names of its steps. No subquery may read a column of the select around it.
Result<TypedQuery> typed(const Query& query, const std::string& suffix);

}  // namespace crossfoot::sql
