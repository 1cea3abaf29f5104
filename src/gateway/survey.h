// Measures what ingest could not: derived fields, the rows that a role sees, and what a model file says of the keys.
#pragma once

#include "gateway/gateway.h"

namespace crossfoot::gateway {

// Fills in counts, ranges and labels. The gateway must be over this model, and nothing else may be using either.
Result<> survey(catalog::Model& model, const Gateway& gateway);

// Each gives a number of rows of the fields' entity.
// Those whose values, if none is missing, are also another row's.
Result<std::int64_t> count_repeats(const Strings& fields, const Gateway& gateway);
Result<std::int64_t> count_gaps(const Strings& fields, const Gateway& gateway);
// Those that have a value there, but no row to join to.
Result<std::int64_t> count_orphans(const catalog::Join& join, const Gateway& gateway);

// What `count_repeats` asks.
sql::Select repeats_of(const Strings& fields, const catalog::Model& model);

}  // namespace crossfoot::gateway
