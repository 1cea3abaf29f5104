// What a model file's definitions do to answers. Each expected figure is worked out by hand from the rows above it.
#include <gtest/gtest.h>

#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

using namespace plan;

std::string ran(const workflow::Session& session, const Call& call) { return outcome(must(session.run({{call}}, {}))); }

Breakdown by(Grain grain) { return {{std::string(event_time_id)}, ByGrain{grain}}; }

Condition within(const char* from, const char* until) {
  return {InPeriod{{std::string(event_time_id)}, Date::parse_iso(from), Date::parse_iso(until)}};
}

TEST(Balances, AreTheClosingOneAndNeverAddedUpOverTime) {
  const auto session = Sandbox({{"accounts.csv",
                                 "day,account,balance\n2026-01-15,Alpha,80\n2026-01-31,Alpha,100\n2026-02-28,Alpha,"
                                 "120\n2026-01-20,Beta,7\n"},
                                {"crossfoot.yaml", R"(version: 1
metrics:
  closing_balance: {expression: sum(accounts.balance), snapshot: {take: last}, synonyms: [balance]}
  opening_balance: {expression: sum(accounts.balance), snapshot: {take: first}}
  funds: {expression: sum(accounts.balance), snapshot: {take: last, per: [account], carry_forward: true}}
)"}})
                           .open();
  EXPECT_EQ(answer(session, "closing balance by month"), "2026-01-01 100; 2026-02-01 120");
  EXPECT_EQ(answer(session, "total balance"), "120");
  EXPECT_EQ(answer(session, "balance in Q1 2026"), "120");
  EXPECT_EQ(answer(session, "opening balance by month"), "2026-01-01 80; 2026-02-01 120");
  EXPECT_EQ(answer(session, "funds by month"), "2026-01-01 107; 2026-02-01 127");
  EXPECT_LACKS(ask(session, "closing balance by month").text(), "220");
  EXPECT_EQ(ran(session, {.shape = Shape::series,
                          .measures = {{Windowed{WindowKind::running_total, Measure{Metric{"funds"}}}}},
                          .breakdowns = {by(Grain::month)}}),
            "UNSUPPORTED");
}

const std::string movements =
    "day,account,kind,closed_on,amount,balance\n2025-01-05,Alpha,Deposit,,100,100\n2025-02-05,Alpha,Charge,2026-01-09,"
    "30,70\n2025-02-05,Alpha,Deposit,,50,120\n";

TEST(Balances, AtOneTimeAreNotAddedUpUnlessTheModelSaysSo) {
  const auto with = [](const char* keys) {
    return Files{{"moves.csv", movements},
                 {"crossfoot.yaml",
                  fmt("version: 1\nmetrics:\n  funds: {{expression: sum(moves.balance), snapshot: {{{}}}}}\n", keys)}};
  };
  EXPECT_HAS(Sandbox(with("per: [account]")).refusal(), "their balances would be added up");
  EXPECT_EQ(answer(Sandbox(with("per: [account], add_ties: true")).open(), "funds"), "190");
}

TEST(Declarations, AreNeverPassedOverOrStretchedInSilence) {
  const auto session = Sandbox({{"moves.csv", movements}, {"crossfoot.yaml", R"(version: 1
entities:
  moves: {time: day}
metrics:
  inflows: {expression: sum(moves.amount), filter: kind = 'Deposit'}
  amount: {expression: sum(moves.amount), filter: kind = 'Charge'}
  closing_balance: {expression: max(moves.balance), snapshot: {take: last}}
  closures: {expression: count(moves), filter: kind = 'Charge', time: closed_on}
)"}})
                           .open();
  for (const char* question : {"number of inflows", "max amount", "balance by account", "how many Charge moves in 2026",
                               "closing balance in January and February 2025"})
    EXPECT_EQ(ask(session, question).planned(), nullptr) << question;
  EXPECT_EQ(answer(session, "how many closures in 2026"), "1");
  EXPECT_EQ(answer(session, ask(session, "max amount").options.at(0).question), "100");
}

TEST(Ratios, OverFactsWithDifferentKeysKeepEveryKey) {
  const auto session =
      Sandbox({{"players.csv", "player_id,team\nu1,Red\nu2,Red\nu3,Blue\n"},
               {"wins.csv", "player_id,points\nu1,3\nu2,1\n"},
               {"tries.csv", "player_id,attempts\nu2,4\nu3,2\n"},
               {"crossfoot.yaml",
                "version: 1\nmetrics:\n  strike_rate: {expression: sum(wins.points) / sum(tries.attempts)}\n"}})
          .open();
  EXPECT_EQ(answer(session, "strike rate by player"), "u2 0.25; u3 0; u1 -");
}

TEST(Ratios, AndDistinctCountsAreTotalledAtTheirOwnGrain) {
  const auto session = Sandbox({{"visits.csv",
                                 "day,side,guest,won,played\n2026-01-01,North,Ann1,1,1\n2026-01-01,North,Bo2,0,1\n2026-"
                                 "01-02,South,Bo2,1,8\n"},
                                {"crossfoot.yaml", R"(version: 1
metrics:
  win_rate: {expression: sum(visits.won) / sum(visits.played), unit: percent, decimals: 1}
  audience: {expression: count(DISTINCT visits.guest)}
)"}})
                           .open();
  EXPECT_EQ(answer(session, "win rate by day"), "2026-01-01 0.5; 2026-01-02 0.125");
  EXPECT_EQ(answer(session, "win rate by month"), "2026-01-01 0.2");
  EXPECT_HAS(ask(session, "win rate by side").text(), "the win rate is 20.0%.");
  EXPECT_HAS(ask(session, "audience by side").text(), "the audience is 2; some are counted in several groups.");
}

const workflow::Session& ledger() {
  static const auto session =
      Sandbox(
          {{"fees.csv",
            "day,amount\n2026-02-01,10\n2026-03-31,30\n2026-04-30,70\n2026-05-05,100\n2026-05-25,50\n2026-06-10,120\n"},
           {"crossfoot.yaml", R"(version: 1
metrics:
  takings: {expression: sum(fees.amount)}
  monthly_gain: {inputs: {before: {metric: takings, offset: 1 month}}, expression: takings - before}
  earlier_gain: {inputs: {gain: {metric: monthly_gain, offset: 1 month}}, expression: gain}
)"}})
          .open();
  return session;
}

TEST(Shifts, OfAShiftedMetricBothApply) {
  EXPECT_EQ(answer(ledger(), "monthly gain in May 2026"), "80");
  EXPECT_EQ(answer(ledger(), "earlier gain in May 2026"), "40");
  EXPECT_HAS(join(ask(ledger(), "monthly gain in May 2026").planned()->assumptions, ";"),
             "the earlier period is 1 Apr 2026 to 30 Apr 2026");
  EXPECT_EQ(ran(ledger(), {.measures = {{Shifted{Measure{Metric{"monthly_gain"}}, 1, Grain::month}}},
                           .where = within("2026-05-01", "2026-06-01")}),
            "40");
  EXPECT_EQ(answer(ledger(), "monthly gain"), "UNSUPPORTED");
}

TEST(Shifts, RefuseAColumnOfTimeThatWouldStayBehind) {
  const auto session =
      Sandbox({{"fees.csv",
                "day,tax_year,month_name,amount\n2025-02-01,2025,February,10\n2026-02-01,2026,February,30\n2026-03-01,"
                "2026,March,5\n"},
               {"crossfoot.yaml",
                "version: 1\nmetrics:\n  takings: {expression: sum(fees.amount)}\n"
                "  gain: {inputs: {before: {metric: takings, offset: 1 year}}, expression: takings - before}\n"}})
          .open();
  EXPECT_EQ(answer(session, "gain in February 2026"), "20");
  for (const char* question : {"gain in February 2026 where tax year is 2026", "gain by tax year in February 2026",
                               "gain by month name in Q1 2026"})
    EXPECT_EQ(ask(session, question).planned(), nullptr) << question;
}

TEST(Shifts, LookBackBeforeThePeriodAndMatchAnUnfinishedOne) {
  const auto over_months = [](WindowKind kind, const Condition& where) {
    return ran(ledger(), {.shape = Shape::series,
                          .measures = {{Windowed{kind, Measure{Metric{"takings"}}}}},
                          .breakdowns = {by(Grain::month)},
                          .where = where});
  };
  // June's 120 is set against the 100 of 1 to 10 May.
  EXPECT_EQ(over_months(WindowKind::growth, within("2026-04-01", "2026-07-01")),
            "2026-04-01 1.333333333; 2026-05-01 1.142857143; 2026-06-01 0.2");
  EXPECT_EQ(over_months(WindowKind::running_total, within("2026-04-01", "2026-06-01")),
            "2026-04-01 70; 2026-05-01 220");
  EXPECT_HAS(ask(ledger(), "monthly gain this month").text(), "same span");
  // January is before the data, so February did not gain 10.
  EXPECT_EQ(answer(ledger(), "monthly gain by month before April 2026"), "2026-02-01 -; 2026-03-01 20");
}

const workflow::Session& shop() {
  static const auto session = Sandbox({{"addresses.csv", "id,country\n1,Germany\n2,Deutschland\n3,France\n"},
                                       {"orders.csv",
                                        "order_id,bill_to,ship_to,day,status,channel,amount\n1,1,3,2026-01-05,Paid,Web,"
                                        "10\n2,2,2,2026-01-06,Paid,Till,20\n"
                                        "3,3,1,2026-02-07,Cancelled,Web,40\n4,3,3,2026-02-08,Paid,Web,80\n"},
                                       {"crossfoot.yaml", R"(version: 1
entities:
  addresses:
    fields:
      country: {synonyms: [market], aliases: {Germany: [Deutschland]}}
  orders:
    fresh_within: 30 days
    joins:
      bill_to: {to: addresses.id, role: billing}
      ship_to: {to: addresses.id, role: shipping}
    fields:
      size: {expression: "CASE WHEN amount < 30 THEN 'Small' ELSE 'Big' END", order: [Small, Big]}
metrics:
  net_revenue: {description: Without cancelled orders., synonyms: [takings, revenue], expression: sum(orders.amount), filter: status <> 'Cancelled', currency: €}
  gross_revenue: {description: With cancelled orders., synonyms: [takings], expression: sum(orders.amount), dimensions: [orders.channel], grains: [month]}
  valid_orders: {synonyms: [orders], expression: count(orders), filter: status <> 'Cancelled'}
)"}})
                                  .open();
  return session;
}

TEST(Declarations, NameJoinsValuesAndDerivedFields) {
  EXPECT_EQ(answer(shop(), "revenue by billing country"), "France 80; Germany 30");
  EXPECT_EQ(answer(shop(), "revenue by shipping market"), "France 90; Germany 20");
  EXPECT_EQ(answer(shop(), "revenue by country"), "AMBIGUOUS");
  EXPECT_EQ(answer(shop(), "revenue where billing country is Deutschland"), "30");
  EXPECT_EQ(ran(shop(), {.measures = {{Metric{"net_revenue"}}},
                         .where = {InSet{{"addresses.country", "orders.bill_to"}, {std::string("Deutschland")}}}}),
            "30");
  EXPECT_EQ(answer(shop(), "revenue by size"), "Small 30; Big 80");
  EXPECT_HAS(ask(shop(), "revenue").text(), "€110");
  EXPECT_HAS(ask(shop(), "revenue").text(), "out of date: the newest is from 8 Feb 2026");
}

TEST(Declarations, BeatWhatIsInferredUnlessTheQuestionContradictsThem) {
  EXPECT_EQ(answer(shop(), "how many orders"), "3");
  EXPECT_EQ(answer(shop(), "orders by channel"), "Web 2; Till 1");
  EXPECT_EQ(answer(shop(), "number of order rows"), "4");
  const workflow::Turn turn = ask(shop(), "how many cancelled orders");
  EXPECT_TRUE(outcome(turn) == "1" || outcome(turn) == "AMBIGUOUS") << outcome(turn);
  EXPECT_EQ(answer(shop(), "valid orders where status is Cancelled"), "");
}

TEST(Declarations, ThatShareAWordAreOfferedByTheirDescriptions) {
  const workflow::Turn turn = ask(shop(), "takings by channel");
  ASSERT_EQ(turn.options.size(), 2) << turn.text();
  EXPECT_EQ(turn.options[0].label, "net revenue by channel: Without cancelled orders.");
  EXPECT_EQ(turn.options[1].label, "gross revenue by channel: With cancelled orders.");
}

TEST(Declarations, LimitWhatAMetricIsSplitBy) {
  EXPECT_EQ(answer(shop(), "gross revenue by channel and month"),
            "Till 2026-01-01 20; Till 2026-02-01 0; Web 2026-01-01 10; Web 2026-02-01 120");
  for (const char* question : {"gross revenue by size", "gross revenue where status is Paid", "gross revenue by week",
                               "gross revenue on 5 January 2026"})
    EXPECT_EQ(answer(shop(), question), "UNSUPPORTED") << question;
}

TEST(Order, GoesByTheResultWhateverTheSourcesColumnsAreCalled) {
  EXPECT_EQ(answer("side,price,measure_1\nEast,1,9\nWest,2,8\n", "average price by side"), "West 2; East 1");
}

TEST(Limits, AreEnforcedOrNarrowedBeforeAnyQuery) {
  const Call lines{.shape = Shape::series,
                   .measures = {{Metric{"net_revenue"}}},
                   .breakdowns = {by(Grain::month), {{"orders.channel"}}}};
  const auto fault = [&](const Limits& limits) {
    const auto verdict = shop().vet({{lines}, {}, limits});
    return verdict ? "none" : verdict.error().pointer;
  };
  EXPECT_EQ(fault({.series = 2}), "none");
  EXPECT_EQ(fault({.series = 1}), "/limits/series");
  // 8 February ended 126 days before today began.
  EXPECT_EQ(fault({.freshness_seconds = 126 * 86'400}), "none");
  EXPECT_EQ(fault({.freshness_seconds = 126 * 86'400 - 1}), "/limits/freshness_seconds");
  const workflow::Turn turn = must(shop().run({{lines}, {}, {.rows = 200'000}}, {}));
  EXPECT_EQ(turn.planned()->plan.plan().limits.rows, 100'000);
  EXPECT_HAS(join(turn.planned()->assumptions, ";"), "limited to 100,000 rows");
}

TEST(Limits, ACostClassCountsEachBucketThatARowIsReadFor) {
  std::string rows = "day,guest_id\n";
  for (int row = 0; row < 3000; ++row) rows += fmt("{},{}\n", today.plus(-(row % 1000), Grain::day).iso(), row);
  const auto session = Sandbox({{"visits.csv", rows}}).open();
  const Measure guests{Aggregate{Function::count_distinct, "visits", FieldRef{"visits.day"}}};
  const auto is_small = [&](const Measure& measure) {
    return session
        .vet({{{.shape = Shape::series, .measures = {measure}, .breakdowns = {by(Grain::day)}}},
              {},
              {.cost = CostClass::small}})
        .has_value();
  };
  EXPECT_TRUE(is_small(guests));
  EXPECT_FALSE(is_small({Windowed{WindowKind::running_total, guests}}));
}

}  // namespace
}  // namespace crossfoot::test
