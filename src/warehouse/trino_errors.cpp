#include "warehouse/trino_errors.h"

#include <algorithm>

#include "core/text.h"
#include "net/lenient_json.h"

namespace crossfoot::warehouse::trino {
namespace {

std::unexpected<Error> unavailable(std::string message) {
  return fail(ErrorCode::warehouse_unavailable, std::move(message));
}

std::unexpected<Error> refused(std::string message) { return fail(ErrorCode::warehouse_refused, std::move(message)); }

}  // namespace

std::unexpected<Error> query_error(const Json& error) {
  std::string name = net::text_at(error, "/errorName");
  const auto fits_name = [](char c) { return is_upper(c) || is_digit(c) || c == '_'; };
  if (name.empty() || name.size() > 80 || !std::ranges::all_of(name, fits_name)) name = "UNKNOWN_ERROR";
  const std::string type = net::text_at(error, "/errorType");
  const auto starts = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  };
  if (name == "EXCEEDED_TIME_LIMIT")
    return fail(ErrorCode::timed_out, "Trino stopped the query at its time limit. Ask for less, or later.");
  if (name == "PERMISSION_DENIED")
    return refused("Trino denied access. The user must be allowed to read the tables and to set session properties.");
  if (name == "CATALOG_NOT_FOUND") return refused("Trino has no such catalog. Check its name in the URL.");
  if (name == "SCHEMA_NOT_FOUND") return refused("Trino has no such schema. Check its name in the URL.");
  if (starts({"SERVER_", "NO_NODES_", "CATALOG_NOT_AVAILABLE"}))
    return unavailable(fmt("Trino is not ready to run queries ({}). Ask again in a moment.", name));
  if (starts({"REMOTE_", "PAGE_TRANSPORT_", "TOO_MANY_REQUESTS_FAILED", "ABANDONED_"}))
    return unavailable(fmt("Trino lost a worker before the query finished ({}). Ask again.", name));
  if (starts({"ADMINISTRATIVELY_", "USER_CANCELED"}))
    return unavailable(fmt("Someone stopped the query in Trino ({}). Ask again later.", name));
  if (name == "QUERY_HAS_TOO_MANY_STAGES")
    return fail(ErrorCode::over_quota,
                "The query has more stages than this Trino allows. Ask for fewer measures at once, or raise its "
                "query.max-stage-count.");
  if (type == "INSUFFICIENT_RESOURCES" || name == "QUERY_REJECTED")
    return fail(ErrorCode::over_quota,
                fmt("The query passed one of Trino's limits ({}). Ask for less, or later.", name));
  if (type == "EXTERNAL")
    return unavailable(fmt("Trino could not read from where the data is kept ({}). Ask again later.", name));
  return fail(ErrorCode::query_failed, name);
}

std::unexpected<Error> status_error(int status) {
  if (status == 401)
    return refused("Trino did not accept the credentials. Check the user, and TRINO_PASSWORD or TRINO_TOKEN.");
  if (status == 403) return refused("Trino does not let this user in. Check the user in the URL or TRINO_USER.");
  if (status == 429) return fail(ErrorCode::over_quota, "Trino is turning away requests as too many. Ask again later.");
  return unavailable(
      fmt("Trino answered with HTTP {}. Check the host and port in the URL, or ask again later.", status));
}

std::unexpected<Error> transport_error(net::Failure failure) {
  switch (failure) {
    case net::Failure::unsendable: return malformed_page();
    case net::Failure::unreachable:
      return unavailable("Trino cannot be reached. Check that it is running, and the host and port in the URL.");
    case net::Failure::untrusted:
      return refused("Trino's certificate is not trusted. Set SSL_CERT_FILE to a file that holds its authority's.");
    case net::Failure::timed_out:
    case net::Failure::cut:
      return unavailable("The connection to Trino was lost before the query finished. Ask again when it is back.");
    case net::Failure::too_large: return fail(ErrorCode::query_failed, "a page of the result is too large");
    case net::Failure::cancelled: return fail(ErrorCode::cancelled, "Cancelled.");
  }
  std::unreachable();
}

std::unexpected<Error> malformed_page() {
  return unavailable("The server's answer does not follow Trino's protocol. Check the host and port in the URL.");
}

}  // namespace crossfoot::warehouse::trino
