// The defaults of docs/questions.md, each on a few rows whose answer can be worked out by eye.
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "support/fixtures.h"
#include "tools/answer_json.h"
#include "tools/describe.h"

namespace crossfoot::test {
namespace {

workflow::Turn turn_on(const std::string& csv, const char* question) {
  return ask(Sandbox({{"records.csv", csv}}).open(), question);
}

TEST(Defaults, SeveralFactsAreEachTakenOnceAndShareTheNullGroup) {
  const auto session = Sandbox({{"depots.csv", "depot_id,zone,budget\n1,North,100\n2,,100\n3,South,50\n"},
                                {"trips.csv", "depot_id,fare\n1,10\n1,10\n2,4\n9,1\n"},
                                {"repairs.csv", "depot_id,cost\n1,1\n1,2\n1,3\n2,5\n"}})
                           .open();
  EXPECT_EQ(answer(session, "fare and cost and budget by zone"), "North 20 6 100; - 5 5 100; South 0 0 50");
  EXPECT_EQ(answer(session, "budget of depots with trips"), "200");
  EXPECT_EQ(answer(session, "which zone has the fewest trips"), "South 0");
}

TEST(Defaults, TwoRoutesToOneTableAreAskedAbout) {
  const auto session = Sandbox({{"ports.csv", "port_id,country\n1,Norway\n2,Italy\n"},
                                {"trips.csv", "origin_port_id,destination_port_id,fare\n1,2,10\n1,1,5\n"}})
                           .open();
  const workflow::Turn turn = ask(session, "fare by country");
  ASSERT_EQ(turn.options.size(), 2);
  EXPECT_EQ(answer(session, turn.options[0].question), "Norway 15");
  EXPECT_EQ(answer(session, turn.options[1].question), "Italy 10; Norway 5");
}

TEST(Defaults, TwoRoutesThatAgreeOnEveryRowAreOne) {
  Files files = {{"buyers.csv", "buyer_id,tier\n1,Gold\n2,Tin\n"},
                 {"orders.csv", "order_id,buyer_id\n7,1\n8,2\n9,2\n"},
                 {"lines.csv", "order_id,buyer_id,amount\n7,1,5\n7,1,6\n8,2,1\n"}};
  EXPECT_EQ(answer(Sandbox(files).open(), "amount by tier"), "Gold 11; Tin 1");
  files["lines.csv"] += "9,1,100\n";
  EXPECT_EQ(answer(Sandbox(files).open(), "amount by tier"), "AMBIGUOUS");
}

TEST(Defaults, FactsWithTheirOwnDatesShareASeries) {
  const auto session = Sandbox({{"trips.csv", "date,fare\n2025-01-10,5\n2025-03-10,2\n"},
                                {"repairs.csv", "repair_date,cost\n2025-02-01,3\n"}})
                           .open();
  EXPECT_EQ(answer(session, "fare and cost by month"), "2025-01-01 5 0; 2025-02-01 0 3; 2025-03-01 2 0");
}

TEST(Defaults, ARankingKeepsTiesAndSkipsNulls) {
  const std::string csv = "port,fare\nOslo,5\nCork,3\nBari,3\n,50\nVigo,\nRiga,1\n";
  EXPECT_EQ(answer(csv, "top 2 ports by fare"), "Oslo 5; Bari 3; Cork 3");
  EXPECT_EQ(answer(csv, "bottom 1 port by fare"), "Riga 1");
  EXPECT_LACKS(turn_on(csv, "top 2 ports by fare").text(), "lowest");
  EXPECT_EQ(answer("port,price\nOslo,0.1\nOslo,0.2\nOslo,0.3\nCork,0.2\n", "top 1 port by price"),
            "Cork 0.2; Oslo 0.2");
}

TEST(Defaults, ASeriesIsFilledAndItsPartialBucketsMarked) {
  const std::string csv = "date,fare\n2026-04-01,5\n2026-06-10,2\n";
  EXPECT_EQ(answer(csv, "monthly fare"), "2026-04-01 5; 2026-05-01 0; 2026-06-01 2");
  EXPECT_EQ(answer(csv, "average fare by month"), "2026-04-01 5; 2026-05-01 -; 2026-06-01 2");
  EXPECT_HAS(turn_on(csv, "monthly fare").text(), "only part of Jun 2026.");
}

TEST(Defaults, ExcludingTwoThingsLeavesOutBoth) {
  EXPECT_EQ(answer("port,deck,fare\nOslo,Upper,1\nOslo,Lower,2\nCork,Upper,4\nCork,Lower,8\n",
                   "fare excluding Oslo and Upper"),
            "8");
}

TEST(Defaults, TheLastDaysTimestampsCount) {
  EXPECT_EQ(
      answer("time,fare\n2025-03-31 23:59:59,5\n2025-04-01 00:00:00,2\n", "fare from 1 March 2025 to 31 March 2025"),
      "5");
}

TEST(Defaults, APeriodWithNoRowsIsNeverABareZero) {
  const std::string csv = "date,port,fare\n2025-01-10,Oslo,5\n2025-03-10,Cork,2\n";
  for (const char* question : {"fare last month", "how many rows last month"}) {
    const workflow::Turn turn = turn_on(csv, question);
    EXPECT_EQ(outcome(turn), "");
    EXPECT_EQ(turn.text(), "There are no rows in May 2026. The data's date runs from 10 Jan 2025 to 10 Mar 2025.");
    EXPECT_HAS(turn.options.at(0).question, "in Mar 2025");
  }
  EXPECT_EQ(answer(csv, "how many rows in Oslo in March 2025"), "0");
  EXPECT_EQ(answer(csv, "fare in March"), "2");
}

TEST(Defaults, CancelledRowsAreIncludedAndSaidToBe) {
  const auto session = Sandbox({{"trips.csv", "status,fare\nDone,30\nCancelled,10\n"}}).open();
  const workflow::Turn turn = ask(session, "total fare");
  EXPECT_EQ(turn.text(),
            "The total fare is 40. This includes rows whose status is Cancelled: 10, or 25.00%, of the total fare.");
  EXPECT_EQ(answer(session, turn.options.at(0).question), "30");
  EXPECT_LACKS(ask(session, "fare by status").text(), "includes");
}

TEST(Defaults, TheCancelledShareIsOfTheRowsThatWereAskedAbout) {
  const auto session =
      Sandbox({{"orders.csv",
                "order_id,order_date,status,city\n1,2026-01-05,Done,Oslo\n2,2026-01-06,Cancelled,Oslo\n"
                "3,2026-02-05,Cancelled,Cork\n4,2026-02-06,Done,Cork\n"},
               {"order_lines.csv", "order_id,item,amount\n1,Tea,30\n2,Tea,8\n2,Jam,2\n3,Tea,45\n4,Jam,15\n"}})
          .open();
  for (const auto& [question, share] : {std::pair("total amount", "55, or 55.00%"),
                                        {"amount by item", "55, or 55.00%"},
                                        {"top 1 item by amount in Oslo", "10, or 25.00%"},
                                        {"amount for Jam in January 2026", "2, or 100.00%"},
                                        {"monthly amount growth in February 2026", "45, or 75.00%"},
                                        {"number of distinct items in Cork", "1, or 50.00%"},
                                        {"total amount where amount is above average", "45, or 60.00%"}})
    EXPECT_HAS(ask(session, question).text(), fmt("Cancelled: {}", share)) << question;
}

TEST(Defaults, CurrenciesAreNeverAdded) {
  EXPECT_EQ(answer("currency,amount\nEUR,10\nUSD,7\nEUR,5\n", "total amount"), "EUR 15; USD 7");
  EXPECT_EQ(answer("currency,amount\nEUR,10\nUSD,7\nEUR,5\n", "total amount in EUR"), "15");
  EXPECT_EQ(answer("item,amount\na,€10\nb,$7\nc,5 EUR\n", "total amount"), "€ 15; $ 7");
  EXPECT_EQ(answer("currency,quantity\nEUR,10\nUSD,7\n", "total quantity"), "17");
}

TEST(Defaults, AFigureSaysHowManyValuesItRestsOn) {
  EXPECT_HAS(turn_on("port,rating\nOslo,4\nOslo,\nCork,2\n", "average rating").text(),
             "is 3.00. This rests on the 2 of 3 rows");
}

TEST(Defaults, DistinctCountsAreNotAddedUp) {
  EXPECT_HAS(turn_on("zone,buyer id\nNorth,1\nNorth,2\nSouth,2\n", "number of buyers by zone").text(),
             "is 2; some are counted in several groups");
}

TEST(Defaults, NoUnitIsInvented) {
  EXPECT_EQ(turn_on("port,rate\nOslo,0.04\n", "average rate").text(), "The average rate is 0.04.");
  EXPECT_EQ(turn_on("port,rate\nOslo,4%\n", "average rate").text(), "The average rate is 4.00%.");
  EXPECT_EQ(answer("port,rate\nOslo,4%\nCork,12%\n", "how many rows with rate over 10%"), "1");
  EXPECT_EQ(answer("port,rate\nOslo,4%\nCork,12%\n", "how many rows with rate over 10"), "1");
  EXPECT_EQ(answer("port,rate\nOslo,4%\nCork,320%\n", "how many rows with rate over 2"), "2");
  EXPECT_EQ(answer("port,rate\nOslo,4%\nCork,12%\n", "how many rows with rate between 1% and 5%"), "1");
  EXPECT_HAS(turn_on("port,rate\nOslo,4%\nCork,12.5%\n", "how many rows with rate over 0.045").text(),
             "rate is over 4.5% is 1.");
}

TEST(Defaults, ASmallNumberAgainstPercentagesIsAskedAbout) {
  const auto session =
      Sandbox({{"records.csv", "port,rate\nOslo,0.2%\nCork,0.8%\nRiga,3%\nBari,12%\nVigo,-7%\n"}}).open();
  for (const auto& [question, meant] :
       {std::pair{"how many rows with rate over 1", "2"},
        {"how many rows with rate over 0.5", "3"},
        {"how many rows with rate under -1", "1"},
        {"how many rows with rate between 1 and 5", "1"},
        {"how many rows with rate between -10 and 0.1", "1"},
        {"average rate by port where average rate is between 0.1 and 2", "Cork 0.008; Oslo 0.002"}}) {
    const workflow::Turn turn = ask(session, question);
    ASSERT_EQ(outcome(turn), "AMBIGUOUS") << question;
    EXPECT_EQ(answer(session, turn.options.at(0).question), meant) << question;
  }
  EXPECT_EQ(answer(session, "how many rows with rate under -5"), "1");
  EXPECT_EQ(answer(session, "how many rows with rate over 0"), "4");
  EXPECT_EQ(answer(session, "how many rows with rate over 0.1"), "1");
}

TEST(Defaults, ABinWidthThatDoesNotFitItsColumnIsNotDropped) {
  const std::string csv = "port,fare\nOslo,€4\nCork,€12\nRiga,€13\n";
  EXPECT_EQ(answer(csv, "count by fare in bins of €10"), "0 1; 10 2");
  EXPECT_NE(turn_on(csv, "count by fare in bins of 10%").status(), workflow::Status::answered);
}

TEST(Defaults, AStockIsKnownByItsNameWhateverItsUnit) {
  const auto two_months_of = [](std::string_view heading) {
    return fmt("date,{}\n2025-01-31,300\n2025-02-28,420\n", heading);
  };
  for (const char* stock : {"mrr", "subscribers", "on hand", "stock value", "inventory qty", "closing cash", "assets",
                            "accounts receivable", "active users"}) {
    EXPECT_EQ(answer(two_months_of(stock), fmt("total {}", stock)), "AMBIGUOUS") << stock;
    EXPECT_EQ(answer(two_months_of(stock), fmt("total {} in February 2025", stock)), "420") << stock;
  }
  for (const char* movement : {"new mrr", "churned subscribers", "stock sold", "closing costs", "amount payable"})
    EXPECT_EQ(answer(two_months_of(movement), fmt("total {}", movement)), "720") << movement;
}

TEST(Defaults, AStockIsKnownByItsTablesDate) {
  for (const char* date : {"Snapshot Date", "as_of_date", "As at"}) {
    const std::string csv = fmt("{},reserved,units sold\n2025-01-31,30,4\n2025-02-28,42,5\n", date);
    EXPECT_EQ(answer(csv, "total reserved"), "AMBIGUOUS") << date;
    EXPECT_EQ(answer(csv, "total reserved in February 2025"), "42") << date;
    EXPECT_EQ(answer(csv, "total units sold"), "9") << date;
  }
  // One date stamps an export, and makes no history.
  EXPECT_EQ(answer("as of,order date,amount\n2025-03-01,2025-01-31,30\n2025-03-01,2025-02-28,42\n", "total amount"),
            "72");
}

TEST(Defaults, AStockIsNotSummedOverTimeUnasked) {
  const std::string csv = "city,year,population\nOslo,2020,690\nOslo,2021,700\n";
  EXPECT_EQ(answer(csv, "population by city"), "AMBIGUOUS");
  EXPECT_EQ(answer(csv, "population by city in 2021"), "Oslo 700");
  EXPECT_EQ(answer(csv, "total population"), "AMBIGUOUS");
  EXPECT_EQ(answer(csv, "sum of population"), "1390");
  const std::string monthly = "date,headcount\n2025-01-31,30\n2025-02-28,31\n2025-03-31,33\n";
  EXPECT_EQ(answer(monthly, "total headcount in 2025"), "AMBIGUOUS");
  EXPECT_EQ(answer(monthly, "total headcount in March 2025"), "33");
}

TEST(Defaults, AStockIsOfferedAtItsLatestDateFirst) {
  for (const char* csv : {"port,year,headcount\nOslo,2020,30\nCork,2020,4\nOslo,2021,32\nCork,2021,7\n",
                          "port,date,headcount\nOslo,2025-01-31,30\nCork,2025-01-31,4\n"
                          "Oslo,2025-02-28,32\nCork,2025-02-28,7\n"}) {
    const auto session = Sandbox({{"records.csv", csv}}).open();
    for (const auto& [question, latest, summed] : {std::tuple{"total headcount", "39", "73"},
                                                   {"total headcount in Cork", "7", "11"},
                                                   {"headcount by port", "Oslo 32; Cork 7", "Oslo 62; Cork 11"}}) {
      const workflow::Turn turn = ask(session, question);
      ASSERT_EQ(outcome(turn), "AMBIGUOUS") << question;
      EXPECT_EQ(answer(session, turn.options.at(0).question), latest) << question;
      EXPECT_EQ(answer(session, turn.options.at(1).question), summed) << question;
    }
    EXPECT_EQ(answer(session, ask(session, "latest headcount by port").options.at(0).question), "Oslo 32; Cork 7");
  }
}

TEST(Defaults, AStocksDatesMakeNoTotal) {
  const std::string csv = "date,port,headcount\n2025-01-01,Oslo,30\n2025-02-01,Oslo,41\n2025-02-01,Cork,5\n";
  const std::string monthly = turn_on(csv, "headcount by month").text();
  EXPECT_HAS(monthly, "46");
  EXPECT_FALSE(monthly.contains("76") || monthly.contains("only part")) << monthly;
  EXPECT_HAS(turn_on(csv, "headcount by port in February 2025").text(), "groups, the total headcount is 46.");
  EXPECT_HAS(turn_on(csv, "sum of headcount").text(), "adds a stock up over time");
  EXPECT_HAS(turn_on(csv, "average headcount").text(), "not of each date's total");
  EXPECT_EQ(answer(csv, "average monthly headcount"), "38");
  EXPECT_EQ(answer(csv, "running total of headcount by month"), "AMBIGUOUS");
}

TEST(Defaults, AStockThatWasNotTakenIsNotZero) {
  const std::string csv =
      "date,headcount,hires count\n2025-01-01,30,1\n2025-02-01,33,2\n2025-04-01,40,3\n2025-05-01,50,4\n";
  EXPECT_EQ(answer(csv, "headcount and hires count by month"),
            "2025-01-01 30 1; 2025-02-01 33 2; 2025-03-01 - 0; 2025-04-01 40 3; 2025-05-01 50 4");
  EXPECT_EQ(answer(csv, "headcount growth month over month"),
            "2025-01-01 30 -; 2025-02-01 33 0.1; 2025-03-01 - -; 2025-04-01 40 -; 2025-05-01 50 0.25");
  EXPECT_EQ(answer(csv, "which month had the lowest headcount"), "2025-01-01 30");
}

TEST(Defaults, AStockIsAnalysedThroughTimeWithoutATotal) {
  std::string csv = "date,headcount\n";
  for (int month = 0; month < 24; ++month)
    csv += fmt("{}-{:02}-01,{}\n", 2023 + month / 12, month % 12 + 1, 500 + month % 2);
  const std::string forecast =
      turn_on(csv, "forecast of total headcount by month from 1 Jan 2025 to 31 Mar 2025").text();
  EXPECT_HAS(forecast, "for Mar 2025 is 50");
  EXPECT_FALSE(forecast.contains("1,50")) << forecast;
  const workflow::Turn trend = turn_on(csv, "is headcount trending up");
  ASSERT_EQ(trend.options.size(), 1);
  EXPECT_EQ(trend.options[0].question, "trend test of sum of headcount");
}

TEST(Defaults, OneExtraStocktakeIsNotAddedToItsMonths) {
  std::string csv = "date,headcount\n";
  for (int month = 1; month <= 12; ++month) csv += fmt("2025-{:02}-28,30\n", month);
  EXPECT_EQ(answer(csv, "headcount in June 2025"), "30");
  // After a missing month, and on another day of the month.
  EXPECT_EQ(answer(csv + "2026-02-28,31\n", "headcount in February 2026"), "31");
  EXPECT_EQ(answer(csv + "2026-01-30,32\n", "headcount in January 2026"), "32");
  csv += "2025-06-14,30\n";
  EXPECT_EQ(answer(csv, "headcount by month"), "AMBIGUOUS");
  EXPECT_EQ(answer(csv, "headcount in June 2025"), "AMBIGUOUS");
  EXPECT_HAS(turn_on(csv, "headcount in June 2025 vs May 2025").options.at(0).question, "sum of headcount");
  // Fewer dates than months, but two in one.
  const std::string irregular = "date,headcount\n2024-12-31,30\n2025-06-14,31\n2025-06-28,32\n";
  EXPECT_EQ(answer(irregular, "headcount by month"), "AMBIGUOUS");
  EXPECT_EQ(answer(irregular, "headcount on 28 June 2025"), "32");
}

TEST(Defaults, AStockIsReadByItsOwnDatesHoweverRegularTheyLook) {
  const auto on = [](const Strings& dates) {
    std::string csv = "date,headcount\n";
    for (const auto& [place, date] : std::views::enumerate(dates)) csv += fmt("{},{}\n", date, 30 + place);
    return csv;
  };
  // As many dates as months, or weeks, from the first to the last.
  const std::string months = on({"2025-01-31", "2025-02-28", "2025-03-14", "2025-03-31", "2025-05-31", "2025-06-30"});
  EXPECT_EQ(answer(months, "headcount in March 2025"), "AMBIGUOUS");
  EXPECT_EQ(answer(months, "headcount by month"), "AMBIGUOUS");
  EXPECT_EQ(answer(on({"2025-01-06", "2025-01-13", "2025-01-15", "2025-01-27"}), "headcount by week"), "AMBIGUOUS");
  // A week may hold the end of one month and the start of the next.
  const std::string edges = on({"2025-03-31", "2025-04-01", "2025-05-30"});
  EXPECT_EQ(answer(edges, "headcount by week"), "AMBIGUOUS");
  EXPECT_EQ(answer(edges, "headcount by month"), "2025-03-01 30; 2025-04-01 31; 2025-05-01 32");
  EXPECT_EQ(answer(on({"2025-01-09 08:00", "2025-02-20 17:30", "2025-07-03 12:00"}), "headcount in February 2025"),
            "31");
  EXPECT_EQ(answer(on({"2025-01-01 08:00", "2025-01-01 17:30", "2025-01-03 12:00"}), "headcount on 1 January 2025"),
            "AMBIGUOUS");
}

TEST(Defaults, AStocksDatesAreJudgedByTheModelsCalendar) {
  const auto under = [](const std::string& calendar, const std::string& rows, const std::string& question) {
    const Sandbox sandbox(
        {{"records.csv", "date,headcount\n" + rows}, {"crossfoot.yaml", "version: 1\ncalendar: " + calendar}});
    return answer(sandbox.open(), question);
  };
  const std::string weekend = "2025-03-02,30\n2025-03-03,31\n";
  EXPECT_EQ(under("{week_start: monday}", weekend, "headcount by week"), "2025-02-24 30; 2025-03-03 31");
  EXPECT_EQ(under("{week_start: sunday}", weekend, "headcount by week"), "AMBIGUOUS");
  const std::string years = "2024-12-31,30\n2025-03-31,31\n";
  EXPECT_EQ(under("{fiscal: {start_month: july}}", years, "headcount by year"), "2024-01-01 30; 2025-01-01 31");
  EXPECT_EQ(under("{fiscal: {start_month: july}}", years, "headcount by fiscal year"), "AMBIGUOUS");
  const std::string late = "2025-01-31 23:30,30\n2025-02-27 12:00,31\n";
  EXPECT_EQ(under("{time_zone: Europe/London, timestamps: utc}", late, "headcount in February 2025"), "31");
  EXPECT_EQ(under("{time_zone: Europe/Madrid, timestamps: utc}", late, "headcount in February 2025"), "AMBIGUOUS");
}

TEST(Defaults, OneRowDoesNotSpeakForAllThatShareTheLatestDate) {
  std::string csv = "port,date\nOslo,2025-01-31\nOslo,2025-01-30\n";
  for (const char* port : {"Oslo", "Cork", "Riga", "Bari", "Vigo", "Kiel"}) csv += fmt("{},2025-02-28\n", port);
  EXPECT_HAS(turn_on(csv, "which port has the latest date").text(), "tied with others.");
  EXPECT_FALSE(turn_on(csv + "Cork,2025-03-01\n", "top 5 ports by latest date").text().contains("tied with others."));
}

TEST(Defaults, AVerbNamesItsDate) {
  const std::string csv =
      "ticket "
      "id,created_at,close_date,status\n1,2024-12-30,2025-01-02,Closed\n2,2025-01-05,,New\n3,2025-02-01,2025-02-02,"
      "Reopened\n";
  EXPECT_EQ(answer(csv, "how many tickets were created in 2025"), "2");
  for (const char* question : {"how many tickets were closed in 2025", "how many tickets closed by month",
                               "how many tickets not closed", "how many new tickets"})
    EXPECT_EQ(answer(csv, question), "AMBIGUOUS") << question;
  EXPECT_EQ(answer(csv, "how many closed tickets"), "1");
  EXPECT_EQ(answer(csv, "how many tickets with status new"), "1");
}

TEST(Defaults, ThingsWithBusyChildrenAreNotDatedByTheirOwnDateUnasked) {
  const auto session = Sandbox({{"drivers.csv", "driver_id,join_date\n1,2024-01-01\n2,2025-01-01\n"},
                                {"trips.csv", "driver_id,date,fare\n1,2025-02-01,1\n1,2025-03-01,2\n2,2025-03-01,4\n"}})
                           .open();
  const workflow::Turn turn = ask(session, "how many drivers in 2025");
  EXPECT_EQ(outcome(turn), "AMBIGUOUS");
  EXPECT_HAS(turn.options.at(0).question, "join date");
  EXPECT_EQ(answer(session, "total fare for 2024 drivers"), "3");
}

TEST(Defaults, AYearAndAMonthColumnStandForADate) {
  const std::string csv = "year,month,fare\n2024,Mar,1\n2025,Feb,2\n2025,Mar,4\n";
  EXPECT_EQ(answer(csv, "fare in March 2025"), "4");
  EXPECT_EQ(answer(csv, "fare in Q1 2025"), "6");
  EXPECT_EQ(answer(csv, "fare in March"), "AMBIGUOUS");
}

TEST(Defaults, WhatDoesNotAddUpIsNotAddedUp) {
  EXPECT_EQ(answer("port,discount\nOslo,4%\nCork,12%\n", "total discount"), "UNRESOLVED");
  const std::string lines = "order id,order total,line amount,customer\n1,30,10,A\n1,30,20,A\n2,5,5,B\n";
  EXPECT_HAS(turn_on(lines, "sum of order total").text(), "would count each order several times");
  EXPECT_EQ(answer(lines, "total line amount"), "35");
  EXPECT_EQ(answer(lines, "average line amount per customer"), "17.5");
  EXPECT_EQ(answer("salary\n60\n60000\n", "how many rows with salary between 50 and 100k"), "1");
}

TEST(Defaults, TheRowLimitIsNeverHidden) {
  std::string csv = "kiosk id,fare\n";
  for (int kiosk = 1; kiosk <= 10'020; ++kiosk) csv += fmt("{},1\n", kiosk);
  const workflow::Turn turn = turn_on(csv, "fare by kiosk");
  EXPECT_FALSE(std::get<workflow::Answered>(turn.outcome).answer->complete);
  EXPECT_HAS(turn.text(), "leaves out 20 groups. They hold 0.1996% of the total fare.");
}

TEST(Defaults, NamesThatSwallowAnOperatorAreAskedAboutOnlyWithARival) {
  EXPECT_EQ(answer("total cost\n1\n2\n", "total cost"), "3");
  const auto session = Sandbox({{"t.csv", "cost,total cost\n1,10\n2,20\n"}}).open();
  std::set<std::string> answers;
  for (const workflow::Option& option : ask(session, "total cost").options)
    answers.insert(answer(session, option.question));
  EXPECT_EQ(answers, (std::set<std::string>{"3", "30"}));
}

TEST(Defaults, AValueThatIsAFunctionWordNeedsItsColumn) {
  const std::string csv = "state,fare\nIN,1\nOR,2\nTX,4\n";
  EXPECT_EQ(answer(csv, "fare in TX"), "4");
  EXPECT_EQ(answer(csv, "fare where state is or"), "2");
  EXPECT_EQ(answer(csv, "fare in IN"), "1");
}

TEST(Defaults, AValueOfAColumnTooLargeToIndexIsLookedUp) {
  std::string csv = "ticket,fare\n";
  for (int ticket = 1; ticket <= 6000; ++ticket) csv += fmt("XK-{},{}\n", ticket, ticket);
  const auto session = Sandbox({{"t.csv", csv}}).open();
  EXPECT_EQ(answer(session, "fare where ticket is xk-5999"), "5999");
  EXPECT_EQ(answer(session, "fare where ticket is \"XK-7000\""), "UNRESOLVED");
}

const Files people = {{"customers.csv",
                       "customer_id,first_name,last_name,contact,city\n1,Ana,Quill,ana@example.org,Oslo\n2,Bo,Marsh,bo@"
                       "example.org,Cork\n"},
                      {"trips.csv",
                       "customer_id,driver name,note,fare\n1,Ida Thorn,fine,5\n2,Eli Brook,call x@example.org,9\n2,Ida "
                       "Thorn,late,1\n1,Ida Thorn,ok,1\n1,Ida Thorn,wet,1\n"}};

TEST(Personal, ColumnsAreDeniedAndPeopleRankedWithoutNames) {
  const auto session = Sandbox(people).open();
  for (const char* question :
       {"fare by contact", "fare by driver name", "list every last name", "fare where first name is \"Ana\"",
        "how many customers where contact starts with \"a\""}) {
    EXPECT_EQ(answer(session, question), "UNSAFE") << question;
  }
  EXPECT_EQ(answer(session, "fare for Ana"), "UNRESOLVED");
  EXPECT_EQ(answer(session, "top 1 customer by fare"), "2 10");
  EXPECT_EQ(answer(session, "top 2 drivers by fare"), "person-2 9; person-1 8");
  EXPECT_EQ(answer(session, "how many drivers"), "2");
  EXPECT_HAS(answer(session, "fare by note"), "call [hidden] 9");

  std::string shown = json_text(tools::describe(session));
  for (const char* question : {"top 2 drivers by fare", "top 2 customers by fare", "fare by note", "fare for Thorn",
                               "fare for call", "fare for bo@example.org"})
    shown += json_text(tools::to_json(ask(session, question), session));
  for (const char* secret : {"@example", "Ida", "Quill", "Brook"}) EXPECT_LACKS(shown, secret);
  EXPECT_HAS(shown, "--show-personal");
}

TEST(Personal, TheOwnerCanSeeThem) {
  const Sandbox sandbox(people);
  workflow::SessionOptions options = sandbox.options();
  options.policy.show_personal = true;
  const auto session = must(workflow::Session::open(options));
  EXPECT_EQ(answer(session, "top 1 customer by fare"), "2 Bo Marsh 10");
  EXPECT_EQ(answer(session, "fare for Ida Thorn"), "8");
}

}  // namespace
}  // namespace crossfoot::test
