// The log on standard error, and the Prometheus metrics. Neither holds a question, a figure or a secret.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>

#include "core/stopwatch.h"

namespace crossfoot::server {

struct Exchange {
  std::string correlation_id;
  std::string route;  // one of ours, and never as the client wrote it
  std::string user;
  int status = 200;
  std::string outcome;  // a turn's status, or an error's code
  std::string fault;    // of our own
  Stopwatch stopwatch;
};

class Monitor {
 public:
  void record(Exchange& exchange);
  // With gauges that others keep, by name.
  [[nodiscard]] std::string metrics(std::map<std::string, std::size_t> gauges) const;

 private:
  static constexpr auto bounds = std::to_array({0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 60.0});
  struct Histogram {
    std::array<std::int64_t, bounds.size()> within{};
    std::int64_t count = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, std::int64_t> requests_;  // by their labels
  std::map<std::string, Histogram> durations_;
  std::int64_t lines_dropped_ = 0;
};

}  // namespace crossfoot::server
