// Runs tests/cases/roastery.cases, whose head explains the format.
#include <nlohmann/json.hpp>

#include "backend/workbench.h"
#include "core/enums.h"
#include "plan/plan_json.h"
#include "support/placed.h"

namespace crossfoot::test {
namespace {

struct Case {
  std::string question;
  std::string expected;
};

std::vector<Case> cases() {
  std::vector<Case> all;
  const std::string text = read_file(fs::path(SOURCE_FOLDER) / "tests/cases/roastery.cases");
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('?')) all.push_back({std::string(trim(line.substr(1)))});
    for (Case& one : line.starts_with('=') || line.starts_with('!') ? std::span(all) : std::span<Case>()) {
      if (one.expected.empty()) one.expected = line;
    }
  }
  return all;
}

std::vector<Case> answered_cases() {
  auto all = cases();
  std::erase_if(all, [](const Case& one) { return !one.expected.starts_with('='); });
  return all;
}

std::string digest_of(const workflow::Turn& turn) {
  return turn.planned() != nullptr ? turn.planned()->plan.digest() : "none";
}
workflow::Turn plan(const std::string& question) { return sample().ask(question, workflow::Depth::plan_only, {}); }

using QuestionsIn = InEachPlace;
RUN_IN_EACH_PLACE(QuestionsIn);

TEST_P(QuestionsIn, GiveTheRowsOfHandWrittenSql) {
  const Sandbox sandbox;
  const Placed placed(sandbox.options(sample_folder), GetParam());
  const workflow::Session session = must(workflow::Session::open(placed.options));
  auto oracle = must(backend::Workbench::open(sandbox.home()));
  for (const char* table : {"orders", "order_lines", "products", "customers"}) {
    must(oracle.query(fmt("CREATE TABLE {0} AS FROM read_csv({1})", table,
                          backend::quoted_text((sample_folder / table).string() + ".csv"))));
  }
  must(
      oracle.query("CREATE VIEW sales AS FROM order_lines JOIN orders USING (order_id) JOIN customers USING "
                   "(customer_id) JOIN products USING (product_id)"));
  ASSERT_GT(answered_cases().size(), 50);
  std::set<std::string> asked;
  for (const auto& [question, expected] : answered_cases()) {
    // Other wordings give the same SQL, and a warehouse's rows have no numbers.
    if (GetParam() && (!asked.insert(expected).second ||
                       json_text(plan::to_json(plan(question).planned()->plan.plan())).contains(".row_number")))
      continue;
    EXPECT_EQ(answer(session, question), flat(must(oracle.query(expected.substr(2))))) << question;
  }
}

TEST(Questions, InTheManualAreAnswered) {
  const std::string manual = read_file(fs::path(SOURCE_FOLDER) / "docs/questions.md");
  const std::size_t table = manual.find("| Kind |");
  const auto parts = split(std::string_view(manual).substr(table, manual.find("\n\n", table) - table), '`');
  ASSERT_GT(parts.size(), 80);
  for (std::size_t at = 1; at < parts.size(); at += 2)
    EXPECT_EQ(ask(sample(), parts[at]).status(), workflow::Status::answered) << parts[at];
}

TEST(Questions, AreAskedBackOrDeclinedWithTheirReason) {
  for (const auto& [question, expected] : cases()) {
    if (!expected.starts_with('!')) continue;
    SCOPED_TRACE(question);
    const workflow::Turn turn = ask(sample(), question);
    const std::size_t words = std::min(expected.find(' ', 2), expected.size());
    EXPECT_EQ(outcome(turn), expected.substr(2, words - 2)) << turn.text();
    std::string said = turn.text();
    for (const workflow::Option& option : turn.options) {
      said += "\n" + option.label;
      EXPECT_EQ(plan(option.question).state(), language::State::exact) << option.question;
    }
    EXPECT_HAS(said, std::string(trim(expected.substr(words))));
    EXPECT_EQ(turn.options.empty(), turn.state() == language::State::unsafe);
  }
}

TEST(Questions, HaveReadingsThatGiveTheSameDigest) {
  for (const auto& [question, expected] : answered_cases()) {
    const workflow::Turn turn = plan(question);
    ASSERT_NE(turn.planned(), nullptr) << question;
    EXPECT_EQ(digest_of(plan(turn.planned()->reading)), digest_of(turn)) << turn.planned()->reading;
  }
}

TEST(Questions, StopAtAnUnknownWordAndNeverIgnoreANot) {
  for (const auto& [question, expected] : answered_cases()) {
    const std::string digest = digest_of(plan(question));
    for (std::size_t at = 0; at != std::string::npos; at = question.find(' ', at + 1)) {
      EXPECT_EQ(digest_of(plan(std::string(question).insert(at, " zorblat "))), "none") << question << " at " << at;
      EXPECT_NE(digest_of(plan(std::string(question).insert(at, " not "))), digest) << question << " at " << at;
    }
  }
}

TEST(Questions, PointAtTheWordsAtFaultAndOfferTheRest) {
  const workflow::Turn turn = ask(sample(), "revenue by region in Atlantis");
  EXPECT_EQ(std::get<workflow::Stopped>(turn.outcome).spans.at(0).begin, 21);
  EXPECT_EQ(turn.options.at(0).question, "total revenue by region");
}

TEST(Questions, PastTheLimitsAreRefused) {
  const auto repeated = [](const std::string& text, int times) { return join(Strings(times, text), ""); };
  for (const std::string& question :
       {repeated("(", 5000), "revenue where " + repeated("(", 900) + "Tea" + repeated(")", 900),
        "revenue for " + repeated("Tea or Web and ", 60) + "North"}) {
    EXPECT_EQ(answer(sample(), question), "UNSUPPORTED");
  }
}

// Said on Monday 15 June 2026; the last day is included.
TEST(Periods, MeanWhatTheDefaultsSay) {
  const Files periods = {{"today", "2026-06-15 2026-06-15"},
                         {"yesterday", "2026-06-14 2026-06-14"},
                         {"last week", "2026-06-08 2026-06-14"},
                         {"this month", "2026-06-01 2026-06-30"},
                         {"last quarter", "2026-01-01 2026-03-31"},
                         {"in the last 30 days", "2026-05-16 2026-06-14"},
                         {"over the past three months", "2026-03-01 2026-05-31"},
                         {"year to date", "2026-01-01 2026-06-15"},
                         {"QTD", "2026-04-01 2026-06-15"},
                         {"2 months ago", "2026-04-01 2026-04-30"},
                         {"the year before last", "2024-01-01 2024-12-31"},
                         {"in Feb 2024", "2024-02-01 2024-02-29"},
                         {"in 2025-11", "2025-11-01 2025-11-30"},
                         {"in Q3 '25", "2025-07-01 2025-09-30"},
                         {"in the second half of last year", "2025-07-01 2025-12-31"},
                         {"in week 1 of 2026", "2025-12-29 2026-01-04"},
                         {"in the last week of 2020", "2020-12-28 2021-01-03"},
                         {"on 13/04/2025", "2025-04-13 2025-04-13"},
                         {"on March 3rd, 2025", "2025-03-03 2025-03-03"},
                         {"from November to February 2026", "2025-11-01 2026-02-28"},
                         {"between 2024 and 2025", "2024-01-01 2025-12-31"},
                         {"2024-2025", "2024-01-01 2025-12-31"},
                         {"since October 2025", "2025-10-01 "},
                         {"after 2025", "2026-01-01 "},
                         {"before 2026", " 2025-12-31"},
                         {"until May 2025", " 2025-05-31"},
                         {"last November", "2025-11-01 2025-11-30"}};
  for (const auto& [words, days] : periods) {
    const workflow::Turn turn = plan("revenue " + words);
    ASSERT_NE(turn.planned(), nullptr) << words << ": " << turn.text();
    const auto& period = std::get<plan::InPeriod>(turn.planned()->plan.call().where.node);
    EXPECT_EQ((period.from ? period.from->iso() : "") + " " + (period.until ? Date{period.until->days - 1}.iso() : ""),
              days)
        << words;
  }
  for (const char* words : {"last March", "in Q3", "recently", "in FY25", "on 30 February 2025", "from 2026 to 2024"})
    EXPECT_EQ(plan(fmt("revenue {}", words)).planned(), nullptr) << words;
}

}  // namespace
}  // namespace crossfoot::test
