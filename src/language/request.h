// A cover's clauses sorted by their jobs, once their order has been found to leave no doubt about what applies to what.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include <span>
#include "language/covers.h"

namespace crossfoot::language {

// Something that narrows the rows: a condition, things that are mentioned, or a link, with or without its object.
struct Step {
  Predicate predicate;
  std::optional<Subject> subject;
  std::optional<Attribute> attribute;  // "with a captain"
  std::optional<Link> link;
  std::optional<Key> owner;  // the noun that it is said of
  Joints joints;
  bool says_where = false;  // so it is about rows, not about totals
  bool is_relative = false;
  bool is_modifier = false;     // "red" in "red vans"
  bool is_spent = false;        // its link leads to a ranking or a threshold, and relates nothing else
  bool follows_judged = false;  // so it is part of what they are judged by
  std::optional<Benchmark> benchmark;
  std::vector<Step> marks;  // which rows set the benchmark
};

struct Split {
  Key key;
  bool per = false;
  bool each = false;
  bool is_judged = false;
  bool across = false;
  bool is_unit = false;
};

struct Output {
  std::variant<Key, Measure::Term> what;
  Joints joints;
};

struct Request {
  std::vector<Output> outputs;  // until they are sorted into measures and groups, or columns
  std::vector<Measure::Term> measures;
  std::vector<Split> groups;
  std::vector<Step> steps;
  std::vector<Key> asides;  // nouns that are not asked for: each splits the answer, or repeats something in it
  std::vector<Key> judged;  // what the ranking and the thresholds are of
  std::optional<Ranking> ranking;
  std::vector<Having> thresholds;
  std::vector<Ordering> order;
  std::optional<Comparison> comparison;
  std::optional<Window> window;
  std::optional<Tweak> tweak;
  bool refers_back = false;  // "its margin", with nothing before it
  Joints said;               // anywhere
  bool asks_whether = false;
  bool ranks_all = false;  // "which depots have the most trips"
  bool is_fragment = false;
  bool is_of_each_ranked = false;
  bool unsure = false;
  // For each clause, the entity of the noun that it is said of, if any.
  std::vector<const catalog::Entity*> anchors;

  // Those that are no link's object.
  [[nodiscard]] std::vector<Subject> mentions() const;
};

// Empty if the clauses do not make one question.
std::optional<Request> assemble(const Cover& cover, const catalog::Model& model, bool asks_whether);

// The entity whose rows the noun tells apart: null for a category, a key with repeats, or a unit of time.
const catalog::Entity* rows_of(const Key& key, const catalog::Model& model);
// The entity that holds it: null for a unit of the event time.
const catalog::Entity* entity_of(const Key& key, const catalog::Model& model);
bool name_the_same(const Key& a, const Key& b);
// Those of the entities that a verb of the steps points at; all of them if it points at none.
Strings evoked_among(std::span<const Step> steps, Strings entities);
// A column of amounts, prices or the like, as it stands.
bool is_quantity(const Key& key);

}  // namespace crossfoot::language
