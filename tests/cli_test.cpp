// The real program, through a shell.
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "core/json.h"
#include "support/program.h"

namespace crossfoot::test {
namespace {

const Files trips = {{"trips.csv", "date,port,fare\n2025-01-05,Oslo,1200.50\n2025-02-09,Cork,20\n"}};

TEST(Cli, ShowsTheReadingTheAnswerATableAndWhatWasChecked) {
  const Exit result = run(Sandbox(trips), "ask --data trips.csv fare by port");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out,
            "Total fare by port\nThe highest total fare is 1,200.50, for Oslo.\n\n"
            "  port  total fare\n  Oslo    1,200.50  ████████████████████████\n  Cork       20.00  ▍\n\n"
            "The lowest total fare is 20.00, for Cork.\nAcross both groups, the total fare is 1,220.50.\n\n"
            "Assumed: fare is summed.\nChecked: cross-foot, coverage, citations, figures, labels, comparisons.\n");
  EXPECT_EQ(result.err, "");
}

TEST(Cli, InitWritesAModelThatCheckPassesAndNeverReplacesOne) {
  const Sandbox sandbox(trips);
  EXPECT_EQ(run(sandbox, "init --data trips.csv").status, 0);
  EXPECT_HAS(run(sandbox, "check --data crossfoot.yaml").out, "The model is sound.");
  const std::string edited =
      read_file(sandbox.data() / "crossfoot.yaml") + "\nmetrics:\n  takings: {expression: sum(trips.fare)}\n";
  sandbox.write("crossfoot.yaml", edited);
  for (const char* source : {".", "trips.csv", "crossfoot.yaml"})
    EXPECT_HAS(run(sandbox, fmt("ask --data {} takings", source)).out, "1,220.50");
  EXPECT_EQ(run(sandbox, "init --data .").status, 2);
  EXPECT_EQ(read_file(sandbox.data() / "crossfoot.yaml"), edited);
}

TEST(Cli, CheckTestsDeclaredKeysAndAFalseOneStopsEveryAnswer) {
  const Sandbox sandbox(
      {{"trips.csv", "ship,fare\nA1,5\nB2,7\nC3,9\n"},
       {"ships.csv", "code,flag\nA1,Malta\nA1,Cuba\nB2,Peru\n,Chad\n"},
       {"crossfoot.yaml",
        "version: 1\nentities:\n  ships:\n    key: code\n  trips:\n    joins:\n      ship: ships.code\n"}});
  const Exit checked = run(sandbox, "check --data .");
  EXPECT_EQ(checked.status, 1);
  EXPECT_HAS(checked.out,
             "crossfoot.yaml:7: error: ships.code must tell rows apart, but 2 rows have the same as another.");
  EXPECT_HAS(checked.out, "crossfoot.yaml:4: error: ships.code is the key, but is missing in 1 row.");
  EXPECT_HAS(checked.out, "crossfoot.yaml:7: warning: In 1 row, trips.ship matches no ships.code.");
  const Exit asked = run(sandbox, "ask --data . total fare");
  EXPECT_EQ(asked.status, 2);
  EXPECT_HAS(asked.err, "crossfoot.yaml:4");
}

TEST(Cli, ARoleCannotBeEmptyOrLifted) {
  for (const char* options : {"--role ''", "--role clerk --show-personal", "--role clerk"})
    EXPECT_EQ(run(Sandbox(trips), fmt("ask --data . {} total fare", options)).status, 2) << options;
}

TEST(Cli, APlansErrorPointsIntoItAndARepairIsDisclosed) {
  const Sandbox sandbox(trips);
  const std::string sound = json_text(Json::parse(run(sandbox, "plan --json --data trips.csv total fare").out)["plan"]);
  sandbox.write("../failed.json", replaced(sound, "trips.fare", "fares"));
  const Json error = Json::parse(run(sandbox, "run --json --data trips.csv ../failed.json").out);
  EXPECT_EQ(error["code"], "unknown_id");
  EXPECT_EQ(error["pointer"], "/measures/0/field/id");
  EXPECT_EQ(error["allowed"], Json({"trips.date", "trips.port", "trips.fare"}));
  EXPECT_HAS(run(sandbox, "run --data trips.csv --repairs ../failed.json -", sound).out, "repaired: ");
  EXPECT_HAS(run(sandbox, "run --json --data trips.csv --repairs ../failed.json -", replaced(sound, "sum", "max")).out,
             "bad_repair");
  EXPECT_EQ(Json::parse(run(sandbox, "schema").out)["$schema"], "https://json-schema.org/draft/2020-12/schema");
}

TEST(Cli, WithNoSourceItAnswersFromTheDemoAndTheReceiptReplays) {
  const Sandbox sandbox;
  const Exit asked = run(sandbox, "ask --json --today 2026-06-15 --role europe_manager revenue by region");
  EXPECT_EQ(Json::parse(asked.out)["result"]["rows"].size(), 1);
  EXPECT_EQ(run(sandbox, "verify --role europe_manager -", asked.out).status, 0);
}

TEST(Cli, TheReadmesExampleIsWhatTheProgramPrints) {
  const std::string readme = read_file(fs::path(SOURCE_FOLDER) / "README.md");
  const std::string start = "./dev run ask --data examples/roastery ";
  const std::size_t question = readme.find(start) + start.size();
  const Exit result = run(Sandbox(), fmt("ask --data '{}' {}", sample_folder.string(),
                                         readme.substr(question, readme.find('\n', question) - question)));
  ASSERT_EQ(result.status, 0);
  EXPECT_HAS(join(name_words(readme), " "), join(name_words(result.out), " "));
}

TEST(Cli, JsonHasTheFixedFields) {
  const Json answer =
      must(parse_json(run(Sandbox(trips), "ask --json --today 2025-03-01 --data . 'fare by port last month'").out));
  for (const char* key : {"status", "state", "reading", "assumptions", "plan", "digest", "queries", "result", "text",
                          "claims", "checks", "chart", "options", "timing", "correlation_id"}) {
    EXPECT_TRUE(answer.contains(key)) << key;
  }
  EXPECT_EQ(
      answer["result"],
      Json::parse(
          R"({"columns": [{"name": "port", "role": "dimension"}, {"name": "total fare", "role": "measure"}], "rows": [["Cork", 20]], "complete": true})"));
  EXPECT_EQ(answer["claims"][0]["cells"], Json::parse("[[0, 1], [0, 0]]"));
}

TEST(Cli, ABatchGivesOneAnswerALine) {
  const Exit result =
      run(Sandbox(trips), "ask --json --batch --data .", "total fare\n\nfare in \xff Atlantis\ndrop table trips\n");
  Strings states;
  for (const std::string_view line : split(trim(result.out), '\n')) states.push_back(must(parse_json(line))["state"]);
  EXPECT_EQ(states, (Strings{"EXACT", "UNRESOLVED", "UNRESOLVED", "UNSAFE"}));
  EXPECT_EQ(result.status, 1);
}

TEST(Cli, PlansRunsAndVerifies) {
  const Sandbox sandbox(trips);
  const Json planned = must(parse_json(run(sandbox, "plan --json --data trips.csv total fare").out));
  EXPECT_EQ(planned["status"], "planned");
  EXPECT_FALSE(planned.contains("result"));
  const Exit ran = run(sandbox, "run --json --data trips.csv -", json_text(planned["plan"]));
  EXPECT_EQ(must(parse_json(ran.out))["result"]["rows"], Json::parse("[[1220.5]]"));
  EXPECT_EQ(run(sandbox, "verify --data trips.csv -", ran.out).status, 0);
  EXPECT_EQ(run(sandbox, "verify --data trips.csv -", replaced(ran.out, "1220.5", "1220.6")).status, 1);
  EXPECT_EQ(
      run(sandbox, "run --data trips.csv -", replaced(json_text(planned["plan"]), "trips.fare", "trips.tip")).status,
      2);
}

TEST(Cli, BadInputNamesItsCauseAndExitsWith2) {
  std::string noise;
  for (int i = 0; i < 4000; ++i) noise += static_cast<char>(i * i % 251);
  const Sandbox sandbox({{"empty.csv", ""},
                         {"blank.csv", " \n\n"},
                         {"header.csv", "port,fare\n"},
                         {"noise.csv", noise},
                         {"zeros.csv", std::string(500, '\0')},
                         {"bad.parquet", "PAR1"},
                         {"bad.json", "[{\"a\": 1"},
                         {"bad.xlsx", "PK\x03\x04 and no more"},
                         {"bad.sqlite", "SQLite format 3" + noise},
                         {"page.xls", "<html><table>"}});
  fs::create_directory(sandbox.data() / "folder");
  const Files causes = {{"nothing.csv", "no file or folder"},
                        {"empty.csv", "is empty"},
                        {"blank.csv", "is empty"},
                        {"header.csv", "no rows"},
                        {"noise.csv", "binary file"},
                        {"zeros.csv", "binary file"},
                        {"bad.parquet", "cannot be read"},
                        {"bad.json", "Malformed JSON"},
                        {"bad.xlsx", "damaged"},
                        {"bad.sqlite", "not a database"},
                        {"page.xls", "web page"},
                        {"folder", "holds no"}};
  for (const auto& [name, cause] : causes) {
    const Exit result = run(sandbox, fmt("ask --data {} total fare", name));
    EXPECT_EQ(result.status, 2) << name;
    EXPECT_HAS(result.err, cause);
    EXPECT_HAS(result.err, name);
  }
}

TEST(Cli, BadCallsExitWith2) {
  const Sandbox sandbox(trips);
  for (const char* arguments : {"", "sing", "ask --data .", "ask --data . --today soon fare",
                                "ask --data . --mode ai fare", "ask --data . --set colour=red fare",
                                "ask --data . --memory-limit lots fare", "verify --data . nothing.json"}) {
    const Exit result = run(sandbox, arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_NE(result.err, "") << arguments;
  }
  EXPECT_EQ(run(sandbox, "--help").status, 0);
}

TEST(Cli, DataCannotDriveTheTerminal) {
  const Sandbox sandbox(Files{{"t.csv", "port\x1b[2J,fare\n\x1b]0;x\aOslo,1\nCork,2\n"}});
  for (const char* arguments : {"describe --data .", "ask --sql --data . 'fare by \"port 2j\"'"}) {
    const Exit result = run(sandbox, arguments);
    EXPECT_HAS(result.out, "Oslo");
    EXPECT_LACKS(result.out, "\x1b");
  }
}

TEST(Cli, MarksTheWordsAtFault) {
  EXPECT_HAS(run(Sandbox(trips), "ask --data trips.csv fare in Atlantis by port").out,
             "  fare in Atlantis by port\n          ^^^^^^^^\n");
}

// What a chat writes to a real terminal, given each group of keys once it has prompted.
std::string chat_at_terminal(const Sandbox& sandbox, const Strings& keys, const char* variable = "NO_COLOR=1") {
  int terminal = -1;
  winsize size{.ws_row = 40, .ws_col = 100};
  const std::string home = "CROSSFOOT_HOME=" + sandbox.home().string();
  const std::string program = fmt("{}/crossfoot", BUILD_FOLDER);
  const auto environment = std::to_array<const char*>({home.c_str(), "TERM=xterm", variable, nullptr});
  const pid_t child = forkpty(&terminal, nullptr, nullptr, &size);
  if (child == 0)
    _exit(execle(program.c_str(), "crossfoot", "chat", "--data", sandbox.data().c_str(), nullptr, environment.data()));
  std::string screen;
  const auto read_more = [&] {
    std::array<char, 512> bytes{};
    const ssize_t count = read(terminal, bytes.data(), bytes.size());
    return count > 0 && (screen.append(bytes.data(), count), true);
  };
  for (const std::string& some : keys) {
    for (const std::size_t seen = screen.size(); (screen.size() == seen || !screen.ends_with("\n> ")) && read_more();)
      continue;
    EXPECT_EQ(write(terminal, some.data(), some.size()), std::ssize(some));
  }
  while (read_more()) continue;
  close(terminal);
  waitpid(child, nullptr, 0);
  return screen;
}

TEST(Cli, AChatHasLineEditingAndAHistoryThatLasts) {
  const Sandbox sandbox(trips);
  // Ctrl-A goes to the start of the line, and the up arrow to the line before.
  EXPECT_HAS(chat_at_terminal(sandbox, {"fare\x01"
                                        "average \n",
                                        "exit\n"}),
             "is 610.25.");
  EXPECT_HAS(chat_at_terminal(sandbox, {"\x1b[A for Cork\n", "exit\n"}), "The average fare where port is Cork is 20.");
}

TEST(Cli, NoColorTurnsOffStylesUnlessItIsEmpty) {
  const Sandbox sandbox(trips);
  EXPECT_HAS(chat_at_terminal(sandbox, {"fare by port\n", "exit\n"}, "NO_COLOR="), "\x1b[1m");
  EXPECT_LACKS(chat_at_terminal(sandbox, {"fare by port\n", "exit\n"}), "\x1b[");
}

TEST(Cli, AsksOnceAboutAnAmbiguousFileAndLeavesItAlone) {
  const std::string csv = "date,fare\n03/04/2025,10\n05/04/2025,20\n";
  const Sandbox sandbox(Files{{"trips.csv", csv}});
  const std::string question = "--data trips.csv fare in April 2025";
  EXPECT_HAS(run(sandbox, "ask " + question).out, "--set trips.date=day-first");
  EXPECT_HAS(run(sandbox, "ask --set dates=day-first " + question).out, "is 30.");
  EXPECT_EQ(run(sandbox, "ask " + question).status, 1);

  EXPECT_HAS(run(sandbox, "chat --data trips.csv", "fare in April 2025\n2\n").out, "is 30.");
  EXPECT_HAS(run(sandbox, "ask " + question).out, "day-first, as you chose");
  EXPECT_HAS(run(sandbox, "ask --set dates=month-first " + question).out, "no rows");
  EXPECT_EQ(run(sandbox, "ask --forget " + question).status, 1);

  EXPECT_EQ(read_file(sandbox.data() / "trips.csv"), csv);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(sandbox.data())), 1);
  EXPECT_TRUE(fs::is_empty(sandbox.home() / "cache"));
}

}  // namespace
}  // namespace crossfoot::test
