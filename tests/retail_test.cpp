// Questions of the retail demo, and of the real extract under the demo's core model.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "backend/workbench.h"
#include "core/sha256.h"
#include "plan/plan_json.h"
#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

const workflow::Session& shop() {
  static const Sandbox sandbox;
  static const workflow::Session session = [] {
    workflow::SessionOptions options = sandbox.options();
    options.source.clear();
    return must(workflow::Session::open(options));
  }();
  return session;
}

// Question, and SQL over `sold` (items with their user and product) and `kept` (the valid ones).
const Files core_cases = {
    {"revenue", "SELECT sum(sale_price) FROM kept"},
    {"gross sales in 2025", "SELECT sum(sale_price) FROM sold WHERE year(created_at) = 2025"},
    {"Revenue, orders and AOV by country",
     "SELECT country, sum(sale_price), count(DISTINCT order_id), sum(sale_price) / count(DISTINCT order_id) FROM kept "
     "GROUP BY 1"},
    {"Top 5 categories by gross profit",
     "SELECT category, sum(sale_price - cost) FROM kept GROUP BY 1 ORDER BY 2 DESC LIMIT 5"},
    {"margin by department", "SELECT department, sum(sale_price - cost) / sum(sale_price) FROM kept GROUP BY 1"},
    {"return rate by gender", "SELECT gender, avg((status = 'Returned')::INT) FROM sold GROUP BY 1"},
    {"Revenue without Accessories where country is Germany or France",
     "SELECT sum(sale_price) FROM kept WHERE country IN ('Germany', 'France') AND category <> 'Accessories'"},
    {"buyers where age band is 65+", "SELECT count(DISTINCT user_id) FROM kept WHERE age >= 65"},
    {"median delivery time", "SELECT median(epoch(delivered_at) - epoch(shipped_at)) / 86400 FROM sold"},
    {"repeat rate", "SELECT avg((n >= 2)::INT) FROM (SELECT count(*) AS n FROM kept_orders GROUP BY user_id)"},
    {"new customers in 2025", "SELECT count(*) FROM firsts WHERE year(first) = 2025"},
    {"customers at risk in Q2 2025",
     "SELECT count(*) FROM (SELECT max(created_at) AS last FROM kept WHERE created_at < '2025-07-01' GROUP BY user_id) "
     "WHERE last < '2025-05-02'"},
    {"six month retention in 2024",
     "SELECT avg((EXISTS (FROM kept_orders o WHERE o.user_id = f.user_id AND date_trunc('month', o.created_at) = "
     "date_trunc('month', first) + INTERVAL 6 MONTH))::INT) FROM firsts f WHERE year(first) = 2024"},
    {"signup conversion",
     "SELECT avg((EXISTS (FROM kept_orders o WHERE o.user_id = u.id AND o.created_at >= u.created_at AND o.created_at "
     "< u.created_at + INTERVAL 30 DAY))::INT) FROM users u"},
    {"annual revenue growth in Q1 2025",
     "SELECT sum(sale_price) FILTER (year(created_at) = 2025) / sum(sale_price) FILTER (year(created_at) = 2024) - 1 "
     "FROM kept WHERE quarter(created_at) = 1"}};

const Files demo_cases = {
    {"stock on hand in Q1 2026", "SELECT sum(units_on_hand) FROM stock_levels WHERE counted_on = '2026-03-31'"},
    {"ROAS in 2025",
     "SELECT sum(sale_price) / (SELECT sum(spend) FROM marketing_spend WHERE year(spent_on) = 2025) FROM kept WHERE "
     "year(created_at) = 2025"},
    {"cart conversion",
     "SELECT avg((session_id IN (SELECT session_id FROM events WHERE event_type = 'purchase'))::INT) FROM events WHERE "
     "event_type = 'cart'"}};

void expect_answers(const workflow::Session& session, const fs::path& folder, const std::string& extension,
                    const Files& cases) {
  const Sandbox scratch;
  auto oracle = must(backend::Workbench::open(scratch.home()));
  must(oracle.query("SET TimeZone = 'UTC'"));
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == extension)
      must(oracle.query(
          fmt("CREATE VIEW {} AS FROM {}", file.path().stem().string(), backend::quoted_text(file.path().string()))));
  }
  for (const char* view : {"sold AS SELECT i.*, category, department, cost, gender, age, CASE country WHEN "
                           "'Deutschland' THEN 'Germany' WHEN 'España' THEN 'Spain' WHEN 'Brasil' THEN 'Brazil' "
                           "ELSE country END AS country FROM order_items i JOIN users u ON u.id = i.user_id JOIN "
                           "products p ON p.id = i.product_id",
                           "kept AS FROM sold WHERE status NOT IN ('Cancelled', 'Returned')",
                           "kept_orders AS FROM orders WHERE status NOT IN ('Cancelled', 'Returned')",
                           "firsts AS SELECT user_id, min(created_at) AS first FROM kept_orders GROUP BY 1"})
    must(oracle.query(fmt("CREATE VIEW {}", view)));
  for (const auto& [question, sql] : cases) {
    const workflow::Turn turn = ask(session, question);
    ASSERT_EQ(turn.status(), workflow::Status::answered) << question << ": " << turn.text();
    Table rows = std::get<workflow::Answered>(turn.outcome).answer->rows;
    // A country whose orders were all cancelled is a group with nothing in it.
    if (rows.size() > 1) std::erase_if(rows, [](const Row& row) { return is_null(row.back()); });
    Table expected = must(oracle.query(sql));
    std::ranges::sort(rows, std::less<>());
    std::ranges::sort(expected, std::less<>());
    EXPECT_EQ(flat(rows), flat(expected)) << question;
  }
}

TEST(Retail, TheDemoAgreesWithHandWrittenSql) {
  expect_answers(shop(), shop().options().source, ".parquet", core_cases);
  expect_answers(shop(), shop().options().source, ".parquet", demo_cases);
}

TEST(Retail, SoDoesTheCoreModelOnARealExtract) {
  const fs::path extract = fs::path(SOURCE_FOLDER) / "../shared/thelook/data/thelook_sample";
  if (!fs::exists(extract)) GTEST_SKIP() << "There is no extract at " << extract;
  const Sandbox sandbox;
  workflow::SessionOptions options = sandbox.options(extract);
  options.model_file = shop().options().source / "retail.yaml";
  expect_answers(must(workflow::Session::open(options)), extract, ".csv", core_cases);
}

TEST(Retail, EveryMetricIsAnsweredByItsName) {
  ASSERT_GE(shop().model().metrics.size(), 25);
  for (const catalog::Metric& metric : shop().model().metrics) {
    const workflow::Turn turn = ask(shop(), metric.name + " by quarter since 2025");
    ASSERT_EQ(turn.status(), workflow::Status::answered) << metric.name << ": " << turn.text();
    EXPECT_TRUE(turn.planned()->plan.call().measures.front() == plan::Measure{plan::Metric{metric.id}}) << metric.name;
    EXPECT_NE(outcome(turn), "") << metric.name;
  }
}

TEST(Retail, QuestionsGiveTheGoldPlansAndDigests) {
  std::vector<workflow::Turn> turns;
  std::string digest;
  int blocks = 0;
  const std::string text = read_file(fs::path(SOURCE_FOLDER) / "tests/cases/gold.cases");
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("? ")) turns.push_back(shop().ask(line.substr(2), workflow::Depth::plan_only, {}));
    if (line.starts_with("#= ")) {
      EXPECT_EQ(digest, line.substr(3));
    }
    if (!line.starts_with("= ") && !line.starts_with("! ")) continue;
    ++blocks;
    for (const workflow::Turn& turn : std::exchange(turns, {})) {
      SCOPED_TRACE(turn.text());
      if (line.starts_with('!')) {
        EXPECT_EQ(turn.status(), workflow::Status::clarify);
        EXPECT_EQ(join({std::from_range, turn.options | std::views::transform(&workflow::Option::question)}, " | "),
                  line.substr(2));
        continue;
      }
      ASSERT_NE(turn.planned(), nullptr) << line;
      Json gold = Json::parse(line.substr(2));
      gold.update(Json::parse(R"({"version": 1, "limits": {"rows": 10000, "precision": "exact", "cost": "medium"}})"));
      const std::string written = json_text(plan::to_json(must(plan::from_json(gold))));
      EXPECT_EQ(json_text(plan::to_json(turn.planned()->plan.plan())), written);
      digest = sha256(written + "\n" + shop().model().version);
      EXPECT_EQ(turn.planned()->plan.digest(), digest);
    }
  }
  EXPECT_EQ(blocks, 9);
}

}  // namespace
}  // namespace crossfoot::test
