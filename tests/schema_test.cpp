// Ajv must accept a document exactly if the decoder does not call it malformed.
#include <nlohmann/json.hpp>
#include <set>

#include "core/enums.h"
#include "plan/plan_json.h"
#include "plan/plan_members.h"
#include "support/ajv.h"
#include "support/dice.h"
#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

using namespace plan;
using Pointer = Json::json_pointer;

// Fills in any node, with no regard for meaning.
class Scribbler {
 public:
  explicit Scribbler(Dice& dice) : dice_(dice) {}

  void operator()(const char* /*key*/, auto& member) { fill(member); }
  void optional(const char* /*key*/, auto& member) {
    if (nodes_left_ > 0 && dice_.percent(35)) fill(member);
  }
  template <class... Kinds>
  void variant(std::variant<Kinds...>& alternatives) {
    // The first kind of each variant can do without children.
    int wanted = nodes_left_-- > 0 ? dice_.between(0, sizeof...(Kinds) - 1) : 0;
    ((wanted-- == 0 ? members(*this, alternatives.template emplace<Kinds>()) : void()), ...);
  }

 private:
  void fill(std::string& text) { text = dice_.pick({"trips.fare", "q1", "", "m1", "'; --", "Zoë\n", "a/b~"}); }
  void fill(bool& flag) { flag = dice_.percent(70); }
  void fill(std::int64_t& number) { number = dice_.pick({0, 1, 7, INT32_MAX}); }
  void fill(Date& date) { date = Date::of(dice_.between(1, 9999), dice_.between(1, 12), dice_.between(1, 28)).value(); }
  void fill(Value& value) {
    value = dice_.pick<Value>(
        {true, false, std::string("12"), std::string("Oslo"), Decimal{dice_.between(-999, 999), dice_.between(0, 37)}});
  }
  template <class T>
  void fill(std::optional<T>& present) {
    fill(present.emplace());
  }
  template <class T>
  void fill(Box<T>& child) {
    T node;
    fill(node);
    child = node;
  }
  template <class T>
  void fill(std::vector<T>& items) {
    if (nodes_left_ > 0) items.resize(dice_.pick({0, 1, 1, 1, 1, 2}));
    for (T& item : items) fill(item);
  }
  template <class T>
  void fill(T& node) {
    if constexpr (std::is_enum_v<T>) {
      node = static_cast<T>(dice_.between(0, static_cast<int>(enum_names(node).size()) - 1));
    } else {
      members(*this, node);
    }
  }

  Dice& dice_;
  int nodes_left_ = 6;
};

void add_places(const Json& json, const std::string& pointer, Strings& places) {
  if (!json.is_structured()) return;
  for (const auto& item : json.items()) {
    places.push_back(pointer + '/' + item.key());
    add_places(item.value(), pointer + '/' + item.key(), places);
  }
}

Strings places_in(const Json& json) {
  Strings places;
  add_places(json, "", places);
  return places;
}

void mutate(Json& plan, Dice& dice) {
  static const Json oddities = Json::parse(R"([null, true, 0, 1, 1.0, -1, 0.5, 2147483648, "", "1", "1\n", "1e3",
    "true", "2025-02-29", "2024-02-29", "0000-01-01", "m1", "c1", "sum", "day", "not", "all_of", "any_of", "value",
    "number", "boolean", "metric", [], [0], ["m1"], [null], {}, {"id": "x"}, {"type": "text", "value": "x"}])");
  const Strings places = places_in(plan);
  const Pointer place(dice.pick(places));
  const Pointer donor(dice.pick(places));
  const Json gift = plan[donor];
  Json& parent = plan[place.parent_pointer()];
  switch (dice.between(0, 5)) {
    case 0: parent.is_array() ? parent.erase(std::stoul(place.back())) : void(parent.erase(place.back())); break;
    case 1: plan[place] = gift; break;
    case 2:
      if (parent.is_array()) parent.push_back(Json(plan[place]));
      if (parent.is_object()) parent[dice.percent(80) ? donor.back() : dice.pick({"sql", "", "__proto__"})] = gift;
      break;
    default: plan[place] = oddities[dice.between(0, static_cast<int>(oddities.size()) - 1)];
  }
}

std::string decoder_verdict(const Json& document) {
  const auto plan = from_json(document);
  return plan ? "decoded" : std::string(name_of(plan.error().code));
}

TEST(RandomSchemaPlans, GetTheSameVerdictFromAjvAndTheDecoder) {
  std::vector<Json> documents;
  Strings verdicts;
  std::set<std::string> seen;
  const int plans = effort(2000);
  for (int seed = 0; seed < plans; ++seed) {
    Dice dice(seed);
    Scribbler scribbler(dice);
    Plan plan;
    members(scribbler, plan);
    const Json json = to_json(plan);
    ASSERT_TRUE(must(from_json(json)) == plan) << json;
    documents.push_back(json);
    verdicts.emplace_back("decoded");
    for (const std::string& place : places_in(json)) {
      const Pointer pointer(place);
      const Json& parent = json[pointer.parent_pointer()];
      seen.insert(parent.contains("kind") ? fmt("{}.{}", parent["kind"].get<std::string>(), pointer.back())
                                          : pointer.back());
    }
    for (int mutant = 0; mutant < 2; ++mutant) {
      documents.push_back(json);
      for (int times = dice.pick({1, 1, 1, 2}); times > 0; --times) mutate(documents.back(), dice);
      verdicts.push_back(decoder_verdict(documents.back()));
    }
  }
  const std::vector<bool> is_valid = ajv_verdicts(plan_schema(), documents);
  for (std::size_t i = 0; i < documents.size(); ++i)
    ASSERT_EQ(is_valid[i], verdicts[i] != "malformed_plan") << verdicts[i] << ": " << documents[i];
  EXPECT_GT(std::ranges::count(verdicts, "malformed_plan"), plans);
  EXPECT_GT(std::ranges::count(verdicts, "decoded"), plans * 11 / 10);
  EXPECT_GT(std::ranges::count(verdicts, "broken_link"), plans / 50);
  // Every kind and optional key of docs/plans.md.
  for (const std::string_view key :
       split("scope as_of entity breakdowns where having top per order via series freshness_seconds aggregate.field "
             "aggregate.percentile aggregate.where metric.where arithmetic.left windowed.buckets windowed.per "
             "shifted.fiscal nested.per value.pseudonymous grain.fiscal part.part bin.width all_of.parts any_of.parts "
             "not.part compare.value in_set.values in_period.from in_period.until text_match.text is_missing.field "
             "has_related.where compare_to_call.call in_call.call",
             ' '))
    EXPECT_TRUE(seen.contains(std::string(key))) << key;
}

const Json example = Json::parse(R"({
  "version": 1, "as_of": "2025-03-31", "scope": "north",
  "calls": [{"id": "q1", "shape": "breakdown", "measures": ["all", "ratio"],
             "breakdowns": [{"kind": "part", "part": "weekday", "field": {"id": "trips.date"}}]}],
  "limits": {"rows": 10, "precision": "exact", "cost": "small"},
  "measures": [{"id": "ratio", "kind": "arithmetic", "operator": "ratio", "left": "some", "right": "north"},
               {"id": "all", "kind": "metric", "metric": "fares"},
               {"id": "north", "kind": "metric", "metric": "fares"},
               {"id": "some", "kind": "metric", "metric": "fares", "where": "both"}],
  "conditions": [{"id": "dear", "kind": "compare", "field": {"id": "trips.fare"}, "comparator": "greater",
                  "value": {"type": "number", "value": "5"}},
                 {"id": "both", "kind": "all_of", "parts": ["weekday", "dear"]},
                 {"id": "weekday", "kind": "not", "part": "paid"},
                 {"id": "paid", "kind": "in_set", "field": {"id": "trips.paid"},
                  "values": [{"type": "boolean", "value": "true"}]},
                 {"id": "north", "kind": "is_missing", "field": {"id": "ships.flag"}}]})");

TEST(PlanSchema, AndTheDecoderDrawTheSameEdges) {
  std::vector<Json> documents{nullptr, Json::array(), "plan", Json::object()};
  std::vector<bool> expected(documents.size(), false);
  const auto edge = [&](const char* pointer, const std::string& good, const std::string& bad) {
    for (const bool is_good : {true, false}) {
      for (const Json& value : Json::parse('[' + (is_good ? good : bad) + ']')) {
        documents.emplace_back(example)[Pointer(pointer)] = value;
        expected.push_back(is_good);
      }
    }
  };
  edge("/version", "1, 1.0", R"(0, 2, 1.5, "1", true, null, [1])");
  edge("/limits/rows", "0, -0.0, 1.0, 1e3, 2147483647, 2147483647.0",
       R"(-1, 0.5, 1e-9, 2147483648, 2147483647.5, 1e30, 18446744073709551615, "1", true, null)");
  edge("/as_of", R"("0001-01-01", "9999-12-31", "2024-02-29", "2000-02-29", "0004-02-29")",
       R"("0000-01-01", "2025-02-29", "1900-02-29", "2025-04-31", "2025-13-01", "2025-00-10", "2025-01-00", "2025-1-5",
          "2025-01-05\n", "\n2025-01-05", "2025-01-05T00:00:00Z", "12025-01-05", "２０２５-01-05", "", 20250105)");
  const std::string nines(37, '9');
  edge("/conditions/0/value/value",
       fmt(R"("0", "-0", "007", "-12.50", "9{0}", "-9{0}", "{0}.9", "-{0}.9", "0.{0}", "-0.{0}")", nines),
       fmt(R"("99{0}", "-99{0}", "9{0}.9", "-9{0}.9", "0.9{0}", "00{0}", "1\n", "1.5\n", "-1.5\n", "\n1", " 1", "+1",
              "--1", "1.", ".5", "-", "", "1.2.3", "1e3", "1,000", "NaN", "١", "1\u0000", 1)",
           nines));
  edge("/conditions/3/values/0/value", R"("true", "false")", R"(true, "True", "1", "true\n")");
  edge("/scope", R"("nowhere", "", "dear")", R"(null, 1, ["north"], {"id": "north"})");
  const auto nodes = [](int count) { return join(Strings(count, R"({"id": "c", "kind": "not", "part": "c"})"), ","); };
  edge("/conditions", fmt("[], [{}]", nodes(200)), fmt("[{}], {{}}, [[]]", nodes(201)));

  const std::vector<bool> is_valid = ajv_verdicts(plan_schema(), documents);
  for (std::size_t i = 0; i < documents.size(); ++i) {
    EXPECT_EQ(is_valid[i], expected[i]) << documents[i];
    EXPECT_EQ(decoder_verdict(documents[i]) != "malformed_plan", expected[i]) << documents[i];
  }
}

TEST(PlanSchema, IsClosedAndNotRecursive) {
  const Json schema = plan_schema();
  int objects = 0;
  const auto check = [&](this const auto& self, const Json& part, const Strings& open) -> void {
    if (part.contains("$ref")) {
      const std::string name = part["$ref"];
      ASSERT_FALSE(std::ranges::contains(open, name)) << name;
      Strings deeper = open;
      deeper.push_back(name);
      return self(schema.at(Pointer(name.substr(1))), deeper);
    }
    if (part.contains("type") && part["type"] == "object") {
      ++objects;
      EXPECT_EQ(part.value("additionalProperties", true), false) << part;
    }
    for (const Json& child : part) {
      if (child.is_structured()) self(child, open);
    }
  };
  check(schema, {});
  EXPECT_GT(objects, 30);
}

TEST(Locate, FollowsReferencesIntoTheFlatLists) {
  ASSERT_TRUE(from_json(example));
  const std::map<std::string, std::string> places = {
      {"", ""},
      {"/limits/rows", "/limits/rows"},
      {"/limits/series", "/limits/series"},
      {"/scope/field/id", "/conditions/4/field/id"},
      {"/calls/0/measures", "/calls/0/measures"},
      {"/calls/0/measures/0", "/measures/1"},
      {"/calls/0/measures/0/where", "/measures/1/where"},
      {"/calls/0/measures/0/where/parts/0", "/measures/1/where"},
      {"/calls/0/measures/1/right/metric", "/measures/2/metric"},
      {"/calls/0/measures/1/left/where/parts/1/field/via", "/conditions/0/field/via"},
      {"/calls/0/measures/1/left/where/parts/0/part/values/0", "/conditions/3/values/0"},
      {"/calls/0/breakdowns/0/part", "/calls/0/breakdowns/0/part"}};  // a word that is a condition's id too
  for (const auto& [path, pointer] : places) EXPECT_EQ(locate(example, path), pointer) << path;
}

}  // namespace
}  // namespace crossfoot::test
