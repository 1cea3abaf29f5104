// Plain structs as bytes and back, for caches that only the same build of the program reads.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <variant>

#include "core/sha256.h"

namespace crossfoot {
namespace packing {

// Goes through a value in one fixed order. `bytes` gets the place and size of each number in it, to read or to fill.
template <class T>
void visit(T& value, const auto& bytes) {
  const auto counted = [&](std::size_t count) { return bytes(&count, sizeof count), count; };
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, __int128>) {
    bytes(&value, sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value.resize(counted(value.size()));
    bytes(value.data(), value.size());
  } else if constexpr (requires { value.has_value(); }) {
    if (counted(value.has_value()) == 1) visit(value ? *value : value.emplace(typename T::value_type{}), bytes);
  } else if constexpr (requires { value.index(); }) {
    [&]<std::size_t... each>(std::size_t index, std::index_sequence<each...>) {
      ((each == index && value.index() != index ? static_cast<void>(value.template emplace<each>()) : void()), ...);
    }(counted(value.index()), std::make_index_sequence<std::variant_size_v<T>>());
    std::visit([&](auto& held) { visit(held, bytes); }, value);
  } else if constexpr (requires { typename T::mapped_type; }) {
    std::vector<std::pair<typename T::key_type, typename T::mapped_type>> entries(value.begin(), value.end());
    visit(entries, bytes);
    value = {entries.begin(), entries.end()};
  } else if constexpr (std::ranges::range<T>) {
    value.resize(counted(value.size()));
    for (auto& item : value) visit(item, bytes);
  } else if constexpr (requires { value.second; }) {
    visit(value.first, bytes), visit(value.second, bytes);
  } else if constexpr (!std::is_empty_v<T>) {
    boost::pfr::for_each_field(value, [&](auto& member) { visit(member, bytes); });
  }
}

}  // namespace packing

// After their checksum.
template <class T>
std::string packed(T value) {
  std::string all;
  packing::visit(value,
                 [&](const void* place, std::size_t size) { all.append(static_cast<const char*>(place), size); });
  return sha256(all) + all;
}

// Empty if the bytes are spoilt.
template <class T>
std::optional<T> unpacked(std::string_view all) {
  constexpr std::size_t checksum_length = 64;
  if (all.size() < checksum_length || !all.starts_with(sha256(all.substr(checksum_length)))) return std::nullopt;
  all.remove_prefix(checksum_length);
  T value{};
  packing::visit(value,
                 [&](void* place, std::size_t size) { all.remove_prefix(all.copy(static_cast<char*>(place), size)); });
  return value;
}

}  // namespace crossfoot
