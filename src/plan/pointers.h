// An error's pointer is built on the way out: each caller puts its own step in front. The path goes through nodes as
// if they were nested; `locate` finds the place in the flat JSON.
#pragma once

#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace crossfoot::plan {

template <class T>
Result<T> at(std::string_view key, Result<T> result) {
  if (!result) result.error().pointer.insert(0, fmt("/{}", key));
  return result;
}

template <class T>
Result<T> at(std::string_view key, std::size_t index, Result<T> result) {
  if (!result) result.error().pointer.insert(0, fmt("/{}/{}", key, index));
  return result;
}

// For a check of something that is not itself in the plan: the fault is the caller's node.
template <class T>
Result<T> here(Result<T> result) {
  if (!result) result.error().pointer.clear();
  return result;
}

inline Result<> require(bool holds, ErrorCode code, std::string_view message, std::string_view subject = {}) {
  if (holds) return {};
  return fail(code, std::string(message), std::string(subject));
}

inline Result<> require_form(bool holds, std::string_view message) {
  return require(holds, ErrorCode::malformed_plan, message);
}

}  // namespace crossfoot::plan
