// Derived fields that a source gains for the sake of questions. They change the meaning of no plan, so the model keeps
// its version.
#pragma once

#include <string_view>

#include "catalog/model.h"

namespace crossfoot::catalog {

// Gives each table a hidden "row number", for questions about its first and last rows.
void number_rows(Model& model);
// Null where the rows are not numbered, or as in a warehouse, only to tell them apart.
const Field* row_number_of(const Model& model, std::string_view entity_id);

// Where "ship details" has at most one row for each of "ships", the ships get its columns too.
void fold_extensions(Model& model);

}  // namespace crossfoot::catalog
