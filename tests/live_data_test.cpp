// Whole turns on a warehouse, whose data changes and whose servers fail while Crossfoot is open.
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "net/environment.h"
#include "support/placed.h"
#include "support/program.h"
#include "workflow/conversation.h"

namespace crossfoot::test {
namespace {

using namespace std::chrono_literals;
using workflow::Session;
using workflow::Status;

const Files sales{{"sales.csv",
                   "sale_id,sold_on,shop_id,currency,amount\n"
                   "1,2026-01-10,1,EUR,10.50\n2,2026-02-10,2,EUR,20.00\n3,2026-02-28,1,EUR,1.00\n"},
                  {"shops.csv", "shop_id,region\n1,North\n2,South\n"}};

class LiveData : public InEachPlace {
 protected:
  void SetUp() override {
    InEachPlace::SetUp();
    if (!IsSkipped()) placed.emplace(sandbox.options(), GetParam());
  }
  [[nodiscard]] Session open() const { return must(Session::open(placed->options)); }
  void insert(const std::string& table, const std::string& row) const {
    placed->schema->execute(fmt("INSERT INTO {} VALUES ({})", table, row));
  }

  Sandbox sandbox{sales};
  std::optional<Placed> placed;
};
RUN_IN_EACH_WAREHOUSE(LiveData);

TEST_P(LiveData, RowsPastTheProfilesLastDayAreCounted) {
  const Session session = open();
  const std::string question = "running total of amount by month";
  EXPECT_EQ(answer(session, question), "2026-01-01 10.5; 2026-02-01 31.5");
  insert("sales", "4, DATE '2026-04-30', 2, 'EUR', 100");
  EXPECT_EQ(answer(session, question), "2026-01-01 10.5; 2026-02-01 31.5; 2026-03-01 31.5; 2026-04-01 131.5");
  // And so by a new process, which starts from the cached profile.
  insert("sales", "5, DATE '2025-12-01', 2, 'EUR', 1000");
  EXPECT_EQ(answer(open(), question),
            "2025-12-01 1000; 2026-01-01 1010.5; 2026-02-01 1031.5; 2026-03-01 1031.5; 2026-04-01 1131.5");
}

TEST_P(LiveData, ASecondCurrencyIsNeverAddedToTheFirst) {
  const Session session = open();
  EXPECT_EQ(answer(session, "total amount"), "31.5");
  insert("sales", "4, DATE '2026-02-01', 2, 'JPY', 5000");
  EXPECT_EQ(answer(session, "total amount"), "JPY 5000; EUR 31.5");
}

TEST_P(LiveData, AKeyThatComesToRepeatMultipliesNothing) {
  const Session session = open();
  EXPECT_EQ(answer(session, "amount by region"), "South 20; North 11.5");
  // The count of rows does not show it.
  placed->schema->execute("DROP TABLE shops");
  placed->schema->execute("CREATE TABLE shops AS SELECT 1 AS shop_id, 'North' AS region UNION ALL SELECT 1, 'North'");
  const workflow::Turn turn = ask(session, "amount by region");
  EXPECT_EQ(turn.status(), Status::degraded);
  EXPECT_HAS(turn.text(), "failed the cross-foot check");
}

TEST_P(LiveData, SpellingsOfALabelAreOneAndABlankIsMissing) {
  insert("shops", "3, 'north '), (4, 'North'), (5, ''");
  EXPECT_EQ(answer(open(), "number of shops by region"), "North 3; South 1; - 1");
}

TEST_P(LiveData, AReceiptHasNoNameThatItsAnswerWithholds) {
  placed->schema->execute(
      "CREATE TABLE tips AS SELECT 'Maria Quist' AS customer_name, 'Bar' AS place, 3 AS amount_paid UNION ALL "
      "SELECT 'MARIA QUIST', 'BAR', 4 UNION ALL SELECT 'Omar Quist', 'Bar', 5");
  const workflow::Turn turn = ask(open(), "top 1 customer by amount paid in Bar");
  ASSERT_EQ(turn.status(), Status::answered) << turn.text();
  EXPECT_HAS(outcome(turn), " 7");
  std::string parameters;
  for (const plan::Query& query : turn.planned()->queries) parameters += flat({query.parameters});
  EXPECT_HAS(parameters, "BAR");
  EXPECT_LACKS(lowercase(parameters), "quist");
}

TEST_P(LiveData, WhatCannotBeExpressedExactlyIsRefused) {
  sandbox.write("../model.yaml", "version: 1\nentities: {sales: {fields: {tag: {expression: \"'n' || amount\"}}}}\n");
  placed->options.model_file = sandbox.data() / "../model.yaml";
  EXPECT_EQ(Session::open(placed->options).error().code, ErrorCode::not_expressible);
}

class LivePostgresql : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_running(backend::Engine::postgresql)) GTEST_SKIP() << "postgresql is not running: use ./dev test all";
    placed.emplace(sandbox.options(), backend::Engine::postgresql);
  }
  [[nodiscard]] Session open() const { return must(Session::open(placed->options)); }
  void execute(const std::string& sql) const { placed->schema->execute(sql); }
  [[nodiscard]] Exit call(const std::string& command, const std::string& url, const std::string& rest = "") const {
    return run(sandbox, fmt("{} --data '{}' {}", command, url, rest), "", "PGPASSWORD=" + password);
  }

  Sandbox sandbox{sales};
  std::optional<Placed> placed;
  std::string password = net::variable("PGPASSWORD");
};

TEST_F(LivePostgresql, AnyNameAndTypeOfColumnIsRead) {
  execute("CREATE TYPE mood AS ENUM ('Calm', 'Busy')");
  execute(
      R"(CREATE TABLE "Visit ""Log""; --" ("Mood" mood, "Tip" money, "Dwell Rate" real, "Größe" numeric, notes jsonb, "What the visitor said of the shop when asked at the door, again" int2))");
  execute(
      R"(INSERT INTO "Visit ""Log""; --" VALUES ('Calm', 1.25, 0.1, 'NaN', '{}', 30000), ('Calm', 2, 'Infinity', 2.5, '[]', 30000))");
  const Session session = open();
  EXPECT_EQ(answer(session, "total tip by mood"), "Calm 3.25");
  EXPECT_EQ(answer(session, "maximum dwell rate"), "0.1");
  EXPECT_EQ(answer(session, "total größe"), "2.5");
  EXPECT_HAS(changes(session), "notes: left out, because its type is jsonb.");
}

TEST_F(LivePostgresql, ALargeTableIsKnownBeyondItsSample) {
  execute(
      "CREATE TABLE calls AS SELECT i AS call_id, 1 + i % 2 AS shop_id, CASE WHEN i > 149990 THEN 'Rare' ELSE 'Usual' "
      "END AS kind, "
      "'ref' || i AS reference, DATE '2025-01-01' + i / 1000 AS called_on FROM generate_series(1, 150000) i");
  const Session session = open();
  EXPECT_EQ(session.model().entity("calls").key, "calls.call_id");
  EXPECT_EQ(answer(session, "number of Rare calls by region"), "North 5; South 5");
  EXPECT_EQ(answer(session, "number of calls where reference is ref149999"), "1");
  EXPECT_EQ(session.model().field("calls.called_on").max, Value(*Date::of(2025, 5, 31)));
}

TEST_F(LivePostgresql, WhatTheProfileNoLongerSaysIsNeverReliedOn) {
  execute(
      "CREATE TABLE orders AS SELECT i AS order_id, 'USD' AS currency, 'Web' AS channel, DATE '2026-01-01' AS "
      "order_date, DATE '2026-01-02' AS shipped_date FROM generate_series(1, 100001) i");
  execute(
      "CREATE TABLE order_lines AS SELECT 1 + i % 2 AS order_id, 10 AS revenue, 'Tea' AS kind FROM generate_series(1, "
      "4) i");
  execute("CREATE TABLE order_payments AS SELECT i AS order_id, 10 AS paid_amount FROM generate_series(1, 3) i");
  const Session session = open();
  for (const auto& [change, question, figures] : std::initializer_list<std::array<const char*, 3>>{
           {"INSERT INTO orders VALUES (0, 'USD', 'Web', '2026-01-01', NULL)", "how many orders were shipped",
            "100001"},
           {"INSERT INTO order_payments VALUES (1, 7)", "total paid amount", "37"},
           {"UPDATE order_lines SET kind = 'tea' WHERE order_id = 1", "total revenue for Tea", "40"},
           {"UPDATE orders SET currency = 'JPY' WHERE order_id = 1", "total revenue", "JPY 20; USD 20"}}) {
    execute(change);
    EXPECT_EQ(answer(session, question), figures) << question;
  }
  execute("ALTER TABLE order_payments DROP paid_amount");
  EXPECT_EQ(answer(session, "total paid amount"), "UNRESOLVED");
}

TEST_F(LivePostgresql, ALargeTableGivesWhatAFreshProfileWould) {
  execute(
      "CREATE TABLE trips AS SELECT i AS trip_id, 'Oslo' AS city, 'Gate ' || chr(97 + i % 20) || chr(97 + i / 20 % 10) "
      "AS stop, 'Done' AS status, DATE '2026-01-01' + i % 2 * 31 AS taken_on, 2 AS fare, nullif(least(i, 2), 1) AS "
      "discount "
      "FROM generate_series(1, 100400) i");
  const Session session = open();
  for (const auto& [change, question, figures] : std::initializer_list<std::array<const char*, 3>>{
           {"city = 'OSLO' WHERE trip_id = 1", "total fare in Oslo", "200800"},
           {"city = ' oslo' WHERE trip_id = 2", "total fare in Oslo in January 2026", "100400"},
           {"stop = 'GATE AA' WHERE trip_id = 200", "number of trips where stop is Gate aa", "502"},
           {"discount = 3 WHERE trip_id = 3", "number of trips with a discount", "100399"},
           {"discount = 0 WHERE trip_id = 3", "number of trips with a discount", "AMBIGUOUS"},
           {"city = NULL WHERE trip_id <= 4", "number of trips with no city", "4"}}) {
    execute(fmt("UPDATE trips SET {}", change));
    EXPECT_EQ(answer(session, question), figures) << question;
  }
  execute("UPDATE trips SET status = 'Cancelled' WHERE trip_id <= 1004");
  EXPECT_HAS(ask(session, "total fare").text(), "2,008");
}

TEST_F(LivePostgresql, TheProfileOfALargeTableIsCheckedOnlyInThePeriodAskedFor) {
  execute(
      "CREATE TABLE stays AS SELECT 'Oslo' AS city, DATE '2026-01-01' + i % 3 * 31 AS began_on, 2 AS fee FROM "
      "generate_series(1, 100002) i");
  const Session session = open();
  execute("INSERT INTO stays VALUES ('OSLO', '2026-02-01', 5)");
  EXPECT_EQ(answer(session, "total fee in Oslo in January 2026"), "66668");
  EXPECT_EQ(session.model().entity("stays").rows, 100002);
  EXPECT_EQ(answer(session, "total fee in Oslo in February 2026"), "66673");
}

TEST_F(LivePostgresql, ABalanceThatIsLoadedTwiceIsNotDoubled) {
  execute(
      "CREATE TABLE balances AS SELECT i AS account_id, DATE '2026-01-31' AS closed_on, 1 AS held FROM "
      "generate_series(1, 100001) i");
  sandbox.write(
      "../model.yaml",
      "version: 1\nmetrics: {funds: {expression: sum(balances.held), snapshot: {take: last, per: [account_id]}}}\n");
  placed->options.model_file = sandbox.data() / "../model.yaml";
  const Session session = open();
  EXPECT_EQ(answer(session, "funds"), "100001");
  execute("INSERT INTO balances VALUES (1, '2026-01-31', 1)");
  EXPECT_HAS(ask(session, "funds").text(), "their balances would be added up");
  execute("DELETE FROM balances WHERE account_id = 1");
  EXPECT_EQ(answer(open(), "funds"), "100000");
}

TEST_F(LivePostgresql, AStocktakeThatIsAddedLaterIsNotAddedToItsMonth) {
  execute(
      "CREATE TABLE staffing AS SELECT DATE '2026-01-31' + i % 3 * 28 AS snapshot_date, 1 AS headcount FROM "
      "generate_series(1, 100002) i");
  const Session session = open();
  EXPECT_EQ(answer(session, "headcount in February 2026"), "33334");
  execute("INSERT INTO staffing VALUES ('2026-02-14', 5)");
  EXPECT_EQ(answer(session, "headcount in February 2026"), "AMBIGUOUS");
}

TEST_F(LivePostgresql, DeclaredKeysMatchAsTheyDoInSql) {
  execute(
      "CREATE TABLE depots (depot_code char(6) PRIMARY KEY, zone text); INSERT INTO depots VALUES ('aB', 'East'), "
      "('Ab', 'West')");
  execute(
      "CREATE TABLE loads (depot_code varchar REFERENCES depots, weight numeric); INSERT INTO loads VALUES ('aB ', 4), "
      "('Ab', 2), ('Ab', 'Infinity')");
  EXPECT_EQ(answer(open(), "total weight by zone"), "East 4; West 2");
}

TEST_F(LivePostgresql, AnAnswerIsKeptOnlyWithinItsPlansFreshness) {
  const Session session = open();
  plan::Plan plan = ask(session, "total amount").planned()->plan.plan();
  execute("UPDATE sales SET amount = 1");
  EXPECT_EQ(outcome(must(session.run(plan, {}))), "3");
  plan.limits.freshness_seconds = 365 * 86'400;
  EXPECT_EQ(outcome(must(session.run(plan, {}))), "3");
  execute("UPDATE sales SET amount = 2");
  EXPECT_TRUE(must(session.run(plan, {})).is_from_cache);
  EXPECT_EQ(answer(session, "total amount"), "6");
}

TEST_F(LivePostgresql, AnswerAndControlTotalAgreeWhileRowsArrive) {
  const Session session = open();
  const std::jthread writer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) execute("INSERT INTO sales SELECT 9, DATE '2026-02-01', 1, 'EUR', 1");
  });
  std::set<std::string> seen;
  for (int round = 0; round < 300 && seen.size() < 25; ++round) {
    const workflow::Turn turn = ask(session, "amount by region");
    ASSERT_EQ(turn.status(), Status::answered) << turn.text();
    seen.insert(outcome(turn));
  }
  EXPECT_GT(seen.size(), 3);
}

TEST_F(LivePostgresql, ATableThatCannotBeProfiledIsNamedAndTheOthersAnswer) {
  execute("CREATE VIEW refunds AS SELECT 5 AS credit FROM pg_sleep(20)");
  placed->options.time_limit = 1500ms;
  const Session session = open();
  const workflow::Turn turn = ask(session, "total credit");
  EXPECT_EQ(turn.status(), Status::degraded);
  EXPECT_HAS(turn.text(), "The table refunds could not be profiled.");
  EXPECT_EQ(answer(session, "total amount"), "31.5");
}

TEST_F(LivePostgresql, AValueThatCannotBeLookedUpIsNotTakenForUnknown) {
  execute(
      "CREATE TABLE parts AS SELECT 'Bolt' || chr(97 + i % 26) || i AS title, 2 AS weight FROM generate_series(1, "
      "6000) i");
  placed->options.time_limit = 3s;
  const Session session = open();
  const std::string question = "total weight where title is Boltb1";
  EXPECT_EQ(answer(session, question), "2");
  execute("CREATE VIEW slow AS SELECT parts.* FROM parts, pg_sleep(9)");
  execute("ALTER TABLE parts RENAME TO gone; ALTER VIEW slow RENAME TO parts");
  EXPECT_EQ(ask(session, question).status(), Status::degraded);
}

TEST_F(LivePostgresql, APasswordIsNeverShownOrStored) {
  const std::string url = replaced(placed->schema->url(), "crossfoot@", "crossfoot:" + password + "@");
  EXPECT_HAS(url, password);
  std::string all;
  for (const auto& [command, rest, status] : {std::tuple("ask", "--json --save-as kept 'total amount'", 0),
                                              {"describe", "", 0},
                                              {"check", "", 2},
                                              {"init", "", 0},
                                              {"reports list", "--json", 0}}) {
    const Exit exit = call(command, url, rest);
    EXPECT_EQ(exit.status, status) << command << exit.err;
    all += exit.out + exit.err;
  }
  for (const std::string& wrong : {replaced(url, password, password + "x"), replaced(url, password, "/" + password),
                                   replaced(url, "postgresql", "mysql"), url + "&sslmod=" + password, "jdbc:" + url,
                                   "host=db password=" + password}) {
    const Exit exit = call("ask", wrong, "'total amount'");
    EXPECT_EQ(exit.status, 2);
    all += exit.out + exit.err;
  }
  // The model file that `init` wrote leads back to the warehouse.
  EXPECT_HAS(call("ask", "crossfoot.yaml", "'total amount'").out, "31.5");
  for (const fs::path& folder : {sandbox.home(), sandbox.data()}) {
    for (const auto& entry : fs::recursive_directory_iterator(folder))
      all += entry.is_regular_file() ? read_file(entry) : "";
  }
  EXPECT_LACKS(all, password);
  for (const auto& entry : fs::directory_iterator(sandbox.home() / "cache/warehouses"))
    EXPECT_EQ(entry.status().permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(LivePostgresql, ASpoiltCacheOnlyCostsTime) {
  ASSERT_EQ(answer(open(), "amount in North"), "11.5");
  for (const auto& entry : fs::directory_iterator(sandbox.home() / "cache/warehouses")) {
    const std::string text = replaced(read_file(entry), "North", "Norse");
    sandbox.write(fs::relative(entry, sandbox.data()), text.substr(0, text.size() - 9));
  }
  EXPECT_EQ(answer(open(), "amount in North"), "11.5");
}

using OutageTurns = InEachPlace;
INSTANTIATE_TEST_SUITE_P(, OutageTurns,
                         testing::Values(Place(backend::Engine::postgresql), Place(backend::Engine::trino)),
                         place_name);

TEST_P(OutageTurns, PublishNothingAndTheConversationGoesOn) {
  const bool is_trino = GetParam() == backend::Engine::trino;
  const TestSchema schema(*GetParam(), {}, TestSchema::Storage::files);
  const auto define = [&](const std::string& rows) {
    schema.execute(
        "CREATE OR REPLACE VIEW sales AS SELECT CAST(kind AS varchar) AS kind, CAST(n AS bigint) AS amount FROM " +
        rows);
  };
  const std::string few = "(VALUES ('Tea', 2), ('Jam', 3)) AS t(kind, n)";
  define(few);
  const Sandbox sandbox;
  const workflow::SessionOptions options = sandbox.options(schema.url());
  workflow::Conversation chat(must(Session::open(options)));
  define(is_trino ? "(SELECT 'Tea', quantity FROM tpch.sf1000.lineitem) AS t(kind, n)"
                  : "(SELECT 'Tea', 1 FROM pg_sleep(50)) AS t(kind, n)");
  auto asked = std::async(std::launch::async, [&] { return must(chat.say("amount by kind", {})); });
  ASSERT_EQ(asked.wait_for(3s), std::future_status::timeout);
  {
    const Outage outage(*GetParam());
    const workflow::Turn turn = asked.get();
    EXPECT_EQ(turn.status(), Status::degraded);
    EXPECT_HAS(turn.text(), is_trino ? "Trino lost a worker" : "The connection to PostgreSQL was lost");
    if (!is_trino) {
      // From the cached catalog and profile.
      EXPECT_HAS(ask(must(Session::open(options)), "total amount").text(), "PostgreSQL cannot be reached");
      EXPECT_EQ(run(Sandbox(), fmt("ask --data '{}' 'total amount'", schema.url())).status, 3);
    }
  }
  define(few);
  EXPECT_EQ(outcome(must(chat.say("only Jam", {}))), "Jam 3");
}

}  // namespace
}  // namespace crossfoot::test
