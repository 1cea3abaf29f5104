// The addresses that Crossfoot will talk to: https anywhere, and plain http to this machine alone.
#pragma once

#include <string>

#include "core/error.h"

namespace crossfoot::net {

struct Url {
  bool is_loopback = false;
  bool has_query = false;  // or a fragment
};

// An error's message completes "The address ...", and never quotes it.
Result<Url> inspect_url(const std::string& text);
// "scheme://host:port" in one spelling. Empty for what is no URL.
std::string origin_of(const std::string& text);
// For one value of a query or a form.
std::string url_encoded(std::string_view text);
// A % that starts no escape stays.
std::string url_decoded(std::string_view text);

}  // namespace crossfoot::net
