// One command's dealings with whoever ran it: results as text or JSON, complaints, progress, Ctrl-C and exit statuses.
#pragma once

#include <csignal>
#include <functional>

#include "cli/arguments.h"
#include "cli/terminal.h"
#include "core/cancellation.h"
#include "core/json.h"

namespace crossfoot::cli {

// From best to worst.
constexpr int answered = 0;
constexpr int not_answered = 1;
constexpr int bad_call = 2;
constexpr int degraded = 3;

inline Cancellation interruption;

// Ctrl-C cancels the work, and not the program, for as long as it runs.
auto interruptibly(const auto& work) {
  interruption.reset();
  const auto previous = std::signal(SIGINT, [](int) { interruption.request(); });
  auto result = work();
  std::signal(SIGINT, previous);
  return result;
}

class Console {
 public:
  explicit Console(const Arguments& arguments) : arguments_(arguments) {}

  // Whether a person is there to be asked.
  [[nodiscard]] bool is_attended() const;
  ProgressLine& progress() { return progress_; }

  // Prints the one of the two that was asked for, and makes only that.
  void print(const std::function<Json()>& json, const std::function<std::string()>& text);

  // These give the exit status. The first prints the result's `text` as a line.
  int tell(const Json& result);
  // Its `text` as it stands, or else its view.
  int report(const Json& result, std::string (*view)(const Json&) = nullptr);
  int complain(const Error& error);

 private:
  const Arguments& arguments_;
  ProgressLine progress_;
};

}  // namespace crossfoot::cli
