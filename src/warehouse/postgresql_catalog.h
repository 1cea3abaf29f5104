// A schema's tables, from pg_catalog.
#pragma once

#include "backend/warehouse.h"

namespace crossfoot::warehouse::postgresql {

// The warehouse must give its schema's name as the setting crossfoot.schema.
Result<backend::Catalog> read_catalog(const backend::Warehouse& warehouse, const Strings& only,
                                      const backend::Errand& errand);

}  // namespace crossfoot::warehouse::postgresql
