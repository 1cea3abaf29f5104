// How inference asks about rows, wherever they are.
#pragma once

#include <functional>

#include "core/error.h"
#include "sql/tree.h"

namespace crossfoot::ingest {

using Probe = std::function<Result<Table>(const sql::Select&)>;

// Of a warehouse, which may well answer a smaller question.
inline bool is_too_costly(const Error& error) {
  return error.code == ErrorCode::over_byte_cap || error.code == ErrorCode::timed_out;
}

}  // namespace crossfoot::ingest
