#include <algorithm>
#include <future>
#include <thread>

#include "support/engine.h"

namespace crossfoot::test {
namespace {

using namespace std::chrono_literals;

const Engine& engine() {
  static const Engine made({{"t.csv", "k,x\na,1\nb,2\n"}, {"secret.csv", "s\n1\n"}});
  return made;
}

Result<sql::GuardedStatement> guard(const std::string& text) {
  return sql::guard({text}, *engine().source.backend, {"t"});
}

TEST(Guard, AllowsOneSelectOverListedTables) {
  EXPECT_TRUE(guard(
      "WITH _a AS (SELECT t.k, sum(t.x) AS x_1 FROM t GROUP BY 1) SELECT _a.k FROM _a UNION ALL SELECT t.k FROM t"));
}

TEST(Guard, RefusesEverythingElse) {
  for (const char* text : {"DROP TABLE t",
                           "SELECT 1 FROM t; SELECT 2 FROM t",
                           "CREATE TEMP MACRO sum(x) AS 42",
                           "INSERT INTO t VALUES ('c', 3)",
                           "SET threads = 1",
                           "COPY t TO 'out.csv'",
                           "DESCRIBE t",
                           "SUMMARIZE t",
                           "PIVOT t ON k",
                           "not sql",
                           "",
                           "SELECT * FROM t",
                           "SELECT secret.s FROM secret",
                           "SELECT 1 FROM 'secret.csv'",
                           "SELECT 1 FROM read_csv('secret.csv')",
                           "SELECT 1 FROM duckdb_settings()",
                           "SELECT 1 FROM query('FROM secret')",
                           "SELECT 1 FROM information_schema.tables",
                           "SELECT 1 FROM other.t",
                           "SELECT current_setting('threads') FROM t",
                           "SELECT current_user FROM t",
                           "SELECT (SELECT secret.s FROM secret) FROM t",
                           "SELECT 1 FROM t WHERE t.x IN (SELECT secret.s FROM secret)",
                           "SELECT 1 FROM t LEFT JOIN secret ON TRUE",
                           "SELECT 1 FROM t UNION ALL SELECT 1 FROM t UNION ALL SELECT 1 FROM secret",
                           "SELECT 1 FROM t ORDER BY (SELECT 1 FROM secret)",
                           "SELECT sum(t.x) FILTER (WHERE random() > 0) FROM t",
                           "SELECT lag(t.x) OVER () FROM t",
                           "WITH secret AS (SELECT 1 FROM secret) SELECT 1 FROM secret",
                           "SELECT 1 FROM (WITH secret AS (SELECT 1 FROM t) SELECT 1 FROM secret) AS a, secret",
                           "WITH RECURSIVE r AS (SELECT 1 FROM t UNION ALL SELECT 1 FROM r) SELECT 1 FROM r",
                           "SELECT 1 FROM generate_series(1, (SELECT 1 FROM secret))"}) {
    const auto guarded = guard(text);
    ASSERT_FALSE(guarded) << text;
    EXPECT_EQ(guarded.error().code, ErrorCode::guard_refused) << text;
  }
}

// Stands for a guard that has been fooled, to show what still holds behind it.
struct Gullible final : sql::Parser {
  [[nodiscard]] Result<std::string> parse(std::string_view) const override {
    return engine().source.backend->parse("SELECT 1 FROM t");
  }
};

Result<std::vector<Table>> run_unguarded(const std::string& text, std::chrono::milliseconds limit = 60s,
                                         const Cancellation& cancellation = {}) {
  const auto statement = must(sql::guard({text}, Gullible(), {"t"}));
  return engine().source.backend->run({{statement}}, limit, cancellation);
}

TEST(Backend, CannotWriteOrReachFilesEvenPastTheGuard) {
  EXPECT_HAS(run_unguarded("DELETE FROM t").error().message, "read-only");
  EXPECT_HAS(run_unguarded("DROP TABLE t").error().message, "read-only");
  EXPECT_HAS(run_unguarded(fmt("SELECT count(*) FROM read_csv('{}')", (engine().sandbox.data() / "t.csv").string()))
                 .error()
                 .message,
             "disabled by configuration");
  EXPECT_HAS(run_unguarded("SET enable_external_access = true").error().message, "locked");
  EXPECT_EQ(flat(must(run_unguarded("SELECT sum(x) FROM t")).front()), "3");
}

constexpr auto endless = "SELECT count(*) FROM range(100000000000000) AS r(n) WHERE n % 7 = 9";

TEST(Backend, StopsAtTheTimeLimitAndCarriesOn) {
  EXPECT_EQ(run_unguarded(endless, 50ms).error().code, ErrorCode::timed_out);
  EXPECT_EQ(flat(must(run_unguarded("SELECT count(*) FROM t")).front()), "2");
}

TEST(Backend, CanBeCancelledBeforeOrDuringAQuery) {
  Cancellation cancellation;
  auto running = std::async(std::launch::async, [&] { return run_unguarded(endless, 600s, cancellation); });
  std::this_thread::sleep_for(50ms);
  cancellation.request();
  EXPECT_EQ(running.get().error().code, ErrorCode::cancelled);
  EXPECT_EQ(run_unguarded("SELECT 1", 60s, cancellation).error().code, ErrorCode::cancelled);
  EXPECT_EQ(sample().ask("total revenue", workflow::Depth::answer, cancellation).status(), workflow::Status::degraded);
}

TEST(Gateway, BindsLiteralsSoThatTheyNeverChangeTheSql) {
  const auto with_text = [](const std::string& text) {
    const plan::Call call{.measures = {{plan::Aggregate{plan::Function::count, "t"}}},
                          .where = {plan::InSet{{"t.k"}, {text}}}};
    return must(engine().gateway.run(must(engine().approve({{call}})), {}));
  };
  const plan::Evidence hostile = with_text("a' OR '1'='1'; DROP TABLE t; --");
  EXPECT_EQ(hostile.queries.front().sql, with_text("a").queries.front().sql);
  EXPECT_EQ(hostile.groups.front().figures, Row{whole(0)});
}

TEST(Gateway, RefusesAPlanApprovedUnderAnotherPolicy) {
  const plan::Plan plan = engine().plan_for("total x").plan();
  EXPECT_EQ(engine()
                .gateway.run(must(plan::approve(plan, engine().source.model, {.show_personal = true}, now)), {})
                .error()
                .code,
            ErrorCode::guard_refused);
}

TEST(Gateway, GivesParallelQuestionsTheAnswersOfOneAtATime) {
  const Strings questions{"revenue by region",           "top 3 products by cost", "monthly quantity",
                          "number of orders by channel", "median seats",           "delivery fee by status"};
  std::vector<std::future<std::string>> answers;
  for (std::size_t i = 0; i < 5 * questions.size(); ++i)
    answers.push_back(
        std::async(std::launch::async, [&, i] { return answer(sample(), questions[i % questions.size()]); }));
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const std::string parallel = answers[i].get();
    EXPECT_EQ(parallel, answer(sample(), questions[i % questions.size()]));
    EXPECT_TRUE(std::ranges::any_of(parallel, is_digit));
  }
}

}  // namespace
}  // namespace crossfoot::test
