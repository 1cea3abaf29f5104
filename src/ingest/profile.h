// Measures each column of a typed table, and makes one label of those that differ only in case or spacing.
#pragma once

#include "ingest/draft.h"

namespace crossfoot::ingest {

// Fills in the counts, ranges and labels, and marks columns that hold personal data by their content.
Result<> profile(Draft& draft, Workspace& workspace);

}  // namespace crossfoot::ingest
