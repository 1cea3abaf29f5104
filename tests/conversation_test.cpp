// Follow-ups, clarifications, taught words and questions about the data itself.
#include "workflow/conversation.h"

#include "support/fixtures.h"
#include "support/writers.h"

namespace crossfoot::test {
namespace {

using workflow::Status;

const Files trips = {{"trips.csv",
                      "date,port,vessel,driver name,fare,tip,load\n"
                      "2025-01-05,Oslo,Ferry,Ann Lee,100,1,2.5\n2025-03-09,Cork,Ferry,Bob Ray,20,2,3.5\n"
                      "2025-03-20,Oslo,Barge,Ann Lee,3,4,4.5\n2026-03-02,Bari,Barge,Bob Ray,4000,8,5.5\n"
                      "2026-05-02,Oslo,Ferry,Ann Lee,50000,16,7.5\n"}};

class Chat {
 public:
  explicit Chat(const workflow::SessionOptions& options) : conversation_(must(workflow::Session::open(options))) {}
  explicit Chat(const Sandbox& sandbox) : Chat(sandbox.options()) {}

  workflow::Turn turn(std::string_view line) { return must(conversation_.say(line, {})); }
  // What the last line comes to.
  std::string after(const Strings& lines) {
    for (const std::string& line : std::span(lines).first(lines.size() - 1)) turn(line);
    return outcome(turn(lines.back()));
  }

 private:
  workflow::Conversation conversation_;
};

std::string after(const Strings& lines) {
  const Sandbox sandbox(trips);
  return Chat(sandbox).after(lines);
}

TEST(FollowUps, EditTheLastPlan) {
  const std::string first = "fare by port in 2025";
  EXPECT_EQ(after({first, "by vessel instead"}), "Ferry 120; Barge 3");
  EXPECT_EQ(after({first, "also by vessel"}), "Oslo Ferry 100; Cork Ferry 20; Oslo Barge 3");
  EXPECT_EQ(after({first, "and 2026?"}), "Oslo 50000; Bari 4000");
  EXPECT_EQ(after({first, "only ferries"}), "Oslo 100; Cork 20");
  EXPECT_EQ(after({first, "only ferries", "what about barges?"}), "Oslo 3");
  EXPECT_EQ(after({first, "excluding Oslo"}), "Cork 20");
  EXPECT_EQ(after({first, "and tips?"}), "Oslo 5; Cork 2");
  EXPECT_EQ(after({first, "add tips"}), "Oslo 103 5; Cork 20 2");
  EXPECT_EQ(after({first, "just the top 1"}), "Oslo 103");
  EXPECT_EQ(after({first, "lowest first"}), "Cork 20; Oslo 103");
  EXPECT_EQ(after({"share of fare by vessel in 2025", "what about tips?"}),
            "Barge 0.5714285714 4; Ferry 0.4285714286 3");
}

TEST(FollowUps, CanAskOnlyForAnotherDrawing) {
  const Sandbox sandbox(trips);
  Chat chat(sandbox);
  chat.turn("fare by port in 2025");
  const workflow::Turn pie = chat.turn("as a pie chart");
  ASSERT_EQ(outcome(pie), "Oslo 103; Cork 20");
  EXPECT_EQ(std::get<workflow::Answered>(pie.outcome).answer->drawing, plan::Drawing::pie);
  EXPECT_EQ(chat.after({"only ferries"}), "Oslo 100; Cork 20");
  EXPECT_EQ(after({"as a pie chart"}), "UNRESOLVED");
}

TEST(FollowUps, DoNotAddAStockUpOverTimeUnasked) {
  const Sandbox sandbox(
      {{"crews.csv", "date,port,headcount\n2025-01-31,Oslo,30\n2025-02-28,Oslo,41\n2025-02-28,Cork,5\n"}});
  EXPECT_EQ(Chat(sandbox).after({"headcount by month", "by quarter instead"}), "AMBIGUOUS");
  EXPECT_EQ(Chat(sandbox).after({"headcount in February 2025", "what about 2025?"}), "AMBIGUOUS");
  EXPECT_EQ(Chat(sandbox).after({"headcount by month", "by port instead", "1"}), "Oslo 41; Cork 5");
  EXPECT_EQ(Chat(sandbox).after({"sum of headcount", "and in Oslo?"}), "71");
}

TEST(FollowUps, AreNotMadeOfNewQuestions) {
  EXPECT_EQ(after({"fare for Cork in 2025", "tip by vessel"}), "Ferry 19; Barge 12");
  EXPECT_EQ(after({"fare for Cork in 2025", "and how many trips are there?"}), "5");
  EXPECT_EQ(after({"and by port?"}), "UNRESOLVED");
  EXPECT_EQ(after({"which port has the second highest fare", "only ferries"}), "UNRESOLVED");
  // One that failed is not skipped over, but a follow-up that failed is.
  EXPECT_EQ(after({"fare by port", "weather by port", "and in 2026?"}), "UNRESOLVED");
  EXPECT_EQ(after({"fare in 2025", "and in Atlantis?", "and in Cork?"}), "20");
}

TEST(FollowUps, AreNotMadeOfARequestForABriefing) {
  const Sandbox sandbox(trips);
  Chat chat(sandbox);
  chat.turn("fare by port");
  EXPECT_EQ(chat.turn("how did we do in 2025").planned()->reading, "briefing for 2025");
}

TEST(FollowUps, HaveReadingsThatStandAlone) {
  const Sandbox sandbox(trips);
  Chat chat(sandbox);
  chat.turn("top 2 ports by fare in 2025");
  const workflow::Turn turn = chat.turn("only ferries");
  EXPECT_EQ(ask(sandbox.open(), turn.planned()->reading).planned()->plan.digest(), turn.planned()->plan.digest());
}

TEST(Clarifications, AreAnsweredByNumberOrInWords) {
  for (const char* reply : {"2", "the second one", "2025", "in 2025", "the last one"})
    EXPECT_EQ(after({"fare in March", reply}), "23") << reply;
  for (const char* reply : {"average", "the mean", "I mean the avg"})
    EXPECT_EQ(after({"load for Ferry", reply}), "4.5") << reply;
  EXPECT_EQ(after({"fare in March", "total fare in 2025"}), "123");
}

TEST(Clarifications, AreRememberedForTheUserAndTheSource) {
  const Sandbox sandbox(trips);
  Chat(sandbox).after({"load for Ferry", "average", "fare in March", "2025"});
  // What a word means holds for other questions; a year does not.
  EXPECT_EQ(Chat(sandbox).after({"load for Barge"}), "5");
  EXPECT_EQ(answer(sandbox.open(), "Fare in March?"), "23");
  EXPECT_HAS(join(ask(sandbox.open(), "fare in March").planned()->assumptions, "; "), "you chose before");
  EXPECT_EQ(answer(sandbox.open(), "tip in March"), "AMBIGUOUS");
  EXPECT_EQ(answer(sandbox.open(), "total load for Barge"), "10");

  const Sandbox other(trips);
  workflow::SessionOptions options = other.options();
  options.folders = sandbox.options().folders;
  EXPECT_EQ(Chat(options).after({"load for Barge"}), "AMBIGUOUS");
  options = sandbox.options();
  options.forgets_choices = true;
  EXPECT_EQ(Chat(options).after({"load for Barge"}), "AMBIGUOUS");
}

TEST(Clarifications, SettleTheDateOfATableForLaterQuestions) {
  const Sandbox sandbox(Files{{"jobs.csv", "opened,closed,fee\n2025-01-30,2025-02-02,1\n2025-02-27,2025-03-01,20\n"}});
  EXPECT_EQ(Chat(sandbox).after({"fee in February 2025"}), "AMBIGUOUS");
  EXPECT_EQ(Chat(sandbox).after({"fee in February 2025", "closed"}), "1");
  EXPECT_EQ(Chat(sandbox).after({"fee in March 2025"}), "20");
  EXPECT_EQ(Chat(sandbox).after({"fee where opened is in February 2025"}), "20");
}

TEST(Clarifications, ThatAreRememberedKeepRelativePeriodsRelative) {
  const Sandbox sandbox(trips);
  workflow::SessionOptions options = sandbox.options();
  EXPECT_EQ(Chat(options).after({"trips last month", "1"}), "1");
  options.today = Date::of(2025, 4, 2);
  EXPECT_EQ(Chat(options).after({"trips last month"}), "2");
}

TEST(TaughtWords, AreKeptUntilForgotten) {
  const Sandbox sandbox(trips);
  EXPECT_EQ(Chat(sandbox).after({"proceeds in 2025"}), "UNRESOLVED");
  EXPECT_EQ(Chat(sandbox).after({"proceeds means fare", "proceeds in 2025"}), "123");
  EXPECT_EQ(
      Chat(sandbox).after({"surplus means proceeds minus tip", "southern means Bari or Cork", "surplus for southern"}),
      "4010");
  EXPECT_EQ(answer(sandbox.open(), "surplus divided by tip in 2026"), "2249");
  EXPECT_EQ(std::get<workflow::Stopped>(ask(sandbox.open(), "surplus in Atlantis").outcome).spans.at(0).begin, 11);
  EXPECT_EQ(answer(Sandbox(trips).open(), "proceeds"), "UNRESOLVED");
  EXPECT_EQ(Chat(sandbox).after({"forget proceeds", "proceeds in 2025"}), "UNRESOLVED");
}

TEST(TaughtWords, CannotChangeWhatAlreadyHasAMeaning) {
  for (const char* line :
       {"tip means fare", "not means Oslo", "2025 means 2026", "Oslo means Cork", "joy means happiness"})
    EXPECT_EQ(after({line}), "UNRESOLVED") << line;
  EXPECT_EQ(after({"chauffeur means driver name", "list chauffeur"}), "UNSAFE");
}

TEST(TheCatalog, AnswersQuestionsAboutTheData) {
  const Sandbox sandbox(trips);
  const auto session = sandbox.open();
  const workflow::Turn help = ask(session, "What can I ask?");
  EXPECT_EQ(help.status(), Status::told);
  EXPECT_HAS(help.text(), "You can measure fare, tip and load.");
  ASSERT_FALSE(help.options.empty());
  for (const workflow::Option& option : help.options)
    EXPECT_EQ(ask(session, option.question).status(), Status::answered);
  EXPECT_HAS(ask(session, "describe the data").text(), "Trips: 5 rows, from 5 Jan 2025 to 2 May 2026.");
  EXPECT_HAS(ask(session, "what does vessel mean?").text(), "Its values are Barge and Ferry.");
  EXPECT_LACKS(ask(session, "what does driver name mean?").text(), "Ann");
  EXPECT_EQ(outcome(ask(session, "what does Ann Lee mean?")), "UNRESOLVED");
}

TEST(TheCatalog, TellsARoleOnlyOfWhatItMayUse) {
  Files files = trips;
  files["crossfoot.yaml"] = R"(version: 1
metrics:
  takings: {expression: sum(trips.fare), description: What passengers paid., synonyms: [income]}
  levies: {expression: sum(trips.tip), description: What the state took.}
policy:
  version: "1"
  roles:
    clerk: {metrics: [takings], dimensions: [trips.vessel]}
)";
  const Sandbox sandbox(files);
  EXPECT_HAS(ask(sandbox.open(), "how is income calculated?").text(), "Takings is a metric. What passengers paid.");
  workflow::SessionOptions options = sandbox.options();
  options.role = "clerk";
  Chat chat(options);
  for (const char* line : {"what can I ask?", "describe the data", "define levies", "define port"}) {
    for (const char* hidden : {"evies", "state took", "Oslo"})
      EXPECT_LACKS(replaced(chat.turn(line).text(), "\"levies\"", ""), hidden) << line;
  }
}

TEST(TheStateFile, OfVersionOneOpensWithItsChoices) {
  const Sandbox sandbox(Files{{"trips.csv", "date,fare\n03/04/2025,10\n05/04/2025,20\n"}});
  fs::create_directories(sandbox.home());
  const std::string script =
      fmt("CREATE TABLE choices (source TEXT NOT NULL, subject TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, "
          "PRIMARY KEY (source, subject));"
          "INSERT INTO choices VALUES ('{}', 'trips.date', 'dates', 'day-first'); PRAGMA user_version = 1;",
          fs::canonical(sandbox.options().source).string());
  write_sqlite(sandbox.options().folders.state / "state.sqlite", script);
  EXPECT_EQ(Chat(sandbox).after({"proceeds means fare", "proceeds in April 2025"}), "30");
}

}  // namespace
}  // namespace crossfoot::test
