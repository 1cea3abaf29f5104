// What each column is for, and which columns are an entity's key, name and date. Needs the profile.
#pragma once

#include "ingest/draft.h"

namespace crossfoot::ingest {

void assign_roles(Draft& draft);

// Ties amounts to the column that says which currency they are in. Needs the joins.
void link_currencies(catalog::Model& model);

}  // namespace crossfoot::ingest
