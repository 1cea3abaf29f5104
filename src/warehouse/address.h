// A warehouse's URL, taken apart.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "backend/warehouse.h"

namespace crossfoot::warehouse {

struct Address {
  backend::Engine engine;
  std::string authority;                       // "user:password@host:port", as written
  Strings path;                                // decoded, like the rest
  std::map<std::string, std::string> options;  // but for `tables`
  Strings tables;                              // empty for all

  // With no password and no option that could hold a secret.
  [[nodiscard]] std::string shown() const;
};

// An error never quotes the text.
Result<Address> parse_address(std::string_view text);

}  // namespace crossfoot::warehouse
