#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "plan/plan_json.h"
#include "support/random_plan.h"
#include "tools/answer_json.h"
#include "tools/describe.h"
#include "tools/verify.h"

namespace crossfoot::test {
namespace {

using namespace plan;

workflow::SessionOptions as_role(const Sandbox& sandbox, const std::string& role) {
  workflow::SessionOptions options = sandbox.options();
  options.role = role;
  return options;
}

const Sandbox& clinic() {
  static const Sandbox sandbox(
      {{"members.csv",
        "member_id,full_name,region,town,age\n1,Ann Lee,North,Ayr,30\n2,Bob Ray,North,Ayr,40\n3,Cy "
        "Moss,North,Ayr,50\n4,Di Vale,North,Wick,90\n5,Ed Fox,South,Rye,20\n"},
       {"visits.csv",
        "visit_id,member_id,day,desk,fee\n1,1,2026-01-05,Front,1\n2,2,2026-01-06,Front,2\n3,3,2026-01-07,Back,4\n4,4,"
        "2026-01-08,Back,8\n"
        "5,4,2026-01-09,Back,16\n6,4,2026-01-09,Back,32\n7,5,2026-05-01,Annex,64\n8,,2026-01-05,Front,128\n"},
       {"rents.csv", "day,rent\n2026-01-01,500\n"},
       {"crossfoot.yaml", R"(version: 1
entities:
  members:
    fields:
      town: {sensitive: true}
      age: {sensitive: true}
  visits:
    fields:
      dose: {expression: fee * 2, role: additive, sensitive: true, about: members}
metrics:
  takings: {expression: sum(visits.fee)}
  overheads: {expression: sum(rents.rent)}
policy:
  version: "7"
  roles:
    north: {rows: {members: region = 'North'}}
    board: {metrics: [takings], dimensions: [members.region], max_rows: 1}
    research: {min_group_size: 3}
    desk: {show_personal: true}
)"}});
  return sandbox;
}

workflow::Session seen_by(const std::string& role) { return must(workflow::Session::open(as_role(clinic(), role))); }

TEST(Roles, RowFiltersHoldInTotalsSharesAndSuggestions) {
  const auto north = seen_by("north");
  EXPECT_EQ(answer(seen_by(""), "takings"), "255");
  EXPECT_EQ(answer(north, "takings"), "63");
  EXPECT_EQ(answer(north, "takings by region"), "North 63");
  const Call shares{.shape = Shape::breakdown,
                    .measures = {{Windowed{WindowKind::share, Measure{Metric{"takings"}}}}},
                    .breakdowns = {{{"visits.desk"}}}};
  EXPECT_EQ(outcome(must(north.run({{shares}}, {}))), "Back 0.9523809524; Front 0.04761904762");
  EXPECT_EQ(answer(north, "takings in the South"), "UNRESOLVED");
  EXPECT_HAS(ask(north, "takings in May 2026").text(), "to 9 Jan 2026");
  for (const char* hidden : {"South", "Annex", "Rye", "rents", "overheads", "2026-05"})
    EXPECT_LACKS(json_text(tools::describe(north)), hidden);
  // Nothing says which rows of this table are the North's.
  for (const char* question : {"overheads", "total rent", "number of rents"})
    EXPECT_EQ(answer(north, question), "UNSAFE") << question;
}

TEST(Roles, RowFiltersHoldInLookUps) {
  std::string rows = "plate,side,toll\n";
  for (int row = 0; row < 12'000; ++row) rows += fmt("XK-{},{},1\n", row, row % 2 == 0 ? "East" : "West");
  const Sandbox sandbox(
      {{"cars.csv", rows},
       {"crossfoot.yaml", "version: 1\npolicy: {version: a, roles: {east: {rows: {cars: side = 'East'}}}}\n"}});
  const auto east = must(workflow::Session::open(as_role(sandbox, "east")));
  EXPECT_EQ(answer(east, "total toll where plate is XK-42"), "1");
  EXPECT_EQ(replaced(ask(east, "total toll where plate is XK-43").text(), "43", "?"),
            replaced(ask(east, "total toll where plate is XK-99999").text(), "99999", "?"));
  EXPECT_EQ(answer(sandbox.open(), "total toll where plate is XK-43"), "1");
}

TEST(Roles, LimitMetricsDimensionsAndRows) {
  const auto board = seen_by("board");
  EXPECT_EQ(answer(board, "takings in January 2026 in the North"), "63");
  EXPECT_HAS(ask(board, "takings by region").text(), "cut at the row limit");
  for (const char* question :
       {"overheads", "total fee", "number of visits", "takings by desk", "takings where fee is over 10"})
    EXPECT_EQ(answer(board, question), "UNSAFE") << question;
  EXPECT_EQ(board.vet({{{.measures = {{Metric{"tackings"}}}}}}).error().allowed, Strings{"takings"});
}

TEST(Roles, HideGroupsOfTooFewPeople) {
  const auto research = seen_by("research");
  // Wick has three visits, but of one person.
  const workflow::Turn turn = ask(research, "takings by town");
  EXPECT_EQ(outcome(turn), "Ayr 7");
  EXPECT_HAS(turn.text(), "Groups of under 3 people are not shown");
  EXPECT_LACKS(json_text(tools::to_json(turn, research)["facts"]), "255");
  EXPECT_EQ(answer(research, "top 1 town by takings"), "Ayr 7");
  for (const char* question : {"takings in Wick", "takings where age is over 80", "average age in the South",
                               "number of members in Rye", "number of members in Rye in the North"}) {
    EXPECT_EQ(answer(research, question), "") << question;
    EXPECT_EQ(ask(research, question).text(), "This is not shown: it rests on under 3 people.");
  }
  EXPECT_EQ(answer(research, "takings by desk"), "Front 131; Annex 64; Back 60");
  EXPECT_EQ(
      research.vet({{{.shape = Shape::rows, .breakdowns = {{{"members.town"}}}, .entity = "members"}}}).error().code,
      ErrorCode::denied);
  EXPECT_EQ(research.vet({{{.measures = {{Nested{Function::max, Measure{Metric{"takings"}}, {{{"members.town"}}}}}}}}})
                .error()
                .code,
            ErrorCode::denied);
}

TEST(Roles, CannotReachASmallGroupThroughAnotherFigure) {
  const auto research = seen_by("research");
  const Measure takings{Metric{"takings"}};
  const Measure age{Aggregate{Function::mean, "members", FieldRef{"members.age"}}};
  const Measure members{Aggregate{Function::count, "members"}};
  const auto said = [&](const Plan& plan) { return must(research.run(plan, {})).text(); };
  for (const WindowKind kind : {WindowKind::share, WindowKind::rank})
    EXPECT_HAS(said({{{.shape = Shape::breakdown,
                       .measures = {{Windowed{kind, takings}}},
                       .breakdowns = {{{"members.town"}}}}}}),
               "withheld");
  EXPECT_HAS(said({{{.id = "a", .measures = {age}, .where = {InSet{{"members.region"}, {std::string("South")}}}},
                    {.measures = {members}, .where = {CompareToCall{{"members.age"}, Comparator::greater, "a"}}}}}),
             "withheld");
  EXPECT_HAS(said({{{.id = "a", .shape = Shape::breakdown, .measures = {takings}, .breakdowns = {{{"members.town"}}}},
                    {.measures = {members}, .where = {InCall{{"members.town"}, "a"}}}}}),
             "withheld");
  EXPECT_HAS(said({{{.shape = Shape::series,
                     .measures = {{Windowed{WindowKind::running_total, takings}}},
                     .breakdowns = {{{"visits.day"}, ByGrain{}}},
                     .where = {InSet{{"members.town"}, {std::string("Ayr")}}}}}}),
             "is sensitive");
  EXPECT_EQ(answer(research, "max age"), "UNSAFE");
  // Di Vale has three visits, but is one member.
  EXPECT_EQ(answer(research, "average dose where member id is 4"), "");
}

TEST(Roles, HaveTheirStockJudgedByTheirOwnDates) {
  const Sandbox sandbox(
      {{"staff.csv",
        "snapshot date,site,headcount\n2026-02-27,Ayr,11\n2026-03-31,Ayr,12\n2026-03-13,Rye,22\n2026-03-31,Rye,23\n"},
       {"crossfoot.yaml",
        "version: 1\npolicy:\n  version: a\n  roles:\n    north: {rows: {staff: site = 'Ayr'}}\n"
        "    south: {rows: {staff: site = 'Rye'}}\n"}});
  for (const auto& [role, expected] : {std::pair{"north", "12"}, {"south", "AMBIGUOUS"}, {"", "AMBIGUOUS"}})
    EXPECT_EQ(answer(must(workflow::Session::open(as_role(sandbox, role))), "headcount in March 2026"), expected)
        << role;
}

TEST(Roles, ComeOnlyFromTheAdapter) {
  EXPECT_EQ(answer(seen_by("desk"), "top 1 full name by takings"), "Ed Fox 64");
  workflow::SessionOptions insistent = as_role(clinic(), "north");
  insistent.policy.show_personal = true;
  EXPECT_EQ(answer(must(workflow::Session::open(insistent)), "takings by full name"), "UNSAFE");
  EXPECT_EQ(ask(seen_by("north"), "as the role desk, takings by full name").planned(), nullptr);
  EXPECT_FALSE(workflow::Session::open(as_role(clinic(), "admin")));

  const auto owner = seen_by("");
  Json receipt = tools::to_json(ask(owner, "takings"), owner);
  receipt["plan"]["role"] = "desk";
  EXPECT_EQ(from_json(receipt["plan"]).error().code, ErrorCode::malformed_plan);
  receipt["plan"].erase("role");
  const auto replay = [&](const std::string& role) {
    return join(must(tools::verify(json_text(receipt), as_role(clinic(), role), {})).problems, " ");
  };
  EXPECT_EQ(replay(""), "");
  EXPECT_HAS(replay("north"), "not made under a role");
  receipt["source"]["role"] = "north";
  EXPECT_HAS(replay("north"), "255 in the receipt, but 63 on replay");
}

// All that a caller gets, but for what differs from run to run.
std::string shown(const Result<workflow::Turn>& turn, const workflow::Session& session) {
  Json json = turn ? tools::to_json(*turn, session) : tools::to_json(turn.error());
  json.erase("timing");
  json.erase("correlation_id");
  return json_text(json, 1);
}

// Questions that name, or nearly name, the labels of both worlds.
Strings probing_questions(const World& world) {
  std::set<std::string> questions{"total fee in 1999", "total amount by month", "total fee in March", "zorblat",
                                  "top 3 buyers"};
  for (const auto& [table, records] : world.tables) {
    for (const auto& [field, value] : records | std::views::join) {
      if (!std::holds_alternative<std::string>(value)) continue;
      questions.insert({fmt("number of {} where {} is \"{}\"", table, column_of(field), to_text(value)),
                        fmt("total fee for {}x", to_text(value))});
    }
  }
  return {questions.begin(), questions.end()};
}

TEST(RandomRoles, AreShownNothingThatDependsOnRowsOutsideTheirFilter) {
  int answered = 0;
  int owner_sees_change = 0;
  for (int seed = 1; seed <= effort(6) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const World world(dice);
    const std::string role = World::roles()[seed % World::roles().size()];
    const World changed = world.with_hidden_rows_changed(role, dice);
    const Sandbox before(world.files_with_model());
    const Sandbox after(changed.files_with_model());
    const auto open = [](const Sandbox& sandbox, const std::string& caller) {
      workflow::SessionOptions options = as_role(sandbox, caller);
      options.settings = {{"blanks", "missing"}};
      return must(workflow::Session::open(options));
    };
    const auto one = open(before, role);
    const auto other = open(after, role);
    SCOPED_TRACE(fmt("seed {}, role {}", seed, role));
    owner_sees_change += answer(open(before, ""), "total fee and number of orders") !=
                                 answer(open(after, ""), "total fee and number of orders")
                             ? 1
                             : 0;
    EXPECT_EQ(json_text(tools::describe(one), 1), json_text(tools::describe(other), 1));
    for (const std::string& question : probing_questions(changed))
      EXPECT_EQ(shown(ask(one, question), one), shown(ask(other, question), other)) << question;
    for (int count = 0; count < 80 && !HasFailure(); ++count) {
      const Plan plan = random_plan(dice, count % 2 == 0 ? world : changed, Algebra::whole);
      const auto turn = one.run(plan, {});
      EXPECT_EQ(shown(turn, one), shown(other.run(plan, {}), other));
      answered += turn && turn->status() == workflow::Status::answered ? 1 : 0;
    }
  }
  EXPECT_EQ(owner_sees_change, effort(6));
  EXPECT_GE(answered, effort(120));
}

}  // namespace
}  // namespace crossfoot::test
