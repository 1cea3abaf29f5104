#pragma once

#include <memory>

#include "backend/backend.h"
#include "backend/warehouse.h"

namespace crossfoot::backend {

// Its queries go on the thread's Tab. With none open, each batch has the default caps to itself.
std::shared_ptr<const Backend> warehouse_backend(std::shared_ptr<const Warehouse> warehouse, const Catalog& catalog,
                                                 sql::Schema schema);

}  // namespace crossfoot::backend
