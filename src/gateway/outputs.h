// The output columns of a SELECT under construction, and the pieces of an aggregate that go into them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gateway/scope.h"
#include "plan/evidence.h"

namespace crossfoot::gateway {

class Outputs {
 public:
  // The position of a new column named prefix_N.
  std::size_t add(sql::Expr expr, std::string_view prefix);
  // The same, unless a column already holds the expression.
  std::size_t share(sql::Expr expr, std::string_view prefix);
  [[nodiscard]] const std::vector<sql::Output>& all() const { return outputs_; }

 private:
  std::vector<sql::Output> outputs_;
};

template <class T>
struct PartsOf {
  T figure;
  T rows;
  T values;
  std::optional<T> total;
  bool operator==(const PartsOf&) const = default;

  // `change(part, name)` of each, in order.
  auto map(auto change) const {
    using Changed = decltype(change(figure, ""));
    PartsOf<Changed> changed{change(figure, "figure"), change(rows, "rows"), change(values, "values")};
    if (total) changed.total = change(*total, "total");
    return changed;
  }
};

sql::Fold fold_for(plan::Function function);
// How the figures of several groups are taken together, for a check against the control total.
sql::Fold fold_across_groups(plan::Function function);
// Of the rows that pass `filter`. With no value, it counts them.
PartsOf<sql::Expr> parts_of(plan::Function function, std::optional<std::int64_t> percentile,
                            const std::optional<sql::Expr>& value, const std::optional<sql::Expr>& filter);
PartsOf<sql::Expr> parts_of(const plan::Aggregate& aggregate, Scope& scope);
PartsOf<std::size_t> add_parts(const PartsOf<sql::Expr>& parts, Outputs& outputs);
plan::Parts read_parts(const PartsOf<std::size_t>& columns, const Row& row);

}  // namespace crossfoot::gateway
