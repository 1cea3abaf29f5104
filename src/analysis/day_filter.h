// Which days a filter rules out altogether, so that they are not counted as days on which nothing happened.
#pragma once

#include <map>
#include <set>

#include "analysis/inquiry.h"

namespace crossfoot::analysis {

// By the breakdowns, the filter and the sides.
std::set<plan::FieldRef> fields_used(const plan::Call& call, const std::vector<plan::Condition>& sides);

class DayFilter {
 public:
  enum class Part { year, month, weekday };

  // Asks the data which of those columns only repeat a part of `time`.
  static Result<DayFilter> of(Inquiry& inquiry, const plan::Call& call, const std::vector<plan::Condition>& sides,
                              const plan::FieldRef& time);

  // Whether it is the date, or repeats a part of it.
  [[nodiscard]] bool knows(const plan::FieldRef& column) const;
  // Whether it keeps no row of that day, whatever else the row holds. The condition must be in normal form.
  [[nodiscard]] bool leaves_out(const plan::Condition& where, Date day) const;

 private:
  // Empty where it turns on more than the day.
  [[nodiscard]] std::optional<bool> holds_on(const plan::Condition& condition, Date day) const;

  std::vector<plan::FieldRef> times_;  // as it was given, and by its id
  std::map<plan::FieldRef, Part> parts_;
};

}  // namespace crossfoot::analysis
