// MetricFlow's metrics as those of an outline. Measures and what is made of them are in dbt_measures.cpp, and the
// metrics that are made of other metrics in dbt_metrics.cpp.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/dbt_filters.h"

namespace crossfoot::importer::dbt {

class MetricImport {
 public:
  MetricImport(const Project& project, Outline& outline)
      : project_(project), outline_(outline), tables_(project, outline) {}

  void run() &&;

 private:
  // A measure with all the filters that lie on it.
  struct Aggregate {
    const Measure* measure;
    Rows rows;
    Field time;
    std::string function;  // ours, or count_distinct
    std::string value;     // empty to count rows
    std::string sql;
    Condition filter;
    std::string fill;
  };

  // A metric's keys, and what one that is built on it must know.
  struct Built {
    Json keys = Json::object();
    std::optional<Aggregate> aggregate;  // of a simple metric
    std::vector<Rows> rows;
    int aggregates = 1;
    int finest = 0;  // the ranks of the grains at which it holds
    int coarsest = rank_of("year");
    bool moves_time = false;
    bool filters_time = false;
    bool converts = false;
    bool is_derived = false;
    Strings differences;
  };

  Result<const Built*> built(const std::string& name);
  Result<Built> build(const Metric& metric);
  Result<Built> derived(const Metric& metric);
  Result<std::string> add_input(const Metric& metric, const Input& input, const std::string& name, Built& whole);
  Result<std::string> shared_filter(const Metric& metric, const Strings& filters, Built& filtered);

  Result<Aggregate> aggregate_of(const Measure& measure);
  Result<Aggregate> aggregate_of(const Metric& metric, const Input& input);
  Result<Condition> condition(const Metric& metric, const Strings& filters, const Rows& rows);
  Result<Term> rollup(const Table& from, const std::string& metric, const std::string& entity);
  Result<Built> simple(const Metric& metric);
  Result<Built> cumulative(const Metric& metric);
  Result<Built> conversion(const Metric& metric);
  std::string time_at_grain(const Aggregate& aggregate, int rank, Built& result);

  const Project& project_;
  Outline& outline_;
  Tables tables_;
  std::multimap<std::string, const Metric*> metrics_;
  std::map<std::string, Result<Built>> built_;
  Strings building_;
};

// "7 days", of a window or an offset.
Result<std::string> length_of(const std::string& window);
Result<std::string> plain_grain(const std::string& grain);

}  // namespace crossfoot::importer::dbt
