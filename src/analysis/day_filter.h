// Which days a filter rules out altogether, so that they are not counted as days on which nothing happened.
#pragma once

#include <map>

#include "analysis/inquiry.h"

namespace crossfoot::analysis {

class DayFilter {
 public:
  enum class Part { year, month, weekday };

  // Asks the data which columns of the call's breakdowns and filter, and of the sides, only repeat a part of `time`.
  static Result<DayFilter> of(Inquiry& inquiry, const plan::Call& call, const std::vector<plan::Condition>& sides,
                              const plan::FieldRef& time);

  // Whether it keeps no row of that day, whatever else the row holds. The condition must be in normal form.
  [[nodiscard]] bool leaves_out(const plan::Condition& where, Date day) const;

 private:
  // Empty where it turns on more than the day.
  [[nodiscard]] std::optional<bool> holds_on(const plan::Condition& condition, Date day) const;

  std::vector<plan::FieldRef> times_;  // as it was given, and by its id
  std::map<plan::FieldRef, Part> parts_;
};

}  // namespace crossfoot::analysis
