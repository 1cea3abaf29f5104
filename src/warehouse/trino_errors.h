// Trino's failures in our own words. Its messages can quote a row, so only the name of the error is passed on.
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "net/http.h"

namespace crossfoot::warehouse::trino {

// Takes a page's `error`.
std::unexpected<Error> query_error(const Json& error);
std::unexpected<Error> status_error(int status);
std::unexpected<Error> transport_error(net::Failure failure);
std::unexpected<Error> malformed_page();

}  // namespace crossfoot::warehouse::trino
