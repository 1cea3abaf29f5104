#include <nlohmann/json.hpp>

#include "answer/compose.h"
#include "answer/verifier.h"
#include "language/wording.h"
#include "plan/normal_form.h"
#include "plan/plan_json.h"
#include "support/engine.h"
#include "support/random_plan.h"
#include "support/reference.h"

namespace crossfoot::test {
namespace {

struct Rounds {
  int worlds;
  int plans_per_world = 150;
  Place place;
};

// It allows a statement 150 stages.
int too_large_for_trino = 0;

class RandomPlansIn : public InEachPlace {
 protected:
  void TearDown() override {
    EXPECT_LE(std::exchange(too_large_for_trino, 0), GetParam() == backend::Engine::trino ? effort(5) : 0);
  }

  // A warehouse gets a third of the worlds, which are slow to load, and its share of the plans.
  static Rounds rounds(int worlds) {
    const int own = GetParam() ? std::max(1, effort(worlds) / 3) : effort(worlds);
    return {own, share_of(150 * effort(worlds)) / own, GetParam()};
  }
};
RUN_IN_EACH_PLACE(RandomPlansIn);

bool has_failed_enough() {
  return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count() >= 10;
}

using Check = std::function<void(const Engine&, const World&, const plan::ApprovedPlan&)>;

// Gives how many plans were checked. Stops after a few failures. With `as_role`, the world is what a role sees of it.
int for_random_plans(const Rounds& rounds, Algebra algebra, const Check& check, bool as_role = false,
                     plan::Plan* written = nullptr) {
  const auto& [worlds, plans_per_world, place] = rounds;
  int checked = 0;
  for (int seed = 1; seed <= worlds && !has_failed_enough(); ++seed) {
    Dice dice(seed);
    const World world(dice, algebra);
    const Files files = algebra == Algebra::whole ? world.files_with_model() : world.files();
    const std::string role = as_role ? World::roles()[seed % World::roles().size()] : "";
    const Engine engine(files, {}, role, place, seed % 2 == 0 ? sql::Type::timestamp : sql::Type::instant);
    // By chance, too few rows may point anywhere for a join to be inferred.
    if (algebra == Algebra::basic && engine.source.model->joins.size() != 7) continue;
    const World seen = as_role ? world.as_seen_by(role) : world;
    for (int count = 0; count < plans_per_world && !has_failed_enough(); ++count) {
      const plan::Plan drawn = random_plan(dice, world, algebra);
      if (written != nullptr) *written = drawn;
      const auto plan = engine.approve(drawn);
      if (!plan) continue;
      SCOPED_TRACE(fmt("seed {}, plan {}: {}", seed, count,
                       language::word_plan(plan->plan(), plan->model(), language::Style::exact)));
      check(engine, seen, *plan);
      ++checked;
    }
  }
  return checked;
}

bool same_cell(const Value& a, const Value& b) {
  return as_double(a) && as_double(b)
             ? std::abs(*as_double(a) - *as_double(b)) <= 1e-9 * std::max(1.0, std::abs(*as_double(a)))
             : a == b;
}

// Gives the number of rows.
std::size_t expect_rows_through(const plan::PlanRunner& runner, const World& world, const plan::ApprovedPlan& plan,
                                std::string* statements = nullptr) {
  const auto gathered = answer::gather(plan, runner, {});
  if (!gathered && gathered.error().message.contains("stages")) return ++too_large_for_trino, 0;
  const answer::Findings findings = must(gathered);
  if (statements != nullptr) *statements = findings.evidence.queries.front().sql;
  Table rows;
  for (const plan::Group& group : findings.evidence.groups) rows.emplace_back(group.labels).append_range(group.figures);
  Table expected = evaluate(plan.plan(), world);
  EXPECT_EQ(findings.evidence.remainder.over_limit,
            std::max<std::int64_t>(0, std::ssize(expected) - plan.plan().limits.rows));
  expected.resize(std::min<std::size_t>(expected.size(), plan.plan().limits.rows));
  const auto [got, wanted] = std::ranges::mismatch(
      rows, expected, [](const Row& a, const Row& b) { return std::ranges::equal(a, b, same_cell); });
  EXPECT_TRUE(got == rows.end() && wanted == expected.end())
      << "from row " << got - rows.begin() << " of " << rows.size() << " and " << expected.size() << "\ngot      "
      << flat({got, std::ranges::next(got, 3, rows.end())}) << "\nexpected "
      << flat({wanted, std::ranges::next(wanted, 3, expected.end())});

  const answer::FilterWords words = [&](const plan::Condition& filter) {
    return language::word_filter(plan.plan(), filter, plan.model());
  };
  const auto published = answer::publish(answer::compose(plan, findings, words, today), plan, findings, words);
  EXPECT_TRUE(published) << published.error().message;
  return rows.size();
}

std::size_t expect_reference_rows(const Engine& engine, const World& world, const plan::ApprovedPlan& plan) {
  return expect_rows_through(engine.gateway, world, plan);
}

// As if every table were large. Gives how many answers read the step or table that starts so.
int count_shortcuts_taken(bool keeps_rollups, const std::string& prefix) {
  int taken = 0;
  std::optional<gateway::Gateway> eager;
  const auto check = [&](const Engine& engine, const World& world, const plan::ApprovedPlan& plan) {
    if (!eager || &eager->model() != &plan.model()) {
      const ingest::LoadOptions coded{
          .scratch = engine.sandbox.home(), .settings = engine.placed.options.settings, .fewest_cells_coded = 0};
      eager.emplace(must(ingest::load(engine.sandbox.data(), coded)).backend, engine.source.model, engine.policy,
                    std::chrono::seconds(60), gateway::Shortcuts{keeps_rollups, 0, 1e-9, 0});
    }
    std::string statement;
    expect_rows_through(*eager, world, plan, &statement);
    taken += statement.contains('"' + prefix) ? 1 : 0;
  };
  for_random_plans({effort(2)}, Algebra::basic, check);
  // The seventh world has a control query whose columns differ when its parents are joined.
  for_random_plans({effort(7), 100}, Algebra::whole, check);
  for_random_plans({effort(3), 60}, Algebra::whole, check, true);
  return taken;
}

TEST(RandomPlans, GiveTheReferenceRowsOverASharedScan) {
  EXPECT_GE(count_shortcuts_taken(false, "_scan_"), effort(350));
}
TEST(RandomPlans, GiveTheReferenceRowsOverRollups) { EXPECT_GE(count_shortcuts_taken(true, "_rollup_"), effort(350)); }

TEST_P(RandomPlansIn, SqlGivesTheReferenceRowsAndTheGatesPassThem) {
  int with_rows = 0;
  const int checked = for_random_plans(rounds(10), Algebra::basic,
                                       [&](const Engine& engine, const World& world, const plan::ApprovedPlan& plan) {
                                         with_rows += expect_reference_rows(engine, world, plan) > 1 ? 1 : 0;
                                       });
  EXPECT_GE(checked, share_of(effort(1000)));
  EXPECT_GE(with_rows, share_of(effort(450)));
}

TEST_P(RandomPlansIn, SoDoesEveryOperatorAndKindOfMetric) {
  std::map<std::string, int> uses;
  plan::Plan written;
  const int checked = for_random_plans(
      rounds(16), Algebra::whole,
      [&](const Engine& engine, const World& world, const plan::ApprovedPlan& plan) {
        if (expect_reference_rows(engine, world, plan) == 0) return;
        for (const std::string& name : operators_in(written)) ++uses[name];
      },
      false, &written);
  EXPECT_GE(checked, share_of(effort(1600)));
  for (const std::string& name : HasFailure() || GetParam() ? std::set<std::string>() : all_operators())
    EXPECT_GE(uses[name], effort(1000) / 400) << name;
}

TEST_P(RandomPlansIn, ForARoleGiveTheReferenceRowsOfWhatItMaySee) {
  EXPECT_GE(for_random_plans(rounds(6), Algebra::whole, expect_reference_rows, true), share_of(effort(250)));
}

// With DuckDB's join filters, about one run in a hundred found no conversions.
TEST(RandomPlans, OneThatRacedInDuckDbAlwaysGivesTheReferenceRows) {
  Dice dice(12);
  const World world(dice);
  const Engine engine(world.files_with_model());
  const plan::ApprovedPlan plan = engine.plan_for(
      R"(number of [visits] and [metric:persuasion] 1 quarter earlier, where ([buyers.buyer_id] is 2 or 4 or [zones.climate] is "Dry") and [visits.visit_date] is since 22 Jan 2025)");
  for (int run = 0; run < effort(200) && !HasFailure(); ++run) expect_reference_rows(engine, world, plan);
}

TEST(RandomPlans, SurviveJsonAndAreTheirOwnNormalForm) {
  const int checked =
      for_random_plans({effort(8)}, Algebra::whole, [](const Engine&, const World&, const plan::ApprovedPlan& plan) {
        EXPECT_TRUE(must(plan::from_json(must(parse_json(json_text(plan::to_json(plan.plan())))))) == plan.plan());
        EXPECT_TRUE(plan::normal_form(plan.plan(), plan.model()) == plan.plan());
      });
  EXPECT_GE(checked, effort(600));
}

TEST(RandomPlans, TheNormalFormOfAFilterKeepsItsMeaning) {
  Dice dice(1);
  const World world(dice, Algebra::basic);
  const Engine engine(world.files());
  int changed = 0;
  for (int count = 0; count < effort(1500); ++count) {
    plan::Plan written = random_plan(dice, world, Algebra::basic);
    written.calls[0] = {.measures = written.calls[0].measures, .where = written.calls[0].where};
    const auto normal = engine.approve(written);
    if (!normal) continue;
    changed += normal->call().where != written.calls[0].where ? 1 : 0;
    ASSERT_EQ(flat(evaluate(normal->plan(), world)), flat(evaluate(written, world)))
        << json_text(plan::to_json(written));
  }
  EXPECT_GE(changed, effort(200));
}

TEST(RandomPlans, HaveAReadingThatResolvesToThem) {
  const auto check = [](const Engine& engine, const World&, const plan::ApprovedPlan& plan) {
    const auto reading = engine.interpreter.reading(plan.plan());
    ASSERT_TRUE(reading) << engine.interpreter
                                .resolve(language::word_plan(plan.plan(), plan.model(), language::Style::exact), today)
                                .message;
    plan::Plan again = engine.interpreter.resolve(*reading, today).plan.value();
    again.limits = plan.plan().limits;
    again.as_of = plan.plan().as_of;
    EXPECT_EQ(must(engine.approve(again)).digest(), plan.digest()) << *reading;
  };
  EXPECT_GE(for_random_plans({effort(4)}, Algebra::basic, check), effort(300));
  EXPECT_GE(for_random_plans({effort(8)}, Algebra::whole, check), effort(600));
}

}  // namespace
}  // namespace crossfoot::test
