// Which days a measure that moves in time reads for each bucket. docs/plans.md gives the rules.
#pragma once

#include <optional>
#include <vector>

#include "core/error.h"
#include "plan/terms.h"

namespace crossfoot::plan {

// Stand for "from the beginning" and "to the end".
constexpr Date first_date{-719'162};
constexpr Date last_date{2'932'896};

struct Slot {
  Date bucket;
  Date from;
  Date until;  // the first day after
  bool operator==(const Slot&) const = default;
};

struct Frame {
  FieldRef axis;
  std::optional<std::size_t> breakdown;  // on the axis; without one there is at most one slot
  std::vector<Slot> slots;
  // Earlier buckets would read days before the data. With no breakdown, last_date says so.
  Date known_from = first_date;
  Condition where;               // the call's filter, less its period on the axis
  Condition own_where;           // the aggregate's, likewise
  std::optional<Date> stops_on;  // the last day of an unfinished bucket
  bool is_shifted = false;
  bool reads_before_data = false;  // some slot does, in part

  [[nodiscard]] bool is_known(const Row& labels) const;
  // All the days that any slot reads.
  [[nodiscard]] InPeriod hull() const;
  bool operator==(const Frame&) const = default;
};

// `asked` are the plan's own moves, which come before the term's. The call's references must bind.
Result<Frame> frame_of(const catalog::Model& model, const Call& call, const Term& term,
                       const std::vector<catalog::Move>& asked, std::optional<Date> as_of);

// The buckets that hold the days from `first` to `last`; an error if there are too many.
Result<std::vector<Date>> buckets_between(const catalog::Calendar& calendar, Date first, Date last,
                                          catalog::TimeUnit unit);

inline catalog::TimeUnit unit_of(const ByGrain& by) { return {by.grain, by.fiscal}; }

}  // namespace crossfoot::plan
