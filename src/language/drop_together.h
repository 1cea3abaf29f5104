#pragma once

#include <vector>

namespace crossfoot::language {

// As std::erase_if, for a test that looks at the other elements: all are tested before any is moved.
template <class T>
void drop_together(std::vector<T>& all, const auto& test) {
  std::vector<bool> is_dropped;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!test(all[at])) continue;
    is_dropped.resize(all.size());
    is_dropped[at] = true;
  }
  if (!is_dropped.empty()) std::erase_if(all, [&](const T& one) { return is_dropped[&one - all.data()]; });
}

}  // namespace crossfoot::language
