// A statement under the byte caps. What a job may bill is always what is reserved for it on the meter, so jobs that
// run together cannot pass a cap together.
#pragma once

#include "backend/warehouse.h"
#include "warehouse/bigquery_job.h"

namespace crossfoot::warehouse::bigquery {

Result<Table> run_query(Site site, const sql::Statement& statement, const backend::Errand& errand);

}  // namespace crossfoot::warehouse::bigquery
