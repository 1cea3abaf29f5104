// PostgreSQL's failures in our own words. Its messages, and libpq's, can quote a row or a password, so none is passed
// on.
#pragma once

#include <string_view>

#include "core/error.h"

namespace crossfoot::warehouse::postgresql {

// Takes libpq's report, with the server's errors given as SQLSTATE codes.
std::unexpected<Error> connection_error(std::string_view report, bool needs_password);
std::unexpected<Error> statement_error(std::string_view sqlstate);
std::unexpected<Error> unreachable();
std::unexpected<Error> connection_lost();

}  // namespace crossfoot::warehouse::postgresql
