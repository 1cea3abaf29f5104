#include "warehouse/bigquery_job.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "backend/warehouse.h"
#include "core/secret.h"
#include "net/lenient_json.h"
#include "net/url.h"
#include "warehouse/bigquery_values.h"

namespace crossfoot::warehouse::bigquery {
namespace {

using net::list_at;
using net::part_at;
using net::text_at;

constexpr Seconds longest_poll{5};
constexpr Seconds shortest_poll{0.05};
constexpr Seconds page_patience{20};  // a page may hold 10 MB
constexpr std::chrono::seconds cancel_patience{1};
constexpr std::chrono::seconds bill_patience{3};

std::string in_milliseconds(Seconds length) {
  return fmt("{}", std::llround(std::clamp(length.count() * 1000, 1.0, 2e9)));
}

bool is_done(const Json& job) { return text_at(job, "/status/state") == "DONE"; }

std::optional<Fault> failure_of(const Json& job) {
  if (part_at(job, "/status/errorResult").is_null()) return std::nullopt;
  return fault_of_job(part_at(job, "/status/errorResult"));
}

// Row-level security hides every count of bytes.
bool hides_bytes(const Json& job) {
  return part_at(job, "/statistics/rowLevelSecurityStatistics/rowLevelSecurityApplied") == true;
}

std::optional<std::int64_t> bill_of(const Json& job) {
  if (!is_done(job)) return std::nullopt;
  const auto billed = count_at(job, "/statistics/query/totalBytesBilled");
  if (billed > 0) return billed;
  // A job that fails is free, but one that is stopped may not be.
  if (const auto failure = failure_of(job))
    return failure->reason == "stopped" || failure->reason == "timeout" ? billed : 0;
  if (part_at(job, "/statistics/query/cacheHit") == true) return 0;
  return hides_bytes(job) ? std::nullopt : billed;
}

std::string new_job_id() { return "crossfoot_" + random_hex(16); }

Call insertion(const Site& site, const std::string& id, Json configuration) {
  Json reference{{"projectId", site.project}, {"jobId", id}};
  if (!site.location.empty()) reference["location"] = site.location;
  configuration["labels"] = {{"application", "crossfoot"}};
  return {.method = "POST",
          .target = fmt("projects/{}/jobs", site.project),
          .body = json_text({{"jobReference", std::move(reference)}, {"configuration", std::move(configuration)}})};
}

// The pages of one result, which is whole or nothing.
class Pages {
 public:
  // Gives the token of the next page, which is empty after the last.
  Result<std::string> add(const Json& page) {
    if (types_.empty()) TRY(begin(page));
    if (count_at(page, "/totalRows") != total_) return malformed("changes its count of rows");
    for (const Json& row : list_at(page, "/rows")) rows_.push_back(TRY(read_row(row, types_)));
    std::string token = text_at(page, "/pageToken");
    if (std::ssize(rows_) > total_ || (token.empty() && std::ssize(rows_) < total_))
      return malformed(fmt("holds {} of a result of {}", counted(std::ssize(rows_), "row"), total_));
    if (!tokens_.insert(token).second) return malformed("repeats a page");
    return token;
  }

  Table take() { return std::move(rows_); }

 private:
  Result<> begin(const Json& page) {
    for (const Json& field : list_at(page, "/schema/fields")) types_.push_back(type_of(field));
    const auto total = count_at(page, "/totalRows");
    if (types_.empty() || !total) return malformed("lacks its columns or its count of rows");
    if (std::ranges::contains(types_, sql::Type::unknown))
      return fail(ErrorCode::query_failed, "a column of a type that cannot be read");
    total_ = *total;
    if (std::cmp_greater(total_, backend::max_warehouse_rows))
      return fail(ErrorCode::query_failed, "more than " + counted(backend::max_warehouse_rows, "row"));
    return {};
  }

  std::vector<sql::Type> types_;
  std::int64_t total_ = 0;
  std::set<std::string> tokens_;
  Table rows_;
};

class Job {
 public:
  Job(Site site, const TimeLimit& limit) : site_(std::move(site)), limit_(limit) {}

  JobEnd run(Json query, std::int64_t max_bytes) {
    query["maximumBytesBilled"] = fmt("{}", max_bytes);
    const auto started = site_.service.call(
        insertion(site_, id_, {{"jobTimeoutMs", in_milliseconds(limit_.left())}, {"query", std::move(query)}}), limit_);
    // The id is ours alone, so a duplicate is this job, started by a call whose reply was lost.
    if (!started && started.error().status != 409) return after_failed_start(started.error());
    if (started) {
      if (const std::string location = text_at(*started, "/jobReference/location"); !location.empty())
        site_.location = location;
      if (const auto failure = failure_of(*started)) return {std::unexpected(*failure), bill_of(*started)};
    }
    auto rows = read_rows();
    if (!rows) return after_failed_read(rows.error());
    const Json ended = started && bill_of(*started) ? *started : state();
    if (const auto failure = failure_of(ended)) return {std::unexpected(*failure), bill_of(ended)};
    return {std::move(rows), bill_of(ended)};
  }

 private:
  [[nodiscard]] std::string target(std::string_view collection, std::string_view action = "") const {
    return fmt("projects/{}/{}/{}{}?prettyPrint=false{}", site_.project, collection, id_, action,
               site_.location.empty() ? "" : "&location=" + net::url_encoded(site_.location));
  }

  [[nodiscard]] Outcome<Json> page_at(const std::string& token) const {
    const std::string place = target("queries") + "&formatOptions.useInt64Timestamp=true" +
                              (token.empty() ? "" : "&pageToken=" + net::url_encoded(token));
    for (;;) {
      const auto asked_at = Clock::now();
      const std::string wait = in_milliseconds(std::min(longest_poll, limit_.left()));
      auto page = site_.service.call({.target = place + "&timeoutMs=" + wait, .patience = page_patience}, limit_);
      if (!page || part_at(*page, "/jobComplete") == true) return page;
      if (part_at(*page, "/jobComplete") != false) return final_fault(malformed("does not say if the job is complete"));
      // BigQuery may answer before the wait is over.
      if (const auto going = limit_.pause(shortest_poll - (Clock::now() - asked_at)); !going)
        return std::unexpected(Fault{going.error()});
    }
  }

  [[nodiscard]] Outcome<Table> read_rows() const {
    Pages pages;
    Result<std::string> token;
    do {
      token = pages.add(TRY(page_at(*token)));
      if (!token) return std::unexpected(Fault{token.error()});
    } while (!token->empty());
    return pages.take();
  }

  // Null if it cannot be learnt soon: rows in hand are not held up for their bill.
  [[nodiscard]] Json state() const {
    const TimeLimit soon{std::min(limit_.deadline, Clock::now() + bill_patience), limit_.cancellation};
    return site_.service.call({.target = target("jobs"), .tries = 2}, soon).value_or(Json());
  }

  // On time of its own, since the errand's is over.
  [[nodiscard]] Outcome<Json> cancel() const {
    const Cancellation never;
    return site_.service.call({.method = "POST", .target = target("jobs", "/cancel"), .tries = 1},
                              {Clock::now() + cancel_patience, never});
  }

  [[nodiscard]] JobEnd after_failed_start(Fault fault) const {
    if (!fault.may_have_acted || fault.error.code == ErrorCode::over_byte_cap)
      return {std::unexpected(std::move(fault)), 0};
    const auto cancelled = cancel();
    // Where we stopped waiting, the insert may yet arrive.
    const bool never_began = !cancelled && cancelled.error().status == 404 && limit_.check();
    if (never_began) return {std::unexpected(std::move(fault)), 0};
    return {std::unexpected(std::move(fault)), cancelled ? bill_of(part_at(*cancelled, "/job")) : std::nullopt};
  }

  // A failed job and a failed call look alike until the job itself is fetched.
  [[nodiscard]] JobEnd after_failed_read(Fault fault) const {
    Json job = state();
    if (auto failure = failure_of(job)) fault = *std::move(failure);
    if (!is_done(job)) job = part_at(cancel().value_or(Json()), "/job");
    const bool is_free = fault.error.code == ErrorCode::over_byte_cap;
    return {std::unexpected(std::move(fault)), is_free ? 0 : bill_of(job)};
  }

  Site site_;
  const TimeLimit& limit_;
  std::string id_ = new_job_id();
};

}  // namespace

Outcome<Forecast> dry_run(const Site& site, const Json& query, const TimeLimit& limit) {
  const Json job = TRY(site.service.call(insertion(site, new_job_id(), {{"dryRun", true}, {"query", query}}), limit));
  if (const auto failure = failure_of(job)) return std::unexpected(*failure);
  const std::string kind = text_at(job, "/statistics/query/statementType");
  if (kind.empty()) return final_fault(malformed("does not say what kind of statement was sent"));
  if (kind != "SELECT") return final_fault(fail(ErrorCode::query_failed, "not a SELECT"));
  const auto bytes = count_at(job, "/statistics/query/totalBytesProcessed");
  const std::string accuracy = text_at(job, "/statistics/query/totalBytesProcessedAccuracy");
  return Forecast{.location = text_at(job, "/jobReference/location"),
                  .bytes = bytes.value_or(0),
                  .may_read_more = !bytes || hides_bytes(job) || accuracy == "UNKNOWN" || accuracy == "LOWER_BOUND",
                  .tables = std::ssize(list_at(job, "/statistics/query/referencedTables"))};
}

JobEnd run_job(const Site& site, const Json& query, std::int64_t max_bytes, const TimeLimit& limit) {
  return Job(site, limit).run(query, max_bytes);
}

}  // namespace crossfoot::warehouse::bigquery
