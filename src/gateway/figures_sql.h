// A call's figures, written over the parts of its groups.
#pragma once

#include <map>

#include "gateway/scans.h"

namespace crossfoot::gateway {

class FigureWriter {
 public:
  // A share or a moving average adds a join to the grouping, which must then be the rows of a step.
  FigureWriter(Steps& steps, const plan::Call& call, const plan::Expansion& expansion, Grouping& grouping,
               bool groups_have_rows)
      : steps_(steps), call_(call), expansion_(expansion), grouping_(grouping), groups_have_rows_(groups_have_rows) {}

  sql::Expr of(const plan::Figure& figure);

 private:
  [[nodiscard]] sql::Expr of_input(std::size_t position) const;
  sql::Expr of_operation(const plan::Figure::Operation& operation);
  sql::Expr of_support(std::size_t support, const std::vector<std::int64_t>& labels,
                       const plan::Figure::Moving* moving);
  sql::Expr of_moving(const plan::Figure::Moving& moving);
  sql::Expr of_ranking(const plan::Ranking& ranking);
  sql::Expr verdict();
  sql::Expr comparable(const plan::Figure& figure);

  Steps& steps_;
  const plan::Call& call_;
  const plan::Expansion& expansion_;
  Grouping& grouping_;
  bool groups_have_rows_;
  std::map<std::size_t, std::string> joined_;  // the step of each support
};

// Whether some label that is not in `per` is present. The others are not ranked.
sql::Expr has_label(const std::vector<sql::Expr>& labels, const std::vector<std::int64_t>& per);
// Among the rows for which `competes` holds; ties share a rank.
sql::Expr rank_by(const sql::Expr& figure, const sql::Expr& competes, bool descending,
                  const std::vector<sql::Expr>& labels, const std::vector<std::int64_t>& per);

}  // namespace crossfoot::gateway
