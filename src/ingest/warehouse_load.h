// A model inferred from a warehouse's catalog and from bounded queries. Nothing is copied.
#pragma once

#include "backend/meter.h"
#include "backend/warehouse.h"
#include "ingest/load.h"

namespace crossfoot::ingest {

struct WarehouseOptions {
  Strings tables;                        // empty for all
  std::chrono::milliseconds time_limit;  // of each query
  std::function<void(std::string_view task, double fraction)> progress;
};

struct WarehouseModel {
  std::shared_ptr<const catalog::Model> model;
  backend::Catalog catalog;
  sql::Schema schema;
};

// A table that cannot be profiled stays in the model, so that no question about it is answered from another, and is
// left open with this kind of choice, which has no alternatives.
constexpr std::string_view unprofiled_kind = "profile";
inline bool is_unprofiled(const catalog::Entity& entity) { return entity.open && entity.open->kind == unprofiled_kind; }

Result<WarehouseModel> load_warehouse(const std::shared_ptr<const backend::Warehouse>& warehouse,
                                      const WarehouseOptions& options, backend::Meter& meter);

}  // namespace crossfoot::ingest
