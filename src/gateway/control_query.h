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
    bool operator==(const Columns&) const = default;
  };
  sql::Query query;
  std::map<std::size_t, Columns> columns;  // by input
};

// The plan's inputs, and after them those of `aside`, whose rows must be among the plan's.
plan::Expansion with_aside(const plan::ApprovedPlan& plan, const plan::ApprovedPlan& aside);

ControlQuery compile_control(const plan::ApprovedPlan& plan, const plan::Expansion& expansion,
                             const std::vector<std::size_t>& inputs, Scope::Reach reach);
void read_control(const ControlQuery& query, const Row& row, std::span<plan::Control> controls);

}  // namespace crossfoot::gateway
