// Conditions on related rows: "drivers who have night trips", "ports that no ship visits".
#pragma once

#include <optional>
#include <vector>

#include "language/draft.h"

namespace crossfoot::language {

struct Relation {
  std::string owner;                  // an entity
  std::optional<plan::FieldRef> key;  // where the things are the values of one of its columns
  bool negated = false;
  bool is_implicit = false;  // no word links them
  bool says_both = false;
  std::optional<std::size_t> within;  // the relation whose rows own it
  Strings entities;                   // that the related rows must reach
  std::vector<Step> links;
  std::vector<Predicate> tests;
  std::vector<plan::Condition> nested;
};

Result<plan::Condition> bind_relation(Draft& draft, const Relation& relation);
// "Buyers" are the people that some buyer id points at.
Result<plan::Condition> bind_roles(Draft& draft);

// With its benchmark, its text match's column, its attribute and its end of a journey made into its condition.
Result<Step> spelt_out(Draft& draft, Step step);
Strings entities_named(const Step& step, const catalog::Model& model);
// The entities below the owner that the step's verb points at.
Strings evoked_children(const Step& step, const std::string& owner, const catalog::Model& model);
// "Oslo, Bergen" as two clauses would ask for rows that are in both.
bool contradicts(const plan::Condition& a, const plan::Condition& b);

}  // namespace crossfoot::language
