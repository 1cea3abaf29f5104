#include <gtest/gtest.h>

#include <fstream>
#include <future>
#include <thread>

#include "core/scratch_folder.h"
#include "net/environment.h"
#include "support/loopback.h"
#include "support/warehouses.h"
#include "warehouse/cells.h"
#include "warehouse/connect.h"
#include "warehouse/postgresql_errors.h"

namespace crossfoot::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using sql::Type;

constexpr auto engine = backend::Engine::postgresql;

std::string code_in(const std::string& answer) { return answer.substr(0, answer.find(':')); }

std::string cell(std::string_view text, Type type) {
  const auto value = warehouse::read_cell(text, type);
  if (!value) return "error";
  return (std::holds_alternative<double>(*value) ? "about " : "") + to_text(*value);
}

TEST(PostgresqlCells, NumbersStayExactUpTo38Digits) {
  const std::string nines(38, '9');
  for (const std::string& text : {nines, "-0." + nines, std::string("12.50")})
    EXPECT_EQ(cell(text, Type::decimal), text);
  EXPECT_EQ(cell("100." + std::string(50, '0'), Type::decimal), "100");
  EXPECT_EQ(cell("1.5E-9", Type::decimal), "0.0000000015");
  EXPECT_EQ(cell("1" + std::string(38, '0'), Type::integer), "about 1e+38");
  EXPECT_EQ(cell("0." + std::string(39, '3'), Type::decimal), "about 0.3333333333333333");
  for (const char* text : {"NaN", "Infinity", "-Infinity", "", "1,5", "1e999", "."}) {
    EXPECT_EQ(cell(text, Type::decimal), "error") << text;
    EXPECT_EQ(cell(text, Type::real), "error") << text;
  }
}

TEST(PostgresqlCells, InstantsComeToUtc) {
  for (const char* text :
       {"2024-02-29 23:30:00.5+00", "2024-02-29T23:30:00.500000999 UTC", "2024-03-01 05:15:00.5 +05:45"})
    EXPECT_EQ(cell(text, Type::instant), "2024-02-29T23:30:00.500000") << text;
  for (const char* text :
       {"2024-02-29 23:30:00 Asia/Tokyo", "0044-03-15 12:00:00+00 BC", "2023-02-29 00:00:00", "2024-02-29 25:00:00"})
    EXPECT_EQ(cell(text, Type::instant), "error") << text;
  EXPECT_EQ(cell("2024-02-29 23:30:00+02", Type::timestamp), "error");
}

TEST(PostgresqlAddress, MistakesAreNotQuoted) {
  for (const char* url : {"postgresql://ann:s3cret%zz@db/shop", "postgresql://db/shop?s3cret=s3cret",
                          "postgresql://ann:s3cret@[::1/shop", "postgresql://db/shop/s3cret"}) {
    const auto made = warehouse::connect_to_postgresql(warehouse::parse_address(url).value());
    ASSERT_FALSE(made) << url;
    EXPECT_EQ(made.error().code, ErrorCode::bad_call);
    EXPECT_FALSE(made.error().message.contains("s3cret"));
  }
}

TEST(PostgresqlAddress, IdentityFollowsTheEnvironmentAndHoldsNoSecret) {
  const auto identity = [] {
    return BareWarehouse("postgresql://:s3cret@db:1/shop?sslpassword=s3cret").connection->identity();
  };
  const ScopedVariable user("PGUSER", "ann");
  const std::string anns = identity();
  EXPECT_FALSE(anns.contains("s3cret"));
  user.set("bob");
  EXPECT_NE(identity(), anns);
}

TEST(PostgresqlAddress, AnUnknownHostIsNoFaultOfTheSettings) {
  const char* report = R"(could not translate host name "db" to address: Name or service not known)";
  EXPECT_EQ(warehouse::postgresql::connection_error(report, false).error().code, ErrorCode::warehouse_unavailable);
}

// A web server waits for the end of a line, which libpq's first message lacks.
TEST(PostgresqlAddress, ConnectingEndsAtTheDeadlineOrOnCancellation) {
  const LoopbackServer silent([](const Received&) { return Served(); });
  BareWarehouse warehouse(replaced(silent.url(), "http", "postgresql") + "/shop?sslmode=require&gssencmode=disable");
  warehouse.time_limit = 200ms;
  const auto start = Clock::now();
  EXPECT_EQ(code_in(warehouse.ask("SELECT 1")), "timed_out");
  warehouse.time_limit = 60s;
  auto answer = std::async(std::launch::async, [&] { return warehouse.ask("SELECT 1"); });
  std::this_thread::sleep_for(100ms);
  warehouse.cancellation.request();
  EXPECT_EQ(code_in(answer.get()), "cancelled");
  EXPECT_LT(Clock::now() - start, 3s);
}

class Postgresql : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_running(engine)) GTEST_SKIP() << "PostgreSQL is not running";
    schema.emplace(engine, TypedTables{{"t", awkward_values()}});
    warehouse.emplace(schema->url() + "&application_name=" + schema->name());
    watcher.emplace(schema->url());
  }

  // Of the connections that `warehouse` has made.
  [[nodiscard]] std::string sessions(const std::string& what, const std::string& condition = "true") const {
    return fmt("SELECT {} FROM pg_stat_activity WHERE application_name = '{}' AND {}", what, schema->name(), condition);
  }

  bool comes_to_have(int count, const std::string& condition) {
    return watcher->comes_to_answer(sessions("count(*)", condition), std::to_string(count));
  }

  std::future<std::string> begin_to_ask(const std::string& sql) {
    return std::async(std::launch::async, [this, sql] { return warehouse->ask(sql); });
  }

  // Locks the table now, and commits the change as soon as a reader is waiting for it.
  std::future<void> write_once_awaited(const std::string& table, const std::string& change) {
    const std::string locks = fmt("FROM pg_locks WHERE relation = '{}'::regclass", table);
    const std::string script =
        fmt("BEGIN; SET statement_timeout = '30s'; LOCK {}; "
            "DO $$BEGIN WHILE NOT EXISTS (SELECT {} AND NOT granted) LOOP PERFORM pg_sleep(0.01); END LOOP; END$$; "
            "{}; COMMIT",
            table, locks, change);
    auto writer = std::async(std::launch::async, [this, script] { schema->execute(script); });
    EXPECT_TRUE(watcher->comes_to_answer("SELECT count(*) " + locks, "1"));
    return writer;
  }

  std::optional<TestSchema> schema;
  std::optional<BareWarehouse> warehouse;
  std::optional<BareWarehouse> watcher;
};

constexpr const char* sleep_long = "SELECT pg_sleep(50)::text";
constexpr const char* asleep = "wait_event = 'PgSleep'";

TEST_F(Postgresql, EveryValueComesBackAsStoredAndAsBound) {
  const Table rows = awkward_values().rows;
  EXPECT_EQ(warehouse->run({{"SELECT * FROM t ORDER BY id"}}).value().at(0), rows);
  for (const Row& row : std::span(rows).first(3))
    EXPECT_EQ(warehouse->run({{"SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9", row}}).value().at(0), Table{row});
  EXPECT_EQ(warehouse->ask("SELECT pg_typeof($1)::text, pg_typeof($2)::text, pg_typeof($3)::text, pg_typeof($4)::text",
                           {whole(1), Decimal{power_of_ten(19), 0}, Decimal{10, 1}, Timestamp{}}),
            "bigint|numeric|numeric|timestamp without time zone");
  EXPECT_EQ(warehouse->ask("SELECT 'infinity'::date, '-infinity'::timestamptz"), "9999-12-31|0001-01-01T00:00:00");
  EXPECT_EQ(warehouse->ask("SELECT moment::date FROM t WHERE id = 3"), "1969-12-31");
  const std::string long_text(std::size_t{8} << 20, 'x');
  EXPECT_TRUE(warehouse->ask("SELECT $1", {long_text}) == long_text);
}

TEST_F(Postgresql, WhatCannotBeReadOrSentIsAnError) {
  for (const char* sql :
       {"SELECT 'NaN'::numeric", "SELECT 'Infinity'::float8", "SELECT '0044-03-15 BC'::date", "SELECT ARRAY[1]"})
    EXPECT_EQ(code_in(warehouse->ask(sql)), "query_failed") << sql;
  EXPECT_EQ(code_in(warehouse->ask("SELECT $1", {std::string("a\0b", 3)})), "query_failed");
  EXPECT_EQ(warehouse->ask("SELECT words::int FROM t"), "query_failed: invalid_text_representation");
  EXPECT_EQ(warehouse->ask("SELECT 1 / (5000 - i) FROM generate_series(1, 9000) i"), "query_failed: division_by_zero");
  EXPECT_EQ(warehouse->ask("SELECT generate_series(1, 1e12::int8)"),
            "query_failed: the result has more than 500,000 rows");
  EXPECT_TRUE(comes_to_have(0, "state <> 'idle'"));
  EXPECT_EQ(warehouse->ask("SELECT count(*) FROM t"), "4");
}

TEST_F(Postgresql, NothingCanBeWritten) {
  EXPECT_EQ(warehouse->ask("DELETE FROM t"), "query_failed: read_only_sql_transaction");
  EXPECT_EQ(warehouse->ask("COMMIT; DELETE FROM t"), "query_failed: syntax_error");
  EXPECT_FALSE(warehouse->run({{"SET TRANSACTION READ WRITE"}, {"DELETE FROM t"}}));
  EXPECT_EQ(warehouse->ask("SELECT count(*) FROM t"), "4");
}

TEST_F(Postgresql, ASchemaCannotReplaceABuiltInFunction) {
  schema->execute("CREATE FUNCTION abs(bigint) RETURNS bigint RETURN 7");
  EXPECT_EQ(warehouse->ask("SELECT abs($1)", {whole(-1)}), "1");
}

TEST_F(Postgresql, StatementsShareOneSnapshot) {
  schema->execute("CREATE TABLE gate AS SELECT 1 AS open");
  auto writer = write_once_awaited("gate", "DELETE FROM t");
  const auto tables = warehouse->run({{"SELECT count(*) FROM t"}, {"SELECT * FROM gate"}, {"SELECT count(*) FROM t"}});
  writer.get();
  EXPECT_EQ(tables.value().at(0), Table{{whole(4)}});
  EXPECT_EQ(tables.value().at(2), Table{{whole(4)}});
  EXPECT_EQ(warehouse->ask("SELECT count(*) FROM t"), "0");
}

TEST_F(Postgresql, ATableReloadedUnderTheQueryDoesNotLookEmpty) {
  for (const char* reload :
       {"TRUNCATE t; INSERT INTO t (id) VALUES (1), (2)", "DROP TABLE t; CREATE TABLE t AS VALUES (1), (2)"}) {
    auto writer = write_once_awaited("t", reload);
    EXPECT_EQ(warehouse->ask("SELECT count(*) FROM t"), "2") << reload;
    writer.get();
  }
}

TEST_F(Postgresql, TheDeadlineStopsTheQueryOnTheServer) {
  warehouse->time_limit = 300ms;
  // With the server's own limit lifted, only a cancel request can stop it.
  const auto tables = warehouse->run({{"SELECT set_config('statement_timeout', '0', true)"}, {sleep_long}});
  EXPECT_EQ(tables.error().code, ErrorCode::timed_out);
  EXPECT_TRUE(comes_to_have(0, "state <> 'idle'"));
  warehouse->time_limit = 60s;
  EXPECT_EQ(warehouse->ask("SELECT current_setting('statement_timeout')::interval BETWEEN '50s' AND '60s'"), "true");
}

TEST_F(Postgresql, AShorterLimitOfTheServersOwnIsKept) {
  EXPECT_EQ(code_in(BareWarehouse(schema->url() + "&options=-cstatement_timeout%3D200").ask(sleep_long)), "timed_out");
}

TEST_F(Postgresql, CancellationStopsTheQueryOnTheServer) {
  auto answer = begin_to_ask(sleep_long);
  ASSERT_TRUE(comes_to_have(1, asleep));
  const auto start = Clock::now();
  warehouse->cancellation.request();
  EXPECT_EQ(code_in(answer.get()), "cancelled");
  EXPECT_LT(Clock::now() - start, 2s);
  EXPECT_TRUE(comes_to_have(0, "state <> 'idle'"));
  warehouse->cancellation.reset();
  EXPECT_EQ(warehouse->ask("SELECT 1"), "1");
}

TEST_F(Postgresql, ThePoolIsBoundedAndWaitingForItCanEnd) {
  std::vector<std::future<std::string>> answers;
  for (int i = 0; i < 12; ++i) answers.push_back(begin_to_ask(sleep_long));
  EXPECT_TRUE(comes_to_have(8, asleep));
  watcher->time_limit = 200ms;
  const auto own = std::exchange(watcher->connection, warehouse->connection);
  EXPECT_EQ(code_in(watcher->ask("SELECT 1")), "timed_out");
  watcher->connection = own;
  watcher->time_limit = 60s;
  EXPECT_EQ(watcher->ask(sessions("count(*)")), "8");
  warehouse->cancellation.request();
  for (auto& answer : answers) EXPECT_EQ(code_in(answer.get()), "cancelled");
  EXPECT_TRUE(comes_to_have(0, "state <> 'idle'"));
}

TEST_F(Postgresql, AConnectionIsKeptUntilItIsFoundDead) {
  const std::string process = warehouse->ask("SELECT pg_backend_pid()");
  EXPECT_EQ(warehouse->ask("SELECT pg_backend_pid()"), process);
  EXPECT_EQ(watcher->ask(sessions("state, pg_terminate_backend(pid, 5000)")), "idle|true");
  EXPECT_EQ(warehouse->ask("SELECT count(*) FROM t"), "4");
}

TEST_F(Postgresql, AQueryThatAnAdministratorEndsIsNotRunAgain) {
  EXPECT_EQ(warehouse->ask("SELECT 1"), "1");
  auto answer = begin_to_ask(sleep_long);
  ASSERT_TRUE(comes_to_have(1, asleep));
  watcher->ask(sessions("pg_terminate_backend(pid)"));
  EXPECT_EQ(code_in(answer.get()), "warehouse_unavailable");
}

TEST_F(Postgresql, ARefusalNamesItsCauseAndNoSecret) {
  const auto answer_with = [&](const char* from, const char* to) {
    const std::string answer = BareWarehouse(replaced(schema->url(), from, to)).ask("SELECT 1");
    EXPECT_EQ(code_in(answer), "warehouse_refused") << to;
    EXPECT_FALSE(answer.contains("s3cret")) << answer;
    return answer;
  };
  EXPECT_TRUE(answer_with("@", ":s3cret@").contains("user name or password"));
  EXPECT_TRUE(answer_with("/crossfoot?", "/s3cret?").contains("no such database"));
  EXPECT_TRUE(answer_with("?", "?sslmode=s3cret&").contains("not valid"));
  EXPECT_TRUE(answer_with("?", "?sslmode=require&").contains("sslmode"));

  const auto folder = ScratchFolder::inside(testing::TempDir()).value();
  const std::filesystem::path file = folder->path() / "pgpass";
  const std::string password = net::variable("PGPASSWORD");
  const ScopedVariable no_password("PGPASSWORD", std::nullopt);
  const ScopedVariable pass_file("PGPASSFILE", file.string());
  EXPECT_TRUE(answer_with("?", "?").contains("wants a password"));
  std::ofstream(file) << "*:*:*:crossfoot:" << password << "\n";
  std::filesystem::permissions(file, std::filesystem::perms::owner_read);
  EXPECT_EQ(BareWarehouse(schema->url()).ask("SELECT 1"), "1");
}

TEST_F(Postgresql, AServiceFileCanGiveTheAddress) {
  const auto folder = ScratchFolder::inside(testing::TempDir()).value();
  const std::string file = folder->path() / "services";
  std::ofstream(file) << "[shop]\nuser=crossfoot\nhost="
                      << replaced(net::variable("CROSSFOOT_TEST_POSTGRESQL"), ":", "\nport=") << "\n";
  const ScopedVariable services("PGSERVICEFILE", file);
  EXPECT_EQ(BareWarehouse("postgresql://?service=shop&schema=" + schema->name()).ask("SELECT count(*) FROM t"), "4");
  EXPECT_TRUE(BareWarehouse(schema->url() + "&service=absent").ask("SELECT 1").contains("service file"));
}

TEST_F(Postgresql, TheCatalogSaysHowEachTypeIsRead) {
  schema->execute(R"(
    CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN price AS numeric(9, 2); CREATE DOMAIN net_price AS price;
    CREATE TYPE int4 AS (part text);
    CREATE TABLE "Odd ""name" (a int2 NOT NULL, b net_price, c money, d float4, e varchar(3), f char(2), g uuid, h mood,
      i inet, j jsonb, k int[], l interval, gone int); ALTER TABLE "Odd ""name" DROP gone)");
  schema->execute(fmt(R"(ALTER TABLE "Odd ""name" ADD m {}.int4)", schema->name()));
  const auto catalog = warehouse->catalog();
  EXPECT_EQ(
      outline_of(catalog),
      "Odd \"name: a integer, b decimal, c decimal by cast, d real through text, e text, "
      "f text by cast, g text by cast, h text by cast, i text by cast, j unknown, k unknown, l unknown, m unknown\n"
      "t: id integer, flag boolean, whole integer, exact decimal, inexact real, words text, day date, "
      "clock timestamp, moment instant");
  EXPECT_EQ(catalog.value().tables.at(1).path, (Strings{schema->name(), "t"}));
  EXPECT_EQ(warehouse->ask(fmt(R"(SELECT lower('É' COLLATE "{}"))", catalog->case_collation)), "é");
}

TEST_F(Postgresql, TheCatalogHasEachRowOnceAndOnlyKeysThatHold) {
  schema->execute(R"(
    DROP TABLE t;
    CREATE TABLE shops (id int PRIMARY KEY) PARTITION BY RANGE (id);
    CREATE TABLE shops_1 PARTITION OF shops FOR VALUES FROM (0) TO (9);
    CREATE TABLE sales (shop int REFERENCES shops, line int, unchecked int, PRIMARY KEY (shop, line));
    ALTER TABLE sales ADD FOREIGN KEY (unchecked) REFERENCES shops NOT VALID;
    CREATE TABLE animals (id int PRIMARY KEY); CREATE TABLE birds () INHERITS (animals);
    CREATE VIEW seen AS SELECT id FROM shops; CREATE MATERIALIZED VIEW kept AS SELECT id FROM shops;
    CREATE MATERIALIZED VIEW unfilled AS SELECT id FROM shops WITH NO DATA)");
  EXPECT_EQ(outline_of(warehouse->catalog()),
            "animals: id integer\nbirds: id integer\nkept: id integer\n"
            "sales: shop integer, line integer, unchecked integer, shop to shops.id\n"
            "seen: id integer\nshops: id integer, key id");
  EXPECT_EQ(outline_of(warehouse->catalog({"shops_1", "seen"})), "seen: id integer\nshops_1: id integer, key id");
}

TEST_F(Postgresql, TheCatalogHasOnlyWhatTheUserMayRead) {
  const std::string role = schema->name();
  schema->execute(
      fmt("CREATE ROLE {0} LOGIN PASSWORD 'a/b'; GRANT USAGE ON SCHEMA {0} TO {0}; CREATE TABLE closed (a int); "
          "GRANT SELECT (id) ON t TO {0}",
          role));
  // With no ?schema=, the default is the one named after the user.
  const std::string url = replaced(schema->url(), "crossfoot@", role + ":a%2Fb@");
  BareWarehouse limited(url.substr(0, url.find('?')));
  EXPECT_EQ(outline_of(limited.catalog()), "t: id integer");
  EXPECT_EQ(limited.ask("SELECT count(id) FROM t"), "4");
  EXPECT_EQ(code_in(limited.ask("SELECT words FROM t")), "warehouse_refused");
  schema->execute(fmt("DROP OWNED BY {0}; DROP ROLE {0}", role));
}

TEST_F(Postgresql, TheCatalogExplainsWhatItCannotList) {
  EXPECT_TRUE(outline_of(warehouse->catalog({"t", "absent"})).contains("has no table absent"));
  EXPECT_TRUE(outline_of(BareWarehouse(schema->url() + "_absent").catalog()).contains("does not exist"));
  schema->execute("DO $$BEGIN FOR i IN 1..500 LOOP EXECUTE format('CREATE VIEW v%s AS SELECT 1', i); END LOOP; END$$");
  EXPECT_TRUE(outline_of(warehouse->catalog()).contains("?tables=a,b"));
  EXPECT_EQ(warehouse->catalog({"v99"}).value().tables.size(), 1);
}

using OutagePostgresql = Postgresql;

TEST_F(OutagePostgresql, AKilledServerGivesNoRowsAndIsUsedAgainOnceBack) {
  // Megabytes of rows have been sent by the time that the second of these sleeps.
  for (const char* sql :
       {sleep_long,
        "SELECT repeat('x', 999), CASE i WHEN 5000 THEN pg_sleep(50)::text END FROM generate_series(1, 9000) i"}) {
    auto answer = begin_to_ask(sql);
    ASSERT_TRUE(comes_to_have(1, asleep));
    {
      const Outage outage(engine);
      EXPECT_TRUE(answer.get().starts_with("warehouse_unavailable: The connection to PostgreSQL was lost"));
      EXPECT_TRUE(warehouse->ask("SELECT 1").starts_with("warehouse_unavailable: PostgreSQL cannot be reached"));
    }
    EXPECT_EQ(warehouse->ask("SELECT count(*) FROM t"), "4");
    EXPECT_EQ(watcher->ask("SELECT count(*) FROM t"), "4");
  }
}

}  // namespace
}  // namespace crossfoot::test
