// A dialect is only spelling. In a pattern, {0} to {2} are operands and {*} is those after the first, with commas.
#pragma once

#include <map>
#include <string_view>

#include "core/text.h"
#include "sql/tree.h"

namespace crossfoot::sql {

struct Dialect {
  std::string name;
  std::map<Op, std::string> ops;
  std::map<Fold, std::string> folds;
  std::map<Type, std::string> types;  // only a warehouse has them
  std::string (*quoted)(std::string_view name) = nullptr;
  std::string_view marker;  // stands before a parameter's number; "?" has none
  // The operands are the first bucket and the last.
  std::string (*bucket_series)(Grain grain) = nullptr;
  std::string (*literal_table)(const std::vector<Strings>& rows) = nullptr;
  std::string_view sample;  // BigQuery's; the operand is a percentage

  [[nodiscard]] bool is_warehouse() const { return !types.empty(); }
};

const Dialect& duckdb_dialect();
// Case is changed under this collation, or if it is empty under the database's own.
Dialect postgresql_dialect(std::string_view case_collation);
Dialect trino_dialect();
Dialect bigquery_dialect();

std::string quoted_name(std::string_view name);

}  // namespace crossfoot::sql
