// One HTTP request. Certificates and host names are always verified, redirects are never followed, and loopback never
// goes through a proxy. Safe to call from several threads.
#pragma once

#include <array>
#include <expected>
#include <string>
#include <vector>

#include "core/cancellation.h"

namespace crossfoot::net {

struct Header {
  std::string name;
  std::string value;
};

struct Transport {
  double seconds = 60;  // for the whole exchange
  // The only authorities to trust. If empty, those of SSL_CERT_FILE, or else the system's.
  std::string ca_file;
  std::size_t max_response_bytes = std::size_t{32} << 20;
  double connect_seconds = 0;  // after which the server is unreachable; 0 for no limit of its own
  // Only for requests that may arrive twice: one that finds a kept connection dead is sent again unasked.
  bool reuses_connections = false;
};

struct Request {
  std::string method = "POST";
  std::string url;  // one that `inspect_url` accepts
  std::vector<Header> headers;
  std::string body;
};

struct Response {
  int status = 0;
  std::string body;
  double retry_after_seconds = 0;
};

// After the first three, the request has not been sent. After the others, it may have been.
enum class Failure { unsendable, unreachable, untrusted, timed_out, cut, too_large, cancelled };

constexpr auto enum_names(Failure /*tag*/) {
  return std::to_array<std::string_view>(
      {"unsendable", "unreachable", "untrusted", "timed out", "cut off", "too large", "cancelled"});
}

// Whether the text can stand in a header: it has no control character, so it cannot start another.
bool fits_header(std::string_view text);
// Whether the same request may fare better later.
constexpr bool is_passing(int status) { return status == 408 || status == 429 || status >= 500; }
constexpr bool is_passing(Failure failure) { return failure == Failure::timed_out || failure == Failure::cut; }

std::expected<Response, Failure> send(const Request& request, const Transport& transport,
                                      const Cancellation& cancellation);

}  // namespace crossfoot::net
