// Decides, by their figures, about the rows that the sorter picked out. Where they do not settle it, the user does.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ingest/column_tally.h"
#include "ingest/row_sorter.h"

namespace crossfoot::ingest {

// The sum of each column so far, under each convention.
using Sums = std::vector<std::array<double, 2>>;

// A row that cannot be judged until its whole part has been read.
struct HeldRow {
  RowKind kind;
  Strings cells;
  Strings cells_above;
  bool follows_gap;  // a blank row or line
  Place place;
  std::int64_t position;  // among the part's rows, from 1
  std::int64_t data_rows_before;
  Sums sums_before;  // of the plain data rows
};

enum class Verdict { data, total, footer, unsure };

// For each held row. `sums` and `data_rows` cover the plain data rows of the whole part.
std::vector<Verdict> judge_held_rows(const std::vector<HeldRow>& held, const Sums& sums, std::int64_t data_rows,
                                     const RawTable& table, const Part& part);

// Whether a row that looks like any other, the first or the last, is the sum of the rest, as a country's is of its
// states.
bool sums_up_the_rest(const Strings& cells, const Sums& sums, std::int64_t data_rows, const RawTable& table);

}  // namespace crossfoot::ingest
