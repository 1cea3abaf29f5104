#pragma once

#include <algorithm>
#include <string_view>

#include "core/text.h"

namespace crossfoot {

// Whether a source is given by a URL, of any scheme, rather than a path.
inline bool is_url(std::string_view source) {
  const std::size_t end = source.find("://");
  const auto is_of_scheme = [](char c) { return is_alphanumeric(c) || c == '+'; };
  return end != std::string_view::npos && std::ranges::all_of(source.substr(0, end), is_of_scheme);
}

}  // namespace crossfoot
