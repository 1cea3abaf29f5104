#include "net/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <charconv>
#include <memory>
#include <optional>

#include "core/text.h"

namespace crossfoot::net {
namespace {

// By libcurl's own parser, so that the host that is judged is the host that is called.
class ParsedUrl {
 public:
  explicit ParsedUrl(const std::string& text)
      : is_valid_(!text.contains('\0') && curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK) {}

  [[nodiscard]] bool is_valid() const { return is_valid_; }

  [[nodiscard]] std::optional<std::string> part(CURLUPart which) const {
    char* text = nullptr;
    if (curl_url_get(url_.get(), which, &text, CURLU_GET_EMPTY | CURLU_DEFAULT_PORT) != CURLUE_OK) return std::nullopt;
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
  bool is_valid_;
};

// libcurl answers for "localhost" itself, so no name server can move it.
bool is_loopback(const std::string& host) {
  in_addr address{};
  return lowercase(host) == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && inet_pton(AF_INET, host.c_str(), &address) == 1);
}

}  // namespace

Result<Url> inspect_url(const std::string& text) {
  const ParsedUrl parsed(text);
  const auto scheme = parsed.part(CURLUPART_SCHEME);
  if (!parsed.is_valid() || (scheme != "https" && scheme != "http"))
    return fail(ErrorCode::bad_input, "must be an http or https address");
  if (parsed.part(CURLUPART_USER) || parsed.part(CURLUPART_PASSWORD))
    return fail(ErrorCode::bad_input, "must not hold a user name or a password");
  const Url url{.is_loopback = is_loopback(parsed.part(CURLUPART_HOST).value_or("")),
                .has_query = parsed.part(CURLUPART_QUERY) || parsed.part(CURLUPART_FRAGMENT)};
  if (scheme == "http" && !url.is_loopback)
    return fail(ErrorCode::bad_input, "must use https, unless it is on this machine");
  return url;
}

std::string origin_of(const std::string& text) {
  const ParsedUrl parsed(text);
  if (!parsed.is_valid()) return "";
  const auto part = [&](CURLUPart which) { return lowercase(parsed.part(which).value_or("")); };
  return fmt("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT));
}

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool is_plain = is_alphanumeric(c) || std::string_view("-._~").contains(c);
    encoded += is_plain ? std::string(1, c) : fmt("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string url_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16).ptr == &text[at + 1] + 2;
    bytes += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return bytes;
}

}  // namespace crossfoot::net
