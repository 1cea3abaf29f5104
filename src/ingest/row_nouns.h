// What a table's rows are called in an answer.
#pragma once

#include "catalog/model.h"

namespace crossfoot::ingest {

// The rows of "orders 2025-03" and "orders export (2)" are orders, and those of "sales ledger" are its entries. The
// whole name stays a synonym.
void name_rows(std::vector<catalog::Entity>& entities);

}  // namespace crossfoot::ingest
