#include "warehouse/bigquery_faults.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "net/lenient_json.h"

namespace crossfoot::warehouse::bigquery {
namespace {

using enum ErrorCode;
using Remedy = Fault::Remedy;

constexpr std::size_t max_quoted_bytes = 300;
constexpr std::size_t max_reason_bytes = 40;

struct Meaning {
  std::string_view reason;
  ErrorCode code;
  Remedy remedy;
  std::string_view cause;
  std::string_view advice;
  bool is_quotable = false;  // BigQuery's own message cannot hold a value from a row
};

constexpr std::string_view failing = "BigQuery is failing";
constexpr std::string_view limiting = "BigQuery is limiting the rate of requests";
constexpr std::string_view later = "Try again in a minute.";
constexpr std::string_view grant_roles =
    "The account needs the role BigQuery Data Viewer on the dataset, and BigQuery Job User on the project that pays, "
    "which ?billing_project= names.";

constexpr auto meanings = std::to_array<Meaning>({
    {"accessDenied", warehouse_refused, Remedy::none, "BigQuery denied access", grant_roles, true},
    {"accessNotConfigured", warehouse_refused, Remedy::none, "The BigQuery API is turned off",
     "Enable it, or name another project with ?billing_project=.", true},
    {"billingNotEnabled", warehouse_refused, Remedy::none, "The project that pays has no billing account",
     "Enable billing, or name another project with ?billing_project=.", true},
    {"notFound", warehouse_refused, Remedy::none, "BigQuery did not find what was asked for",
     "Check the names of the project, the dataset and the tables.", true},
    {"quotaExceeded", over_quota, Remedy::none, "A BigQuery quota is used up",
     "Wait until it is renewed, or have it raised.", true},
    {"rateLimitExceeded", over_quota, Remedy::same_call, limiting, later, true},
    {"jobRateLimitExceeded", over_quota, Remedy::new_job, limiting, later, true},
    {"backendError", warehouse_unavailable, Remedy::same_call, failing, later},
    {"internalError", warehouse_unavailable, Remedy::same_call, failing, later},
    {"badGateway", warehouse_unavailable, Remedy::same_call, failing, later},
    {"jobBackendError", warehouse_unavailable, Remedy::new_job, failing, later},
    {"jobInternalError", warehouse_unavailable, Remedy::new_job, failing, later},
    {"stopped", warehouse_unavailable, Remedy::none, "The query was cancelled within BigQuery", "Ask again."},
    {"timeout", timed_out, Remedy::none, "BigQuery ran out of time", "Ask for a shorter period."},
    {"bytesBilledLimitExceeded", over_byte_cap, Remedy::none, "The query passes the cap on bytes billed",
     "Ask for a shorter period."},
});

// For a reply that gives no reason of those above.
std::optional<Meaning> meaning_of(int status, std::string_view reason) {
  if (status == 401)
    return Meaning{
        "", warehouse_refused, Remedy::new_token, "BigQuery did not accept the credentials",
        "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS to a valid key."};
  if (status == 429) return Meaning{"", over_quota, Remedy::same_call, limiting, later};
  if (net::is_passing(status) && status != 501)
    return Meaning{"", warehouse_unavailable, Remedy::same_call, failing, later};
  if (status == 403 && reason != "responseTooLarge")
    return Meaning{"", warehouse_refused, Remedy::none, "BigQuery denied access", grant_roles};
  if (status == 400 || !reason.empty()) return std::nullopt;
  return Meaning{"", warehouse_unavailable, Remedy::none, "BigQuery gave an unexpected reply",
                 "Check any proxy on the way to it."};
}

std::string shortened(std::string_view message) {
  std::size_t end = 0;
  while (end < std::min(message.size(), max_quoted_bytes)) next_character(message, end);
  std::string text(trim(printable(message.substr(0, end))));
  if (text.ends_with('.')) text.pop_back();
  return end < message.size() ? text + "..." : text;
}

// Anything but one word might be a value.
std::string reason_of(const Json& error) {
  const std::string reason = net::text_at(error, "/reason");
  const bool is_word = std::ranges::all_of(reason, [](char c) { return is_lower(c) || is_upper(c); });
  return is_word && reason.size() <= max_reason_bytes ? reason : "";
}

Fault explained(const Json& error, int status) {
  Fault fault{.reason = reason_of(error), .status = status, .may_have_acted = status >= 500 || status == 408};
  const std::string name = !fault.reason.empty() ? fault.reason
                           : status != 0         ? fmt("HTTP {}", status)
                                                 : "unnamed error";
  const auto known = std::ranges::find(meanings, fault.reason, &Meaning::reason);
  std::optional<Meaning> meaning;
  if (known != meanings.end() && status != 401) {
    meaning = *known;
  } else if (status != 0) {
    meaning = meaning_of(status, fault.reason);
  }
  if (!meaning) {
    fault.error = {query_failed, name};
    return fault;
  }
  const std::string quoted = meaning->is_quotable ? shortened(net::text_at(error, "/message")) : "";
  fault.error = {meaning->code, fmt("{} ({}). {}", meaning->cause, quoted.empty() ? name : quoted, meaning->advice)};
  fault.remedy = meaning->remedy;
  return fault;
}

}  // namespace

Fault fault_of(net::Failure failure) {
  const auto unavailable = [](std::string message, Remedy remedy, bool may_have_acted) {
    return Fault{
        .error = {warehouse_unavailable, std::move(message)}, .remedy = remedy, .may_have_acted = may_have_acted};
  };
  switch (failure) {
    case net::Failure::unsendable:
      return {{warehouse_refused, "The Google credentials hold text that cannot be sent. Get new ones."}};
    case net::Failure::unreachable:
      return unavailable("BigQuery cannot be reached. Check the network and any proxy.", Remedy::same_call, false);
    case net::Failure::untrusted:
      return unavailable("BigQuery's certificate is not trusted. Behind a proxy, set SSL_CERT_FILE to its authority.",
                         Remedy::none, false);
    case net::Failure::timed_out:
      return unavailable(fmt("BigQuery does not answer. {}", later), Remedy::same_call, true);
    case net::Failure::cut:
      return unavailable(fmt("The connection to BigQuery was cut. {}", later), Remedy::same_call, true);
    case net::Failure::too_large: return {.error = {query_failed, "responseTooLarge"}, .may_have_acted = true};
    case net::Failure::cancelled: return {.error = {cancelled, "Cancelled."}, .may_have_acted = true};
  }
  std::unreachable();
}

Fault fault_of(int status, const Json& body) { return explained(net::part_at(body, "/error/errors/0"), status); }

Fault fault_of_job(const Json& error) { return explained(error, 0); }

std::unexpected<Error> malformed(std::string_view flaw) {
  return fail(warehouse_unavailable, fmt("BigQuery's reply {}, so none of it was used. {}", flaw, later));
}

std::unexpected<Error> out_of_time() {
  return fail(timed_out, "BigQuery did not finish in the time allowed. Ask for a shorter period, or try again.");
}

}  // namespace crossfoot::warehouse::bigquery
