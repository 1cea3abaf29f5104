// Turns a raw table into a typed table in the database.
// A large table is converted on the evidence of its first rows, with every cell checked on the way; if any is a
// surprise, all rows are surveyed and it is converted again. Either way, types hold for every row.
#pragma once

#include <string>

#include "ingest/draft.h"
#include "ingest/raw_table.h"

namespace crossfoot::ingest {

Result<Draft> build_table(const RawTable& raw, const std::string& entity, Workspace& workspace);

}  // namespace crossfoot::ingest
