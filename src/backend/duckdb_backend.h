// Private to this stage: a backend is made by sealing a Workbench.
#pragma once

#include <memory>

#include "backend/backend.h"
#include "backend/duckdb_session.h"

namespace crossfoot::backend {

std::unique_ptr<Backend> duckdb_backend(std::shared_ptr<Database> database);

}  // namespace crossfoot::backend
