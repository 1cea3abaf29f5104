// Thresholds on totals and counts.
#include <utility>

#include "language/rule.h"

namespace crossfoot::language {
namespace {

using plan::Comparator;
using Term = Measure::Term;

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

const Rule rules[] = {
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
     [](const Matched& m) {  // "Over 500 in fares" is money.
       return m.has(1) && m.at<Measure>(2).terms[0].form == Term::Form::bare_subject
                  ? Produced()
                  : threshold_before(m.at<Bounds>(0), m.at<Measure>(2));
     }},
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
};

}  // namespace

std::span<const Rule> threshold_rules() { return rules; }

}  // namespace crossfoot::language
