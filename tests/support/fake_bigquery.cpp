#include "support/fake_bigquery.h"

#include <openssl/pem.h>

#include <algorithm>
#include <ranges>

#include "core/trees.h"
#include "net/lenient_json.h"
#include "warehouse/cells.h"

namespace crossfoot::test {
namespace {

using Method = FakeBigQuery::Method;
using net::list_at;
using net::part_at;
using net::text_at;

std::string option(const Received& request, const std::string& name, const std::string& otherwise = "") {
  return request.form.contains(name) ? request.form.at(name) : otherwise;
}

Method method_of(const Received& request) {
  const auto path = request.path();
  if (path.back() == "token") return Method::token;
  if (path.at(5) == "datasets") return path.size() == 8 ? Method::list_tables : Method::get_table;
  if (path.at(5) == "queries") return Method::results;
  if (path.size() > 6) return path.back() == "cancel" ? Method::cancel : Method::get_job;
  return part_at(net::json_or_null(request.body), "/configuration/dryRun") == true ? Method::dry_run : Method::insert;
}

Served success(const Json& body) { return {.body = body.dump()}; }

sql::Statement statement_in(const Json& query) {
  using enum sql::Type;
  static const std::map<std::string, sql::Type> types{
      {"BOOL", boolean}, {"INT64", integer}, {"NUMERIC", decimal}, {"BIGNUMERIC", decimal},
      {"FLOAT64", real}, {"STRING", text},   {"DATE", date},       {"DATETIME", timestamp}};
  sql::Statement statement{text_at(query, "/query")};
  for (const Json& parameter : list_at(query, "/queryParameters")) {
    statement.parameters.push_back(must(warehouse::read_cell(text_at(parameter, "/parameterValue/value"),
                                                             types.at(text_at(parameter, "/parameterType/type")))));
  }
  return statement;
}

Json job_resource(const FakeQuery& query, const Json& reference, bool is_done) {
  Json job{{"jobReference", reference}, {"status", {{"state", is_done ? "DONE" : "RUNNING"}}}};
  job["statistics"]["query"]["statementType"] = query.statement_type;
  if (query.has_row_security) job["statistics"]["rowLevelSecurityStatistics"]["rowLevelSecurityApplied"] = true;
  if (is_done && !query.failure.empty()) {
    job["status"]["errorResult"] = {{"reason", query.failure}, {"message", FakeBigQuery::secret}};
  } else if (is_done && !query.has_row_security) {
    job["statistics"]["query"]["cacheHit"] = query.is_cached;
    job["statistics"]["query"]["totalBytesBilled"] = std::to_string(query.bill());
  }
  return job;
}

Json forecast(const FakeQuery& query, const Json& reference) {
  Json job = job_resource(query, reference, false);
  job["status"]["state"] = "DONE";
  Json& statistics = job["statistics"]["query"];
  statistics["referencedTables"] = Json::array_t(query.tables, Json{{"tableId", "orders"}});
  if (query.has_row_security) return job;
  statistics["totalBytesProcessed"] = std::to_string(query.estimate.value_or(query.bytes));
  statistics["totalBytesProcessedAccuracy"] = query.accuracy;
  return job;
}

// Tokens hold characters that a URL must encode.
std::string page_token(std::size_t first) { return fmt("{}+/=&", first); }

std::size_t first_of_page(const Received& request) {
  const std::string token = option(request, "pageToken", page_token(0));
  EXPECT_EQ(token, page_token(std::stoul(token)));
  return std::stoul(token);
}

Served results(FakeQuery& query, const Received& request) {
  if (query.polls > 0) return --query.polls, success({{"jobComplete", false}});
  if (!query.failure.empty()) return FakeBigQuery::error(400, query.failure);
  Json page{{"jobComplete", true}, {"totalRows", std::to_string(query.rows.size())}};
  for (const std::string& type : query.types) page["schema"]["fields"].push_back({{"name", "c"}, {"type", type}});
  const bool wants_micros = option(request, "formatOptions.useInt64Timestamp") == "true";
  const std::size_t first = first_of_page(request);
  const std::size_t end = std::min(query.rows.size(), first + query.rows_per_page);
  for (std::size_t row = first; row < end; ++row) {
    Json cells;
    for (std::size_t column = 0; column < query.types.size(); ++column) {
      std::optional<std::string> cell = query.rows[row].at(column);
      if (cell && query.types[column] == "TIMESTAMP" && !wants_micros) cell = fmt("{:E}", std::stod(*cell) / 1e6);
      cells.push_back({{"v", cell ? Json(*cell) : Json()}});
    }
    page["rows"].push_back({{"f", cells}});
  }
  if (end < query.rows.size()) page["pageToken"] = page_token(end);
  return success(page);
}

std::string new_private_key() {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_RSA_gen(2048), EVP_PKEY_free);
  const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PrivateKey(memory.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(memory.get(), &text));
  return {text, size};
}

}  // namespace

FakeQuery FakeQuery::giving(const Table& table, std::int64_t bytes_read) {
  FakeQuery query{.types = Strings(table.empty() ? 1 : table[0].size(), "INTEGER"), .rows = {}, .bytes = bytes_read};
  for (const Row& row : table) {
    auto& cells = query.rows.emplace_back();
    for (const Value& value : row) {
      std::string& type = query.types.at(cells.size());
      const auto as = [&](const char* name, std::string text) { return type = name, std::optional(std::move(text)); };
      cells.push_back(match(
          value, [](Null) { return std::optional<std::string>(); },
          [&](bool flag) { return as("BOOLEAN", flag ? "true" : "false"); },
          [&](const Decimal& exact) { return as("BIGNUMERIC", exact.to_string()); },
          [&](double real) { return as("FLOAT", fmt("{}", real)); },
          [&](const std::string& text) { return as("STRING", text); },
          [&](Date date) { return as("DATE", date.iso()); },
          [&](Timestamp moment) { return as("DATETIME", moment.iso()); }));
    }
  }
  return query;
}

std::int64_t FakeQuery::bill() const {
  return is_cached ? 0 : std::max((bytes + mebibyte - 1) / mebibyte, std::int64_t{10} * tables) * mebibyte;
}

FakeBigQuery::FakeBigQuery() : server_(std::bind_front(&FakeBigQuery::serve, this)) {
  variables_.emplace_back("BIGQUERY_EMULATOR_HOST", server_.url());
  variables_.emplace_back("CLOUDSDK_CONFIG", sandbox_.data());
  for (const char* name : {"GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT",
                           "GOOGLE_CLOUD_QUOTA_PROJECT", "CLOUDSDK_CORE_PROJECT", "CLOUDSDK_ACTIVE_CONFIG_NAME"})
    variables_.emplace_back(name, std::nullopt);
  // Read now, so that it takes none of a request's time.
  read_discovery_document();
}

void FakeBigQuery::script(Method method, const Step& step, int times) {
  const std::scoped_lock lock(mutex_);
  steps_[method].insert(steps_[method].end(), times, step);
}

FakeBigQuery::Step FakeBigQuery::replying(const Served& served) {
  return [served](const auto& /*as_usual*/) { return served; };
}

FakeBigQuery::Step FakeBigQuery::editing(const std::function<void(Json&)>& edit) {
  return [edit](const auto& as_usual) {
    Json body = Json::parse(as_usual().body);
    edit(body);
    return success(body);
  };
}

FakeBigQuery::Step FakeBigQuery::losing_the_reply() {
  return [](const auto& as_usual) { return as_usual(), Served{.delivery = Served::Delivery::cut}; };
}

FakeBigQuery::Step FakeBigQuery::unchanged() {
  return [](const auto& as_usual) { return as_usual(); };
}

Served FakeBigQuery::error(int status, const std::string& reason, const std::string& message) {
  Json details{{"code", status}, {"message", message}};
  if (!reason.empty()) details["errors"].push_back({{"reason", reason}, {"message", message}});
  return {status, Json{{"error", details}}.dump()};
}

void FakeBigQuery::log_in(const std::string& file, Json credentials) {
  credentials.emplace("token_uri", server_.url() + "/token");
  credentials["folder"] = sandbox_.data();  // tokens are kept by credentials, and a port may come round again
  sandbox_.write(file, credentials.dump());
  revoke_token();
}

void FakeBigQuery::log_in_user(const Json& changes) {
  Json credentials{
      {"type", "authorized_user"}, {"client_id", "id"}, {"client_secret", secret}, {"refresh_token", secret}};
  credentials.update(changes);
  log_in("application_default_credentials.json", credentials);
}

void FakeBigQuery::log_in_service_account() {
  static const std::string key = new_private_key();
  log_in("key.json", {{"type", "service_account"},
                      {"project_id", "robots-home"},
                      {"client_email", "robot@example.test"},
                      {"private_key", key}});
  // The constructor's variable puts the user's value back.
  setenv("GOOGLE_APPLICATION_CREDENTIALS", (sandbox_.data() / "key.json").c_str(), 1);
}

void FakeBigQuery::revoke_token() {
  const std::scoped_lock lock(mutex_);
  valid_token_ = "none";
}

std::vector<Received> FakeBigQuery::received(Method method) const {
  std::vector<Received> requests = server_.received();
  std::erase_if(requests, [&](const Received& request) { return method_of(request) != method; });
  return requests;
}

std::size_t FakeBigQuery::jobs_started() const {
  const std::scoped_lock lock(mutex_);
  return jobs_.size();
}

std::int64_t FakeBigQuery::bytes_billed() const {
  const std::scoped_lock lock(mutex_);
  std::int64_t bytes = 0;
  for (const auto& [id, job] : jobs_) bytes += job.query.failure.empty() ? job.query.bill() : 0;
  return bytes;
}

Served FakeBigQuery::serve(const Received& request) {
  const std::scoped_lock lock(mutex_);
  const Method method = method_of(request);
  Json usual_reply = Json::object();
  Step step = unchanged();
  if (auto& steps = steps_[method]; !steps.empty()) {
    step = steps.front();
    steps.pop_front();
  }
  Served served = step([&] {
    Served usual = act(method, request);
    if (usual.status == 200) usual_reply = Json::parse(usual.body);
    return usual;
  });
  if (method != Method::token && has_discovery_document()) {
    EXPECT_EQ(departures_from_discovery(request, usual_reply), Strings()) << request.method << " " << request.target;
  }
  return served;
}

Served FakeBigQuery::act(Method method, const Received& request) {
  if (method == Method::token) {
    valid_token_ = fmt("{}-{}", secret, ++tokens_given_);
    return success({{"access_token", *valid_token_}, {"expires_in", 3600}});
  }
  if (valid_token_ && request.header("authorization") != "Bearer " + *valid_token_) return error(401, "authError");
  if (method == Method::dry_run || method == Method::insert) return insert(Json::parse(request.body));
  if (method == Method::list_tables) return list_tables(request);
  const auto path = request.path();
  if (method == Method::get_table) {
    const std::string name = replaced(std::string(path.back()), "%20", " ");
    if (!tables.contains(name)) return error(404, "notFound", "Not found: Table " + name);
    Json table = tables.at(name);
    table["tableReference"] = {{"projectId", path.at(4)}, {"datasetId", path.at(6)}, {"tableId", name}};
    return success(table);
  }
  const auto found = jobs_.find(std::string(path.at(6)));
  if (found == jobs_.end() || option(request, "location") != location ||
      text_at(found->second.reference, "/projectId") != path.at(4))
    return error(404, "notFound", "Not found: Job");
  Job& job = found->second;
  if (method == Method::results) return results(job.query, request);
  const Json resource = job_resource(job.query, job.reference, job.query.polls == 0);
  return success(method == Method::cancel ? Json{{"job", resource}} : resource);
}

Served FakeBigQuery::insert(const Json& body) {
  const Json& configuration = body.at("configuration");
  if (configuration.at("query").value("useLegacySql", true)) return error(400, "invalidQuery");
  Job job{answer(statement_in(configuration.at("query"))), body.at("jobReference")};
  job.reference["location"] = location;
  if (configuration.value("dryRun", false)) return success(forecast(job.query, job.reference));
  const std::int64_t limit = std::stoll(configuration.at("query").value("maximumBytesBilled", "0"));
  EXPECT_GT(limit, 0) << "a job with no limit";
  if (job.query.bill() > limit) job.query.failure = "bytesBilledLimitExceeded";
  if (!jobs_.emplace(text_at(job.reference, "/jobId"), job).second) return error(409, "duplicate");
  return success(job_resource(job.query, job.reference, false));
}

Served FakeBigQuery::list_tables(const Received& request) const {
  const std::size_t first = first_of_page(request);
  Json page{{"totalItems", tables.size()}};
  for (const auto& [name, table] : tables | std::views::drop(first) | std::views::take(tables_per_page))
    page["tables"].push_back({{"tableReference", {{"tableId", name}}}});
  if (first + tables_per_page < tables.size()) page["nextPageToken"] = page_token(first + tables_per_page);
  return success(page);
}

}  // namespace crossfoot::test
