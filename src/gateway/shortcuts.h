// When it pays to add a table up first. None of this changes an answer.
#pragma once

#include <cstdint>

namespace crossfoot::gateway {

struct Shortcuts {
  bool keeps_rollups = false;
  std::int64_t fewest_rows = 50'000;  // of the table
  double least_reduction = 16;        // rows of the table for each of a rollup's
  double least_payback = 1;           // the share of a rollup's cost that it would have saved already
};

}  // namespace crossfoot::gateway
