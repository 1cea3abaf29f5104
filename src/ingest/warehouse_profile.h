// Measures one table of a warehouse. A small one is measured exactly. Of a large one, a sample says which columns are
// worth counting in full, and stands in for those that would cost too much; but never for a date's range.
#pragma once

#include "ingest/draft.h"
#include "sql/schema.h"

namespace crossfoot::ingest {

constexpr std::int64_t sampled_rows = 100'000;

// Runs them as one batch.
using Fetch = std::function<Result<std::vector<Table>>(const std::vector<sql::Select>&)>;

// The draft has its number of rows, and if that is over `sampled_rows`, a sample. The table gets its respellings.
Result<> profile_in_place(Draft& draft, sql::StoredTable& table, const Fetch& fetch);

}  // namespace crossfoot::ingest
