// JSON by name only: a file that looks inside one includes <nlohmann/json.hpp> itself.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/value.h"

namespace crossfoot {

using Json = nlohmann::ordered_json;

// Refuses a repeated key, an object of over `max_keys`, and text nested more deeply than anything Crossfoot writes.
Result<Json> parse_json(std::string_view text, std::size_t max_keys = SIZE_MAX);
// For a stranger's text: a key is looked up by going through all those of its object.
constexpr std::size_t max_keys_in_a_request = 500;
// Invalid UTF-8 is replaced. An indent of -1 gives one line.
std::string json_text(const Json& json, int indent = -1);
Json to_json(const Value& value);
Json to_json(const Row& row);

}  // namespace crossfoot
