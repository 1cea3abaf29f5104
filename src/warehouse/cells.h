// Values from the text in which warehouses send them.
#pragma once

#include <string_view>

#include "core/error.h"
#include "core/value.h"
#include "sql/types.h"

namespace crossfoot::warehouse {

// A decimal stays exact up to 38 digits. A float that is not finite is an error, as is a type that is unknown.
Result<Value> read_cell(std::string_view text, sql::Type type);

}  // namespace crossfoot::warehouse
