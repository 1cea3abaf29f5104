// The rest of the gateway writes SQL as if every field were a column and every row were in view. This last step makes
// that so, for each table that a statement names: no other code needs to know about derived fields or row filters.
#pragma once

#include "gateway/scope.h"

namespace crossfoot::gateway {

sql::Query over_stored_tables(sql::Query query, const catalog::Model& model, Scope::Reach reach);

}  // namespace crossfoot::gateway
