// The control totals of one scan: its aggregates over their own table, with no breakdown and no join to another.
#pragma once

#include <map>
#include <optional>

#include "gateway/scans.h"

namespace crossfoot::gateway {

struct ControlQuery {
  struct Columns {
    PartsOf<std::size_t> parts;
    std::optional<std::pair<std::size_t, std::size_t>> range;
  };
  sql::Query query;
  std::map<std::size_t, Columns> columns;  // by input
};

ControlQuery compile_control(const plan::ApprovedPlan& plan, const std::vector<std::size_t>& inputs,
                             Scope::Reach reach);
void read_control(const ControlQuery& query, const Row& row, plan::Evidence& evidence);

}  // namespace crossfoot::gateway
