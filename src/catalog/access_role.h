// The roles of a model's policy. docs/policy.md says what each rule means.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "catalog/kinds.h"

namespace crossfoot::catalog {

constexpr std::int64_t max_result_rows = 100'000;

// As it is made, it restricts nothing: the data's owner.
struct AccessRole {
  std::string name;
  std::map<std::string, std::string> rows;  // entity: a hidden boolean field of it
  std::set<std::string> unfiltered;         // entities
  std::optional<std::set<std::string>> metrics;
  std::optional<std::set<std::string>> dimensions;  // field ids
  bool show_personal = false;
  std::int64_t min_group_size = 0;
  std::int64_t max_rows = max_result_rows;
  CostClass max_cost = CostClass::large;
};

}  // namespace crossfoot::catalog
