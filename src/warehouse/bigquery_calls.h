// Calls to BigQuery's REST interface, authorised, and repeated while that may help. Safe to use from several threads.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "core/cancellation.h"
#include "net/google_auth.h"
#include "warehouse/bigquery_faults.h"

namespace crossfoot::warehouse::bigquery {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct TimeLimit {
  Clock::time_point deadline;
  const Cancellation& cancellation;

  [[nodiscard]] Seconds left() const { return deadline - Clock::now(); }
  // An error once the work is cancelled or out of time.
  [[nodiscard]] Result<> check() const;
  [[nodiscard]] Result<> pause(Seconds length) const;
};

// It must be safe to make twice.
struct Call {
  std::string method = "GET";
  std::string target;  // what follows /bigquery/v2/
  std::string body;
  Seconds patience{5};  // with the first try; a second gets twice as long
  int tries = 4;
};

class Service {
 public:
  // Google's, or the emulator on loopback that BIGQUERY_EMULATOR_HOST names.
  static Result<Service> find();

  // Empty for Google's service.
  [[nodiscard]] const std::string& emulator() const { return emulator_; }
  // Read afresh, so that a new login counts. An emulator gets none that Google would honour.
  [[nodiscard]] Result<std::optional<net::GoogleCredentials>> credentials() const;
  // Gives a JSON object.
  [[nodiscard]] Outcome<Json> call(const Call& call, const TimeLimit& limit) const;

 private:
  explicit Service(std::string emulator) : emulator_(std::move(emulator)) {}

  std::string emulator_;
};

// The wait after that many failures. It grows, and varies so that callers do not come back together.
Seconds back_off(const Fault& fault, int failures);
// BigQuery writes 64-bit numbers as text. Empty unless all of the text is one.
std::optional<std::int64_t> integer_in(std::string_view text);
// Empty if it is missing or negative.
std::optional<std::int64_t> count_at(const Json& json, const std::string& pointer);

}  // namespace crossfoot::warehouse::bigquery
