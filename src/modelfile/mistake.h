// What is wrong in a model file, and where.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/text.h"

namespace crossfoot::modelfile {

struct Mistake {
  std::string file;
  int line = 1;
  std::string message;
  std::string hint;
  bool is_warning = false;
  bool operator==(const Mistake&) const = default;
};

// Past this many, a file is looked at no further.
constexpr std::size_t max_mistakes = 200;

// "file:line: message hint".
std::string to_text(const Mistake& mistake);
// Whether any is more than a warning.
bool has_errors(std::span<const Mistake> mistakes);

// In quotes, and cut short if long.
std::string cited(std::string_view text);
// "Did you mean ...?" for the nearest of `known`; empty if none is near.
std::string did_you_mean(std::string_view written, const Strings& known);
// The same, or else what there is to choose from.
std::string hint_among(std::string_view written, const Strings& known);

}  // namespace crossfoot::modelfile
