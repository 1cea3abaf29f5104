// One BigQuery job, from its start to its last row. It runs at most once, however often a call is repeated.
#pragma once

#include "warehouse/bigquery_calls.h"

namespace crossfoot::warehouse::bigquery {

struct Site {
  const Service& service;
  std::string project;   // that pays
  std::string location;  // empty until BigQuery has named it
};

// What a dry run says.
struct Forecast {
  std::string location;
  std::int64_t bytes = 0;
  bool may_read_more = false;  // the estimate is hidden, unknown or a lower bound
  std::int64_t tables = 0;
};

struct JobEnd {
  Outcome<Table> rows;
  std::optional<std::int64_t> bytes_billed;  // empty if it may have run, at a cost that is not known
};

// `query` is a JobConfigurationQuery. Anything but a SELECT is a fault.
Outcome<Forecast> dry_run(const Site& site, const Json& query, const TimeLimit& limit);
// `max_bytes` must be positive, as 0 means no limit. A job that is left unfinished is asked to stop.
JobEnd run_job(const Site& site, const Json& query, std::int64_t max_bytes, const TimeLimit& limit);

}  // namespace crossfoot::warehouse::bigquery
