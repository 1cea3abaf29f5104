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

// Names are written in backticks here.
Result<sql::GuardedStatement> guard(const std::string& text) { return sql::guard({replaced(text, "`", "\"")}, {"t"}); }

TEST(Guard, AllowsOneSelectOverListedTables) {
  for (const char* text :
       {"WITH `_a` AS (SELECT `t`.`k`, sum(`t`.`x`) AS `x_1` FROM `t` GROUP BY 1) SELECT `_a`.`k` FROM `_a` UNION ALL "
        "SELECT `t`.`k` FROM `t`",
        "SELECT count(*) * 2 AS `n_1` FROM `t` WHERE `t`.`x` IS NOT DISTINCT FROM $1 ORDER BY `n_1`",
        "SELECT `t`.`a``; DROP TABLE t; --` FROM `t`"})
    EXPECT_TRUE(guard(text)) << text;
}

TEST(Guard, RefusesEverythingElse) {
  for (const char* text :
       {"DROP TABLE `t`",
        "SELECT 1 FROM `t`; SELECT 2 FROM `t`",
        "CREATE TEMP MACRO sum(`x`) AS 42",
        "INSERT INTO `t` VALUES ($1, 3)",
        "WITH `a` AS (SELECT 1 FROM `t`) DELETE FROM `t`",
        "SET `threads` = 1",
        "COPY `t` TO `out.csv`",
        "DESCRIBE `t`",
        "SUMMARIZE `t`",
        "PIVOT `t` ON `k`",
        "not sql",
        "",
        "SELECT 1 FROM t",
        "SELECT 1 FROM `t` -- note",
        "SELECT $$text$$ FROM `t`",
        "SELECT '^a' FROM `t`",
        "SELECT * FROM `t`",
        "SELECT (*) FROM `t`",
        "SELECT DISTINCT ON (1) * FROM `t`",
        "SELECT `t` FROM `t`",
        "FROM `t`",
        "SELECT 1 FROM `t` UNION ALL FROM `t`",
        "SELECT (FROM `secret` AS `s`) FROM `t`",
        "WITH `a` AS (FROM `secret1`) SELECT 1 FROM `a`",
        "SELECT `secret`.`s` FROM `secret`",
        "SELECT 1 FROM 'secret.csv'",
        "SELECT 1 FROM `secret.csv`",
        "SELECT 1 FROM read_csv($1)",
        "SELECT 1 FROM `read_csv`($1)",
        "SELECT 1 FROM `t`($1)",
        "SELECT 1 FROM duckdb_settings()",
        "SELECT 1 FROM query($1)",
        "SELECT 1 FROM `information_schema`.`tables`",
        "SELECT 1 FROM `other`.`t`",
        "SELECT 1 FROM `t`.`other`",
        "SELECT current_setting($1) FROM `t`",
        "SELECT `current_setting`($1) FROM `t`",
        "SELECT `t`.`k`.`current_setting`() FROM `t`",
        "SELECT current_user FROM `t`",
        "SELECT `current_user` FROM `t`",
        "SELECT `current_user` AS `a_1` FROM `t`",
        "SELECT 1 FROM `t` WHERE $1 IS DISTINCT FROM `current_user`",
        "SELECT (SELECT `secret`.`s` FROM `secret`) FROM `t`",
        "SELECT 1 FROM `t` WHERE `t`.`x` IN (SELECT `secret`.`s` FROM `secret`)",
        "SELECT 1 FROM `t` LEFT JOIN `secret` ON TRUE",
        "SELECT 1 FROM `t`, `secret1`",
        "SELECT 1 FROM `t` UNION ALL SELECT 1 FROM `t` UNION ALL SELECT 1 FROM `secret`",
        "SELECT 1 FROM `t` ORDER BY (SELECT 1 FROM `secret`)",
        "SELECT sum(`t`.`x`) FILTER (WHERE random() > 0) FROM `t`",
        "SELECT lag(`t`.`x`) OVER () FROM `t`",
        "WITH `secret` AS (SELECT 1 FROM `secret`) SELECT 1 FROM `secret`",
        "SELECT 1 FROM (WITH `secret` AS (SELECT 1 FROM `t`) SELECT 1 FROM `secret`) AS `a` CROSS JOIN `secret`",
        "WITH RECURSIVE `r` AS (SELECT 1 FROM `t` UNION ALL SELECT 1 FROM `r`) SELECT 1 FROM `r`",
        "SELECT 1 FROM generate_series(1, (SELECT 1 FROM `secret`))"}) {
    const auto guarded = guard(text);
    ASSERT_FALSE(guarded) << text;
    EXPECT_EQ(guarded.error().code, ErrorCode::guard_refused) << text;
  }
}

TEST(Guard, AllowsEverySpellingOfTheDialect) {
  const sql::Dialect& dialect = sql::duckdb_dialect();
  const auto expect_allowed = [](std::string pattern) {
    for (const char* slot : {"{0}", "{1}", "{2}", "{*}"}) pattern = replaced(pattern, slot, "$1");
    EXPECT_TRUE(guard("SELECT " + pattern + " FROM `t`")) << pattern;
  };
  for (const auto& [op, pattern] : dialect.ops) expect_allowed(pattern);
  for (const auto& [fold, pattern] : dialect.folds) expect_allowed(pattern);
  for (const Grain grain : {Grain::day, Grain::week, Grain::month, Grain::quarter, Grain::year})
    expect_allowed(dialect.bucket_series(grain));
  expect_allowed(dialect.literal_table({{"$1", "$2"}}));
}

// Stands for a guard that has been fooled, to show what still holds behind it.
Result<std::vector<Table>> run_unguarded(const std::string& text, std::chrono::milliseconds limit = 60s,
                                         const Cancellation& cancellation = {}) {
  auto statement = must(guard("SELECT 1 FROM `t`"));
  const_cast<std::string&>(statement->text) = text;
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
  EXPECT_EQ(engine().sandbox.open().ask("total x", workflow::Depth::answer, cancellation).status(),
            workflow::Status::degraded);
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
