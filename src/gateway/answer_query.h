// A plan's SQL: its groups, in order, with those that a ranking, a threshold or the row limit leaves out summed up
// in one last row.
#pragma once

#include <optional>

#include "gateway/groups_query.h"

namespace crossfoot::gateway {

// Its row, if there is one, has a null in the last column.
struct RemainderColumns {
  std::size_t groups;
  std::size_t over_limit;
  std::optional<std::size_t> too_small;
  std::vector<PartsOf<std::size_t>> parts;
  std::vector<std::size_t> least;
  std::vector<std::size_t> greatest;
};

struct AnswerQuery {
  sql::Query query;
  GroupColumns columns;
  std::optional<RemainderColumns> remainder;
};

AnswerQuery compile_answer(const plan::ApprovedPlan& plan);

// The groups that a call keeps, in no order and with no limit.
sql::Select kept_groups(Steps& steps, const plan::Call& call, const plan::Expansion& expansion);
// A weekday by its name, a person by a pseudonym.
Value shown_label(const plan::Breakdown& breakdown, const Value& label);
// Fills in the groups and the remainder.
void read_answer(const plan::ApprovedPlan& plan, const AnswerQuery& query, const Table& rows, plan::Evidence& evidence);

}  // namespace crossfoot::gateway
