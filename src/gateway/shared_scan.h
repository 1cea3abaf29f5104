// A large table is first added up by the columns of its own that a statement needs, so that joins and calendars work on
// a few rows. The answer and its control total then share that one pass. It has no join and no label, which are what
// the control total is there to check, and each still works those out in its own way.
#pragma once

#include "gateway/rollup.h"
#include "gateway/shortcuts.h"

namespace crossfoot::gateway {

// Rewrites the scans to read a step of this name, and gives its select. Empty, with nothing changed, where they differ
// in their table or its filter, or it would not pay.
std::optional<sql::Select> share_scan(const std::vector<sql::Select*>& scans, const std::string& step,
                                      const catalog::Model& model, const Shortcuts& shortcuts);

// One statement, whose rows are the answer's with the control's one row beside each.
sql::Query side_by_side(sql::Query answer, const sql::Select& control);
// Leaves the answer's rows, and gives the control's.
Table take_control(Table& rows, std::size_t control_columns);

}  // namespace crossfoot::gateway
