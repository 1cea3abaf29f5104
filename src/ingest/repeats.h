// Values that a layout leaves out or writes more than once.
#pragma once

#include "ingest/draft.h"
#include "ingest/probe.h"

namespace crossfoot::ingest {

// A pivot table, or a sheet kept by hand, names each group once and leaves the cells below blank. Subtotals show
// that; with none, a first column that is largely blank is asked about.
Result<> fill_down_labels(Draft& draft, Workspace& workspace);

// Marks amounts that are the same on every line of an order, such as its total: adding them up would count each
// order several times. Needs the roles.
Result<> mark_repeated_amounts(Draft& draft, const Probe& probe);

}  // namespace crossfoot::ingest
