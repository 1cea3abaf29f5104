// Runs a plan, and the few further plans that its answer needs: why it is empty, and how much of it is cancelled.
#pragma once

#include <optional>
#include <vector>

#include "plan/evidence.h"

namespace crossfoot::answer {

// No row matches the filter.
struct Emptiness {
  std::optional<plan::Condition> culprit;  // a part of it that no row matches, if there is one
  const catalog::Field* time = nullptr;    // where that part is a period
};

// The part of a total that is from rows whose status says cancelled, returned or the like.
struct Voided {
  const catalog::Field* status;
  plan::Measure measure;
  Value figure;  // null where it may not be told
  Value total;
};

struct Findings {
  plan::Evidence evidence;  // its queries and timings take in the further plans
  std::optional<Emptiness> emptiness;
  std::optional<Voided> voided;
  std::vector<plan::Call> suggestions;  // the nearest period with data; the total without void rows
};

Result<Findings> gather(const plan::ApprovedPlan& plan, const plan::PlanRunner& runner,
                        const Cancellation& cancellation);

// An empty result has no rows, never a bare 0. But a count over a time that the data covers is rightly 0.
bool has_no_rows(const plan::ApprovedPlan& plan, const Findings& findings);
// To that, a period with no rows is a "no".
bool asks_whether_any(const plan::Call& call);

}  // namespace crossfoot::answer
