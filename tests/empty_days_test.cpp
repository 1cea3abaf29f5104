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
  for (int i = 0; i < 731; ++i)
    csv += fmt("{},{},{}\n", Date::of(2024, 1, 1)->plus(i, Grain::day).iso(), 2024 + i % 2, 100 + i % 7);
  const auto session = Sandbox({{"records.csv", csv}}).open();
  EXPECT_EQ(fact(ask(session, "does total revenue differ by year"), "observations"), 2 * 731);
}

}  // namespace
}  // namespace crossfoot::test
