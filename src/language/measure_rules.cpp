// What is to be computed.
#include <algorithm>
#include <utility>

#include "catalog/routes.h"
#include "language/english.h"
#include "language/rule.h"
#include "plan/terms.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;
using plan::Function;
using Term = Measure::Term;

Measure one(Term term) { return {{std::move(term)}}; }

bool is_one(const Measure& measure) { return measure.terms.size() == 1; }

Produced total_of(const Subject& subject, Term::Form form, const catalog::Model& model) {
  Produced each;
  if (subject.is_by_value && (subject.may_be_quantity || !subject.plural)) return each;
  for (Term& term : amounts_or_count(subject, model)) {
    if (term.counted) term.form = form;
    term.is_unspoken = !term.counted && form == Term::Form::bare_subject;
    each.emplace_back(one(term));
  }
  return each;
}

// "The total of the invoices" and "total refunds", where those are rows of one kind, may well be their money.
Produced total_of_things(const Matched& m) {
  if (m.meaning<Function>(0) != Function::sum) return {};
  const auto& subject = m.at<Subject>(2);
  Produced each = total_of(subject, Term::Form::stated, m.context.model);
  if (each.empty() || subject.is_generic || subject.key != nullptr || !(m.has(1) || subject.is_by_value)) return each;
  for (const Field* field : m.context.model.fields_of(subject.entity->id)) {
    Term amount = term_of(Function::sum, {field});
    amount.scope = subject.scope;
    if (is_amount_of_money(*field)) each.emplace_back(one(amount));
  }
  return each;
}

// "How many units" adds them up; "how many regions" counts the different ones.
Produced how_many(const Attribute& attribute, const catalog::Model& model) {
  const Field& field = *attribute.field;
  if (field.role == Role::flag || field.role == Role::non_additive || field.is_date() || attribute.is_verb) return {};
  // A whole number that is named as a plural counts things, and so adds up.
  if (field.role_is_guess)
    return field.is_measure() && field.type == catalog::Type::integer ? one(term_of(Function::sum, attribute))
                                                                      : Produced();
  if (field.role == Role::additive) {
    const bool is_money =
        field.unit == catalog::Unit::currency || (english()["amount_noun"].contains(singular(field.name)) &&
                                                  !english()["counted_noun"].contains(singular(field.name)));
    return is_money || field.type != catalog::Type::integer ? Produced() : one(term_of(Function::sum, attribute));
  }
  Produced each = one(term_of(Function::count_distinct, attribute));
  // With names that mostly differ, or in the singular, the rows may be what is meant.
  const bool names_rows = field.distinct * 2 > model.entity(field.entity).rows - field.nulls;
  if (!field.unique && (names_rows || (!attribute.plural && singular(field.name) == field.name)))
    each.emplace_back(one(term_of(Function::count, attribute)));
  return each;
}

Produced arithmetic(const Measure& left, plan::Operator op, const Measure& right) {
  // "a minus b minus c" runs from left to right, but "a minus b divided by c" needs brackets.
  const auto is_additive = [](plan::Operator one) {
    return one == plan::Operator::sum || one == plan::Operator::difference;
  };
  const auto is_operand = [&](const Measure& side) {
    const auto inner = side.terms[0].op;
    const bool goes_on = inner && &side == &left && is_additive(*inner) && is_additive(op);
    return is_one(side) && !side.terms[0].outer && (!inner || side.terms[0].bracketed || goes_on) &&
           side.terms[0].form != Term::Form::peak && !side.terms[0].periodic;
  };
  // In "fare minus toll in Oslo", Oslo is meant of both.
  const bool scopes_match = left.terms[0].is_operand == right.terms[0].is_operand;
  return is_operand(left) && is_operand(right) && scopes_match
             ? one({.op = op, .operands = {left.terms[0], right.terms[0]}})
             : Produced();
}

Produced periodic(const Matched& m) {
  Term term = term_of(m.meaning<Function>(0), m.at<Attribute>(2));
  term.periodic = m.meaning<Grain>(1);
  return one(term);
}

const catalog::Metric* lone_metric(const Measure& measure) {
  return is_one(measure) && !measure.terms[0].outer && plan::is_always(measure.terms[0].scope.condition)
             ? measure.terms[0].metric
             : nullptr;
}

// "Number of deposits" is not their amount.
bool counts_things(const catalog::Metric& metric, const catalog::Model& model) {
  return metric.unit == catalog::Unit::none && metric.unit_name.empty() &&
         std::ranges::all_of(catalog::folds_of(metric.formula), [&](const catalog::Formula::Fold* fold) {
           return plan::is_count(fold->function) ||
                  english()["quantity_noun"].contains(singular(model.field(fold->field).name));
         });
}

// A metric says itself how it is aggregated; "total" or "average" may only agree with that.
Produced restated(Function function, Measure measure, const Predicate& scope, const catalog::Model& model) {
  const catalog::Metric* metric = lone_metric(measure);
  if (metric == nullptr || measure.terms[0].spelt_out) return {};
  const plan::Measure use{plan::Metric{metric->id}};
  const auto* fold = std::get_if<catalog::Formula::Fold>(&metric->formula.node);
  const auto* operation = std::get_if<catalog::Formula::Operation>(&metric->formula.node);
  const bool is_total = plan::adds_up(use, model, true);
  const bool is_average =
      fold != nullptr ? fold->function == Function::mean : !is_total && operation->op == plan::Operator::ratio;
  const bool agrees = function == Function::sum     ? is_total
                      : function == Function::count ? is_total && counts_things(*metric, model)
                      : function == Function::mean  ? is_average
                                                    : fold != nullptr && fold->function == function;
  measure.terms[0].scope = scope;
  measure.terms[0].spelt_out = true;
  return agrees ? measure : Produced();
}

// Of counts or totals, one for each of something that the question has yet to say.
Produced nested(Function outer, const Measure& measure, const catalog::Model& model) {
  Term term = measure.terms.front();
  const bool is_total = term.metric != nullptr
                            ? plan::adds_up({plan::Metric{term.metric->id}}, model, true)
                            : plan::starts_at_zero(term.aggregate.function) && term.form != Term::Form::bare;
  if (!is_one(measure) || term.op || term.outer || term.is_operand || term.periodic || !is_total ||
      outer == Function::sum)
    return {};
  term.outer = outer;
  term.form = Term::Form::stated;
  return one(term);
}

Produced periodic_measure(const Matched& m) {
  Term term = m.at<Measure>(2).terms.front();
  const auto function = m.meaning<Function>(0);
  if (term.form == Term::Form::bare || term.periodic || term.outer || term.op || !is_one(m.at<Measure>(2))) return {};
  if (function != Function::sum) term.outer = function;
  term.form = Term::Form::stated;
  term.periodic = m.meaning<Grain>(1);
  return one(term);
}

// "Min and max fare", "the highest and the lowest fare".
Produced shared_head(const Matched& m) {
  Measure all = m.at<Measure>(3);
  Term first = all.terms.front();
  const bool is_stated = first.form == Term::Form::stated || first.form == Term::Form::peak;
  if (!is_stated || first.metric != nullptr || first.op || first.outer || plan::is_count(first.aggregate.function))
    return {};
  first.aggregate.function = m.meaning<Function>(0);
  first.aggregate.percentile.reset();
  all.terms.insert(all.terms.begin(), first);
  for (Term& term : all.terms) term.form = Term::Form::stated;
  return all;
}

Produced counted_values(const Matched& m) {
  Produced each;
  const auto& attribute = m.at<Attribute>(3);
  if (m.has(2) && m.at<Predicate>(2).form != Predicate::Form::bare) return each;
  Term distinct = term_of(Function::count_distinct, attribute);
  distinct.spelt_out = true;
  // "How many different people" are not the different staff counts.
  if (m.has(1) && attribute.field->role == Role::additive && attribute.plural &&
      attribute.field->name.ends_with(" count"))
    return each;
  each = m.has(1) ? one(distinct) : how_many(attribute, m.context.model);
  for (Phrase& phrase : each) std::get<Measure>(phrase).terms[0].scope = m.has(2) ? m.at<Predicate>(2) : Predicate{};
  return each;
}

// Only within arithmetic does a measure take in the filter after it: "ratio of trips in Oslo to trips in Bergen".
Produced scoped_operand(const Matched& m) {
  Term term = m.at<Measure>(0).terms.front();
  const auto& scope = m.at<Predicate>(1);
  if (!is_one(m.at<Measure>(0)) || term.op || term.is_operand || term.form == Term::Form::peak || !scope.is_part ||
      scope.form > Predicate::Form::negated)
    return {};
  term.scope = both(term.scope, scope);
  term.is_operand = true;
  return one(term);
}

const Rule rules[] = {
    {"fare", "Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       if (is_graded(*attribute.field)) return one(term_of(Function::sum, attribute, Term::Form::bare));
       const bool is_plural = attribute.plural || singular(attribute.field->name) != attribute.field->name;
       return is_plural && attribute.field->role != Role::flag
                  ? one(term_of(Function::count_distinct, attribute, Term::Form::bare_subject))
                  : Produced();
     }},
    {"different ports", "distinct Attribute",
     [](const Matched& m) -> Produced {
       Term term = term_of(Function::count_distinct, m.at<Attribute>(1), Term::Form::bare_subject);
       term.spelt_out = true;
       return one(term);
     }},
    {"different drivers", "distinct Subject",
     [](const Matched& m) -> Produced {
       Term term = count_of(m.at<Subject>(1));
       term.form = Term::Form::bare_subject;
       return one(term);
     }},
    {"average fare", "aggregate of? Attribute",
     [](const Matched& m) -> Produced {
       Term term = term_of(m.meaning<Function>(0), m.at<Attribute>(2));
       term.spelt_out = m.has(1);
       return one(term);
     }},
    {"avg(fare)", "aggregate of? open Attribute close",
     [](const Matched& m) -> Produced { return one(term_of(m.meaning<Function>(0), m.at<Attribute>(3))); }},
    {"count(trips)", "tally open Subject close",
     [](const Matched& m) -> Produced { return one(count_of(m.at<Subject>(2))); }},
    {"average trip fare", "aggregate Subject Attribute",
     [](const Matched& m) -> Produced {
       const auto& subject = m.at<Subject>(1);
       const auto& attribute = m.at<Attribute>(2);
       if (subject.is_by_value) return {};
       Term term = term_of(m.meaning<Function>(0), attribute);
       term.scope = subject.scope;
       const bool is_own = subject.key == nullptr && subject.entity->id == attribute.field->entity;
       if (is_own) return is_plain(subject) ? Produced() : one(term);
       if (!catalog::reaches(m.context.model, attribute.field->entity, subject.entity->id)) return {};
       if (attribute.field->role == Role::additive && term.aggregate.function != Function::sum) {
         term.outer = std::exchange(term.aggregate.function, Function::sum);
         term.per = {{.subject = subject}};
       }
       return one(term);
     }},
    {"range of fares", "range of Attribute",
     [](const Matched& m) -> Produced {
       return one(
           {.op = plan::Operator::difference,
            .operands = {term_of(Function::max, m.at<Attribute>(2)), term_of(Function::min, m.at<Attribute>(2))}});
     }},
    {"fare range", "Attribute range",
     [](const Matched& m) -> Produced {
       return is_graded(*m.at<Attribute>(0).field)
                  ? Measure{{term_of(Function::min, m.at<Attribute>(0)), term_of(Function::max, m.at<Attribute>(0))}}
                  : Produced();
     }},
    {"average number of trips", "aggregate of? Measure",
     [](const Matched& m) { return nested(m.meaning<Function>(0), m.at<Measure>(2), m.context.model); }},
    {"highest monthly takings", "peak periodic Measure", periodic_measure},
    {"average monthly takings", "aggregate periodic Measure", periodic_measure},
    {"fare total", "Attribute aggregated",
     [](const Matched& m) -> Produced { return one(term_of(m.meaning<Function>(1), m.at<Attribute>(0))); }},
    {"average Oslo fare", "aggregate of? Predicate Attribute",
     [](const Matched& m) -> Produced {
       Term term = term_of(m.meaning<Function>(0), m.at<Attribute>(3));
       term.scope = m.at<Predicate>(2);
       return term.scope.form == Predicate::Form::bare ? one(term) : Produced();
     }},
    {"total monthly fare", "aggregate periodic Attribute", periodic},
    {"highest daily fare", "peak periodic Attribute", periodic},
    {"min and max fare", "aggregate comma? and Measure", shared_head},
    {"highest and lowest fare", "peak comma? and Measure", shared_head},
    {"highest fare", "peak Attribute",
     [](const Matched& m) -> Produced {
       return m.at<Attribute>(1).is_verb ? Produced()
                                         : one(term_of(m.meaning<Function>(0), m.at<Attribute>(1), Term::Form::peak));
     }},
    {"heaviest weight", "Scale Attribute",
     [](const Matched& m) -> Produced {
       const auto& [field, rises, degree, needs_noun] = m.at<Scale>(0);
       const bool fits =
           degree == Scale::Degree::superlative && field == m.at<Attribute>(1).field && !m.at<Attribute>(1).is_verb;
       return fits ? one(term_of(rises ? Function::max : Function::min, m.at<Attribute>(1), Term::Form::peak))
                   : Produced();
     }},
    {"latest arrival date", "peak_time Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(1);
       return attribute.field->role == Role::time && !attribute.is_verb
                  ? one(term_of(m.meaning<Function>(0), attribute, Term::Form::peak))
                  : Produced();
     }},
    {"latest headcount", "peak_time Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(1);
       if (m.meaning<Function>(0) != Function::max || !attribute.field->is_level ||
           attribute.field->role != Role::additive)
         return {};
       Term term = term_of(Function::sum, attribute);
       term.is_latest = true;
       return one(term);
     }},
    {"90th percentile of fare", "Number ordinal percentile of? Attribute",
     [](const Matched& m) -> Produced {
       Term term = term_of(Function::percentile, m.at<Attribute>(4));
       term.aggregate.percentile = as_rank(m.at<Number>(0));
       return one(term);
     }},

    {"how many trips", "how_many Subject",
     [](const Matched& m) -> Produced {
       const auto& subject = m.at<Subject>(1);
       return subject.is_by_value && (subject.may_be_quantity || !subject.plural) ? Produced() : one(count_of(subject));
     }},
    {"how many vans did we sell", "how_much Predicate sold",
     [](const Matched& m) {
       Produced each;
       const auto& what = m.at<Predicate>(1);
       for (const Field* quantity : std::holds_alternative<plan::InSet>(what.condition.node)
                                        ? quantities_sold(m.context.model)
                                        : std::vector<const Field*>()) {
         Term term = term_of(Function::sum, {quantity});
         term.scope = what;
         each.emplace_back(one(term));
       }
       return each;
     }},
    {"how many doors", "how_much Attribute",
     [](const Matched& m) -> Produced {
       const Field& field = *m.at<Attribute>(1).field;
       return field.role_is_guess && !field.is_measure() && singular(field.name) != field.name
                  ? one(term_of(Function::sum, m.at<Attribute>(1)))
                  : Produced();
     }},
    {"how many different drivers", "how_many distinct Subject",
     [](const Matched& m) -> Produced { return one(count_of(m.at<Subject>(2))); }},
    {"trip count", "Subject tally",
     [](const Matched& m) -> Produced {
       return m.value(1).empty() && !m.at<Subject>(0).is_by_value ? one(count_of(m.at<Subject>(0))) : Produced();
     }},
    {"count", "tally", [](const Matched&) -> Produced { return one({}); }},
    {"trips", "Subject",
     [](const Matched& m) {
       return m.at<Subject>(0).plural ? total_of(m.at<Subject>(0), Term::Form::bare_subject, m.context.model)
                                      : Produced();
     }},
    {"total trips", "aggregate of? Subject", total_of_things},
    {"how many different ports", "how_many distinct? Predicate? Attribute", counted_values},
    {"how many different values of port", "how_many distinct values_of Attribute",
     [](const Matched& m) -> Produced { return one(term_of(Function::count_distinct, m.at<Attribute>(3))); }},
    {"number of known fare values", "how_many non_missing Attribute",
     [](const Matched& m) -> Produced { return one(term_of(Function::count, m.at<Attribute>(2))); }},

    {"fare divided by distance", "Measure operator Measure",
     [](const Matched& m) {
       // "Fares over 3 drivers" and "fares divided by port" are no ratios.
       const bool is_of_things =
           m.at<Measure>(2).terms[0].form == Term::Form::bare_subject && m.at<Measure>(2).terms[0].aggregate.field;
       return is_of_things ? Produced() : arithmetic(m.at<Measure>(0), m.meaning<plan::Operator>(1), m.at<Measure>(2));
     }},
    {"total fare over total distance", "Measure spanning Measure",
     [](const Matched& m) {
       const bool are_stated =
           m.at<Measure>(0).terms[0].form == Term::Form::stated && m.at<Measure>(2).terms[0].form == Term::Form::stated;
       return are_stated ? arithmetic(m.at<Measure>(0), plan::Operator::ratio, m.at<Measure>(2)) : Produced();
     }},
    {"ratio of fare to distance", "ratio Measure to Measure",
     [](const Matched& m) { return arithmetic(m.at<Measure>(1), plan::Operator::ratio, m.at<Measure>(3)); }},
    {"ratio of red to blue vans", "ratio Predicate to Measure",
     [](const Matched& m) {
       Measure left = m.at<Measure>(3);
       const auto* own = plan::tested_field(left.terms[0].scope.condition);
       const auto* other = plan::tested_field(m.at<Predicate>(1).condition);
       left.terms[0].scope = m.at<Predicate>(1);
       return own != nullptr && other != nullptr && *own == *other
                  ? arithmetic(left, plan::Operator::ratio, m.at<Measure>(3))
                  : Produced();
     }},
    {"fare to distance ratio", "Measure to Measure ratio_after",
     [](const Matched& m) { return arithmetic(m.at<Measure>(0), plan::Operator::ratio, m.at<Measure>(2)); }},
    {"ratio between fare and distance", "ratio Measure and Measure",
     [](const Matched& m) { return arithmetic(m.at<Measure>(1), plan::Operator::ratio, m.at<Measure>(3)); }},
    {"difference between fare and toll", "difference Measure and Measure",
     [](const Matched& m) { return arithmetic(m.at<Measure>(1), plan::Operator::difference, m.at<Measure>(3)); }},
    {"difference between the highest and lowest fare", "difference Measure",
     [](const Matched& m) {
       const auto& terms = m.at<Measure>(1).terms;
       return terms.size() == 2 ? arithmetic(one(terms[0]), plan::Operator::difference, one(terms[1])) : Produced();
     }},
    {"fare per mile", "Measure by Attribute",
     [](const Matched& m) {
       const auto& unit = m.at<Attribute>(2);
       const Term& left = m.at<Measure>(0).terms[0];
       const bool is_total =
           left.form == Term::Form::bare || left.metric != nullptr || plan::starts_at_zero(left.aggregate.function);
       const bool fits =
           m.value(1) == "per" && is_total &&
           (unit.field->role == Role::additive || (unit.field->is_measure() && unit.field->role_is_guess));
       Measure total = m.at<Measure>(0);
       if (left.form == Term::Form::bare && m.context.model.field(left.aggregate.field->id).role_is_guess)
         total.terms[0].form = Term::Form::stated;
       return fits ? arithmetic(total, plan::Operator::ratio, one(term_of(Function::sum, unit))) : Produced();
     }},
    {"(fare minus toll)", "open Measure close",
     [](const Matched& m) -> Produced {
       Measure inner = m.at<Measure>(1);
       if (!is_one(inner) || !inner.terms[0].op) return {};
       inner.terms[0].bracketed = true;
       return inner;
     }},
    {"total net takings", "aggregate of? Predicate? Measure",
     [](const Matched& m) {
       const Predicate scope = m.has(2) ? m.at<Predicate>(2) : Predicate{.form = Predicate::Form::bare};
       return scope.form == Predicate::Form::bare
                  ? restated(m.meaning<Function>(0), m.at<Measure>(3), m.has(2) ? scope : Predicate{}, m.context.model)
                  : Produced();
     }},
    {"how many active drivers", "how_many Predicate? Measure",
     [](const Matched& m) {
       const bool fits = !m.has(1) || m.at<Predicate>(1).form == Predicate::Form::bare;
       return fits ? restated(Function::count, m.at<Measure>(2), m.has(1) ? m.at<Predicate>(1) : Predicate{},
                              m.context.model)
                   : Produced();
     }},
    {"active driver count", "Measure tally",
     [](const Matched& m) {
       return m.value(1).empty() ? restated(Function::count, m.at<Measure>(0), {}, m.context.model) : Produced();
     }},
    {"the trips metric", "Measure metric",
     [](const Matched& m) { return lone_metric(m.at<Measure>(0)) != nullptr ? m.at<Measure>(0) : Produced(); }},

    {"trips in Oslo", "Measure Predicate", scoped_operand},
};

}  // namespace

std::span<const Rule> measure_rules() { return rules; }

}  // namespace crossfoot::language
