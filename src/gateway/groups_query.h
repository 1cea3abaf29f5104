// The first half of a call's SQL: one row for each group, before any ranking or threshold.
// Each scan is aggregated alone, over many-to-one joins only, and the results are then lined up by their labels.
#pragma once

#include <vector>

#include "gateway/scans.h"

namespace crossfoot::gateway {

// Labels come first; these are the positions of the rest.
struct GroupColumns {
  std::size_t labels = 0;
  std::vector<std::size_t> figures;
  std::vector<PartsOf<std::size_t>> parts;
  std::vector<std::size_t> ranks;
};

struct GroupsQuery {
  sql::Select select;
  GroupColumns columns;
};

// A series is filled if that keeps it within `row_limit`.
GroupsQuery compile_groups(Steps& steps, const plan::Call& call, const plan::Expansion& expansion,
                           std::int64_t row_limit);

}  // namespace crossfoot::gateway
