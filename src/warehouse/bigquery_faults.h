// What can go wrong with BigQuery, and how each is told.
#pragma once

#include <expected>
#include <string>

#include "core/error.h"
#include "core/json.h"
#include "net/http.h"

namespace crossfoot::warehouse::bigquery {

struct Fault {
  enum class Remedy { none, same_call, new_token, new_job };

  Error error;
  Remedy remedy = Remedy::none;
  std::string reason;           // BigQuery's name for it, if it gave one
  int status = 0;               // of the reply, if there was one
  bool may_have_acted = false;  // nothing shows that the request was turned away
};

template <class T>
using Outcome = std::expected<T, Fault>;

Fault fault_of(net::Failure failure);
// Of a reply that is no success.
Fault fault_of(int status, const Json& body);
// Of a job's `errorResult`.
Fault fault_of_job(const Json& error);

inline std::unexpected<Fault> final_fault(std::unexpected<Error> failed) {
  return std::unexpected(Fault{std::move(failed).error()});
}

// `flaw` completes "BigQuery's reply ...".
std::unexpected<Error> malformed(std::string_view flaw);
std::unexpected<Error> out_of_time();

}  // namespace crossfoot::warehouse::bigquery
