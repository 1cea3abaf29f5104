// The first half of a plan's SQL: one row for each group, before any ranking or threshold.
// Each entity is aggregated alone, over many-to-one joins only, and the results are then lined up by their labels.
#pragma once

#include <vector>

#include "gateway/outputs.h"

namespace crossfoot::gateway {

// Labels come first; these are the positions of the rest.
struct GroupColumns {
  std::size_t labels = 0;
  std::vector<std::size_t> figures;
  std::vector<PartsOf<std::size_t>> parts;
};

struct GroupsQuery {
  sql::Query query;
  GroupColumns columns;
};

GroupsQuery compile_groups(const plan::ApprovedPlan& plan);

}  // namespace crossfoot::gateway
