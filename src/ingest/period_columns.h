// Columns that are periods (Jan ... Dec, 2023 ... 2025) become rows of a second table, so that they can be asked
// about as time. It points back at the first, whose other figures are thus never repeated.
#pragma once

#include <optional>

#include "ingest/draft.h"

namespace crossfoot::ingest {

// Takes the columns out of `wide`. Empty if it has no such run of columns.
Result<std::optional<Draft>> turn_period_columns(Draft& wide, const std::string& entity, Workspace& workspace);

}  // namespace crossfoot::ingest
