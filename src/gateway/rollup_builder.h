// Makes a rollup in the database, and holds it to its table.
#pragma once

#include "backend/backend.h"
#include "gateway/rollups.h"

namespace crossfoot::gateway {

// Each part of what it makes must add up to that of the table itself, read with no group and no join.
Rollups::Build rollup_builder(const backend::Backend& backend, const catalog::Model& model,
                              const sql::TableNames& stored_tables, std::chrono::milliseconds time_limit,
                              const Cancellation& cancellation);

}  // namespace crossfoot::gateway
