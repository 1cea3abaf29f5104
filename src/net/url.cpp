#include "net/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <memory>
#include <optional>

#include "core/text.h"

namespace crossfoot::net {
namespace {

std::optional<std::string> part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, CURLU_GET_EMPTY) != CURLUE_OK) return std::nullopt;
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text;
}

// libcurl answers for "localhost" itself, so no name server can move it.
bool is_loopback(const std::string& host) {
  in_addr address{};
  return lowercase(host) == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && inet_pton(AF_INET, host.c_str(), &address) == 1);
}

}  // namespace

// With libcurl's own parser, so that the host that is judged is the host that is called.
Result<Url> inspect_url(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const bool is_valid = !text.contains('\0') && curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK;
  const auto part = [&](CURLUPart which) { return part_of(parsed.get(), which); };
  const auto scheme = part(CURLUPART_SCHEME);
  if (!is_valid || (scheme != "https" && scheme != "http"))
    return fail(ErrorCode::bad_input, "must be an http or https address");
  if (part(CURLUPART_USER) || part(CURLUPART_PASSWORD))
    return fail(ErrorCode::bad_input, "must not hold a user name or a password");
  const Url url{.is_loopback = is_loopback(part(CURLUPART_HOST).value_or("")),
                .has_query = part(CURLUPART_QUERY) || part(CURLUPART_FRAGMENT)};
  if (scheme == "http" && !url.is_loopback)
    return fail(ErrorCode::bad_input, "must use https, unless it is on this machine");
  return url;
}

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool is_plain = is_alphanumeric(c) || std::string_view("-._~").contains(c);
    encoded += is_plain ? std::string(1, c) : fmt("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

}  // namespace crossfoot::net
