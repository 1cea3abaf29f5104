// Types and values, as BigQuery's REST interface writes them.
#pragma once

#include <span>

#include "core/json.h"
#include "sql/types.h"

namespace crossfoot::warehouse::bigquery {

// Of a field of a schema. What is repeated, or a record, is unknown.
sql::Type type_of(const Json& field);
// Named p1, p2 and so on. None may be null.
Result<Json> query_parameters(const Row& values);
// A TIMESTAMP must have been asked for in microseconds.
Result<Row> read_row(const Json& row, std::span<const sql::Type> types);

}  // namespace crossfoot::warehouse::bigquery
