#include "warehouse/bigquery_query.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "warehouse/bigquery_values.h"

namespace crossfoot::warehouse::bigquery {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;  // bills are rounded up to it
constexpr std::int64_t least_per_table = 10 * mebibyte;
constexpr std::int64_t beyond_any_table = std::int64_t{1} << 58;  // keeps the sums below from overflowing
// A job that BigQuery stops at its limit is free. So where the size is not known the limit starts low and grows, and
// a bill that is hidden counts for about what it can have been rather than for the whole cap.
constexpr std::int64_t first_guess = 128 * mebibyte;
constexpr std::int64_t growth = 10;
constexpr int max_failed_jobs = 3;

struct Need {
  std::int64_t least;
  std::int64_t ample;
};

Need need_of(const Forecast& forecast) {
  const std::int64_t rounded = (std::min(forecast.bytes, beyond_any_table) + mebibyte - 1) / mebibyte * mebibyte;
  const std::int64_t minimums = std::max<std::int64_t>(forecast.tables, 1) * least_per_table;
  // The estimate does not say which tables fall below their minimum.
  return {std::max(rounded, minimums), rounded + minimums + (forecast.may_read_more ? first_guess : 0)};
}

Result<std::int64_t> reserve(backend::Meter& meter, const Need& need) {
  const std::int64_t ample = std::min(need.ample, meter.allowance());
  if (ample > need.least && meter.reserve(ample)) return ample;
  TRY(meter.reserve(need.least));
  return need.least;
}

// Waits if a new job may fare better, and otherwise gives the error.
Result<> await_new_job(const Fault& fault, int failures, const TimeLimit& limit) {
  const Seconds wait = back_off(fault, failures);
  if (fault.remedy != Fault::Remedy::new_job || failures >= max_failed_jobs || wait > limit.left())
    return std::unexpected(fault.error);
  return limit.pause(wait);
}

}  // namespace

Result<Table> run_query(Site site, const sql::Statement& statement, const backend::Errand& errand) {
  const TimeLimit limit{errand.deadline, errand.cancellation};
  Json query{{"query", statement.text}, {"useLegacySql", false}};
  if (!statement.parameters.empty()) {
    query["parameterMode"] = "NAMED";
    query["queryParameters"] = TRY(query_parameters(statement.parameters));
  }

  int failures = 0;
  auto forecast = dry_run(site, query, limit);
  while (!forecast) {
    TRY(await_new_job(forecast.error(), ++failures, limit));
    forecast = dry_run(site, query, limit);
  }
  site.location = forecast->location;

  for (Need need = need_of(*forecast);;) {
    const std::int64_t reserved = TRY(reserve(errand.meter, need));
    auto [rows, billed] = run_job(site, query, reserved, limit);
    errand.meter.settle(reserved, std::min(billed.value_or(reserved), beyond_any_table), true);
    if (rows) return *std::move(rows);
    if (rows.error().error.code != ErrorCode::over_byte_cap) {
      TRY(await_new_job(rows.error(), ++failures, limit));
    } else if (reserved < std::min(errand.meter.allowance(), beyond_any_table)) {
      need = {reserved + 1, reserved * growth};
    } else {
      return errand.meter.stopped_at(reserved);
    }
  }
}

}  // namespace crossfoot::warehouse::bigquery
