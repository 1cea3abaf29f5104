#pragma once

#include <initializer_list>
#include <random>
#include <vector>

namespace crossfoot::test {

// The same throws for a seed on every platform, which the standard distributions do not promise.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
  bool percent(int chance) { return between(1, 100) <= chance; }
  template <class T>
  T pick(const std::vector<T>& items) {
    return items[between(0, static_cast<int>(items.size()) - 1)];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return pick(std::vector<T>(items));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace crossfoot::test
