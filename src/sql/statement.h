#pragma once

#include <string>

#include "core/value.h"

namespace crossfoot::sql {

struct Statement {
  std::string text;
  Row parameters;  // the first is $1, @p1 or the first ?
};

}  // namespace crossfoot::sql
