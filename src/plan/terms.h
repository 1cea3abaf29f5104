// The aggregates over rows that measures come down to, once metrics are written out. Every metric must exist.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/model.h"
#include "plan/plan.h"

namespace crossfoot::plan {

struct Term {
  Aggregate aggregate;
  std::string time;  // what the event time is for it, if not its entity's
  std::vector<catalog::Move> moves;
  std::optional<catalog::Snapshot> snapshot;
  const catalog::Metric* metric = nullptr;

  // A metric's rows are read through time when it says so.
  [[nodiscard]] bool is_moved() const { return !moves.empty() || snapshot; }
  // A balance or a cumulative figure, which does not add up over time.
  [[nodiscard]] bool is_level() const;
  // With the event time replaced by this term's own.
  [[nodiscard]] FieldRef dated(FieldRef ref) const;
  [[nodiscard]] Condition dated(const Condition& condition) const;
  bool operator==(const Term&) const = default;
};

Term term_of(const catalog::Formula::Fold& fold, const catalog::Metric& metric, const Condition& where);

// Left to right, looking through windows, shifts and nesting. A call that lists rows starts with their count.
std::vector<Term> terms_of(const Measure& measure, const catalog::Model& model);
std::vector<Term> terms_of(const Call& call, const catalog::Model& model);
// Those that the terms range over: each once, in the order of first use.
Strings entities_of(const Call& call, const catalog::Model& model);

// When the term's rows happened. Null if nothing says.
const catalog::Field* event_time(const catalog::Model& model, const Term& term);

// Whether its amounts must be kept apart by currency.
bool is_in_currencies(const catalog::Model& model, const Term& term);

// Whether the figures of groups add up to the figure of all of them together.
bool adds_up(const Measure& measure, const catalog::Model& model, bool counts_distinct_too = false);

}  // namespace crossfoot::plan
