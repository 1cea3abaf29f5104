// Binds covers to plans, and keeps those that no named preference rules out.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "language/chart.h"

namespace crossfoot::language {

struct Reading {
  Result<plan::Plan> plan;  // in normal form
  Strings assumptions;
  bool is_guess = false;
  std::vector<Leaf> leaves;
  std::map<std::string, int> distances;
  bool overrides_metric = false;  // it filters or splits by what a metric's own filter tests
};

struct Readings {
  // Different plans, and the refusals (personal data, an open choice, a missing operation) that rival them.
  std::vector<Reading> rivals;
  // Where there are none: why the likeliest reading failed, if it has a reason.
  std::optional<Error> failure;
};

// Empty if there are too many to weigh.
std::optional<Readings> weigh_readings(const std::vector<Cover>& covers, const Context& context);

}  // namespace crossfoot::language
