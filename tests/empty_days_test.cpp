// A total is tested by the day, and a day that the question leaves out is no day of nothing.
#include "support/analysed.h"

namespace crossfoot::test {
namespace {

// North takes 100 or 102 on each day of 2024 and 2025, and South 50 less.
const workflow::Session& two_years() {
  static const workflow::Session session = [] {
    std::string csv = "date,year,month_name,day_name,region,revenue\n";
    for (int i = 0; i < 731; ++i) {
      const Date day = Date::of(2024, 1, 1)->plus(i, Grain::day);
      for (const auto& [region, least] : {std::pair("North", 100), {"South", 50}})
        csv += fmt("{},{},{},{},{},{}\n", day.iso(), day.civil().year, month_names.at(day.civil().month - 1),
                   weekday_names.at(day.weekday() - 1), region, least + day.civil().day % 2 * 2);
    }
    return Sandbox({{"records.csv", csv}}).open();
  }();
  return session;
}

TEST(EmptyDays, AFilterOnTheCalendarLeavesItsDaysOut) {
  for (const auto& [filter, days] : {std::pair("", 731),
                                     {" excluding December 2025", 700},
                                     {" in January 2025 or March 2025", 62},
                                     {" where day name is Monday", 105}}) {
    const workflow::Turn turn =
        ask(two_years(), fmt("is total revenue significantly higher for North than for South{}", filter));
    EXPECT_EQ(fact(turn, "observations"), 2 * days) << filter;
    EXPECT_NEAR(fact(turn, "difference"), 50, 1e-9) << filter;
  }
}

TEST(EmptyDays, AColumnThatRepeatsTheDateSharesTheDaysOut) {
  for (const char* column : {"year", "month name", "day name"})
    EXPECT_EQ(fact(ask(two_years(), fmt("does total revenue differ by {}", column)), "observations"), 731) << column;
}

TEST(EmptyDays, AYearOfSomethingElseDoesNot) {
  std::string csv = "date,year,revenue\n";
  // Both on even days, and only the first on odd ones.
  for (int i = 0; i < 2 * 731; ++i) {
    if (i % 4 < 3)
      csv += fmt("{},{},{}\n", Date::of(2024, 1, 1)->plus(i / 2, Grain::day).iso(), 2024 + i % 2, 100 + i % 7);
  }
  const auto session = Sandbox({{"records.csv", csv}}).open();
  EXPECT_EQ(fact(ask(session, "does total revenue differ by year"), "observations"), 2 * 731);
}

// Of 400 days, every fourth is wet. North takes 99 or 101 on each, and South 50 on every other dry day and 100 on every
// other wet one.
const workflow::Session& with_weather() {
  static const workflow::Session session = [] {
    std::string csv = "date,weather,region,revenue\n";
    for (int i = 0; i < 400; ++i) {
      const std::string day = fmt("{},{}", Date::of(2024, 1, 1)->plus(i, Grain::day).iso(), i % 4 == 0 ? "Wet" : "Dry");
      csv += fmt("{},North,{}\n", day, i / 4 % 2 == 0 ? 99 : 101);
      if (i / 4 % 2 == 0) csv += fmt("{},South,{}\n", day, i % 4 == 0 ? 100 : 50);
    }
    return Sandbox({{"records.csv", csv}}).open();
  }();
  return session;
}

TEST(EmptyDays, AColumnThatDescribesTheDaySharesTheDaysOut) {
  const workflow::Turn turn = ask(with_weather(), "is total revenue significantly higher for Wet than for Dry");
  EXPECT_EQ(fact(turn, "observations"), 400);
  EXPECT_NEAR(fact(turn, "difference"), 150 - 125, 1e-9);
  EXPECT_HAS(turn.text(), "per recorded day");
  EXPECT_FALSE(turn.text().contains("in several groups"));
  EXPECT_EQ(fact(ask(with_weather(), "does total revenue differ by weather"), "observations"), 400);
}

TEST(EmptyDays, AFilterOnSuchAColumnKeepsTheEmptyDaysOfAGroup) {
  const workflow::Turn turn =
      ask(with_weather(), "is total revenue significantly higher for North than for South where weather is Wet");
  EXPECT_EQ(fact(turn, "observations"), 2 * 100);
  EXPECT_NEAR(fact(turn, "difference"), 100 - 50, 1e-9);
}

TEST(EmptyDays, DaysWithRowsAreNotGivenAsTheLengthOfAMonth) {
  std::string csv = "date,revenue\n";
  for (int i = 0; i < 62; ++i) {
    if (i < 10 || i > 12) csv += fmt("{},{}\n", Date::of(2025, 7, 1)->plus(i, Grain::day).iso(), 100 + i % 3);
  }
  EXPECT_HAS(ask(Sandbox({{"records.csv", csv}}).open(), "why did revenue rise in August 2025").text(),
             "The periods have 31 and 28 days with rows");
}

}  // namespace
}  // namespace crossfoot::test
