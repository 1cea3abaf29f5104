// Rows of a hand-made table that are not data: blanks, repeated headers, totals, subtotals and footers.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "ingest/column_tally.h"
#include "ingest/raw_table.h"

namespace crossfoot::ingest {

enum class RowKind {
  data,
  blank,
  header,       // the header again
  lone,         // one cell, or a caption and one: a footer, or data with gaps
  unlabelled,   // figures with no label
  statistic,    // "Average"
  maybe_total,  // "North total", "All"
  total,        // "Total"
};

// Sorts rows by their look alone. Safe to use from several threads.
class RowSorter {
 public:
  explicit RowSorter(const RawTable& table);
  [[nodiscard]] RowKind kind_of(backend::Cells cells) const;
  // The same test, quickly, where the caller will notice words in the columns that are not among `texts`.
  [[nodiscard]] bool are_all_data(backend::Batch batch, backend::Batch texts) const;

 private:
  [[nodiscard]] RowKind kind_of_label(std::string_view cell) const;
  [[nodiscard]] bool repeats_header(backend::Cells cells) const;

  const RawTable& table_;
  std::size_t label_columns_;
  std::bitset<1 << 16> first_letters_;  // of the words that mark totals, to pass over most cells at once
  std::bitset<1 << 16> last_letters_;
};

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

}  // namespace crossfoot::ingest
