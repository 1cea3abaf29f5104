// The judge is judged: against figures worked out by hand, and published calendars.
#include "support/reference.h"

#include <algorithm>
#include <ranges>

#include "support/random_plan.h"

namespace crossfoot::test {
namespace {

using namespace plan;

Date day(std::string_view iso) { return Date::parse_iso(iso).value(); }
Value at(std::string_view iso, int hour = 12, int minute = 0) {
  return Timestamp{day(iso).days * micros_per_day + (hour * 60 + minute) * micros_per_second * 60};
}
std::string text_of(const Days& days) { return Date{days.first}.iso() + " " + Date{days.last}.iso(); }

const FieldRef event_time{std::string(event_time_id)};
const Breakdown by_month{event_time, ByGrain{Grain::month}};
const Measure fees{Aggregate{Function::sum, "orders", FieldRef{"orders.fee"}}};

Measure metric(const std::string& id) { return {Metric{id}}; }
Measure window(WindowKind kind, const Measure& of, std::optional<std::int64_t> buckets = {}) {
  return {Windowed{kind, of, buckets}};
}
Measure month_before(const Measure& of) { return {Shifted{of, 1, Grain::month}}; }
Condition period(std::string_view from, std::string_view until) {
  return {InPeriod{event_time, day(from), day(until)}};
}

class Reference : public testing::Test {
 protected:
  Reference() { world.calendar = {}; }

  void fill(const std::string& table, const Strings& columns, const Table& rows) {
    world.tables[table].clear();
    for (const Row& row : rows) {
      Record& record = world.tables[table].emplace_back();
      for (std::size_t i = 0; i < columns.size(); ++i) record[table + "." + columns[i]] = row[i];
    }
  }

  // Buyer 1 pays 10 in January, 20 in February and 40 in March; buyer 2 pays 5 in February and 60 in April.
  void fill_orders() {
    fill("buyers", {"buyer_id"}, {{whole(1)}, {whole(2)}});
    fill("orders", {"order_id", "buyer_id", "order_date", "fee"},
         {{whole(1), whole(1), at("2025-01-31"), whole(10)},
          {whole(2), whole(1), at("2025-02-10"), whole(20)},
          {whole(3), whole(2), at("2025-02-28"), whole(5)},
          {whole(4), whole(1), at("2025-03-20"), whole(40)},
          {whole(5), whole(2), at("2025-04-30"), whole(60)}});
  }

  std::string rows(const std::vector<Measure>& measures, const std::vector<Breakdown>& breakdowns = {},
                   const Condition& where = {}) const {
    return flat(
        evaluate({.calls = {{.measures = measures, .breakdowns = breakdowns, .where = where}}, .as_of = as_of}, world));
  }

  Dice dice{1};
  World world{dice};
  Date as_of = today;
};

TEST_F(Reference, KnowsTheRetailCalendar) {
  const ReferenceCalendar retail{.week_start = 7, .fiscal_start_month = 2, .weeks = {4, 5, 4}, .ends_nearest = true};
  const auto bucket = [&](std::string_view iso, Grain grain) { return retail.bucket_of(day(iso).days, {grain, true}); };
  EXPECT_EQ(text_of(bucket("2022-06-01", Grain::year)), "2022-01-30 2023-01-28");
  EXPECT_EQ(text_of(bucket("2024-02-03", Grain::year)), "2023-01-29 2024-02-03");
  EXPECT_EQ(text_of(bucket("2025-02-02", Grain::year)), "2025-02-02 2026-01-31");
  EXPECT_EQ(text_of(bucket("2025-04-01", Grain::month)), "2025-03-02 2025-04-05");
  EXPECT_EQ(text_of(retail.earlier(bucket("2025-01-20", Grain::month), 1, {Grain::year, true})),
            "2023-12-31 2024-02-03");
}

TEST_F(Reference, CountsDaysAndHoursInTheModelsZone) {
  world.calendar.time_zone = "Europe/Madrid";
  fill(
      "orders", {"order_date", "fee"},
      {{at("2026-03-29", 0, 30), whole(1)}, {at("2026-03-29", 1, 30), whole(2)}, {at("2026-05-31", 22, 30), whole(4)}});
  EXPECT_EQ(rows({fees}, {{event_time, ByPart{DatePart::hour}}}), "0 4; 1 1; 3 2");
  EXPECT_EQ(rows({fees}, {by_month}), "2026-03-01 3; 2026-04-01 0; 2026-05-01 0; 2026-06-01 4");
}

TEST_F(Reference, NeverAddsABalanceOverTime) {
  fill("stocks", {"shop_id", "product_id", "stock_date", "units"},
       {{whole(1), whole(1), day("2025-01-15"), whole(80)},
        {whole(1), whole(1), day("2025-01-31"), whole(100)},
        {whole(1), whole(1), day("2025-02-28"), whole(120)},
        {whole(2), whole(1), day("2025-04-30"), whole(7)}});
  EXPECT_EQ(rows({metric("inventory"), metric("endowment"), metric("holdings")}, {by_month}),
            "2025-01-01 100 80 100; 2025-02-01 120 120 120; 2025-03-01 - - 120; 2025-04-01 7 7 127");
  EXPECT_EQ(rows({metric("inventory"), metric("remnant")}), "127 7");
}

TEST_F(Reference, LinesUpARatioOfFactsWithDifferentKeys) {
  fill("orders", {"order_id"}, {{whole(1)}, {whole(2)}, {whole(3)}});
  fill("refunds", {"order_id", "credit"}, {{whole(1), whole(3)}, {whole(2), whole(1)}});
  fill("lines", {"order_id", "amount"}, {{whole(2), whole(4)}, {whole(3), whole(2)}});
  EXPECT_EQ(rows({metric("leakage")}, {{{"orders.order_id"}}}), "2 0.25; 3 0; 1 -");
}

TEST_F(Reference, MovesInTime) {
  fill_orders();
  const Measure growth = window(WindowKind::growth, fees);
  EXPECT_EQ(rows({growth, month_before(growth), month_before(month_before(fees))}, {by_month}),
            "2025-01-01 - - -; 2025-02-01 1.5 - -; 2025-03-01 0.6 1.5 10; 2025-04-01 0.5 0.6 25");
  EXPECT_EQ(rows({window(WindowKind::running_total, fees), window(WindowKind::moving_average, fees, 2)}, {by_month},
                 period("2025-02-01", "2025-04-01")),
            "2025-02-01 25 17.5; 2025-03-01 65 32.5");
  EXPECT_EQ(rows({metric("audience")}, {by_month}), "2025-01-01 1; 2025-02-01 2; 2025-03-01 1; 2025-04-01 1");
  // The data goes on past today, so all of March is set against all of February.
  as_of = day("2025-03-25");
  EXPECT_EQ(rows({fees, month_before(fees)}, {}, period("2025-03-01", "2025-04-01")), "40 25");
}

TEST_F(Reference, ComparesAndNestsGroups) {
  fill_orders();
  const Breakdown by_buyer{{"buyers.buyer_id"}};
  EXPECT_EQ(rows({window(WindowKind::rank, fees), window(WindowKind::share, metric("bookings"))}, {by_buyer}),
            "2 2 0.4; 1 1 0.6");
  EXPECT_EQ(rows({{Nested{Function::mean, fees, {by_buyer}}}}), "67.5");
  EXPECT_EQ(rows({fees}, {{{"orders.fee"}, ByBin{whole(25)}}}), "0 35; 25 40; 50 60");
  const Call mean{.id = "q1", .measures = {{Aggregate{Function::mean, "orders", FieldRef{"orders.fee"}}}}};
  const Call above{.id = "q2",
                   .shape = Shape::yes_no,
                   .measures = {fees},
                   .where = {CompareToCall{{"orders.fee"}, Comparator::greater, "q1"}},
                   .having = {{0, Comparator::at_least, whole(100)}}};
  EXPECT_EQ(evaluate({{mean, above}}, world), (Table{{100.0, true}}));
}

TEST_F(Reference, FollowsVisitsAndCohorts) {
  fill_orders();
  // The first is exactly 7 days before an order, and the next two tie.
  fill("visits", {"visit_id", "buyer_id", "visit_date"},
       {{whole(1), whole(1), at("2025-01-24")},
        {whole(2), whole(1), at("2025-02-10")},
        {whole(3), whole(1), at("2025-02-10")},
        {whole(4), whole(2), at("2025-03-01")}});
  EXPECT_EQ(rows({metric("uptake"), metric("persuasion"), metric("converts"), metric("harvest")}), "0.5 0.5 2 0.25");
  EXPECT_EQ(rows({metric("harvest")}, {{{"visits.visit_id"}}}), "3 1; 1 0; 2 0; 4 0");
  EXPECT_EQ(rows({metric("loyalty")}, {by_month}), "2025-01-01 1; 2025-02-01 0");
}

TEST_F(Reference, ARoleSeesTheChildrenOfItsRows) {
  fill("orders", {"order_id", "channel"}, {{whole(1), "Web"}, {whole(2), "Till"}, {whole(3), {}}});
  fill("lines", {"order_id", "amount"},
       {{whole(1), whole(1)}, {whole(2), whole(2)}, {whole(3), whole(4)}, {whole(9), whole(8)}});
  world = world.as_seen_by("dispatcher");
  EXPECT_EQ(rows({metric("takings"), metric("bookings")}), "1 1");
  EXPECT_TRUE(world.tables.at("visits").empty());
  EXPECT_EQ(world.tables.at("products").size(), 6);
}

TEST(RandomWorlds, HiddenRowsChangeUnseenAndKeepTheirKeysUnique) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    Dice dice(seed);
    const World world(dice);
    for (const std::string& role : World::roles()) {
      const World changed = world.with_hidden_rows_changed(role, dice);
      EXPECT_NE(changed.files(), world.files());
      EXPECT_EQ(changed.as_seen_by(role).files(), world.as_seen_by(role).files()) << role;
      for (const Link& link : World::links()) {
        std::set<Value> keys;
        for (const Record& row : changed.tables.at(table_of(link.to))) EXPECT_TRUE(keys.insert(row.at(link.to)).second);
      }
    }
  }
}

TEST(RandomWorlds, PlansUseEveryOperatorAndGiveFigures) {
  std::map<std::string, int> uses;
  for (unsigned seed = 1; seed <= 40; ++seed) {
    Dice dice(seed);
    const World world(dice);
    for (int count = 0; count < 100; ++count) {
      const Plan plan = random_plan(dice, world);
      Table rows;
      // A field that a measure cannot reach is the validator's to refuse.
      try {
        rows = evaluate(plan, world);
      } catch (const std::bad_optional_access&) {
        ++uses["unreachable"];
      }
      if (std::ranges::all_of(rows, [](const Row& row) { return is_null(row.back()); })) continue;
      for (const std::string& name : operators_in(plan)) ++uses[name];
    }
  }
  EXPECT_LT(uses["unreachable"], 40);
  uses.erase("unreachable");
  EXPECT_EQ(std::ranges::to<std::set>(std::views::keys(uses)), all_operators());
  for (const auto& [name, count] : uses) EXPECT_GE(count, 15) << name;
}

}  // namespace
}  // namespace crossfoot::test
