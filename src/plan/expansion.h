// A call as the gateway computes it and the verifier checks it: inputs, each an aggregate of its own, and the
// figures that follow from them.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "plan/frames.h"

namespace crossfoot::plan {

struct Input {
  Term term;
  std::optional<Frame> frame;
  std::optional<std::size_t> inner;  // a support whose figures it aggregates, in place of rows
  bool floats = false;               // its values are in floating point
  bool takes_stock = false;          // each group has a stock at one time, which is unknown where none was taken

  [[nodiscard]] Function function() const { return term.aggregate.function; }
  [[nodiscard]] bool is_plain() const { return !frame && !inner; }
  // Whether having no rows makes it 0 rather than unknown.
  [[nodiscard]] bool starts_at_zero() const;
};

struct Figure {
  struct Of {
    std::size_t input;
  };
  struct Operation {
    Operator op;
    std::vector<Figure> operands;
  };
  // Of the figure that a support has under the labels in `per`.
  struct Share {
    Box<Figure> part;
    std::size_t support;
    std::vector<std::int64_t> per;
  };
  // The mean of a support's figures in the buckets that each slot spans.
  struct Moving {
    std::size_t support;
    std::size_t breakdown;
    Box<Figure> of_no_rows;  // for a group that the support lacks
    std::vector<Slot> slots;
  };
  struct Ranked {
    std::size_t ranking;
  };
  // Whether the call's thresholds all hold.
  struct Verdict {};

  std::variant<Decimal, Of, Operation, Share, Moving, Ranked, Verdict> node;
};

struct Ranking {
  Figure of;
  std::vector<std::int64_t> per;
};

// A further call, with one measure, that some figure is made from.
struct Support {
  Call call;
  bool is_inner = false;  // of a nested aggregate, so only its groups with rows count
};

struct Expansion {
  std::vector<Input> inputs;
  std::vector<Figure> figures;  // one for each measure, then a yes or no
  std::vector<Ranking> rankings;
  std::vector<Support> supports;
  std::vector<std::size_t> head_counts;  // inputs that count the people behind a group, where too few hide it

  [[nodiscard]] bool floats(const Figure& figure) const;
};

// One of the additive things that a figure is made of.
struct Total {
  std::size_t input;
  bool counts_values = false;  // the divisor of a mean
  bool operator==(const Total&) const = default;
};

// Those of the first figure. Empty if it takes more than arithmetic on sums, counts and means.
std::vector<Total> totals_of(const Expansion& expansion);

// The call's ids and types must be valid, and its filters in normal form. An error is for a measure that does not fit
// its breakdowns or filter.
Result<Expansion> expand(const Call& call, const catalog::Model& model, std::optional<Date> as_of);

}  // namespace crossfoot::plan
