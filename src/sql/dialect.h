// A dialect is only spelling. In a pattern, {0} to {2} are operands and {*} is those after the first, with commas.
#pragma once

#include <string_view>

#include "core/text.h"
#include "sql/tree.h"

namespace crossfoot::sql {

class Dialect {
 public:
  virtual ~Dialect() = default;
  [[nodiscard]] virtual std::string_view pattern(Op op) const = 0;
  [[nodiscard]] virtual std::string_view pattern(Fold fold) const = 0;
  // The operands are the first bucket and the last.
  [[nodiscard]] virtual std::string bucket_series(Grain grain) const = 0;
  // Each column is given as its values.
  [[nodiscard]] virtual std::string literal_table(const std::vector<Strings>& columns) const = 0;
};

const Dialect& duckdb_dialect();

}  // namespace crossfoot::sql
