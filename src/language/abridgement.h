// A share or a change comes with the two figures that it is made of. A reading says all three in one phrase.
#pragma once

#include <optional>
#include <vector>

#include "catalog/calendar.h"
#include "plan/plan.h"

namespace crossfoot::language {

struct Abridgement {
  plan::Operator op;  // a ratio is the subject's share of all the rows
  plan::Measure core;
  plan::Condition subject;
  plan::Condition base;
  std::optional<catalog::Length> back;  // in place of both: the base is so much earlier
  bool starts_with_base = false;

  [[nodiscard]] std::vector<plan::Measure> measures() const;
  // The position of the share or the change among them.
  [[nodiscard]] std::int64_t outcome() const { return op == plan::Operator::ratio ? 0 : 2; }
};

std::optional<Abridgement> abridged(const std::vector<plan::Measure>& measures);

// "percentage change in ". Empty for an operator that is never abridged.
std::string_view abridgement_words(plan::Operator op);

}  // namespace crossfoot::language
