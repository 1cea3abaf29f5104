// The published answers of one view of a source, by their plan. The oldest go first. Safe to use from several threads.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <mutex>

#include "workflow/turn.h"

namespace crossfoot::workflow {

class Answers {
 public:
  struct Kept {
    Answered answered;  // with only the assumptions that the plan and its rows give
    std::vector<Option> options;
    std::chrono::steady_clock::time_point made;
  };

  // Null if there is none. A warehouse's is used only while it is within the freshness that its plan declares.
  [[nodiscard]] std::shared_ptr<const Kept> find(const plan::ApprovedPlan& plan, Date today,
                                                 plan::Drawing drawing) const;
  void keep(Kept kept, Date today, plan::Drawing drawing);

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Kept>> by_key_;
  std::deque<std::pair<std::string, std::size_t>> sizes_;
  std::size_t bytes_ = 0;
};

// An estimate of the memory that it takes.
std::size_t bytes_of(const Answered& answered);

}  // namespace crossfoot::workflow
