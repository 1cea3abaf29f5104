// Helpers for trees held as values.
#pragma once

#include <memory>
#include <utility>
#include <variant>

namespace crossfoot {

// An immutable child node. Copies share it; comparison is by value.
template <class T>
class Box {
 public:
  Box() : node_(std::make_shared<T>()) {}
  Box(T node) : node_(std::make_shared<T>(std::move(node))) {}
  const T& operator*() const { return *node_; }
  const T* operator->() const { return node_.get(); }
  friend bool operator==(const Box& a, const Box& b) { return a.node_ == b.node_ || *a == *b; }

 private:
  std::shared_ptr<const T> node_;
};

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <class Variant, class... Cases>
decltype(auto) match(Variant&& variant, Cases... cases) {
  return std::visit(Overloaded{std::move(cases)...}, std::forward<Variant>(variant));
}

}  // namespace crossfoot
