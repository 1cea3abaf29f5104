#include "workflow/answers.h"

#include <ranges>

namespace crossfoot::workflow {
namespace {

constexpr std::size_t most_bytes = std::size_t{32} << 20;

std::string key_of(const plan::ApprovedPlan& plan, Date today, plan::Drawing drawing) {
  return fmt("{} {} {} {}", plan.digest(), today.days, static_cast<int>(drawing), plan.narrowings().size());
}

}  // namespace

std::size_t bytes_of(const Answered& answered) {
  std::size_t bytes = 16'000;
  for (const plan::Query& query : answered.planned.queries) bytes += query.sql.size();
  for (const Value& cell : answered.answer->rows | std::views::join) {
    const auto* text = std::get_if<std::string>(&cell);
    bytes += sizeof(Value) + (text != nullptr ? text->size() : 0);
  }
  return bytes;
}

std::shared_ptr<const Answers::Kept> Answers::find(const plan::ApprovedPlan& plan, Date today,
                                                   plan::Drawing drawing) const {
  const std::string key = key_of(plan, today, drawing);
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end() || found->second->answered.planned.plan.plan() != plan.plan()) return nullptr;
  const std::chrono::duration<double> age = std::chrono::steady_clock::now() - found->second->made;
  return plan.model().is_live && age.count() >= static_cast<double>(plan.plan().limits.freshness_seconds.value_or(0))
             ? nullptr
             : found->second;
}

void Answers::keep(Kept kept, Date today, plan::Drawing drawing) {
  const plan::ApprovedPlan& plan = kept.answered.planned.plan;
  if (plan.model().is_live && !plan.plan().limits.freshness_seconds) return;
  const std::string key = key_of(plan, today, drawing);
  const std::size_t bytes = bytes_of(kept.answered);
  const std::scoped_lock lock(mutex_);
  by_key_[key] = std::make_shared<const Kept>(std::move(kept));
  sizes_.emplace_back(key, bytes);
  for (bytes_ += bytes; bytes_ > most_bytes; sizes_.pop_front()) {
    by_key_.erase(sizes_.front().first);
    bytes_ -= sizes_.front().second;
  }
}

}  // namespace crossfoot::workflow
