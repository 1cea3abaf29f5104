// Small tables for imported models, which come with no data.
#pragma once

#include "support/fixtures.h"

namespace crossfoot::test {

// From each table's name to its columns, as "id:key user_id:ref day:date". Every table has 24 rows.
//   key      1 to 24                        ref    1 to 8, so it always finds a key
//   date     early in 2020                  time   a timestamp on such a day
//   month    the first of a month of 2020   flag   true or false
//   number   with two decimals              whole  1 to 9
//   a|b|c    these texts in turn
Files generated_tables(const std::map<std::string, std::string>& schema);

// For MetricFlow's "simple" manifest and Ossie's TPC-DS example.
Files metricflow_tables();
Files tpcds_tables();

}  // namespace crossfoot::test
