// A question that a caller keeps asking, as a dashboard does, is answered with the text that it got before. Each repeat
// has a handle, a correlation ID and a trace of its own. Safe to use from several threads.
#pragma once

#include "tools/desk.h"

namespace crossfoot::tools {

class Repeats {
 public:
  // `circumstances` are those from before the visit.
  void note(const Visit& visit, const Json& answer, std::string circumstances);
  [[nodiscard]] std::optional<std::string> answer(const std::string& question, const Call& call, Desk& desk) const;

 private:
  struct Entry;

  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Entry>> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace crossfoot::tools
