#include "language/draft.h"

#include <algorithm>

#include "plan/walk.h"

namespace crossfoot::language {

std::size_t Choices::choose(std::size_t count) {
  if (count < 2) return 0;
  if (next_ == made_.size()) made_.push_back({0, count});
  return made_[next_++].taken;
}

bool Choices::advance() {
  next_ = 0;
  while (!made_.empty() && ++made_.back().taken == made_.back().count) made_.pop_back();
  return !made_.empty();
}

void Draft::assume(std::string assumption) {
  if (!std::ranges::contains(assumptions, assumption)) assumptions.push_back(std::move(assumption));
}

Strings Draft::entities() const { return plan::entities_of(call, model()); }

std::vector<plan::Term> Draft::terms() const { return plan::terms_of(call, model()); }

}  // namespace crossfoot::language
