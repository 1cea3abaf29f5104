// The passes over rows that a call's inputs need: one for all the plain aggregates of an entity, and one for each
// that moves in time or is nested. The answer groups each by the call's labels; its control total does not.
#pragma once

#include <map>
#include <vector>

#include "gateway/outputs.h"
#include "gateway/steps.h"

namespace crossfoot::gateway {

// A SELECT that still lacks its outputs, and the expressions that can go there. Labels go first.
struct Grouping {
  sql::Select select;
  std::vector<sql::Expr> labels;
  std::map<std::size_t, PartsOf<sql::Expr>> parts;  // by input
};

// The inputs of each.
std::vector<std::vector<std::size_t>> scans_of(const plan::Expansion& expansion);

// By the first `label_count` of the call's breakdowns, which is all or none.
Grouping scan(Steps& steps, const plan::Call& call, const plan::Expansion& expansion,
              const std::vector<std::size_t>& inputs, Scope::Reach reach, std::size_t label_count);

// Joins each row to the slots that hold its day, and gives the slot's bucket.
sql::Expr join_slots(sql::Select& select, const sql::Expr& day, const std::vector<plan::Slot>& slots);

Outputs label_outputs(const std::vector<sql::Expr>& labels);
std::string label_name(std::size_t position);

}  // namespace crossfoot::gateway
