// Failures that a user can cause are values. Assertions are for our own mistakes.
#pragma once

#include <array>
#include <expected>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace crossfoot {

enum class ErrorCode {
  bad_call,
  bad_input,
  malformed_plan,
  broken_link,
  unknown_id,
  wrong_type,
  no_route,
  ambiguous_route,
  mixed_currencies,
  unsettled,
  personal_data,
  denied,
  not_allowed,
  unsupported,
  over_limit,
  stale,
  bad_repair,
  guard_refused,
  query_failed,
  timed_out,
  cancelled,
  withheld,
  warehouse_unavailable,
  warehouse_refused,
  over_quota,
  over_byte_cap,
  not_expressible,
  data_moved,
  model_unavailable,
  over_budget,
  bad_proposal,
  unauthenticated,
  unknown_session,
  unknown_handle,
  too_large,
  rate_limited,
  busy,
  internal,
};

constexpr auto enum_names(ErrorCode /*tag*/) {
  return std::to_array<std::string_view>({"bad_call",
                                          "bad_input",
                                          "malformed_plan",
                                          "broken_link",
                                          "unknown_id",
                                          "wrong_type",
                                          "no_route",
                                          "ambiguous_route",
                                          "mixed_currencies",
                                          "unsettled",
                                          "personal_data",
                                          "denied",
                                          "not_allowed",
                                          "unsupported",
                                          "over_limit",
                                          "stale",
                                          "bad_repair",
                                          "guard_refused",
                                          "query_failed",
                                          "timed_out",
                                          "cancelled",
                                          "withheld",
                                          "warehouse_unavailable",
                                          "warehouse_refused",
                                          "over_quota",
                                          "over_byte_cap",
                                          "not_expressible",
                                          "data_moved",
                                          "model_unavailable",
                                          "over_budget",
                                          "bad_proposal",
                                          "unauthenticated",
                                          "unknown_session",
                                          "unknown_handle",
                                          "too_large",
                                          "rate_limited",
                                          "busy",
                                          "internal"});
}

struct Error {
  ErrorCode code;
  std::string message;
  std::string subject;               // the catalog id at fault
  std::vector<std::string> allowed;  // what could stand there instead
  std::string pointer;               // where that is in the plan
};

template <class T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(ErrorCode code, std::string message, std::string subject = {},
                                   std::vector<std::string> allowed = {}) {
  return std::unexpected(Error{code, std::move(message), std::move(subject), std::move(allowed)});
}

}  // namespace crossfoot

// The value of an expected, or else returns its error from the enclosing function.
#define TRY(...) CROSSFOOT_TRY_AS(CROSSFOOT_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define CROSSFOOT_JOIN(a, b) CROSSFOOT_PASTE(a, b)
#define CROSSFOOT_PASTE(a, b) a##b
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here
#define CROSSFOOT_TRY_AS(name, ...)                             \
  __extension__({                                               \
    auto name = (__VA_ARGS__);                                  \
    if (!name) return std::unexpected(std::move(name).error()); \
    *std::move(name);                                           \
  })
// NOLINTEND(bugprone-macro-parentheses)
