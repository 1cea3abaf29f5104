// The operator's view of what has been done, for all users and sources. No data is read.
#pragma once

#include "store/operations.h"

namespace crossfoot::tools {

// With no ID, the latest turns. A prefix of one will do.
Result<Json> traces(const store::Operations& records, const std::string& id, int most);
// Today is the last of the days.
Result<Json> metrics(const store::Operations& records, int days);
Result<Json> audit_log(const store::Operations& records, int most);

}  // namespace crossfoot::tools
