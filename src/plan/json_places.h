// JSON pointers (RFC 6901) as text, and the places where two documents differ.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"

namespace crossfoot::plan {

// Escapes the key.
std::string pointer_to(std::string_view parent, std::string_view key);
std::string parent_of(std::string_view pointer);
// Unescaped.
std::string last_step(std::string_view pointer);
bool is_at_or_under(std::string_view pointer, std::string_view ancestor);
// Null where the document has no such place.
const Json* find_at(const Json& document, const std::string& pointer);

// Points into the two documents. A side that lacks the place is null.
struct Difference {
  std::string pointer;
  const Json* before;
  const Json* after;
};

// As deep as both sides have the same structure. Items are paired by position, and the order of keys does not count.
std::vector<Difference> differences(const Json& before, const Json& after);

}  // namespace crossfoot::plan
