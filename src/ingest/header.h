// Finds where a table starts among the first rows of a sheet or a text file, and what its columns are called.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/raw_table.h"

namespace crossfoot::ingest {

struct HeadRow {
  Strings cells;  // trimmed, and without the empty ones at the end
  std::int64_t line = 0;
};

// So many rows are enough to decide by.
constexpr std::size_t head_rows = 200;

struct Header {
  std::vector<RawColumn> columns;  // as far as the last one that has a heading
  std::size_t main_row = 0;
  std::size_t rows = 0;  // before the data
  Strings titles;
  Strings changes;
};

// Some row must have a cell. `place` is "line" or "row".
Header find_header(const std::vector<HeadRow>& rows, std::string_view place);

// Names the columns that have no heading, up to `width`, and notes which hold labels.
std::vector<RawColumn> columns_to_width(const Header& header, const std::vector<HeadRow>& rows, std::size_t width);

HeadRow head_row(backend::Cells cells, std::int64_t line);

// Whether text starts the way that a remark above or below a table does.
bool reads_as_aside(std::string_view text);

}  // namespace crossfoot::ingest
