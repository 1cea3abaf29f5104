// The SQL functions through which DuckDB, on several threads, runs a table's cells past Crossfoot's readers.
// Each method defines one and gives its name. This object must outlive the statement that calls them.
#pragma once

#include <atomic>
#include <deque>
#include <string>
#include <vector>

#include "ingest/column_format.h"
#include "ingest/row_sorter.h"

namespace crossfoot::ingest {

class Converters {
 public:
  Converters(const RawTable& raw, const std::vector<ColumnFormat>& formats, backend::Workbench& bench);

  // Empty where the cell is right as it is.
  std::string for_column(std::size_t column);
  std::string currency_of_cell();
  // Of a row's position, as text.
  std::string is_data_row(std::int64_t header_rows, std::vector<std::int64_t> left_out);
  // Of all of a row's cells. It is always true, and looks for what the columns' converters cannot see.
  std::string row_watcher(std::vector<bool> seen_empty);

  // Whether some cell or row showed that the formats do not hold for all.
  [[nodiscard]] bool surprised() const { return surprised_; }
  [[nodiscard]] std::int64_t lines_inside_cells() const { return lines_inside_cells_; }
  [[nodiscard]] std::int64_t missing_marks(std::size_t column) const { return missing_marks_[column]; }

 private:
  void convert(std::size_t column, backend::Cells cells, backend::Converted& out);
  void watch_text(std::size_t column, backend::Cells cells, bool seen_empty);

  const RawTable& raw_;
  const std::vector<ColumnFormat>& formats_;
  backend::Workbench& bench_;
  RowSorter sorter_;
  std::atomic<bool> surprised_ = false;
  std::atomic<std::int64_t> lines_inside_cells_ = 0;
  std::deque<std::atomic<std::int64_t>> missing_marks_;
};

}  // namespace crossfoot::ingest
