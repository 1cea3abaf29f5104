// Groups, rankings, thresholds and order.
#include <algorithm>

#include "language/rule.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Direction;
using Key = Group::Key;
using Term = Measure::Term;

constexpr std::int64_t most_steps_in_a_scale = 120;

Group one(Key key) { return {{std::move(key)}}; }

std::optional<Term> single(const Measure& measure) {
  return measure.terms.size() == 1 && measure.terms[0].form != Term::Form::peak && !measure.terms[0].periodic
             ? std::optional(measure.terms[0])
             : std::nullopt;
}

Produced of_date(const Attribute& attribute, Key key) {
  key.attribute = attribute;
  return attribute.field->is_date() ? one(std::move(key)) : Produced();
}

Produced head(const Group& group, const Number* count, std::optional<Direction> direction) {
  const auto rank = count != nullptr ? as_rank(*count) : std::nullopt;
  return count == nullptr || (rank && !count->like_year) ? Head{group, rank, direction} : Produced();
}

const Number* number_at(const Matched& m, std::size_t position) {
  return m.has(position) ? &m.at<Number>(position) : nullptr;
}

Produced threshold(const Measure& measure, plan::Comparator comparator, const Number& number) {
  const auto term = single(measure);
  return term && number.values.size() == 1 ? Having{*term, comparator, number} : Produced();
}

Produced sorted(const Matched& m, Ordering key) {
  if (m.has(2)) key.direction = m.meaning<Direction>(2);
  return key;
}

const Rule rules[] = {
    {"depot", "Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       const Field& field = *attribute.field;
       const bool has_steps = field.type == catalog::Type::integer && field.distinct <= most_steps_in_a_scale &&
                              field.role != catalog::Role::additive;
       return (!field.is_measure() || has_steps) && !attribute.is_verb
                  ? one({.attribute = attribute, .plural = attribute.plural})
                  : Produced();
     }},
    {"fare values", "Attribute values",
     [](const Matched& m) -> Produced { return one({.attribute = m.at<Attribute>(0)}); }},
    {"driver", "Subject",
     [](const Matched& m) -> Produced {
       return m.at<Subject>(0).is_generic ? Produced()
                                          : one({.subject = m.at<Subject>(0), .plural = m.at<Subject>(0).plural});
     }},
    {"pseudonym of driver name", "pseudonym Attribute",
     [](const Matched& m) -> Produced { return one({.attribute = m.at<Attribute>(1), .pseudonymous = true}); }},
    {"month", "grain", [](const Matched& m) -> Produced { return one({.grain = m.meaning<Grain>(0)}); }},
    {"month of arrival date", "grain of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(2), {.grain = m.meaning<Grain>(0)}); }},
    {"fiscal quarter", "fiscal grain",
     [](const Matched& m) -> Produced { return one({.grain = m.meaning<Grain>(1), .fiscal = true}); }},
    {"fiscal quarter of arrival date", "fiscal grain of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(3), {.grain = m.meaning<Grain>(1), .fiscal = true}); }},
    {"weekday", "part", [](const Matched& m) -> Produced { return one({.part = m.meaning<plan::DatePart>(0)}); }},
    {"weekday of arrival date", "part of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(2), {.part = m.meaning<plan::DatePart>(0)}); }},
    {"depot and month", "Group and Group",
     [](const Matched& m) -> Produced {
       Group all = m.at<Group>(0);
       if (all.keys.size() > 1) return {};
       all.keys.append_range(m.at<Group>(2).keys);
       return all;
     }},

    {"by depot", "by Group",
     [](const Matched& m) -> Produced {
       const auto& group = m.at<Group>(1);
       const bool per = m.value(0) == "per";
       // "Fare per mile" is a ratio.
       const auto is_quantity = [](const Key& key) {
         return key.attribute && (key.attribute->field->is_measure() || key.attribute->field->role_is_guess);
       };
       return per && std::ranges::any_of(group.keys, is_quantity) ? Produced()
                                                                  : Grouping{group, per, m.value(0) == "unsure"};
     }},
    {"arrived by month", "Attribute by grain",
     [](const Matched& m) -> Produced {
       return m.at<Attribute>(0).is_verb
                  ? Grouping{one({.attribute = Attribute{m.at<Attribute>(0).field}, .grain = m.meaning<Grain>(2)}),
                             m.value(1) == "per"}
                  : Produced();
     }},
    {"depot-wise", "Group hyphen? wise", [](const Matched& m) -> Produced { return Grouping{m.at<Group>(0)}; }},
    {"monthly", "periodic",
     [](const Matched& m) -> Produced { return Grouping{one({.grain = m.meaning<Grain>(0)}), true}; }},
    {"over time", "over_time", [](const Matched&) -> Produced { return Grouping{one({})}; }},
    {"of red vans", "preposition Subject", [](const Matched& m) -> Produced { return Mention{m.at<Subject>(1)}; }},

    {"which depot", "which? Number? Group", [](const Matched& m) { return head(m.at<Group>(2), number_at(m, 1), {}); }},
    {"top 5 depots", "top Number? Group",
     [](const Matched& m) { return head(m.at<Group>(2), number_at(m, 1), m.meaning<Direction>(0)); }},
    {"5 largest depots", "Number top Group",
     [](const Matched& m) { return head(m.at<Group>(2), number_at(m, 0), m.meaning<Direction>(1)); }},
    {"by fare", "rank_by Measure",
     [](const Matched& m) -> Produced {
       return single(m.at<Measure>(1)).transform([](const Term& term) { return RankBy{term}; });
     }},
    {"with the most trips", "has extreme Measure",
     [](const Matched& m) -> Produced {
       return single(m.at<Measure>(2)).transform([&](const Term& term) {
         return RankBy{term, m.meaning<Direction>(1)};
       });
     }},
    {"top 5 by fare within each depot", "top Number rank_by Measure within? Group?",
     [](const Matched& m) -> Produced {
       const auto term = single(m.at<Measure>(3));
       const auto count = as_rank(m.at<Number>(1));
       return term && count && m.has(4) == m.has(5)
                  ? RankBy{*term, m.meaning<Direction>(0), count, m.has(5) ? m.at<Group>(5) : Group{}}
                  : Produced();
     }},

    {"with total fare over 100", "has Measure be? comparator Number",
     [](const Matched& m) { return threshold(m.at<Measure>(1), m.meaning<plan::Comparator>(3), m.at<Number>(4)); }},
    {"with at least 4 trips", "has comparator Number Measure",
     [](const Matched& m) {
       return m.at<Measure>(3).terms[0].form == Term::Form::stated && m.at<Measure>(3).terms[0].metric == nullptr
                  ? Produced()
                  : threshold(m.at<Measure>(3), m.meaning<plan::Comparator>(1), m.at<Number>(2));
     }},

    {"sorted by fare descending", "sort_by Measure direction?",
     [](const Matched& m) { return single(m.at<Measure>(1)) ? sorted(m, {single(m.at<Measure>(1))}) : Produced(); }},
    {"sorted by depot", "sort_by Group direction?",
     [](const Matched& m) {
       return m.at<Group>(1).keys.size() == 1 ? sorted(m, {{}, m.at<Group>(1).keys[0]}) : Produced();
     }},
    {"highest first", "direction",
     [](const Matched& m) -> Produced { return Ordering{.direction = m.meaning<Direction>(0)}; }},
};

}  // namespace

std::span<const Rule> clause_rules() { return rules; }

}  // namespace crossfoot::language
