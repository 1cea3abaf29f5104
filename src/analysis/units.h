// The grain of an analysis: what counts as one observation of a measure.
#pragma once

#include "analysis/inquiry.h"

namespace crossfoot::analysis {

// What the values of an id stand for.
Unit values_of(const catalog::Model& model, const plan::FieldRef& ref);
Unit rows_of(const catalog::Model& model, const std::string& entity);
// The finest buckets that the date has.
Result<Unit> buckets_of(const catalog::Model& model, const plan::Call& call, const plan::FieldRef& time);
// An error if the breakdown is finer than those.
Result<> require_cadence(const catalog::Model& model, const plan::Call& call, const plan::Breakdown& by);

// What the call's one measure counts distinctly, else the transaction that its rows are lines of, else its rows; and
// days where it is made from several tables.
Result<Unit> unit_of(const catalog::Model& model, const plan::Call& call);

struct Observed {
  plan::Call call;
  Unit unit;
};

// The same, but an average of totals is taken apart: its observations are those totals.
Result<Observed> totals_observed(const catalog::Model& model, plan::Call call);
// For methods that take each value by itself: a column's rows, or a metric's figure for each unit that counts for it.
Result<Observed> values_observed(const catalog::Model& model, plan::Call call);
// Of several measures: the call's groups, or else the rows of the table that all of them belong to.
Result<Observed> measures_observed(const catalog::Model& model, plan::Call call);

bool counts_distinctly(const catalog::Model& model, const plan::Call& call);
// What all the aggregates of the call's measures are filtered by.
plan::Condition shared_filter(const catalog::Model& model, const plan::Call& call);

}  // namespace crossfoot::analysis
