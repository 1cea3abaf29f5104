#pragma once

#include <string>
#include <vector>

#include "ingest/raw_table.h"

namespace crossfoot::ingest {

// Makes one table of files that have the same headings, in any order. It is named after what their names share,
// or else after the folder.
std::vector<RawTable> merge_same_headers(std::vector<RawTable> tables, const std::string& folder);

}  // namespace crossfoot::ingest
