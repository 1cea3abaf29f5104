#include <gtest/gtest.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <fstream>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/scratch_folder.h"
#include "net/environment.h"
#include "net/http.h"
#include "net/lenient_json.h"
#include "support/loopback.h"
#include "support/warehouses.h"
#include "warehouse/connect.h"

namespace crossfoot::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto engine = backend::Engine::trino;

std::string code_in(const std::string& answer) { return answer.substr(0, answer.find(':')); }

std::string trino_url(const LoopbackServer& server, const std::string& user = "ann@") {
  return fmt("trino://{}{}/lake/shop", user, server.url().substr(server.url().find("//") + 2));
}

// Takes the members that a page has besides its id.
Served page(const std::string& members) {
  Json body = {{"id", "1"}, {"stats", Json::object()}, {"columns", {{{"name", "n"}, {"type", "bigint"}}}}};
  body.update(Json::parse("{" + members + "}"));
  return {.body = body.dump()};
}

Served failure(const std::string& name, const std::string& type, int bytes = 0) {
  const Json error = {{"errorName", name}, {"errorType", type}, {"message", "s3cret"}};
  return page(fmt(R"("stats": {{"physicalInputBytes": {}}}, "error": {})", bytes, error.dump()));
}

const Served first_rows = page(R"("data": [[1], [2]], "nextUri": "HERE/next")");
const Served last_rows = page(R"("data": [[3]])");

// Gives its replies in order, and then the last again and again. HERE stands for its own address.
class Scripted {
 public:
  explicit Scripted(std::vector<Served> replies, const std::optional<Identity>& identity = {})
      : replies_(std::move(replies)), server_([this](const Received&) { return next(); }, identity) {}

  [[nodiscard]] std::string url(const std::string& user = "ann@") const { return trino_url(server_, user); }
  [[nodiscard]] std::string ask() const { return BareWarehouse(url()).ask("SELECT n"); }
  [[nodiscard]] std::vector<Received> received() const { return server_.received(); }

 private:
  Served next() {
    Served reply = replies_[std::min(served_++, replies_.size() - 1)];
    reply.body = replaced(reply.body, "HERE", server_.url());
    return reply;
  }

  std::vector<Served> replies_;
  std::size_t served_ = 0;
  LoopbackServer server_;
};

Identity loopback_identity() {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(X509_new(), X509_free);
  X509_gmtime_adj(X509_getm_notBefore(certificate.get()), -3600);
  X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 3600);
  X509_set_pubkey(certificate.get(), key.get());
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate.get()), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("127.0.0.1"), -1, -1, 0);
  X509_set_issuer_name(certificate.get(), X509_get_subject_name(certificate.get()));
  X509_sign(certificate.get(), key.get(), EVP_sha256());
  const std::unique_ptr<BIO, decltype(&BIO_free)> both(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_X509(both.get(), certificate.get());
  PEM_write_bio_PrivateKey(both.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  char* bytes = nullptr;
  const long size = BIO_get_mem_data(both.get(), &bytes);
  const std::string text(bytes, size);
  return {text, text};
}

class TrinoProtocol : public testing::Test {
 protected:
  ScopedVariable user{"TRINO_USER", std::nullopt};
  ScopedVariable password{"TRINO_PASSWORD", std::nullopt};
  ScopedVariable token{"TRINO_TOKEN", std::nullopt};
};

TEST_F(TrinoProtocol, ARequestCarriesItsLimitsAndTypedLiterals) {
  const Scripted trino({last_rows});
  BareWarehouse warehouse(trino.url(), {.per_query = 1000});
  warehouse.ask("SELECT 'a', ?", {"it's", whole(-5), Decimal{150, 2}, 1e-7, true, Date{}, Timestamp{}});
  const Received request = trino.received().at(0);
  EXPECT_EQ(request.body,
            "EXECUTE IMMEDIATE 'SELECT ''a'', ?' USING 'it''s', BIGINT '-5', DECIMAL '1.50', DOUBLE '1e-07', TRUE, "
            "DATE '1970-01-01', TIMESTAMP '1970-01-01 00:00:00.000000'");
  EXPECT_EQ(request.header("x-trino-user"), "ann");
  EXPECT_EQ(request.header("x-trino-time-zone"), "UTC");
  EXPECT_TRUE(request.header("x-trino-session").starts_with("query_max_run_time="));
  EXPECT_TRUE(request.header("x-trino-session").ends_with("ms,query_max_scan_physical_bytes=1000B"));
  EXPECT_EQ(request.header("authorization"), "");
}

TEST_F(TrinoProtocol, OnlyTheLackOfALinkEndsAResult) {
  const Served waiting = page(R"("columns": null, "stats": {"state": "FINISHED"}, "nextUri": "HERE/wait")");
  EXPECT_EQ(Scripted({waiting, first_rows, waiting, last_rows}).ask(), "1;2;3");
}

TEST_F(TrinoProtocol, AnErrorAfterRowsDiscardsThemAndQuotesNothing) {
  for (const auto& [name, type, code] :
       std::to_array<std::array<std::string, 3>>({{"DIVISION_BY_ZERO", "USER_ERROR", "query_failed"},
                                                  {"PERMISSION_DENIED", "USER_ERROR", "warehouse_refused"},
                                                  {"EXCEEDED_TIME_LIMIT", "INSUFFICIENT_RESOURCES", "timed_out"},
                                                  {"QUERY_QUEUE_FULL", "INSUFFICIENT_RESOURCES", "over_quota"},
                                                  {"REMOTE_HOST_GONE", "INTERNAL_ERROR", "warehouse_unavailable"},
                                                  {"s3cret", "USER_ERROR", "query_failed"}})) {
    const std::string answer = Scripted({first_rows, failure(name, type)}).ask();
    EXPECT_EQ(code_in(answer), code) << name;
    EXPECT_FALSE(answer.contains("s3cret"));
  }
}

TEST_F(TrinoProtocol, APageThatIsNotTrinosIsNoEndOfTheResult) {
  for (const Served& odd :
       {Served{.body = "{}"}, Served{.body = "<html>"}, Served{.status = 410}, Served{.status = 500},
        page(R"("data": [[1, 2]])"), page(R"("data": [[1.5]])"), page(R"("data": {"segments": []})")})
    EXPECT_EQ(code_in(Scripted({first_rows, odd}).ask()), "warehouse_unavailable") << odd.body;
  EXPECT_EQ(code_in(Scripted({first_rows, page(R"("stats": {"state": "FAILED"})")}).ask()), "query_failed");
}

TEST_F(TrinoProtocol, APassingFaultRepeatsOnlyThatRequest) {
  const Scripted trino({{.status = 503},
                        first_rows,
                        {.status = 502},
                        {.delivery = Served::Delivery::cut},
                        {.status = 429, .headers = {{"Retry-After", "1"}}},
                        last_rows});
  const auto start = Clock::now();
  EXPECT_EQ(trino.ask(), "1;2;3");
  EXPECT_GE(Clock::now() - start, 1s);
  Strings requests;
  for (const Received& request : trino.received()) requests.push_back(request.target);
  EXPECT_EQ(join(requests, " "), "/v1/statement /v1/statement /next /next /next /next");
}

TEST_F(TrinoProtocol, ALastingFaultEndsWithinSeconds) {
  const auto start = Clock::now();
  auto cut =
      std::async(std::launch::async, [] { return Scripted({first_rows, {.delivery = Served::Delivery::cut}}).ask(); });
  EXPECT_EQ(code_in(Scripted({{.status = 503}}).ask()), "warehouse_unavailable");
  EXPECT_EQ(code_in(cut.get()), "warehouse_unavailable");
  EXPECT_EQ(code_in(Scripted({{.status = 429, .headers = {{"Retry-After", "3600"}}}}).ask()), "over_quota");
  EXPECT_EQ(code_in(Scripted({{.status = 401}}).ask()), "warehouse_refused");
  EXPECT_LT(Clock::now() - start, 8s);
}

TEST_F(TrinoProtocol, ASilentServerMeetsTheDeadline) {
  const Scripted trino({first_rows, {.delivery = Served::Delivery::never}});
  BareWarehouse warehouse(trino.url());
  warehouse.time_limit = 300ms;
  EXPECT_EQ(code_in(warehouse.ask("SELECT n")), "timed_out");
}

TEST_F(TrinoProtocol, ALinkToAnotherOriginIsNotFollowed) {
  const LoopbackServer other([](const Received&) { return last_rows; });
  for (const std::string& link : {other.url(), "HERE@" + other.url().substr(7), std::string("/next")})
    EXPECT_EQ(code_in(Scripted({page(fmt(R"("data": [[1]], "nextUri": "{}/x")", link))}).ask()), "warehouse_refused")
        << link;
  EXPECT_TRUE(other.received().empty());
}

TEST_F(TrinoProtocol, BytesScannedCountAgainstTheTurnButAreNotBilled) {
  const Scripted trino(
      {page(R"("stats": {"physicalInputBytes": 900})"), failure("EXCEEDED_SCAN_LIMIT", "INSUFFICIENT_RESOURCES", 700)});
  BareWarehouse warehouse(trino.url(), {.per_query = 1000, .per_turn = 1500});
  EXPECT_EQ(warehouse.ask("SELECT n"), "");
  EXPECT_TRUE(warehouse.ask("SELECT n").starts_with("over_byte_cap: The query needs more than 600 bytes"));
  EXPECT_EQ(code_in(warehouse.ask("SELECT n")), "over_byte_cap");
  EXPECT_EQ(trino.received().size(), 2);
  EXPECT_EQ(warehouse.meter.billed(), 0);
  // Raising our cap would not help with the cluster's own.
  EXPECT_EQ(code_in(trino.ask()), "over_quota");
}

TEST_F(TrinoProtocol, APasswordGoesOnlyToATrustedServer) {
  const Identity identity = loopback_identity();
  // A server that speaks TLS takes seconds to stop while a connection is kept open.
  const Scripted trino({first_rows, {.body = last_rows.body, .headers = {{"Connection", "close"}}}}, identity);
  const auto folder = ScratchFolder::inside(testing::TempDir()).value();
  const std::string file = folder->path() / "authority.pem";
  BareWarehouse warehouse(trino.url("ann:s3%2Fcret@"));
  EXPECT_FALSE(warehouse.connection->identity().contains("cret"));
  EXPECT_TRUE(warehouse.ask("SELECT n").contains("certificate is not trusted"));
  EXPECT_TRUE(trino.received().empty());
  std::ofstream(file) << identity.certificate;
  const ScopedVariable authority("SSL_CERT_FILE", file);
  EXPECT_EQ(warehouse.ask("SELECT n"), "1;2;3");
  EXPECT_EQ(trino.received().at(1).header("authorization"), "Basic YW5uOnMzL2NyZXQ=");
}

TEST_F(TrinoProtocol, ATokenSpeaksForItsOwner) {
  token.set("s3cret");
  const Scripted trino({last_rows});
  BareWarehouse warehouse(trino.url(""));
  EXPECT_EQ(warehouse.ask("SELECT n"), "3");
  EXPECT_EQ(trino.received().at(0).header("authorization"), "Bearer s3cret");
  EXPECT_EQ(trino.received().at(0).header("x-trino-user"), "");
  EXPECT_FALSE(warehouse.connection->identity().contains("s3cret"));
  token.set("another");
  EXPECT_NE(BareWarehouse(trino.url("")).connection->identity(), warehouse.connection->identity());
}

// Nothing is sent here.
TEST_F(TrinoProtocol, OnlyThisMachineIsReachedInClear) {
  const auto identity = [](const char* place) {
    return BareWarehouse(fmt("trino://ann@{}/a/b", place)).connection->identity();
  };
  EXPECT_TRUE(identity("Trino.example").contains("https://trino.example:443"));
  EXPECT_TRUE(identity("127.0.0.1.example:8080").contains("https://"));
  EXPECT_TRUE(identity("[::1]").contains("http://[::1]:8080"));
  for (const char* url : {"trino://host/a/b?password=s3cret", "trino://ann:s3cret@/a/b", "trino://host:s3cret/a/b",
                          "trino://host/s3cret", "trino://s3cret%0A@host/a/b"}) {
    const auto made = warehouse::connect_to_trino(warehouse::parse_address(url).value());
    ASSERT_FALSE(made) << url;
    EXPECT_FALSE(made.error().message.contains("s3cret"));
  }
}

class Trino : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_running(engine)) GTEST_SKIP() << "Trino is not running";
  }
};

// Hours of work. The schema's name marks it in Trino's list of queries.
std::string long_query(const TestSchema& schema) {
  return fmt("SELECT sum(quantity) AS {} FROM tpch.sf1000.lineitem", schema.name());
}

bool comes_to_be(const TestSchema& schema, const std::string& condition) {
  return BareWarehouse(schema.url())
      .comes_to_answer(fmt("SELECT count(*) FROM system.runtime.queries WHERE strpos(query, 'AS ' || '{}') > 0 AND {}",
                           schema.name(), condition),
                       "1");
}

TEST_F(Trino, EveryValueComesBackAsStoredAndAsBound) {
  const Table rows = awkward_values().rows;
  const TestSchema schema(engine, {{"t", awkward_values()}});
  BareWarehouse warehouse(schema.url());
  EXPECT_EQ(warehouse.run({{"SELECT * FROM t ORDER BY id"}}).value().at(0), rows);
  for (const Row& row : std::span(rows).first(3))
    EXPECT_EQ(warehouse.run({{"SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?", row}}).value().at(0), Table{row});
  const Row others = {std::string("a\0b", 3), Decimal{power_of_ten(38) - 1, 38}, Decimal{-power_of_ten(30), 0}};
  EXPECT_EQ(warehouse.run({{"SELECT ?, ?, ?", others}}).value().at(0), Table{others});
  EXPECT_EQ(warehouse.ask("WITH a AS (SELECT ? AS x) SELECT '?', ?, x, current_timezone(), NULL FROM a",
                          {whole(1), whole(2)}),
            "?|2|1|UTC|");
  EXPECT_EQ(warehouse.ask("SELECT CAST(words AS bigint) FROM t"), "query_failed: INVALID_CAST_ARGUMENT");
  for (const char* sql : {"SELECT nan()", "SELECT ARRAY[1]", "SELECT DATE '-0044-03-15'"})
    EXPECT_EQ(code_in(warehouse.ask(sql)), "query_failed") << sql;
  EXPECT_EQ(code_in(warehouse.ask("SELECT ?", {"\xff"})), "query_failed");
}

TEST_F(Trino, ALongResultIsWholeOrAnError) {
  const TestSchema schema(engine);
  BareWarehouse warehouse(schema.url());
  EXPECT_EQ(warehouse.run({{"SELECT orderkey, comment FROM tpch.tiny.lineitem"}}).value().at(0).size(), 60'175);
  EXPECT_EQ(warehouse.ask(fmt("SELECT linenumber AS {} FROM tpch.sf1000.lineitem", schema.name())),
            "query_failed: the result has more than 500,000 rows");
  EXPECT_TRUE(comes_to_be(schema, "error_code = 'USER_CANCELED'"));
}

TEST_F(Trino, TheCatalogSaysHowEachTypeIsRead) {
  const TestSchema schema(engine);
  BareWarehouse warehouse(schema.url());
  EXPECT_TRUE(outline_of(warehouse.catalog()).contains("has no table that"));
  schema.execute(
      R"(CREATE TABLE "odd ""name" (z tinyint, b decimal(9, 2), c real, d double, e varchar(3), f char(2), g uuid,
    h date, i timestamp(9), j timestamp(3) with time zone, k time with time zone, l array(bigint), m boolean))");
  schema.execute("CREATE VIEW seen AS SELECT 1 AS one");
  const auto catalog = warehouse.catalog();
  EXPECT_EQ(outline_of(catalog),
            "odd \"name: z integer, b decimal, c real through text, d real, e text, f text by cast, "
            "g text by cast, h date, i timestamp, j instant, k unknown, l unknown, m boolean\nseen: one integer");
  EXPECT_EQ(catalog.value().tables.at(1).path, (Strings{"memory", schema.name(), "seen"}));
  EXPECT_EQ(outline_of(warehouse.catalog({"Seen"})), "seen: one integer");
  EXPECT_TRUE(outline_of(warehouse.catalog({"seen", "absent"})).contains("has no table absent"));
  EXPECT_TRUE(outline_of(BareWarehouse(schema.url() + "_absent").catalog()).contains("does not exist"));
  EXPECT_TRUE(
      outline_of(BareWarehouse(replaced(schema.url(), "/memory/", "/absent/")).catalog()).contains("no such catalog"));
}

TEST_F(Trino, CancellationStopsTheQueryOnTheServer) {
  const TestSchema schema(engine);
  BareWarehouse warehouse(schema.url());
  auto answer = std::async(std::launch::async, [&] { return warehouse.ask(long_query(schema)); });
  EXPECT_TRUE(comes_to_be(schema, "state = 'RUNNING'"));
  const auto start = Clock::now();
  warehouse.cancellation.request();
  EXPECT_EQ(code_in(answer.get()), "cancelled");
  EXPECT_LT(Clock::now() - start, 2s);
  EXPECT_TRUE(comes_to_be(schema, "error_code = 'USER_CANCELED'"));
}

TEST_F(Trino, TheDeadlineStopsTheQueryOnTheServer) {
  const TestSchema schema(engine);
  BareWarehouse warehouse(schema.url());
  warehouse.time_limit = 1s;
  EXPECT_EQ(code_in(warehouse.ask(long_query(schema))), "timed_out");
  EXPECT_TRUE(comes_to_be(schema, "error_code IN ('USER_CANCELED', 'EXCEEDED_TIME_LIMIT')"));
}

TEST_F(Trino, TheByteCapStopsAScanOfFiles) {
  const TestSchema schema(engine, {}, TestSchema::Storage::files);
  schema.execute("CREATE TABLE t AS SELECT orderkey FROM tpch.tiny.orders");
  BareWarehouse warehouse(schema.url(), {.per_query = 1000, .per_turn = 1'000'000});
  EXPECT_TRUE(warehouse.ask("SELECT max(a.orderkey * b.quantity) FROM t a, tpch.sf1000.lineitem b")
                  .starts_with("over_byte_cap: The query needs more than 1000 bytes"));
  BareWarehouse roomy(schema.url(), {.per_query = 1'000'000, .per_turn = 1'000'000});
  EXPECT_EQ(roomy.ask("SELECT count(DISTINCT orderkey) FROM t"), "15000");
  EXPECT_LT(roomy.meter.allowance(), 1'000'000);
}

using OutageTrino = Trino;

// One query has no rows yet. The other goes through a relay, which kills the worker as its first rows go by.
TEST_F(OutageTrino, AKilledWorkerGivesNoRowsAndIsUsedAgainOnceBack) {
  const TestSchema schema(engine);
  BareWarehouse direct(schema.url());
  auto sum = std::async(std::launch::async, [&] { return direct.ask(long_query(schema)); });
  EXPECT_TRUE(comes_to_be(schema, "state = 'RUNNING'"));

  const std::string coordinator = "http://" + net::variable("CROSSFOOT_TEST_TRINO");
  std::optional<Outage> outage;
  const LoopbackServer relay([&](const Received& request) {
    const auto reply = net::send(
        {request.method, coordinator + request.target, {{"X-Trino-User", "test"}}, request.body}, {}, Cancellation());
    if (!reply) return Served{.status = 500};
    if (!outage && net::json_or_null(reply->body).contains("data")) outage.emplace(engine);
    return Served{reply->status, replaced(reply->body, coordinator, "http://" + request.header("host"))};
  });
  const std::string rows = BareWarehouse(trino_url(relay))
                               .ask("SELECT rpad(clerk, 999, '.') FROM tpch.sf1000.orders WHERE orderkey % 100 = 1");
  for (const std::string& answer : {rows, sum.get()})
    EXPECT_TRUE(answer.starts_with("warehouse_unavailable: Trino lost a worker")) << answer.substr(0, 200);
  outage.reset();
  EXPECT_EQ(direct.ask("SELECT sum(nationkey) FROM tpch.tiny.nation"), "300");
}

}  // namespace
}  // namespace crossfoot::test
