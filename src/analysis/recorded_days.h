// A column such as "holiday" describes a whole day, and does not share out its rows as a region does. A day with
// another value is then no day of nothing, and a day with no rows cannot be placed.
#pragma once

#include "analysis/day_filter.h"

namespace crossfoot::analysis {

struct RecordedDays {
  std::set<plan::FieldRef> columns;
  // For each side and group, a count of the buckets that have rows and that those columns give it. A group has no label
  // unless the call's breakdown is one of them, or the date.
  std::vector<plan::Summary> groups;
};

// Empty if the call and the sides use no such column.
Result<std::optional<RecordedDays>> recorded_days(Inquiry& inquiry, const plan::Call& call,
                                                  const std::vector<plan::Condition>& sides, const Unit& bucket,
                                                  const DayFilter& calendar);

}  // namespace crossfoot::analysis
