// Binds covers to plans, and keeps those that no named preference rules out.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <algorithm>
#include <map>
#include <span>
#include "language/covers.h"

namespace crossfoot::language {

struct Reading {
  Result<plan::Plan> plan;  // in normal form
  Strings assumptions;
  bool is_guess = false;         // whatever its words mean
  int fallbacks = 0;             // measures that no word names, and verbs that are taken for dates with no need
  const Cover* cover = nullptr;  // only while readings are weighed
  std::vector<Leaf> leaves;
  std::vector<int> distances;                    // of each leaf's field from the noun that it is said of, in joins
  std::set<std::string> tables;                  // that it reads
  std::map<std::string, std::string> functions;  // chosen for bare measures, by field
  std::map<std::string, std::string> dates;      // guessed for tables with no evident one, by table
  bool overrides_metric = false;                 // it filters or splits by what a metric's own filter tests
  bool says_list = false;
  bool is_at_latest = false;  // it takes a stock at its latest date, which no word names

  [[nodiscard]] bool has_suggestion() const {
    return std::ranges::contains(leaves, Leaf::Match::suggested, &Leaf::match);
  }
  [[nodiscard]] bool rests_on_guess() const { return is_guess || !dates.empty(); }
  [[nodiscard]] bool is_sure() const { return plan && !rests_on_guess() && !has_suggestion(); }
};

constexpr int across_many = 100;  // the distance of a field that is reached only through related rows
constexpr int unanchored = -1;

struct Readings {
  // Different plans, and the refusals (personal data, an open choice, a missing operation) that rival them.
  std::vector<Reading> rivals;
  // Where there are none: why the likeliest reading failed, if it has a reason.
  std::optional<Error> failure;
};

struct Occasion {
  Date today;
  bool asks_whether = false;
  const plan::Plan* previous = nullptr;  // which a follow-up edits
};

// Empty if there are too many to weigh.
std::optional<Readings> weigh_readings(const std::vector<Cover>& covers, std::span<const Item> leaves,
                                       const Context& context, const Occasion& occasion);

}  // namespace crossfoot::language
