// Finds a file such as all.csv beside jan.csv and feb.csv, with which every row would count twice.
#pragma once

#include <cstdint>
#include <vector>

#include "ingest/raw_table.h"

namespace crossfoot::ingest {

struct PartTotals {
  std::int64_t rows = 0;
  std::vector<double> sums;  // of the same columns in every part
};

// Whether one part is as long as the others together, so that it is worth adding up all their rows.
bool may_repeat_the_rest(const RawTable& table, backend::Workbench& bench);
// Of the columns that the source stores as numbers.
Result<PartTotals> stored_totals(const RawTable& table, const Part& part, backend::Workbench& bench);
Result<> check_no_part_repeats_the_rest(const RawTable& table, const std::vector<PartTotals>& totals);

}  // namespace crossfoot::ingest
