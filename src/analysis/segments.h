// One dimension's segments: what each adds to a gap, and whether that is more than chance would give. No database work.
#pragma once

#include "analysis/results.h"

namespace crossfoot::analysis {

inline double size_of(const Value& value) { return std::abs(as_double(value).value_or(0)); }

struct Judged {
  Split::Segment segment;
  double surprise = 0;  // minus the logarithm of its p-value, or 0 if it is small or goes the other way
};

struct Division {
  std::vector<Judged> segments;
  double tests = 0;  // how many chances it had to find something
  bool is_testable = true;
  double concentration = 0;  // the largest part of the gap, less that segment's share of the observations
  double overlap = 1;        // the share of observations in segments that both sides have
};

struct Totals {
  Value subject;
  std::optional<Value> base;  // none for a level
  bool looks_down = false;
  bool looks_both_ways = false;
};

// Empty if the segments do not make up the totals, as with things that are counted in several.
std::optional<Division> divide(const Formula& formula, const plan::Sample& sample, const Totals& totals);

}  // namespace crossfoot::analysis
