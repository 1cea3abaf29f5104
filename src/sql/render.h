// The only code that turns a plan's SQL tree into text.
#pragma once

#include <string>
#include <string_view>

#include "sql/dialect.h"
#include "sql/tree.h"

namespace crossfoot::sql {

struct Statement {
  std::string text;
  Row parameters;  // $1 is the first
};

Statement render(const Query& query, const Dialect& dialect);

std::string quoted_name(std::string_view name);

}  // namespace crossfoot::sql
