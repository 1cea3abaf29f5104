// The tables of a dataset, from their metadata. No query is run, so nothing is billed.
#pragma once

#include "backend/warehouse.h"
#include "warehouse/bigquery_calls.h"

namespace crossfoot::warehouse::bigquery {

// Both names must be safe to put in a URL as they are.
struct Dataset {
  std::string project;
  std::string name;
};

Result<backend::Catalog> read_catalog(const Service& service, const Dataset& dataset, const Strings& only,
                                      const TimeLimit& limit);

}  // namespace crossfoot::warehouse::bigquery
