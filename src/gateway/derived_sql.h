// A derived field's expression as a SQL tree.
#pragma once

#include "gateway/scope.h"

namespace crossfoot::gateway {

// The scope is that of the field's own entity.
sql::Expr derive(const catalog::Field& field, Scope& scope);

}  // namespace crossfoot::gateway
