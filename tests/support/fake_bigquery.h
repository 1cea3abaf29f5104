// BigQuery and Google's token service on loopback, with what emulators lack: byte limits, bills, unfinished jobs and
// failures to order. While it lives, bigquery:// connections lead to it and none of the user's Google settings count.
// A request or a reply that departs from the discovery document fails the test. Set it up before using it.
#pragma once

#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "core/text.h"
#include "sql/statement.h"
#include "support/bigquery_discovery.h"
#include "support/fixtures.h"
#include "support/loopback.h"

namespace crossfoot::test {

constexpr std::int64_t mebibyte = 1 << 20;

// What becomes of one statement.
struct FakeQuery {
  Strings types{"INTEGER"};
  std::vector<std::vector<std::optional<std::string>>> rows{{"1"}};  // a TIMESTAMP in microseconds
  std::int64_t bytes = 0;                                            // that it reads
  std::optional<std::int64_t> estimate;                              // of the dry run, if not `bytes`
  std::string accuracy = "PRECISE";
  int tables = 1;
  bool has_row_security = false;
  bool is_cached = false;
  std::string statement_type = "SELECT";
  std::string failure;  // the reason that its job ends with
  int polls = 0;        // that find it unfinished
  std::size_t rows_per_page = 1000;

  // With types to suit the values.
  static FakeQuery giving(const Table& table, std::int64_t bytes_read = 0);
  // Rounded up to a MiB, and at least 10 for each table.
  [[nodiscard]] std::int64_t bill() const;
};

class FakeBigQuery {
 public:
  enum class Method { token, dry_run, insert, results, get_job, cancel, list_tables, get_table };
  // Serves one request. The fake acts on it only if `as_usual` is called.
  using Step = std::function<Served(const std::function<Served()>& as_usual)>;

  static constexpr const char* url = "bigquery://shop-data/sales";
  static constexpr const char* location = "europe-west2";
  // In every credential and token, and in those of BigQuery's messages that can quote a row.
  static constexpr const char* secret = "s3cr3t";

  FakeBigQuery();

  // Asked at each dry run and for each job.
  std::function<FakeQuery(const sql::Statement&)> answer = [this](const sql::Statement&) { return query; };
  FakeQuery query;
  std::map<std::string, Json> tables;  // Table resources, by name; the fake adds their references
  std::size_t tables_per_page = 50;

  // For the next requests of that kind.
  void script(Method method, const Step& step, int times = 1);
  static Step replying(const Served& served);
  static Step editing(const std::function<void(Json&)>& edit);
  static Step losing_the_reply();
  static Step unchanged();
  static Served error(int status, const std::string& reason, const std::string& message = secret);

  // After either of these, a call needs the last token given. `changes` go into the credentials file.
  void log_in_user(const Json& changes = Json::object());
  void log_in_service_account();
  void revoke_token();

  [[nodiscard]] std::string endpoint() const { return server_.url(); }
  [[nodiscard]] const Sandbox& gcloud_folder() const { return sandbox_; }
  [[nodiscard]] std::vector<Received> received(Method method) const;
  [[nodiscard]] std::size_t count(Method method) const { return received(method).size(); }
  [[nodiscard]] std::size_t jobs_started() const;
  // For the jobs that have succeeded or are on their way to.
  [[nodiscard]] std::int64_t bytes_billed() const;

 private:
  struct Job {
    FakeQuery query;
    Json reference;
  };

  void log_in(const std::string& file, Json credentials);
  Served serve(const Received& request);
  Served act(Method method, const Received& request);
  Served insert(const Json& body);
  Served list_tables(const Received& request) const;

  Sandbox sandbox_;
  mutable std::mutex mutex_;
  std::map<Method, std::deque<Step>> steps_;
  std::map<std::string, Job> jobs_;
  std::optional<std::string> valid_token_;  // empty if none is needed
  int tokens_given_ = 0;
  std::deque<ScopedVariable> variables_;
  LoopbackServer server_;
};

}  // namespace crossfoot::test
