// Questions about a plan's analysis that several stages ask.
#pragma once

#include <optional>

#include "plan/binding.h"

namespace crossfoot::plan {

template <class Kind>
const Kind* analysis_of(const Plan& plan) {
  return plan.analysis ? std::get_if<Kind>(&plan.analysis->node) : nullptr;
}

// Null if it has none.
const Contrast* contrast_of(const Plan& plan);
Contrast* contrast_of(Plan& plan);

// Whether it tests variables against each other, not groups.
inline bool relates_measures(std::optional<Method> method) {
  return method == Method::paired_t || (method >= Method::pearson && method <= Method::normality);
}
// "Welch's t-test".
std::string_view method_words(Method method);

// The one period among the parts of a filter; null if it has none, or several.
const InPeriod* only_period(const Condition& where);
Condition without_periods(const Condition& where);
// "1 quarter" for a whole quarter, else its months or days. The period must have both bounds.
catalog::Length length_of(const InPeriod& period, const catalog::Calendar& calendar);

// The call's one period and that `back` before it, both cut to the same span if the later is unfinished.
Result<std::pair<InPeriod, InPeriod>> against_earlier(const Call& call, catalog::Length back,
                                                      const catalog::Model& model, Date today);

// Whether its result depends on the day that it is asked.
bool looks_at_the_day(const Plan& plan, const catalog::Model& model, Date day);
// About how many times it reads its call's rows, at most.
double passes_of(const Plan& plan);

constexpr std::size_t max_dimensions_searched = 40;

}  // namespace crossfoot::plan
