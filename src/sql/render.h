// The only code that turns a plan's SQL tree into text.
#pragma once

#include <string>
#include <string_view>

#include "sql/dialect.h"
#include "sql/statement.h"
#include "sql/tree.h"

namespace crossfoot::sql {

Statement render(const Query& query, const Dialect& dialect);

}  // namespace crossfoot::sql
