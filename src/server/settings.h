// The `server` section of config.yaml, with the command line laid over it. docs/server.md says what each means.
#pragma once

#include <map>

#include "tools/uploads.h"

namespace crossfoot::server {

struct Flags {
  std::string address = "127.0.0.1";
  int port = 7410;
  Strings hosts;
  bool is_public_demo = false;
};

struct Proxy {
  Strings addresses;
  std::string user_header;
  std::map<std::string, tools::Identity> users;
  std::optional<tools::Identity> others;
};

struct Settings : Flags {
  std::map<std::string, tools::Identity> tokens;  // by their SHA-256
  std::optional<Proxy> proxy;
  std::string visitor_role;
  std::int64_t request_bytes = 0;
  double requests_per_minute = 0;
  std::size_t calls_at_once = 0;
  tools::UploadLimits uploads;

  // Otherwise every caller is the one who started it.
  [[nodiscard]] bool has_guests() const { return is_public_demo || proxy || !tokens.empty(); }
  [[nodiscard]] std::vector<tools::Identity> identities() const;
};

// Of an address or a host's name, with no port.
bool is_loopback(std::string_view host);
bool is_ip_address(std::string_view host);

// Fails where they would open the data to strangers unasked.
Result<Settings> read_settings(Flags flags, const workflow::SessionOptions& options);

// {"token", "sha256", "text"}. Nothing is stored.
Result<Json> new_token(const tools::Identity& who);

}  // namespace crossfoot::server
