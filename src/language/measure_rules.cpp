// What is to be computed.
#include <algorithm>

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

Term term_of(Function function, const Attribute& attribute, Term::Form form = Term::Form::stated) {
  return {.form = form,
          .aggregate = {function, attribute.field->entity, attribute.ref()},
          .plural = attribute.plural,
          .names_metric_too = attribute.names_metric_too};
}

Measure one(Term term) { return {{std::move(term)}}; }

bool is_one(const Measure& measure) { return measure.terms.size() == 1; }

// "Sales by region", of a table named sales, may mean how many or how much.
Produced bare_subject(const Subject& subject, Term::Form form, const catalog::Model& model) {
  Term count = count_of(subject);
  count.form = form;
  Produced each;
  const std::string noun = subject.entity->name.substr(subject.entity->name.rfind(' ') + 1);
  const auto is_its_amount = [&](const Field& field) {
    return field.is_measure() && !field.hidden && singular(field.name) == noun;
  };
  if (!subject.is_generic && std::ranges::any_of(model.fields, is_its_amount)) return each;
  const bool may_mean_amount = subject.key == nullptr && !subject.is_generic && english()["amount_noun"].contains(noun);
  for (const Field* field : may_mean_amount ? model.fields_of(subject.entity->id) : std::vector<const Field*>()) {
    if (field->role != Role::additive &&
        (field->role != Role::non_additive || !field->name.ends_with("price") || field->name.contains("unit")))
      continue;
    Term amount = term_of(Function::sum, {field});
    amount.scope = subject.scope;
    each.emplace(field->type == catalog::Type::integer ? each.end() : each.begin(), one(amount));
  }
  each.emplace_back(one(count));
  return each;
}

// "How many units" adds them up; "how many regions" counts the different ones.
Produced how_many(const Attribute& attribute, const catalog::Model& model) {
  const Field& field = *attribute.field;
  if (field.role == Role::flag || field.role == Role::non_additive || field.role_is_guess || field.is_date()) return {};
  if (field.role == Role::additive) {
    const bool is_money =
        field.unit == catalog::Unit::currency || english()["amount_noun"].contains(singular(field.name));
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
  // "a minus b divided by c" needs brackets.
  const auto is_operand = [](const Measure& side) {
    return is_one(side) && (!side.terms[0].op || side.terms[0].bracketed) && side.terms[0].form != Term::Form::peak &&
           !side.terms[0].periodic;
  };
  return is_operand(left) && is_operand(right) ? one({.op = op, .operands = {left.terms[0], right.terms[0]}})
                                               : Produced();
}

Produced periodic(const Matched& m) {
  Term term = term_of(m.meaning<Function>(0), m.at<Attribute>(2));
  term.periodic = m.meaning<Grain>(1);
  return one(term);
}

const catalog::Metric* lone_metric(const Measure& measure) {
  return is_one(measure) && plan::is_always(measure.terms[0].scope.condition) ? measure.terms[0].metric : nullptr;
}

// "Number of deposits" is not their amount.
bool counts_things(const catalog::Metric& metric, const catalog::Model& model) {
  return metric.unit == catalog::Unit::none && metric.unit_name.empty() &&
         std::ranges::all_of(catalog::folds_of(metric.formula), [&](const catalog::Formula::Fold* fold) {
           return plan::is_count(fold->function) ||
                  english()["kindred.quantity"].contains(singular(model.field(fold->field).name));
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

const Rule rules[] = {
    {"fare", "Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       return attribute.field->is_measure() || attribute.field->role_is_guess
                  ? one(term_of(Function::sum, attribute, Term::Form::bare))
                  : Produced();
     }},
    {"average fare", "aggregate of? Attribute",
     [](const Matched& m) -> Produced {
       Term term = term_of(m.meaning<Function>(0), m.at<Attribute>(2));
       term.spelt_out = m.has(1);
       return one(term);
     }},
    {"avg(fare)", "aggregate open Attribute close",
     [](const Matched& m) -> Produced { return one(term_of(m.meaning<Function>(0), m.at<Attribute>(2))); }},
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
    {"min and max fare", "aggregate and Measure",
     [](const Matched& m) -> Produced {
       Measure all = m.at<Measure>(2);
       Term first = all.terms.front();
       if (first.form != Term::Form::stated || first.metric != nullptr || first.op ||
           plan::is_count(first.aggregate.function))
         return {};
       first.aggregate.function = m.meaning<Function>(0);
       first.aggregate.percentile.reset();
       all.terms.insert(all.terms.begin(), first);
       return all;
     }},
    {"highest fare", "peak Attribute",
     [](const Matched& m) -> Produced {
       return one(term_of(m.meaning<Function>(0), m.at<Attribute>(1), Term::Form::peak));
     }},
    {"latest arrival date", "peak_time Attribute",
     [](const Matched& m) -> Produced {
       return m.at<Attribute>(1).field->role == Role::time ? one(term_of(m.meaning<Function>(0), m.at<Attribute>(1)))
                                                           : Produced();
     }},
    {"90th percentile of fare", "Number ordinal percentile of? Attribute",
     [](const Matched& m) -> Produced {
       Term term = term_of(Function::percentile, m.at<Attribute>(4));
       term.aggregate.percentile = as_rank(m.at<Number>(0));
       return one(term);
     }},

    {"how many trips", "how_many Subject",
     [](const Matched& m) -> Produced { return one(count_of(m.at<Subject>(1))); }},
    {"how many different drivers", "how_many distinct Subject",
     [](const Matched& m) -> Produced { return one(count_of(m.at<Subject>(2))); }},
    {"trip count", "Subject tally", [](const Matched& m) -> Produced { return one(count_of(m.at<Subject>(0))); }},
    {"count", "tally", [](const Matched&) -> Produced { return one({}); }},
    {"trips", "Subject",
     [](const Matched& m) {
       return m.at<Subject>(0).plural ? bare_subject(m.at<Subject>(0), Term::Form::bare_subject, m.context.model)
                                      : Produced();
     }},
    {"total trips", "aggregate Subject",
     [](const Matched& m) {
       return m.meaning<Function>(0) == Function::sum
                  ? bare_subject(m.at<Subject>(1), Term::Form::stated, m.context.model)
                  : Produced();
     }},
    {"how many ports", "how_many Attribute",
     [](const Matched& m) { return how_many(m.at<Attribute>(1), m.context.model); }},
    {"how many different ports", "how_many distinct Attribute values?",
     [](const Matched& m) -> Produced {
       Term term = term_of(Function::count_distinct, m.at<Attribute>(2));
       term.spelt_out = true;
       return one(term);
     }},
    {"number of known fare values", "how_many non_missing Attribute values?",
     [](const Matched& m) -> Produced { return one(term_of(Function::count, m.at<Attribute>(2))); }},

    {"fare divided by distance", "Measure operator Measure",
     [](const Matched& m) { return arithmetic(m.at<Measure>(0), m.meaning<plan::Operator>(1), m.at<Measure>(2)); }},
    {"ratio of fare to distance", "ratio Measure to Measure",
     [](const Matched& m) { return arithmetic(m.at<Measure>(1), plan::Operator::ratio, m.at<Measure>(3)); }},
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
     [](const Matched& m) { return restated(Function::count, m.at<Measure>(0), {}, m.context.model); }},
    {"the trips metric", "Measure metric",
     [](const Matched& m) { return lone_metric(m.at<Measure>(0)) != nullptr ? m.at<Measure>(0) : Produced(); }},

    // These two are as a reading writes them.
    {"fare (where ...)", "Measure open where Predicate close",
     [](const Matched& m) -> Produced {
       Term term = m.at<Measure>(0).terms.front();
       if (!is_one(m.at<Measure>(0)) || term.op || !plan::is_always(term.aggregate.where) ||
           m.at<Predicate>(3).year_guessed)
         return {};
       term.aggregate.where = m.at<Predicate>(3).condition;
       return one(term);
     }},
    {"number of distinct ports counted over trips", "Measure counted_over Subject",
     [](const Matched& m) -> Produced {
       Term term = m.at<Measure>(0).terms.front();
       if (!is_one(m.at<Measure>(0)) || !term.aggregate.field || !plan::is_always(m.at<Subject>(2).scope.condition))
         return {};
       term.aggregate.entity = m.at<Subject>(2).entity->id;
       return one(term);
     }},
};

}  // namespace

std::span<const Rule> measure_rules() { return rules; }

}  // namespace crossfoot::language
