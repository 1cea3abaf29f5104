// What one turn, or one load, has read of a warehouse and may still read. Safe to use from several threads.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/error.h"

namespace crossfoot::backend {

struct ByteCaps {
  std::int64_t per_query = std::int64_t{10} << 30;
  std::int64_t per_turn = std::int64_t{50} << 30;
};

class Meter {
 public:
  explicit Meter(ByteCaps caps = {}) : caps_(caps) {}

  // The most that the next query may read.
  [[nodiscard]] std::int64_t allowance() const;
  // Counts a query's bytes before it runs, unless they pass a cap.
  [[nodiscard]] Result<> reserve(std::int64_t bytes);
  // Puts what it did read in the place of what was reserved.
  void settle(std::int64_t reserved, std::int64_t read, bool is_billed);
  // For a query that the warehouse stopped at this allowance.
  [[nodiscard]] std::unexpected<Error> stopped_at(std::int64_t allowance) const;

  [[nodiscard]] std::int64_t billed() const { return billed_; }

 private:
  ByteCaps caps_;
  std::atomic<std::int64_t> read_ = 0;
  std::atomic<std::int64_t> billed_ = 0;
};

}  // namespace crossfoot::backend
