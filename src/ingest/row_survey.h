// Reads a raw table's rows in order, to tally its columns and to find the rows that are not data.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ingest/column_tally.h"
#include "ingest/raw_table.h"

namespace crossfoot::ingest {

struct Survey {
  bool complete = true;
  bool regular = true;  // every row seen is plain data
  std::vector<ColumnTally> tallies;
  std::vector<std::vector<std::int64_t>> left_out;  // for each part, the positions of its rows that are not data
  std::optional<catalog::OpenChoice> open;
  Strings changes;
  std::int64_t named_subtotals = 0;  // such as "North total", in the first column
  std::string caveat;                // which rows were left out as totals
};

// Of at most `most_rows` rows, or of all where one part may repeat the rest. Unless it is complete, only the tallies
// and `regular` mean anything.
Result<Survey> survey_rows(const RawTable& table, const std::string& entity, std::int64_t most_rows,
                           Workspace& workspace);

// How many lines that are not empty a row of a text file took.
std::int64_t lines_in(backend::Cells cells);

// "line 7", or "line 7 of jan.csv" in a table of several files.
std::string place_words(const RawTable& table, Place place);

}  // namespace crossfoot::ingest
