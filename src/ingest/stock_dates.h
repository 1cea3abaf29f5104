// When a table's stocks were taken.
#pragma once

#include "ingest/draft.h"
#include "ingest/probe.h"

namespace crossfoot::ingest {

// Fills in `Field::stock_dates`. Needs the roles.
Result<> list_stock_dates(Draft& draft, const Probe& probe);

}  // namespace crossfoot::ingest
