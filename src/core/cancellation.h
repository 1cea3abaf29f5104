#pragma once

#include <atomic>

namespace crossfoot {

// Asks running work to stop. Safe to request from another thread or a signal handler.
class Cancellation {
 public:
  void request() { requested_ = true; }
  void reset() { requested_ = false; }
  [[nodiscard]] bool requested() const { return requested_; }

 private:
  std::atomic<bool> requested_ = false;
};

}  // namespace crossfoot
