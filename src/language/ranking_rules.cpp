// Rankings, whole or in part.
#include <utility>

#include "catalog/routes.h"
#include "language/english.h"
#include "language/rule.h"

namespace crossfoot::language {
namespace {

using plan::Direction;
using Term = Measure::Term;

Produced counted(const Matched& m, std::size_t position, Ranking ranking) {
  if (!m.has(position)) return ranking;
  ranking.count = as_rank(m.at<Number>(position));
  return ranking.count && !m.at<Number>(position).like_year ? ranking : Produced();
}

// "Top 3", "3", "top 3 highest", and then the adjective or the like that says by what.
Produced extreme(const Matched& m, std::optional<Term> measure, Direction direction, std::optional<Group> ranked = {}) {
  const bool agrees = !m.has(0) || m.has(1);
  return measure && agrees ? counted(m, 1, {std::move(ranked), std::move(measure), direction}) : Produced();
}

std::optional<Group> group_at(const Matched& m, std::size_t position) {
  return m.has(position) ? std::optional(m.at<Group>(position)) : std::nullopt;
}

Produced by_scale(const Scale& scale, Produced rankings) {
  for (Phrase& phrase : rankings) {
    Ranking& ranking = std::get<Ranking>(phrase);
    if (scale.needs_noun && !ranking.ranked->keys[0].subject) return {};
    ranking.is_ordinal = scale.needs_noun;
  }
  return rankings;
}

Produced superlative(const Matched& m) {
  const auto& scale = m.at<Scale>(2);
  const auto ranked = group_at(m, 3);
  const bool is_its_column = ranked && ranked->keys[0].attribute && ranked->keys[0].attribute->field == scale.field;
  if (scale.degree != Scale::Degree::superlative || (scale.needs_noun && (!ranked || !ranked->keys[0].subject)) ||
      (ranked && ranked->keys.size() > 1))
    return {};
  // "The oldest smoker" ranks people, and "the worst price" prices.
  if (const auto column = ranked ? ranked->keys[0].attribute : std::nullopt;
      column && !is_its_column && (column->field->role == catalog::Role::flag || column->field->is_measure()))
    return {};
  // The biggest drivers are not those of the biggest trips.
  if (ranked && ranked->keys[0].subject &&
      !catalog::reaches(m.context.model, ranked->keys[0].subject->entity->id, scale.field->entity))
    return {};
  return by_scale(scale, extreme(m, term_of(scale), direction_of(scale), is_its_column ? std::nullopt : ranked));
}

bool is_of_time(const Term& term, const Matched& m) {
  return term.form == Term::Form::bare && !m.context.model.field(term.aggregate.field->id).is_measure() &&
         !m.context.model.field(term.aggregate.field->id).role_is_guess;
}

// "The highest trips" may count them, but "the largest trips" does not.
Produced by_extreme(const Matched& m, bool counts) {
  if ((m.at<Measure>(3).terms[0].form == Term::Form::bare_subject) != counts) return {};
  Produced each = extreme(m, single_at(m, 3), m.meaning<Direction>(2));
  for (Phrase& phrase : each) std::get<Ranking>(phrase).needs_link = counts;
  return each;
}

Produced by_verb(const Matched& m) {
  const auto& verb = m.at<Attribute>(4);
  const bool fits = verb.is_verb && verb.field->is_measure() && m.at<Group>(5).keys.size() == 1;
  return fits
             ? extreme(m, term_of(plan::Function::sum, verb, Term::Form::bare), m.meaning<Direction>(2), m.at<Group>(5))
             : Produced();
}

Produced placed_last(const Matched& m) {
  const auto term = single_at(m, 0);
  return term && (m.has(1) || (term->form == Term::Form::bare && !is_of_time(*term, m)))
             ? Ranking{{}, term, m.meaning<Direction>(2)}
             : Produced();
}

const Rule rules[] = {
    {"3 depots", "Number Group",
     [](const Matched& m) {
       return is_by_value(m.at<Group>(1)) && !m.at<Group>(1).keys[0].plural ? Produced()
                                                                            : counted(m, 0, {m.at<Group>(1)});
     }},
    {"best 5 depots", "merit Number? Group",
     [](const Matched& m) { return counted(m, 1, {m.at<Group>(2), {}, m.meaning<Direction>(0), {}, false, true}); }},
    {"5 best depots", "top_of? Number merit Group",
     [](const Matched& m) { return counted(m, 1, {m.at<Group>(3), {}, m.meaning<Direction>(2), {}, false, true}); }},
    {"the best rated pilots", "top_of? Number? Scale hyphen? Attribute Group",
     [](const Matched& m) {
       const auto& scale = m.at<Scale>(2);
       const bool fits = scale.degree == Scale::Degree::superlative && m.at<Attribute>(4).is_verb &&
                         m.at<Attribute>(4).field == scale.field;
       return fits ? extreme(m, term_of(plan::Function::sum, m.at<Attribute>(4), Term::Form::bare), direction_of(scale),
                             m.at<Group>(5))
                   : Produced();
     }},
    {"(and) the average", "aggregate",
     [](const Matched& m) -> Produced { return Tweak{m.meaning<plan::Function>(0)}; }},
    {"(and) the lowest", "top", [](const Matched& m) -> Produced { return Tweak{{}, m.meaning<Direction>(0)}; }},
    {"top 5 depots", "top Number? of? Group",
     [](const Matched& m) {
       return m.has(2) && !m.has(1) ? Produced() : counted(m, 1, {m.at<Group>(3), {}, m.meaning<Direction>(0)});
     }},
    {"5 largest depots", "top_of? Number top Group",
     [](const Matched& m) { return counted(m, 1, {m.at<Group>(3), {}, m.meaning<Direction>(2)}); }},
    {"top 5", "only? top_of Number", [](const Matched& m) { return counted(m, 2, {{}, {}, m.meaning<Direction>(1)}); }},
    {"the 3 oldest pilots", "top_of? Number? Scale Group?", superlative},
    {"the oldest 3 pilots", "Scale Number Group",
     [](const Matched& m) {
       const auto& scale = m.at<Scale>(0);
       return scale.degree == Scale::Degree::superlative
                  ? by_scale(scale, counted(m, 1, {m.at<Group>(2), term_of(scale), direction_of(scale)}))
                  : Produced();
     }},
    {"the 3 most common ports", "top_of? Number? most common Group?",
     [](const Matched& m) { return extreme(m, Term{}, m.meaning<Direction>(2), group_at(m, 4)); }},
    {"the most common fares", "top_of? Number? most common Attribute",
     [](const Matched& m) {
       const auto& attribute = m.at<Attribute>(4);
       if (!attribute.field->is_measure() || attribute.is_verb) return Produced();
       const Key key{.attribute = attribute, .plural = attribute.plural};
       return extreme(m, Term{}, m.meaning<Direction>(2), Group{{key}});
     }},
    {"the greatest number of times", "extreme how_many time_count",
     [](const Matched& m) -> Produced { return Ranking{{}, Term{}, m.meaning<Direction>(0)}; }},
    {"the rarest ports", "top_of? Number? rarest Group?",
     [](const Matched& m) { return extreme(m, Term{}, Direction::ascending, group_at(m, 3)); }},
    {"the second oldest pilot", "place hyphen? Ranking",
     [](const Matched& m) -> Produced {
       Ranking ranking = m.at<Ranking>(2);
       if (ranking.count || !ranking.direction || (ranking.ranked && ranking.ranked->keys.back().plural)) return {};
       ranking.count = std::stoi(std::string(m.value(0)));
       ranking.is_place = true;
       return ranking;
     }},
    {"is used most", "most",
     [](const Matched& m) -> Produced { return Ranking{{}, Term{}, m.meaning<Direction>(0), {}, true}; }},
    {"the most visited ports", "top_of? Number? most Link Group",
     [](const Matched& m) {
       const auto& verb = m.at<Link>(3);
       const catalog::Entity* rows = verb.evoked.empty() ? nullptr : m.context.model.find_entity(verb.evoked[0][0]);
       if (verb.kind != Link::Kind::verb || verb.needs_object || (!verb.evoked.empty() && rows == nullptr))
         return Produced();
       return extreme(m, rows != nullptr ? count_of({rows}) : Term{}, m.meaning<Direction>(2), m.at<Group>(4));
     }},
    {"joined most recently", "Attribute most_recently",
     [](const Matched& m) -> Produced {
       const auto& verb = m.at<Attribute>(0);
       return verb.is_verb && verb.field->role == catalog::Role::time
                  ? Ranking{{}, term_of(plan::Function::sum, verb, Term::Form::bare), m.meaning<Direction>(1)}
                  : Produced();
     }},
    {"the mode of port", "mode Group",
     [](const Matched& m) -> Produced { return Ranking{m.at<Group>(1), Term{}, Direction::descending}; }},
    {"the 3 highest fares", "top_of? Number? extreme Measure", [](const Matched& m) { return by_extreme(m, false); }},
    {"the highest trips", "top_of? Number? high Measure", [](const Matched& m) { return by_extreme(m, true); }},
    {"the most fares", "top_of? Number? most inside? Measure",
     [](const Matched& m) {
       auto term = single_at(m, 4);
       if (term && is_of_time(*term, m)) return Produced();
       if (term && term->is_unspoken &&
           !english()["mass_noun"].contains(name_words(m.context.model.entity(term->aggregate.entity).name).back()))
         return Produced();
       if (term && term->form == Term::Form::bare) term->is_amount = true;
       return extreme(m, term, m.meaning<Direction>(2));
     }},
    {"the 3 best scores", "top_of? Number? merit Measure",
     [](const Matched& m) {
       const auto term = single_at(m, 3);
       Produced each = term && term->form != Term::Form::bare_subject && !is_of_time(*term, m)
                           ? extreme(m, term, m.meaning<Direction>(2))
                           : Produced();
       for (Phrase& phrase : each) std::get<Ranking>(phrase).is_merit = true;
       return each;
     }},
    {"largest in terms of fare", "extreme rank_by Measure",
     [](const Matched& m) -> Produced {
       return single_at(m, 2) ? Ranking{{}, single_at(m, 2), m.meaning<Direction>(0)} : Produced();
     }},
    {"(by trip count)", "open rank_by Measure close",
     [](const Matched& m) -> Produced {
       return single_at(m, 2).transform([](const Term& term) { return Ranking{{}, term}; });
     }},
    {"the highest 3 fares", "extreme Number Measure",
     [](const Matched& m) {
       return single_at(m, 2) && single_at(m, 2)->form != Term::Form::bare_subject
                  ? counted(m, 1, {{}, single_at(m, 2), m.meaning<Direction>(0)})
                  : Produced();
     }},
    {"the 3 heaviest weights", "top_of? Number? Scale Attribute",
     [](const Matched& m) {
       const auto& scale = m.at<Scale>(2);
       const bool fits = scale.degree == Scale::Degree::superlative && scale.field == m.at<Attribute>(3).field &&
                         !m.at<Attribute>(3).is_verb;
       return fits ? extreme(m, term_of(scale), direction_of(scale)) : Produced();
     }},
    {"weight is the highest", "Measure be? extreme", placed_last},
    {"spent the most", "Measure be? most", placed_last},
    {"the highest paid pilots", "top_of? Number? extreme hyphen? Attribute Group", by_verb},
    {"the most delayed ships", "top_of? Number? most hyphen? Attribute Group", by_verb},
    {"by fare", "rank_by Measure",
     [](const Matched& m) -> Produced {
       return single_at(m, 1).transform([](const Term& term) { return Ranking{{}, term}; });
     }},
};

}  // namespace

std::span<const Rule> ranking_rules() { return rules; }

}  // namespace crossfoot::language
