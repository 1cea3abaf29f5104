// What the operator reads: each turn's trace and metrics, the audit log, and what has been spent today.
#pragma once

#include <cstdint>

#include "store/state_file.h"

namespace crossfoot::store {

constexpr std::int64_t most_turns_kept = 100'000;

class Operations {
 public:
  // With a role and a user, on a line each, only their turns are read.
  explicit Operations(StateFile file, Json caller = {}) : file_(std::move(file)), caller_(std::move(caller)) {}

  // By the columns of `turns` in migrations.sql.
  [[nodiscard]] Result<> record(const Json& turn) const;
  // A turn like that one, and without waiting for the file.
  void record_soon(std::shared_ptr<const Json> like, std::string correlation_id, std::int64_t latency_us) const;
  // The latest, newest first, whose correlation ID starts so.
  [[nodiscard]] Result<Json> turns(const std::string& prefix, int most) const;
  // For each day (UTC) from that one, then for all of them together, with a null day.
  [[nodiscard]] Result<Json> metrics(const std::string& since) const;
  [[nodiscard]] Result<Json> audit_log(int most) const;
  // Calls, input and output tokens, seconds and USD. Gives today's totals, by those names.
  [[nodiscard]] Result<Json> add_spend(const Json& amounts) const;

 private:
  StateFile file_;
  Json caller_;
};

}  // namespace crossfoot::store
