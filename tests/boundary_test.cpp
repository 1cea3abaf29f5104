#include <regex>
#include <set>

#include "answer/verifier.h"
#include "sql/guard.h"
#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

using Names = std::set<std::string>;

// As docs/architecture.md has it, besides `core`.
const std::map<std::string, Names> allowed = {
    {"core", {}},
    {"catalog", {}},
    {"plan", {"catalog"}},
    {"language", {"plan"}},
    {"planner", {"plan", "provider"}},
    {"analysis", {"plan"}},
    {"answer", {"plan", "analysis"}},
    {"sql", {}},
    {"backend", {"sql"}},
    {"ingest", {"catalog", "backend"}},
    {"demo", {"backend"}},
    {"modelfile", {"catalog", "sql"}},
    {"gateway", {"plan", "backend"}},
    {"store", {}},
    {"importer", {}},
    {"workflow", {"language", "planner", "answer", "ingest", "modelfile", "demo", "gateway", "warehouse", "store"}},
    {"warehouse", {"backend", "net"}},
    {"net", {}},
    {"provider", {"net"}},
    {"tools", {"workflow", "importer"}},
    {"mcp", {"tools"}},
    {"server", {"mcp"}},
    {"cli", {"server"}}};

std::map<std::string, Names> linked() {
  std::map<std::string, Names> graph;
  const std::string text = read_file(fs::path(BUILD_FOLDER) / "link_graph.txt");
  for (const std::string_view line : split(trim(text), '\n')) {
    const auto words = split(line, ' ');
    graph[std::string(words[0])] = {words.begin() + 1, words.end()};
  }
  return graph;
}

Names reach_of(const std::string& stage, const std::map<std::string, Names>& graph) {
  Names reached{stage};
  for (const std::string& next : graph.contains(stage) ? graph.at(stage) : Names())
    reached.merge(reach_of(next, graph));
  return reached;
}

TEST(Boundary, EachStageLinksExactlyTheStagesThatItMay) {
  auto graph = linked();
  for (auto& [stage, links] : graph)
    std::erase_if(links, [](const std::string& link) { return link == "core" || !allowed.contains(link); });
  EXPECT_EQ(graph, allowed);
}

TEST(Boundary, WhatReadsQuestionsOrWordsAnswersCannotReachADatabase) {
  for (const char* stage : {"language", "planner", "analysis", "answer", "plan"}) {
    for (const char* forbidden : {"sql", "backend", "warehouse", "duckdb", "SQLite3::SQLite3"})
      EXPECT_FALSE(reach_of(stage, linked()).contains(forbidden)) << stage;
  }
  EXPECT_TRUE(reach_of("gateway", linked()).contains("duckdb"));
}

TEST(Boundary, IncludesFollowTheLinks) {
  const std::regex include(R"(#include (?:"(\w+)/|<(duckdb)\.h>))");
  const auto graph = linked();
  int seen = 0;
  for (const auto& [stage, links] : allowed) {
    for (const fs::directory_entry& file : fs::directory_iterator(fs::path(SOURCE_FOLDER) / "src" / stage)) {
      const std::string text = read_file(file).substr(0, 2000);
      for (std::sregex_iterator found(text.begin(), text.end(), include), end; found != end; ++found, ++seen) {
        EXPECT_TRUE((*found)[2].matched ? stage == "backend" : reach_of(stage, graph).contains((*found)[1]))
            << file << ": " << found->str();
      }
    }
  }
  EXPECT_GT(seen, 200);
}

static_assert(
    !std::is_constructible_v<plan::ApprovedPlan, plan::Plan, std::shared_ptr<const catalog::Model>, catalog::Policy>);
static_assert(!std::is_constructible_v<answer::Published, answer::Draft, Strings>);
static_assert(!std::is_constructible_v<sql::GuardedStatement, sql::Statement>);

}  // namespace
}  // namespace crossfoot::test
