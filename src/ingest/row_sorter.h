// Picks out the rows of a hand-made table that may not be data: blanks, repeated headers, totals and footers.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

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
  [[nodiscard]] RowKind kind_of_label(std::string_view cell) const;
  // As kind_of, quickly, where the caller will notice words in the columns that are not among `texts`.
  [[nodiscard]] bool are_all_data(backend::SomeRows batch, backend::SomeRows texts) const;

 private:
  [[nodiscard]] bool repeats_header(backend::Cells cells) const;

  const RawTable& table_;
  std::size_t label_columns_;
  std::bitset<1 << 16> first_letters_;  // of the words that mark totals, to pass over most cells at once
  std::bitset<1 << 16> last_letters_;
};

}  // namespace crossfoot::ingest
