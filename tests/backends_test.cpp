// Questions that must come out in a warehouse as they do from files. The random plans and the cases with hand-written
// SQL run in each place too.
#include <nlohmann/json.hpp>

#include "support/placed.h"
#include "tools/answer_json.h"
#include "tools/verify.h"

namespace crossfoot::test {
namespace {

using SameAsFiles = InEachPlace;
RUN_IN_EACH_WAREHOUSE(SameAsFiles);

void expect_same(const workflow::SessionOptions& files, Place place, const Strings& questions, int fewest_answered) {
  const Placed placed(files, place, sql::Type::instant);
  const workflow::Session local = must(workflow::Session::open(files));
  const workflow::Session remote = must(workflow::Session::open(placed.options));
  int answered = 0;
  for (const std::string& question : questions) {
    const workflow::Turn turn = ask(remote, question);
    EXPECT_EQ(all_that_is_said(turn), all_that_is_said(ask(local, question))) << question;
    answered += turn.status() == workflow::Status::answered ? 1 : 0;
  }
  EXPECT_GE(answered, fewest_answered);
}

TEST_P(SameAsFiles, TheTrapQuestions) {
  const fs::path set = fs::path(SOURCE_FOLDER) / "../shared/questions/traps";
  if (!fs::exists(set)) GTEST_SKIP() << "There is no ../shared/questions.";
  Strings questions;
  const std::string lines = read_file(set / "questions.jsonl");
  for (const std::string_view line : split(trim(lines), '\n')) questions.push_back(must(parse_json(line))["question"]);
  const Sandbox sandbox;
  expect_same(sandbox.options(set / "data/shop"), GetParam(), questions, 60);
}

TEST_P(SameAsFiles, Analyses) {
  const Sandbox sandbox;
  expect_same(
      sandbox.options(sample_folder), GetParam(),
      {"why did revenue change in May 2026", "is delivery fee significantly different by channel",
       "spearman correlation of quantity and revenue", "forecast revenue for the next 3 months", "outliers in revenue"},
      5);
}

TEST_P(SameAsFiles, EveryOperationOfAModelFile) {
  const Strings expressions{"least(a, b)",
                            "greatest(a, b)",
                            "round(x, 1)",
                            "round(d, 1)",
                            "CAST(x AS integer)",
                            "CAST(d AS integer)",
                            "floor(x) + ceil(d)",
                            "a * b",
                            "d * d",
                            "a / b",
                            "abs(a - b)",
                            "nullif(a, 3)",
                            "CAST(code AS double)",
                            "CAST(code AS integer)",
                            "upper(word) || a",
                            "lower(word)",
                            "word < 'b'",
                            "word LIKE '%s'",
                            "word ILIKE 'é%'",
                            "contains(word, '%')",
                            "a NOT IN (3, 4)",
                            "a IS DISTINCT FROM b",
                            "hour(began) + day(began)",
                            "date_trunc('week', began)",
                            "began > due",
                            "date_diff('week', due, began)",
                            "elapsed('second', began, ended)",
                            "CAST(due AS text)"};
  std::string model = "version: 1\nentities:\n  samples:\n    fields:\n";
  Strings names;
  for (const std::string& expression : expressions) {
    names.push_back(fmt("f{}", names.size()));
    model += fmt("      {}: {{expression: \"{}\"}}\n", names.back(), expression);
  }
  const Sandbox sandbox(
      {{"crossfoot.yaml", model},
       {"samples.csv",
        "id,a,b,x,d,code,word,began,ended,due\n"
        "1,3,,2.5e0,2.50,12,Éclairs,2025-03-02 23:59:59.999999,2025-03-03 00:00:00.000001,2025-03-02\n"
        "2,2000000000,7,-0.25e0,-1.25,x,Zebra,2024-12-31 10:00:00,2025-01-01 09:59:59.5,2025-01-06\n"
        "3,-7,2000000000,3.5e0,0.1234,1.5,a 5% b,,,\n"
        "4,,,1e-30,,007x,,2025-06-01 00:00:00,2025-06-01 00:00:00,2025-06-01\n"}});
  const auto rows_in = [&](Place place) {
    const Placed placed(sandbox.options(), place, sql::Type::instant);
    const workflow::Session session = must(workflow::Session::open(placed.options));
    plan::Call call{.shape = plan::Shape::rows, .entity = "samples"};
    Strings lines;
    for (const auto& [name, expression] : std::views::zip(names, expressions)) {
      call.breakdowns.push_back({{"samples." + name}});
      if (call.breakdowns.size() < 4) continue;
      call.breakdowns.insert(call.breakdowns.begin(), plan::Breakdown{{"samples.id"}});
      const workflow::Turn turn = must(session.run({{call}}, {}));
      EXPECT_EQ(turn.status(), workflow::Status::answered) << turn.text();
      lines.push_back(fmt("up to {}: {}", expression, outcome(turn)));
      call.breakdowns.clear();
    }
    return join(lines, "\n");
  };
  EXPECT_EQ(rows_in(GetParam()), rows_in({}));
}

TEST_P(SameAsFiles, AReceiptIsVerified) {
  const Sandbox sandbox;
  const Placed placed(sandbox.options(sample_folder), GetParam());
  const workflow::Session session = must(workflow::Session::open(placed.options));
  Json receipt = tools::to_json(ask(session, "monthly revenue by region in 2026"), session);
  const auto problems = [&] { return must(tools::verify(json_text(receipt), placed.options, {})).problems; };
  EXPECT_EQ(problems(), Strings());
  receipt["result"]["rows"][0][2] = 1;
  EXPECT_NE(problems(), Strings());
}

}  // namespace
}  // namespace crossfoot::test
