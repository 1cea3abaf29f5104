// The patterns of docs/demo.md are found by the questions that a manager would ask.
#include <nlohmann/json.hpp>

#include "backend/workbench.h"
#include "support/analysed.h"
#include "tools/answer_json.h"
#include "tools/verify.h"
#include "workflow/conversation.h"

namespace crossfoot::test {
namespace {

// The lines are said one after another.
workflow::Turn after(std::initializer_list<std::string_view> lines) {
  static workflow::Conversation chat = [] {
    workflow::SessionOptions options = shop_demo().options();
    options.folders.state.clear();
    return workflow::Conversation(must(workflow::Session::open(options)));
  }();
  workflow::Turn turn;
  for (const std::string_view line : lines) turn = must(chat.say(line, {}));
  return turn;
}

Table by_hand(const std::string& sql) {
  const Sandbox scratch;
  auto oracle = must(backend::Workbench::open(scratch.home()));
  const auto file = [](const char* name) {
    return backend::quoted_text((shop_demo().options().source / name).string());
  };
  return must(
      oracle.query(fmt("WITH kept AS (SELECT i.*, category, cost, state FROM {} i JOIN {} p ON p.id = product_id JOIN "
                       "{} u ON u.id = user_id "
                       "WHERE status NOT IN ('Cancelled', 'Returned')) {}",
                       file("order_items.parquet"), file("products.parquet"), file("users.parquet"), sql)));
}

TEST(Planted, TheMarginSqueezeIsJeansPartRateAndPartMix) {
  const workflow::Turn turn = ask(shop_demo(), "Why did margin fall last quarter?");
  EXPECT_HAS(claim(turn, 1), "By category, Jeans stands out");
  const Row expected = by_hand(R"(, each AS (
      SELECT category, created_at >= '2026-01-01' AS later, sum(sale_price - cost) / sum(sale_price) AS r,
             sum(sale_price) / sum(sum(sale_price)) OVER (PARTITION BY later) AS w
      FROM kept WHERE created_at >= '2025-10-01' AND created_at < '2026-04-01' GROUP BY 1, 2)
    SELECT sum((b.w + a.w) / 2 * (b.r - a.r)), sum((b.w - a.w) * (b.r + a.r) / 2)
    FROM each a JOIN each b ON a.category = b.category AND b.later AND NOT a.later)")
                           .at(0);
  EXPECT_NEAR(fact(turn, "rate"), *as_double(expected[0]), 1e-12);
  EXPECT_NEAR(fact(turn, "mix"), *as_double(expected[1]), 1e-12);
  EXPECT_HAS(claim(after({"Was the margin change due to mix or to the categories themselves?", "1"}), 1),
             "is rate, within each category");
}

TEST(Planted, ReturnsAreDresses) {
  EXPECT_HAS(claim(ask(shop_demo(), "Why is the return rate so high?"), 1), "Dresses stands out");
  EXPECT_HAS(claim(ask(shop_demo(), "Does the return rate differ by category?"), 1), "highest for Dresses");
  const workflow::Turn women = ask(shop_demo(), "Do women return more than men?");
  EXPECT_HAS(claim(women, 0), "Return rate is significantly higher for gender F than for gender M");
  EXPECT_GT(fact(women, "design effect"), 1.5);
}

TEST(Planted, LateDeliveriesAreOneCarrierInOneRegion) {
  const workflow::Turn turn = ask(shop_demo(), "Why are deliveries late?");
  EXPECT_HAS(claim(turn, 1), "Snailwing stands out");
  EXPECT_HAS(claim(turn, 2), "Within Snailwing, region Europe stands out");
}

TEST(Planted, TheSpikeIsOneDayOfOneChannel) {
  for (const char* question : {"Were there any unusual days in revenue?", "any anomalies last month"}) {
    const workflow::Turn turn = ask(shop_demo(), question);
    EXPECT_HAS(claim(turn, 1), "12 May 2026");
    EXPECT_HAS(claim(turn, 1), "channel Facebook stands out");
    EXPECT_EQ(draft_of(turn).rows.size(), 1);
  }
}

TEST(Planted, SoAreTheSeasonTheWeekAndTheGrowth) {
  const std::string season = claim(ask(shop_demo(), "Is revenue seasonal?"), 1);
  EXPECT_HAS(ask(shop_demo(), "Is there a trend in revenue?").planned()->reading, "trend test of");
  EXPECT_HAS(season, "highest in December");
  EXPECT_HAS(season, "lowest in February");
  const Table days = draft_of(ask(shop_demo(), "Does revenue differ by weekday?")).rows;
  EXPECT_EQ((std::set{to_text(days[0][0]), to_text(days[1][0])}), (std::set<std::string>{"Saturday", "Sunday"}));
  EXPECT_NEAR(fact(ask(shop_demo(), "Is revenue growing?"), "change in a year"), 0.2, 0.02);
}

TEST(Planted, WhatIsNoiseIsCalledSo) {
  const workflow::Turn value = ask(shop_demo(), "Does AOV differ by acquisition channel?");
  EXPECT_HAS(claim(value, 0), "not significantly different");
  EXPECT_EQ(fact(value, "observations"), as_double(by_hand("SELECT count(DISTINCT order_id) FROM kept").at(0).at(0)));

  const workflow::Turn february = after({"Why did revenue drop in February?", "1"});
  EXPECT_HAS(february.text(), "No segment stands out");
  EXPECT_HAS(february.text(), "this may be the season");

  const workflow::Turn texas = ask(shop_demo(), "Why does Texas spend less than California?");
  const Table states = by_hand(
      "SELECT sum(sale_price), count(DISTINCT user_id) FROM kept WHERE state IN ('Texas', 'California') GROUP BY state "
      "ORDER BY state DESC");
  EXPECT_NEAR(fact(texas, "subject"), *as_double(states[0][0]), 1e-6);
  EXPECT_NEAR(fact(texas, "base"), *as_double(states[1][0]), 1e-6);
  EXPECT_EQ(fact(texas, "volume"), as_double(states[0][1]));
  EXPECT_HAS(claim(texas, 1), "is volume");
}

TEST(Planted, ABriefingLeadsToAnActionThatCitesItsFinding) {
  const workflow::Turn turn = after({"Write a Q1 summary with actions", "1"});
  const answer::Draft& draft = draft_of(turn);
  const Row revenue = by_hand(R"(SELECT 'net revenue', sum(sale_price) FILTER (q = '2026-01-01') AS own,
      sum(sale_price) FILTER (q = '2025-10-01') AS last, own / last - 1, sum(sale_price) FILTER (q = '2025-01-01') AS ago, own / ago - 1
    FROM (SELECT sale_price, date_trunc('quarter', created_at) AS q FROM kept))")
                          .at(0);
  EXPECT_EQ(flat({draft.rows.at(0)}), flat({revenue}));
  const answer::Sentence& action = draft.claims.back();
  EXPECT_EQ(action.section, "Actions");
  EXPECT_HAS(action.text(), "Jeans");
  EXPECT_HAS(claim(turn, action.follows_from.value()), "Jeans stands out");
  EXPECT_HAS(draft_of(ask(shop_demo(), "How did we do last month?")).claims.back().text(), "12 May 2026");
}

TEST(Planted, AForecastIsLabelledAndHasItsError) {
  const workflow::Turn turn = ask(shop_demo(), "What will revenue be next quarter?");
  EXPECT_HAS(claim(turn, 0), "The estimate of net revenue for Q3 2026");
  EXPECT_LT(fact(turn, "back-tested error"), fact(turn, "naive error"));
  const double last_year = *as_double(
      by_hand("SELECT sum(sale_price) FROM kept WHERE date_trunc('quarter', created_at) = '2025-07-01'").at(0).at(0));
  EXPECT_NEAR(*as_double(draft_of(turn).rows.at(0).at(2)) / last_year, 1.2, 0.05);
  EXPECT_HAS(ask(shop_demo(), "revenue next quarter").options.at(0).question, "forecast of net revenue");
}

TEST(Planted, FollowUpsAskWhyAndWhetherItIsReal) {
  const auto reading = [](std::initializer_list<std::string_view> lines) { return draft_of(after(lines)).title; };
  EXPECT_EQ(reading({"margin last quarter vs previous quarter", "why?"}),
            "Why gross margin in Q1 2026 differs from gross margin in Q4 2025");
  EXPECT_EQ(reading({"AOV by channel", "is that significant?"}), "Significance test of average order value by channel");
  EXPECT_EQ(
      reading({"why did revenue drop in February 2026", "only Europe"}),
      "Why net revenue in Feb 2026 where region is Europe differs from net revenue in Jan 2026 where region is Europe");
}

TEST(Planted, TheManualsQuestionsAreAnsweredAndReadBack) {
  const std::string manual = read_file(fs::path(SOURCE_FOLDER) / "docs/analyses.md");
  const std::size_t table = manual.find("| To get |");
  const auto parts = split(std::string_view(manual).substr(table, manual.find("\n\n", table) - table), '`');
  ASSERT_GT(parts.size(), 40);
  for (std::size_t at = 1; at < parts.size(); at += 2) {
    const workflow::Turn turn = ask(shop_demo(), parts[at]);
    ASSERT_EQ(turn.status(), workflow::Status::answered) << parts[at] << ": " << turn.text();
    EXPECT_TRUE(turn.planned()->plan.plan().analysis) << parts[at];
    EXPECT_TRUE(draft_of(turn).claims.size() <= 5 || !draft_of(turn).sections.empty()) << parts[at];
    const workflow::Turn again = shop_demo().ask(turn.planned()->reading, workflow::Depth::plan_only, {});
    ASSERT_NE(again.planned(), nullptr) << turn.planned()->reading;
    EXPECT_EQ(again.planned()->plan.digest(), turn.planned()->plan.digest()) << parts[at];
  }
}

TEST(Planted, AReceiptReplaysAndAnAlteredOneDoesNot) {
  Json receipt = tools::to_json(ask(shop_demo(), "how did we do last quarter"), shop_demo());
  const auto problems = [&] {
    return join(must(tools::verify(json_text(receipt), shop_demo().options(), {})).problems, " ");
  };
  EXPECT_EQ(problems(), "");
  Json& part = receipt["exhibits"][0]["rows"][0][3];
  part = part.get<double>() * 1.00001;
  EXPECT_HAS(problems(), "/exhibits/0/rows/0/3");
}

}  // namespace
}  // namespace crossfoot::test
