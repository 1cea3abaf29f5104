#include "tools/kept.h"

#include <algorithm>

#include "core/secret.h"
#include "workflow/answers.h"

namespace crossfoot::tools {
namespace {

constexpr std::size_t most_bytes = std::size_t{128} << 20;
constexpr std::size_t most_for_each = 1000;

// An estimate.
std::size_t bytes_of(const workflow::Turn* turn) {
  if (turn == nullptr) return 0;
  std::size_t bytes = bytes_of(turn->rival.get());
  for (const auto& attempt : turn->consultation.attempts) bytes += attempt.body.size();
  const auto* answered = std::get_if<workflow::Answered>(&turn->outcome);
  return answered != nullptr ? bytes + workflow::bytes_of(*answered) : bytes;
}

}  // namespace

std::string KeptAnswers::keep(const std::string& owner, std::shared_ptr<const Kept> kept) {
  std::string handle = random_hex(16);
  const std::size_t bytes =
      8000 + bytes_of(kept->turn.get()) + (kept->pending.last != kept->turn ? bytes_of(kept->pending.last.get()) : 0);
  const std::scoped_lock lock(mutex_);
  const auto drop_oldest = [&](auto shelf) {
    auto& [entries, held] = shelf->second;
    held -= entries.front().bytes, bytes_ -= entries.front().bytes;
    entries.pop_front();
    if (entries.empty()) shelves_.erase(shelf);
  };
  while (bytes_ > 0 && bytes_ + bytes > most_bytes)
    drop_oldest(std::ranges::max_element(shelves_, {}, [](const auto& shelf) { return shelf.second.bytes; }));
  const auto own = shelves_.try_emplace(owner).first;
  own->second.entries.emplace_back(handle, std::move(kept), bytes);
  own->second.bytes += bytes, bytes_ += bytes;
  if (own->second.entries.size() > most_for_each) drop_oldest(own);
  return handle;
}

Result<std::shared_ptr<const Kept>> KeptAnswers::find(const std::string& owner, const std::string& handle) const {
  const std::scoped_lock lock(mutex_);
  if (const auto shelf = shelves_.find(owner); shelf != shelves_.end()) {
    const auto found = std::ranges::find_last(shelf->second.entries, handle, &Entry::handle);
    if (!found.empty()) return found.front().kept;
  }
  return fail(ErrorCode::unknown_handle, "That answer is not yours, or is no longer kept. Ask again.");
}

void KeptAnswers::clear() {
  const std::scoped_lock lock(mutex_);
  shelves_.clear();
  bytes_ = 0;
}

}  // namespace crossfoot::tools
