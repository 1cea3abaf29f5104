// A cover's clauses sorted by their jobs, once their order has been found to leave no doubt about what applies to what.
#pragma once

#include <optional>
#include <vector>

#include "language/chart.h"

namespace crossfoot::language {

struct Request {
  struct Filter {
    Predicate predicate;
    bool says_where;  // so it is about rows, not about totals
  };
  struct Key {
    Group::Key key;
    bool per;
  };
  std::vector<Measure::Term> measures;
  std::vector<Filter> filters;
  std::vector<Key> groups;
  std::vector<Subject> mentions;
  std::optional<Head> head;
  std::optional<RankBy> rank_by;
  std::vector<Having> thresholds;
  std::vector<Ordering> order;
  bool unsure = false;
};

// Empty if the clauses do not make one question.
std::optional<Request> assemble(const Cover& cover);

}  // namespace crossfoot::language
