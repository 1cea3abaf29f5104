// A stock, such as a headcount, adds up across things at one time but not over time. These are the stocks that are
// known by their columns' names. Semi-additive metrics are read at their own dates, and never added over time.
#pragma once

#include <set>

#include "catalog/model.h"
#include "plan/plan.h"

namespace crossfoot::plan {

// The dates, months or years over which one of the call's figures applies `function` to a stock.
std::set<const catalog::Field*> stock_times(const Call& call, const catalog::Model& model,
                                            Function function = Function::sum);

inline bool adds_stock_over_time(const Call& call, const catalog::Model& model) {
  return !stock_times(call, model).empty();
}

// Whether each group holds a stock at one time, so that the groups make no total.
bool takes_stock(const Call& call, const catalog::Model& model);

// Whether the call's filters or breakdowns name that time.
bool speaks_of(const Call& call, const catalog::Field& time);

}  // namespace crossfoot::plan
