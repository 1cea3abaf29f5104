// Groups, rankings, thresholds and order.
#include <algorithm>
#include <utility>

#include "catalog/routes.h"
#include "language/english.h"
#include "language/rule.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Comparator;
using plan::Direction;
using Term = Measure::Term;

Group one(Key key) { return {{std::move(key)}}; }

bool is_by_value(const Group& group) { return group.keys[0].subject && group.keys[0].subject->is_by_value; }

Produced of_date(const Attribute& attribute, Key key) {
  key.attribute = attribute;
  return attribute.field->is_date() ? one(std::move(key)) : Produced();
}

Produced binned(const Attribute& attribute, std::optional<Decimal> width) {
  return attribute.field->is_number() && is_graded(*attribute.field)
             ? one({.attribute = attribute, .binned = true, .width = width})
             : Produced();
}

Produced by_flag(const Matched& m, std::size_t position) {
  const plan::FieldRef* ref = plan::tested_field(m.at<Predicate>(position).condition);
  const Field* field = ref == nullptr ? nullptr : m.context.model.find_field(ref->id);
  return field != nullptr && field->role == catalog::Role::flag ? Grouping{one({.attribute = Attribute{field}})}
                                                                : Produced();
}

Produced counted(const Matched& m, std::size_t position, Ranking ranking) {
  if (!m.has(position)) return ranking;
  ranking.count = as_rank(m.at<Number>(position));
  return ranking.count && !m.at<Number>(position).like_year ? ranking : Produced();
}

Direction direction_of(const Scale& scale) { return scale.rises ? Direction::descending : Direction::ascending; }
Term term_of(const Scale& scale) { return term_of(plan::Function::sum, {scale.field}, Term::Form::bare); }

std::optional<Term> single_at(const Matched& m, std::size_t position) { return single(m.at<Measure>(position)); }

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

// "The most trips" counts them, but "the largest trips" does not.
Produced by_extreme(const Matched& m) {
  Produced each = extreme(m, single_at(m, 3), m.meaning<Direction>(2));
  for (Phrase& phrase : each)
    std::get<Ranking>(phrase).needs_link = m.at<Measure>(3).terms[0].form == Term::Form::bare_subject;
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

// A column's own number is judged row by row, as a Predicate.
Produced threshold(const Measure& measure, const Bounds& bounds) {
  const auto term = single(measure);
  return term && term->form != Term::Form::bare && !are_years(bounds) ? Having{*term, bounds} : Produced();
}

Produced threshold_before(const Bounds& bounds, const Measure& measure) {
  const Term& term = measure.terms[0];
  // "More than 3 payments" are counted.
  const bool is_few = bounds.limits[0].second.mark.empty() && bounds.limits[0].second.values[0] < Decimal{100};
  const bool is_stated_total = term.form == Term::Form::stated && !term.counted && !(term.is_unspoken && is_few);
  return term.form == Term::Form::bare_subject || is_stated_total ? threshold(measure, bounds) : Produced();
}

Bounds exactly(const Number& number) { return {{{Comparator::equal, number}}}; }

// The values less the different ones, against zero.
Produced repeats(const Attribute& attribute, Comparator comparator) {
  const Term extra{
      .op = plan::Operator::difference,
      .operands = {term_of(plan::Function::count, attribute), term_of(plan::Function::count_distinct, attribute)}};
  return attribute.is_verb
             ? Produced()
             : Having{.measure = extra, .bounds = {{{comparator, {{Decimal{0}}}}}}, .needs_whether = true};
}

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
    {"depot", "Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       const Field& field = *attribute.field;
       return (!field.is_measure() || has_steps(field) || has_few_values(field)) && !attribute.is_verb
                  ? one({.attribute = attribute, .plural = attribute.plural})
                  : Produced();
     }},
    {"fare values", "Attribute values",
     [](const Matched& m) -> Produced {
       return m.value(1).empty() && m.at<Attribute>(0).field->is_measure() ? one({.attribute = m.at<Attribute>(0)})
                                                                           : Produced();
     }},
    {"driver", "Subject",
     [](const Matched& m) -> Produced {
       return one({.subject = m.at<Subject>(0), .plural = m.at<Subject>(0).plural});
     }},
    {"different depots", "distinct Group", [](const Matched& m) -> Produced { return m.at<Group>(1); }},
    {"pseudonym of driver name", "pseudonym Attribute",
     [](const Matched& m) -> Produced { return one({.attribute = m.at<Attribute>(1), .pseudonymous = true}); }},
    {"month", "grain", [](const Matched& m) -> Produced { return one({.grain = m.meaning<Grain>(0)}); }},
    {"month of arrival date", "grain of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(2), {.grain = m.meaning<Grain>(0)}); }},
    {"arrival month", "Attribute grain",
     [](const Matched& m) { return of_date(m.at<Attribute>(0), {.grain = m.meaning<Grain>(1)}); }},
    {"fiscal quarter", "fiscal grain",
     [](const Matched& m) -> Produced { return one({.grain = m.meaning<Grain>(1), .fiscal = true}); }},
    {"fiscal quarter of arrival date", "fiscal grain of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(3), {.grain = m.meaning<Grain>(1), .fiscal = true}); }},
    {"weekday", "part", [](const Matched& m) -> Produced { return one({.part = m.meaning<plan::DatePart>(0)}); }},
    {"weekday of arrival date", "part of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(2), {.part = m.meaning<plan::DatePart>(0)}); }},
    {"weight band", "Attribute bins", [](const Matched& m) { return binned(m.at<Attribute>(0), {}); }},
    {"weight in bins of 5", "Attribute comma? in_bins_of Number",
     [](const Matched& m) {
       return m.at<Number>(3).values.size() == 1
                  ? binned(m.at<Attribute>(0),
                           as_stored(m.at<Number>(3).values[0], m.at<Number>(3).mark, *m.at<Attribute>(0).field))
                  : Produced();
     }},
    {"depot and month", "Group comma? and Group",
     [](const Matched& m) -> Produced {
       Group all = m.at<Group>(0);
       if (all.keys.size() > 1 || m.value(2) == "but" || is_by_value(all) || is_by_value(m.at<Group>(3))) return {};
       all.keys.append_range(m.at<Group>(3).keys);
       return all;
     }},
    {"combination of depot and month", "combination Group",
     [](const Matched& m) { return m.at<Group>(1).keys.size() > 1 ? m.at<Group>(1) : Produced(); }},
    {"(depot, month)", "open Group close", [](const Matched& m) -> Produced { return m.at<Group>(1); }},

    {"by depot", "by Group",
     [](const Matched& m) -> Produced {
       const auto& group = m.at<Group>(1);
       const bool per = m.value(0) == "per";
       // "Fare per mile" is a ratio.
       const auto is_quantity = [](const Key& key) {
         return key.attribute && key.attribute->field->is_measure() && key.attribute->field->role_is_guess;
       };
       const auto is_generic = [&](const Key& key) {
         return key.subject && ((key.subject->is_generic && !per) || key.subject->is_by_value);
       };
       if ((per && std::ranges::any_of(group.keys, is_quantity)) || std::ranges::any_of(group.keys, is_generic))
         return {};
       return Grouping{group,
                       per,
                       m.value(0) == "unsure",
                       m.value(0) == "across" || m.value(0) == "unsure",
                       m.value(0) == "every",
                       m.value(0) == "each" || m.value(0) == "every",
                       m.value(0) == "plain",
                       false,
                       m.value(0) == "colour"};
     }},
    {"in a single day", "in_one Group",
     [](const Matched& m) -> Produced {
       const auto& keys = m.at<Group>(1).keys;
       const bool is_unit =
           keys.size() == 1 && !keys[0].plural &&
           (keys[0].grain || (keys[0].subject && !keys[0].subject->is_by_value && is_plain(*keys[0].subject)));
       return is_unit ? Grouping{.group = m.at<Group>(1), .per = true, .is_unit = true} : Produced();
     }},
    {"over the years", "by_time Group",
     [](const Matched& m) -> Produced {
       const Key& key = m.at<Group>(1).keys[0];
       const bool is_time = key.grain || (key.attribute && key.attribute->field->role == catalog::Role::time);
       return is_time ? Grouping{m.at<Group>(1)} : Produced();
     }},
    {"(are) insured, and how many are not", "Predicate comma? and_not", [](const Matched& m) { return by_flag(m, 0); }},
    {"by whether insured", "by whether Predicate and_not?", [](const Matched& m) { return by_flag(m, 2); }},
    {"depot-wise", "Group hyphen? wise", [](const Matched& m) -> Produced { return Grouping{m.at<Group>(0)}; }},
    {"monthly", "periodic",
     [](const Matched& m) -> Produced { return Grouping{one({.grain = m.meaning<Grain>(0)}), true}; }},
    {"over time", "over_time", [](const Matched&) -> Produced { return Grouping{one({})}; }},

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
       return attribute.field->is_measure() && !attribute.is_verb
                  ? extreme(m, Term{}, m.meaning<Direction>(2),
                            one({.attribute = attribute, .plural = attribute.plural}))
                  : Produced();
     }},
    {"the rarest ports", "top_of? Number? rarest Group?",
     [](const Matched& m) { return extreme(m, Term{}, Direction::ascending, group_at(m, 3)); }},
    {"the second oldest pilot", "place hyphen? Ranking",
     [](const Matched& m) -> Produced {
       Ranking ranking = m.at<Ranking>(2);
       if (ranking.count || !ranking.direction || ranking.is_merit ||
           (ranking.ranked && ranking.ranked->keys.back().plural))
         return {};
       ranking.count = std::stoi(std::string(m.value(0)));
       ranking.is_place = true;
       return ranking;
     }},
    {"is used most", "most", [](const Matched& m) -> Produced { return Ranking{{}, Term{}, m.meaning<Direction>(0)}; }},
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
    {"the 3 highest fares", "top_of? Number? extreme Measure", by_extreme},
    {"the most fares", "top_of? Number? most Measure",
     [](const Matched& m) {
       auto term = single_at(m, 3);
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

    {"total fare over 100", "Measure copula? Bounds",
     [](const Matched& m) {
       return m.at<Measure>(0).terms[0].form == Term::Form::bare_subject ? Produced()
                                                                         : threshold(m.at<Measure>(0), m.at<Bounds>(2));
     }},
    {"total fare is 100", "Measure is Number",
     [](const Matched& m) {
       return m.at<Number>(2).values.size() == 1 && !m.at<Number>(2).like_year
                  ? threshold(m.at<Measure>(0), exactly(m.at<Number>(2)))
                  : Produced();
     }},
    {"the highest fare is over 100", "Measure copula? Bounds",
     [](const Matched& m) -> Produced {
       Term peak = m.at<Measure>(0).terms[0];
       return std::exchange(peak.form, Term::Form::stated) == Term::Form::peak ? Having{peak, m.at<Bounds>(2)}
                                                                               : Produced();
     }},
    {"over 100", "Bounds",
     [](const Matched& m) -> Produced {
       return m.at<Bounds>(0).limits[0].second.like_year ? Produced() : Having{{}, m.at<Bounds>(0), true};
     }},
    {"at least 4 trips", "Bounds inside? Measure",
     [](const Matched& m) { return threshold_before(m.at<Bounds>(0), m.at<Measure>(2)); }},
    {"at least 4 of the trips", "Bounds of Subject",
     [](const Matched& m) -> Produced {
       return m.at<Subject>(2).plural && m.at<Bounds>(0).limits[0].second.mark.empty()
                  ? Having{count_of(m.at<Subject>(2)), m.at<Bounds>(0)}
                  : Produced();
     }},
    {"(are) the plates unique", "Attribute be? all? distinct",
     [](const Matched& m) { return repeats(m.at<Attribute>(0), Comparator::equal); }},
    {"(are there) duplicate plates", "duplicate Attribute",
     [](const Matched& m) { return repeats(m.at<Attribute>(1), Comparator::greater); }},
    {"(is) the fare the same", "Attribute be? same",
     [](const Matched& m) -> Produced {
       return Having{.measure = term_of(plan::Function::count_distinct, m.at<Attribute>(0)),
                     .bounds = exactly({{Decimal{1}}}),
                     .needs_whether = true};
     }},
    {"total weight over 100 kg", "Measure copula? Bounds Attribute",
     [](const Matched& m) {
       const auto& field = m.at<Measure>(0).terms[0].aggregate.field;
       return field && field->id == m.at<Attribute>(3).field->id && m.at<Attribute>(3).field->is_measure()
                  ? threshold(m.at<Measure>(0), m.at<Bounds>(2))
                  : Produced();
     }},
    {"at least one trip", "Bounds Subject",
     [](const Matched& m) -> Produced {
       return m.at<Subject>(1).plural || m.at<Subject>(1).may_be_quantity
                  ? Produced()
                  : Having{count_of(m.at<Subject>(1)), m.at<Bounds>(0)};
     }},
    {"more than one port", "Bounds distinct? Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(2);
       return attribute.plural || is_graded(*attribute.field) || attribute.field->role == catalog::Role::flag
                  ? Produced()
                  : Having{term_of(plan::Function::count_distinct, attribute), m.at<Bounds>(0)};
     }},
    {"only one trip", "only Number Subject",
     [](const Matched& m) -> Produced { return Having{count_of(m.at<Subject>(2)), exactly(m.at<Number>(1))}; }},
    {"several trips", "several Measure",
     [](const Matched& m) { return threshold_before({{{Comparator::greater, {{Decimal{1}}}}}}, m.at<Measure>(1)); }},
    {"more than 3 times", "Bounds time_count",
     [](const Matched& m) -> Produced { return Having{{}, m.at<Bounds>(0)}; }},
    {"more than once", "comparator times",
     [](const Matched& m) -> Produced {
       return Having{{}, {{{m.meaning<Comparator>(0), {{Decimal{m.value(1) == "1" ? 1 : 2}}}}}}};
     }},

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

std::span<const Rule> clause_rules() { return rules; }

}  // namespace crossfoot::language
