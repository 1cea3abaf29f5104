#pragma once

#include <chrono>
#include <cstdint>
#include <utility>

namespace crossfoot {

class Stopwatch {
 public:
  // Microseconds since the last lap, or the start.
  std::int64_t lap() {
    const auto before = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration_cast<std::chrono::microseconds>(start_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace crossfoot
