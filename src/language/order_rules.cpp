// The order of an answer.
#include <utility>

#include "language/rule.h"

namespace crossfoot::language {
namespace {

using plan::Direction;

// "From most trips to fewest", "from the highest fare to the lowest".
Produced from_end_to_end(const Matched& m) {
  const auto term = single_at(m, 2);
  const bool fits = term && m.value(1) != m.value(4) && (!m.has(5) || m.at<Measure>(5) == m.at<Measure>(2));
  return fits ? Ordering{term, {}, m.meaning<Direction>(1)} : Produced();
}

// "Starting with the most trips", "with the oldest pilot first".
Produced led_by(const Ranking& ranking) {
  return ranking.measure && ranking.direction && !ranking.count && !ranking.ranked && !ranking.is_merit
             ? Ordering{ranking.measure, {}, ranking.direction}
             : Produced();
}

Produced sorted(const Matched& m, Ordering key) {
  if (m.has(1) && m.has(3)) return {};
  if (m.has(1) || m.has(3)) key.direction = m.meaning<Direction>(m.has(1) ? 1 : 3);
  return key;
}

// A column of numbers is sorted by as a measure.
std::optional<Key> sort_key(const Group& group) {
  const Key& key = group.keys[0];
  const bool is_number = key.attribute && is_graded(*key.attribute->field) && !key.grain && !key.part && !key.binned;
  return group.keys.size() == 1 && !is_number ? std::optional(key) : std::nullopt;
}

Produced sorted_by(const Matched& m, std::size_t position, std::optional<Direction> direction, bool by_text) {
  const auto key = sort_key(m.at<Group>(position));
  return key ? Ordering{{}, key, direction, by_text} : Produced();
}

const Rule rules[] = {
    {"sorted by fare descending", "sort_by direction? Measure direction?",
     [](const Matched& m) { return single_at(m, 2) ? sorted(m, {single_at(m, 2)}) : Produced(); }},
    {"sorted by the total", "sort_by aggregate direction?",
     [](const Matched& m) -> Produced {
       return Ordering{.direction = m.has(2) ? m.meaning<Direction>(2) : Direction::descending};
     }},
    {"sorted by depot", "sort_by direction? Group direction?",
     [](const Matched& m) {
       return sort_key(m.at<Group>(2)) ? sorted(m, {{}, sort_key(m.at<Group>(2))}) : Produced();
     }},
    {"sorted by the highest fare first", "sort_by extreme Measure first",
     [](const Matched& m) -> Produced {
       return single_at(m, 2) ? Ordering{single_at(m, 2), {}, m.meaning<Direction>(1)} : Produced();
     }},
    {"in descending order of fare", "direction order_of? Measure",
     [](const Matched& m) -> Produced {
       return single_at(m, 2) ? Ordering{single_at(m, 2), {}, m.meaning<Direction>(0)} : Produced();
     }},
    {"in descending order of depot", "direction order_of Group",
     [](const Matched& m) { return sorted_by(m, 2, m.meaning<Direction>(0), false); }},
    {"in alphabetical order of depot", "alphabetical order_of? Group",
     [](const Matched& m) { return sorted_by(m, 2, m.meaning<Direction>(0), true); }},
    {"highest first", "direction",
     [](const Matched& m) -> Produced { return Ordering{.direction = m.meaning<Direction>(0)}; }},
    {"from most to fewest", "by_amount",
     [](const Matched& m) -> Produced { return Ordering{.direction = m.meaning<Direction>(0), .by_amount = true}; }},
    {"from most to fewest trips", "by_amount Measure",
     [](const Matched& m) -> Produced {
       return single_at(m, 1) ? Ordering{single_at(m, 1), {}, m.meaning<Direction>(0)} : Produced();
     }},
    {"from most to least common", "by_amount common",
     [](const Matched& m) -> Produced { return Ordering{Measure::Term{}, {}, m.meaning<Direction>(0)}; }},
    {"highest total first", "extreme aggregate first",
     [](const Matched& m) -> Produced { return Ordering{.direction = m.meaning<Direction>(0), .by_amount = true}; }},
    {"from the oldest pilot to the youngest", "from Scale Subject to Scale",
     [](const Matched& m) -> Produced {
       const auto& start = m.at<Scale>(1);
       const bool fits = start.field == m.at<Scale>(4).field && start.rises != m.at<Scale>(4).rises &&
                         is_plain(m.at<Subject>(2)) && start.field->entity == m.at<Subject>(2).entity->id;
       return fits ? Ordering{term_of(start), {}, direction_of(start)} : Produced();
     }},
    {"alphabetically", "alphabetical",
     [](const Matched& m) -> Produced { return Ordering{.direction = m.meaning<Direction>(0), .by_text = true}; }},
    {"chronologically", "chronological",
     [](const Matched&) -> Produced { return Ordering{{}, Key{}, Direction::ascending}; }},
    {"sorted", "sort", [](const Matched&) -> Produced { return Ordering{}; }},
    {"from old to young", "from? Scale to Scale",
     [](const Matched& m) -> Produced {
       const auto& start = m.at<Scale>(1);
       const bool spans_one_scale = start.field == m.at<Scale>(3).field && start.rises != m.at<Scale>(3).rises;
       return spans_one_scale ? Ordering{term_of(start), {}, direction_of(start)} : Produced();
     }},
    {"from most trips to fewest", "from most Measure to most Measure?", from_end_to_end},
    {"from the highest fare to the lowest", "from extreme Measure to extreme Measure?", from_end_to_end},
    {"starting with the most trips", "starting Ranking", [](const Matched& m) { return led_by(m.at<Ranking>(1)); }},
    {"with the most common first", "has Ranking first",
     [](const Matched& m) { return m.value(0) == "with" ? led_by(m.at<Ranking>(1)) : Produced(); }},
    {"oldest first", "Scale first",
     [](const Matched& m) -> Produced {
       return m.at<Scale>(0).degree == Scale::Degree::superlative
                  ? Ordering{term_of(m.at<Scale>(0)), {}, direction_of(m.at<Scale>(0))}
                  : Produced();
     }},
};

}  // namespace

std::span<const Rule> order_rules() { return rules; }

}  // namespace crossfoot::language
