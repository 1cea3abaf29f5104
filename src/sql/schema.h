// Where the tables and columns that a query names are in a warehouse.
#pragma once

#include <map>
#include <string>

#include "core/text.h"
#include "core/value.h"
#include "sql/types.h"

namespace crossfoot::sql {

struct StoredColumn {
  Strings path;
  Type type = Type::unknown;
  Reading reading = Reading::as_is;
  std::map<std::string, Value> respellings;  // of labels
};

struct StoredTable {
  Strings path;
  std::map<std::string, StoredColumn> columns;
  std::string key;  // a column, or empty
  // A sample has one or both.
  double sample_percent = 0;
  std::optional<std::int64_t> row_limit;
};

using Schema = std::map<std::string, StoredTable>;

}  // namespace crossfoot::sql
