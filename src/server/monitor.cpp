#include "server/monitor.h"

#include <poll.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "core/text.h"

namespace crossfoot::server {
namespace {

// A log that nobody reads must not hold up the answers.
bool write_if_there_is_room(const std::string& line) {
  pollfd log{STDERR_FILENO, POLLOUT, 0};
  return poll(&log, 1, 0) == 1 && write(STDERR_FILENO, line.data(), line.size()) > 0;
}

std::size_t resident_bytes() {
  std::size_t all = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<std::size_t>(getpagesize());
}

}  // namespace

void Monitor::record(Exchange& exchange) {
  const double seconds = static_cast<double>(exchange.stopwatch.lap()) / 1e6;
  const auto& [correlation_id, route, user, status, outcome, fault, stopwatch] = exchange;
  Json entry = {
      {"at", fmt("{:%FT%TZ}", std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()))},
      {"correlation_id", correlation_id},
      {"route", route},
      {"status", status},
      {"seconds", seconds}};
  for (const auto& [name, text] : {std::pair{"user", &user}, {"outcome", &outcome}, {"fault", &fault}}) {
    if (!text->empty()) entry[name] = *text;
  }
  const std::string line = json_text(entry) + '\n';
  const bool is_routine = status < 400 && (route == "page" || route == "health" || route == "ready" ||
                                           route == "metrics" || route == "complete");
  const std::scoped_lock lock(mutex_);
  if (!is_routine && !write_if_there_is_room(line)) ++lines_dropped_;
  ++requests_[fmt(R"(route="{}",status="{}",outcome="{}")", route, status, outcome)];
  Histogram& durations = durations_[route];
  ++durations.count, durations.seconds += seconds;
  for (std::size_t at = 0; at < bounds.size(); ++at) durations.within.at(at) += seconds <= bounds.at(at) ? 1 : 0;
}

std::string Monitor::metrics(std::map<std::string, std::size_t> gauges) const {
  gauges["process_resident_memory_bytes"] = resident_bytes();
  std::string text;
  for (const auto& [name, value] : gauges) text += fmt("# TYPE {0} gauge\n{0} {1}\n", name, value);
  const std::scoped_lock lock(mutex_);
  text += fmt("# TYPE {0} counter\n{0} {1}\n", "crossfoot_log_lines_dropped_total", lines_dropped_);
  text += "# TYPE crossfoot_requests_total counter\n";
  for (const auto& [labels, count] : requests_) text += fmt("crossfoot_requests_total{{{}}} {}\n", labels, count);
  constexpr std::string_view name = "crossfoot_request_duration_seconds";
  text += fmt("# TYPE {} histogram\n", name);
  for (const auto& [route, durations] : durations_) {
    for (std::size_t at = 0; at < bounds.size(); ++at)
      text += fmt("{}_bucket{{route=\"{}\",le=\"{}\"}} {}\n", name, route, bounds.at(at), durations.within.at(at));
    text += fmt(
        "{0}_bucket{{route=\"{1}\",le=\"+Inf\"}} {2}\n{0}_sum{{route=\"{1}\"}} {3}\n{0}_count{{route=\"{1}\"}} {2}\n",
        name, route, durations.count, durations.seconds);
  }
  return text;
}

}  // namespace crossfoot::server
