// A registered metric, with the metrics that it is built from written out. Whatever it needs row by row is a hidden
// derived field.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "catalog/calendar.h"
#include "catalog/kinds.h"
#include "core/decimal.h"
#include "core/text.h"

namespace crossfoot::catalog {

// Turns the days of a bucket into the days that are read for it.
struct Move {
  enum class Kind {
    shift,      // `by` earlier
    trailing,   // the `by` that ends with them
    to_date,    // from the start of the unit that their last day is in
    all_time,   // from the beginning
    opening,    // only the first day of the unit that their first day is in
    running,    // from the start of the period asked for
    look_back,  // from the start of the first of the `by` buckets that end with theirs
  };
  Kind kind;
  Length by;
  bool operator==(const Move&) const = default;
};

// Of the days read, only the rows at the last (or first) time count, for each value of `per`.
struct Snapshot {
  bool takes_last = true;
  Strings per;  // fields of the entity
  bool operator==(const Snapshot&) const = default;
};

struct Formula {
  struct Fold {
    Function function;
    std::string entity;
    std::string field;  // of `entity`; empty to count rows
    std::optional<std::int64_t> percentile;
    Strings filters;          // boolean fields of `entity`
    std::string time;         // reached by one route; empty for the entity's event time
    std::vector<Move> moves;  // outermost first
    std::optional<Snapshot> snapshot;
  };
  struct Operation {
    Operator op;
    std::vector<Formula> operands;  // two
  };
  std::variant<Decimal, Fold, Operation> node;
};

struct Metric {
  std::string id;
  std::string name;  // as it is spoken
  std::string description;
  Strings synonyms;
  Formula formula;  // has a Fold
  Unit unit = Unit::none;
  std::string currency_sign;
  std::string unit_name;  // "days"
  std::optional<int> decimals;
  std::optional<std::set<std::string>> dimensions;  // field ids, besides its time; absent for all
  std::optional<std::vector<TimeUnit>> grains;
  bool barred = false;  // by the caller's role
};

// Left to right. They point into the formula.
std::vector<const Formula::Fold*> folds_of(const Formula& formula);

}  // namespace crossfoot::catalog
