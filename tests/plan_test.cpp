#include <nlohmann/json.hpp>

#include "core/enums.h"
#include "plan/plan_json.h"
#include "support/engine.h"

namespace crossfoot::test {
namespace {

using namespace plan;

const Engine& engine() {
  static const Engine made({{"trips.csv",
                             "trip_id,ship_id,date,port,fare,email\n1,1,2025-01-05,Oslo,10,a@example.org\n2,1,2025-02-"
                             "05,Cork,20,b@example.org\n"},
                            {"ships.csv", "ship_id,flag,cost\n1,Norway,500\n2,Malta,700\n"}});
  return made;
}

const Measure fare{Aggregate{Function::sum, "trips", FieldRef{"trips.fare"}}};

std::string verdict(const Call& call) {
  const auto approved = engine().approve({{call}});
  return approved ? "approved" : std::string(name_of(approved.error().code));
}

TEST(Digest, IsSharedByParaphrases) {
  const std::string digest = engine().plan_for("total fare by flag in Oslo or Cork in 2025").digest();
  for (const char* question :
       {"for 2025, fares per flag for Cork and Oslo",
        "sum of fare by ship flag where port is Cork or port is Oslo from 1 Jan 2025 to 31 Dec 2025",
        "fare by flag in Oslo or Cork last year, sorted by fare descending",
        "fare by flag in Oslo or Cork in H1 2025 and H2 2025"}) {
    EXPECT_EQ(engine().plan_for(question).digest(), digest) << question;
  }
  EXPECT_NE(engine().plan_for("total fare by flag in Oslo in 2025").digest(), digest);
}

TEST(Digest, FollowsTheModelAndNotTheRows) {
  const auto digest = [](const std::string& csv) {
    return Engine({{"t.csv", csv}}).plan_for("average amount").digest();
  };
  EXPECT_EQ(digest("amount\n1\n2\n"), digest("amount\n5\n2\n7\n"));
  EXPECT_NE(digest("amount\n1\n2\n"), digest("amount\n1%\n2%\n"));
}

TEST(Validator, RefusesWhatWouldGiveAWrongNumber) {
  EXPECT_EQ(verdict({.measures = {fare}}), "approved");
  EXPECT_EQ(verdict({.measures = {{Aggregate{Function::sum, "trips", FieldRef{"ships.cost"}}}}}), "wrong_type");
  EXPECT_EQ(verdict({.shape = Shape::breakdown,
                     .measures = {{Aggregate{Function::sum, "ships", FieldRef{"ships.cost"}}}},
                     .breakdowns = {{{"trips.port"}}}}),
            "no_route");
  EXPECT_EQ(verdict({.measures = {{Aggregate{Function::sum, "trips", FieldRef{"trips.trip_id"}}}}}), "wrong_type");
  EXPECT_EQ(verdict({.measures = {fare}, .where = {InSet{{"trips.fare"}, {std::string("10")}}}}), "wrong_type");
  EXPECT_EQ(verdict({.measures = {fare}, .where = {IsMissing{{"trips.email"}}}}), "personal_data");
  EXPECT_EQ(verdict({.measures = {fare}, .where = {IsMissing{{"trips.fare\"; DROP TABLE trips"}}}}), "unknown_id");
  EXPECT_EQ(verdict({.measures = {fare}, .breakdowns = {{{"trips.port"}}}}), "malformed_plan");
  EXPECT_EQ(
      verdict({.shape = Shape::breakdown, .measures = {fare}, .breakdowns = {{{"trips.port"}}}, .top = Top{1, 4}}),
      "malformed_plan");
}

TEST(Validator, RefusesShapesThatHaveNoCompilerRatherThanIgnoringThem) {
  for (const Shape shape : {Shape::test, Shape::drivers}) EXPECT_EQ(verdict({.shape = shape, .measures = {fare}}), "unsupported");
}

TEST(PlanJson, IsClosed) {
  const Json good = to_json(engine().plan_for("total fare by port where not (fare is over 5 or port is Oslo)").plan());
  ASSERT_TRUE(from_json(good));
  const auto complaint = [&](const char* patch) {
    return from_json(good.patch(Json::array({Json::parse(patch)}))).error();
  };
  EXPECT_EQ(complaint(R"({"op": "add", "path": "/calls/0/sql", "value": "SELECT 1"})").subject, "/calls/0");
  EXPECT_EQ(complaint(R"({"op": "remove", "path": "/measures/0/entity"})").message, "/measures/0 lacks \"entity\".");
  EXPECT_TRUE(std::ranges::contains(
      complaint(R"({"op": "replace", "path": "/measures/0/function", "value": "sum x"})").allowed, "median"));
  EXPECT_EQ(complaint(R"({"op": "replace", "path": "/limits/rows", "value": -1})").subject, "/limits/rows");
  EXPECT_EQ(complaint(R"({"op": "replace", "path": "/conditions/3/part", "value": "c4"})").subject,
            "/conditions/3/part");
  EXPECT_HAS(complaint(R"({"op": "remove", "path": "/calls/0/where"})").message, "never used");
  EXPECT_EQ(complaint(R"({"op": "replace", "path": "/version", "value": 2})").subject, "/version");
}

}  // namespace
}  // namespace crossfoot::test
