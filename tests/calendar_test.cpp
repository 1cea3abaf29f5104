// Time zones, weeks and fiscal years. The dates are from the tz database and the NRF's published 4-5-4 calendar.
#include <gtest/gtest.h>

#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

workflow::Session with_calendar(const std::string& calendar, const std::string& rows, const std::string& more = "") {
  return Sandbox({{"fares.csv", "paid_at,amount\n" + rows},
                  {"crossfoot.yaml", "version: 1\ncalendar: " + calendar + "\n" + more}})
      .open();
}

const std::string amsterdam = "{time_zone: Europe/Amsterdam, timestamps: utc}";
// Clocks went forward at 01:00 UTC on 29 March 2026. Each amount names its row.
const std::string spring =
    "2026-03-28 22:59:59,1\n2026-03-28 23:00:00,2\n2026-03-29 00:00:00,4\n2026-03-29 00:59:59,8\n"
    "2026-03-29 01:00:00,16\n2026-03-29 21:59:59,32\n2026-03-29 22:00:00,64\n";

TEST(TimeZones, ADayWhenTheClocksChangeHas23Hours) {
  const auto session = with_calendar(amsterdam, spring);
  EXPECT_EQ(answer(session, "amount on 29 March 2026"), "62");
  EXPECT_EQ(answer(session, "amount by day"), "2026-03-28 1; 2026-03-29 62; 2026-03-30 64");
  EXPECT_EQ(answer(session, "amount by hour on 29 March 2026"), "0 2; 1 12; 3 16; 23 32");
  EXPECT_EQ(answer(session, "latest paid at"), "2026-03-30T00:00:00");
}

TEST(TimeZones, OneToTwoOnThatDayIsMidnightToOneInUtc) {
  const auto session = with_calendar(amsterdam, spring, R"(metrics:
  night_takings:
    expression: sum(fares.amount)
    filter: paid_at >= TIMESTAMP '2026-03-29 01:00:00' AND paid_at < TIMESTAMP '2026-03-29 02:00:00'
)");
  const workflow::Turn turn = ask(session, "night takings");
  EXPECT_EQ(outcome(turn), "12");
  EXPECT_HAS(flat({turn.planned()->queries.front().parameters}), "2026-03-29T00:00:00 2026-03-29T01:00:00");
}

TEST(TimeZones, AMonthEndsAtLocalMidnight) {
  const std::string madrid = "{time_zone: Europe/Madrid, timestamps: utc}";
  for (const char* rows : {"2026-05-31 21:30:00,1\n2026-05-31 22:30:00,2\n",
                           "2026-05-31T23:30:00+02:00,1\n2026-05-31T18:30:00-04:00,2\n"}) {
    const auto session = with_calendar(madrid, rows);
    EXPECT_EQ(answer(session, "amount by month"), "2026-05-01 1; 2026-06-01 2");
    EXPECT_EQ(answer(session, "amount in June 2026"), "2");
  }
  EXPECT_EQ(answer(with_calendar("{time_zone: Europe/Madrid, timestamps: local}", "2026-05-31 22:30:00,2\n"),
                   "amount by month"),
            "2026-05-01 2");
}

TEST(TimeZones, AFilterConvertsItsBoundsAndNotTheColumn) {
  const workflow::Turn turn = ask(with_calendar(amsterdam, spring), "amount in March 2026");
  for (const plan::Query& query : turn.planned()->queries) {
    EXPECT_HAS(query.sql, R"(WHERE "fares"."paid_at" >= $1 AND "fares"."paid_at" < $2)");
    EXPECT_EQ(flat({query.parameters}), "2026-02-28T23:00:00 2026-03-31T22:00:00");
  }
}

TEST(Weeks, StartOnTheModelsDay) {
  // A Saturday, a Sunday and a Monday; today is Monday 15 June.
  const auto session =
      with_calendar("{week_start: sunday}", "2026-06-06,1\n2026-06-07,2\n2026-06-08,4\n2026-06-14,8\n");
  EXPECT_EQ(answer(session, "amount by week"), "2026-05-31 1; 2026-06-07 6; 2026-06-14 8");
  EXPECT_EQ(answer(session, "amount last week"), "6");
  EXPECT_HAS(join(ask(session, "amount by week").planned()->assumptions, ";"), "weeks start on Sunday");
}

TEST(FiscalYears, StartInTheModelsMonthAndTakeItsName) {
  const std::string rows = "2025-03-31,1\n2025-04-01,2\n2025-07-01,4\n2026-03-31,8\n2026-04-01,16\n";
  const auto session = with_calendar("{fiscal: {start_month: april, named_by: end}}", rows);
  EXPECT_EQ(answer(session, "amount by fiscal year"), "2024-04-01 1; 2025-04-01 14; 2026-04-01 16");
  for (const auto& [words, total] : Files{{"in FY26", "14"},
                                          {"in fiscal year 2026", "14"},
                                          {"last fiscal year", "14"},
                                          {"in Q2 FY2026", "4"},
                                          {"in FY26 Q4", "8"},
                                          {"in fiscal Q1 2026", "2"},
                                          {"last fiscal quarter", "8"},
                                          {"fiscal year to date", "16"},
                                          {"in 2025", "7"}})
    EXPECT_EQ(answer(session, "amount " + words), total) << words;
  EXPECT_EQ(ask(session, "amount last fiscal year").planned()->reading, "total amount in FY2026");
  EXPECT_EQ(answer(with_calendar("{fiscal: {start_month: april, named_by: start}}", rows), "amount in FY25"), "14");
  EXPECT_EQ(answer(with_calendar("{week_start: monday}", rows), "amount by fiscal year"), "UNSUPPORTED");
}

TEST(FiscalYears, FollowTheRetailCalendarThroughA53rdWeek) {
  // Fiscal 2023 ran from 29 January 2023 to 3 February 2024; its March began on 26 February.
  const auto session = with_calendar(
      "{week_start: sunday, fiscal: {start_month: february, named_by: start, weeks: 4-5-4, ends: nearest}}",
      "2023-01-28,1\n2023-01-29,2\n2023-02-25,4\n2023-02-26,8\n2024-02-03,16\n2024-02-04,32\n");
  EXPECT_EQ(answer(session, "amount by fiscal year"), "2022-01-30 1; 2023-01-29 30; 2024-02-04 32");
  EXPECT_EQ(answer(session, "amount in P1 FY2023"), "6");
  EXPECT_EQ(answer(session, "amount by fiscal month in Q4 FY2023"), "2023-10-29 0; 2023-11-26 0; 2023-12-31 16");
  EXPECT_HAS(ask(session, "amount by fiscal quarter").text(), "only part of Q4 FY2022 and Q1 FY2024");
}

}  // namespace
}  // namespace crossfoot::test
