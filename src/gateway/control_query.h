// The control totals of one entity: its aggregates over its own table, with no breakdown and no join.
#pragma once

#include <map>

#include "gateway/outputs.h"

namespace crossfoot::gateway {

struct ControlQuery {
  struct Columns {
    PartsOf<std::size_t> parts;
    std::optional<std::pair<std::size_t, std::size_t>> range;
  };
  sql::Query query;
  std::map<std::size_t, Columns> columns;  // by position in aggregates_of(call)
};

ControlQuery compile_control(const plan::ApprovedPlan& plan, const std::string& entity);

void read_control(const ControlQuery& query, const Row& row, plan::Evidence& evidence);

}  // namespace crossfoot::gateway
