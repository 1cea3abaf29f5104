// Measures and metrics as functions from a group's labels to its figure.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "support/reference_time.h"

namespace crossfoot::test {

// May be called only once the call's groups are all known.
using Figure = std::function<Value(const Row& group)>;

struct Snapshot {
  bool takes_last = true;
  Strings per;
  bool carries_forward = false;
};

// In reference_aggregates.cpp.
Value fold_values(plan::Function function, Row values, std::optional<std::int64_t> percentile = {});
Figure aggregated(const Setting& setting, const Subject& subject, const plan::Aggregate& aggregate,
                  const std::optional<Snapshot>& snapshot = {});

// In reference_measures.cpp.
Figure figure_of(const plan::Measure& measure, const Setting& setting);
Figure combined(plan::Operator op, Figure left, Figure right);
// 1 for the best figure among those with the same labels at `per`. Null for those that do not compete.
Row ranks_of(const Table& groups, const Row& figures, const std::vector<std::int64_t>& per, plan::Direction direction);

// In reference_metrics.cpp.
Figure metric_figure(const std::string& id, const Setting& setting);

}  // namespace crossfoot::test
