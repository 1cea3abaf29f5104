// MetricFlow's filters, which are SQL with Jinja calls, as conditions on the rows of a table.
#pragma once

#include <functional>
#include <string>

#include "importer/dbt_tables.h"

namespace crossfoot::importer::dbt {

// What a measure aggregates.
struct Rows {
  const Table* table;
  std::string time;  // the dimension that is its metric_time
  bool operator==(const Rows&) const = default;
};

struct Condition {
  std::string sql;  // empty for none
  bool reads_metric_time = false;

  void require(const Condition& other);
};

struct FilterContext {
  Tables& tables;
  Outline& outline;
  std::string default_grain;  // of the metric
  // The value of Metric(metric, [entity]) for a row of the table.
  std::function<Result<Term>(const Table&, const std::string& metric, const std::string& entity)> rollup;
};

Result<Condition> condition_of(const Strings& filters, const Rows& rows, const FilterContext& context);

}  // namespace crossfoot::importer::dbt
