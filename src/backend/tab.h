// What one turn, or one load, asks of a warehouse. It is open on its thread for as long as it lives, because a question
// reaches the database by more ways than could each be handed it: a parser's look-up of a value is one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "backend/meter.h"
#include "core/cancellation.h"

namespace crossfoot::backend {

class Tab {
 public:
  Tab(Meter& shared, const Cancellation& stop)
      : meter(shared), cancellation(stop), outer_(std::exchange(open_, this)) {}
  Tab(const Tab&) = delete;
  ~Tab() { open_ = outer_; }

  // Null if this thread has none.
  static Tab* current() { return open_; }

  Meter& meter;
  const Cancellation& cancellation;
  std::map<std::pair<std::string, std::string>, std::optional<std::string>> look_ups;  // by field and text
  std::optional<Error> failed_look_up;
  bool has_new_profile = false;  // so that rows which keep arriving must not stop the turn

 private:
  static inline thread_local Tab* open_ = nullptr;
  Tab* outer_;
};

}  // namespace crossfoot::backend
