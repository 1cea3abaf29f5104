// Private to this stage: a backend is made by sealing a Workbench.
#pragma once

#include <memory>

#include "backend/backend.h"
#include "backend/duckdb_session.h"

namespace crossfoot::backend {

constexpr std::string_view file_catalog = "_file";

// With a file, the source's tables are attached under that name.
std::unique_ptr<Backend> duckdb_backend(std::shared_ptr<Database> database, bool has_file);

}  // namespace crossfoot::backend
