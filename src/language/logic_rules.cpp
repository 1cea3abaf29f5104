// Conditions made of others: "in", "only", "not", "and", "or" and brackets.
#include <algorithm>

#include "language/english.h"
#include "language/long_lists.h"
#include "language/rule.h"

namespace crossfoot::language {
namespace {

using Form = Predicate::Form;

bool is_single(const Predicate& predicate) { return predicate.form <= Form::simple; }

// Within a longer predicate, "in" and "with" say nothing.
Produced as_part(const Predicate& part) {
  Predicate whole = in_form(part, std::max(part.form, Form::simple));
  whole.opens_bare = false;
  whole.is_part = true;
  return part.form != Form::conjunction && !part.is_exception ? whole : Produced();
}

Produced negated_part(const Matched& m) {
  const auto& part = m.at<Predicate>(2);
  if (plan::is_always(part.condition)) return {};
  Predicate negated = negation(part);
  negated.is_exception = m.value(0) == "except";
  negated.opens_bare = m.value(0) == "non" && part.form == Form::bare;
  return is_single(part) && !part.is_had && (part.verb_date == nullptr || part.verb_date->nulls > 0) ? negated
                                                                                                     : Produced();
}

// In "excluding red vans in Oslo", Oslo may narrow what is left out rather than what is kept.
Produced narrowed_exception(const Predicate& exception, const Predicate& narrower) {
  const bool is_period = std::holds_alternative<plan::InPeriod>(narrower.condition.node);
  if (!exception.is_exception || narrower.form > Form::simple || is_period || plan::is_always(narrower.condition))
    return {};
  Predicate narrowed = negation(both({*std::get<plan::Not>(exception.condition.node).part}, narrower));
  narrowed.is_doubtful = true;
  return narrowed;
}

// "Excluding A and B" leaves out both.
Produced neither(const Matched& m) {
  const auto& first = m.at<Predicate>(1);
  const auto& second = m.at<Predicate>(3);
  if (!is_single(first) || second.form != Form::bare || m.value(2) == "but") return {};
  Produced each = in_form(both(negation(first), negation(second)), Form::negated);
  // "Not closed, urgent" may well mean those that are urgent.
  if (m.value(0) == "not" && m.at<Word>(2).word_class == word_class("and"))
    each.emplace_back(in_form(both(negation(first), second), Form::negated));
  return each;
}

Produced either(const Matched& m) {
  const auto& first = m.at<Predicate>(0);
  const auto& second = m.at<Predicate>(2);
  if (first.form == Form::disjunction || first.is_part) return {};
  // A second verb starts a clause of its own.
  if (second.is_had &&
      tested_entities(first.condition, m.context.model) != tested_entities(second.condition, m.context.model))
    return {};
  // In "colour is red or blue", "blue" belongs to the test before it.
  const auto* period = std::get_if<plan::InPeriod>(&second.condition.node);
  const bool opens_bare = (second.form == Form::bare && (period == nullptr || (period->from && period->until))) ||
                          (second.form > Form::negated && second.opens_bare);
  if (opens_bare && first.form != Form::bare && (first.form != Form::conjunction || !first.ends_bare)) return {};
  Predicate any = both(first, second);
  any.condition = {plan::AnyOf{{first.condition, with_date_of(first.condition, second.condition)}}};
  return in_form(any, Form::disjunction);
}

const Rule rules[] = {
    {"in Oslo", "preposition Predicate",
     [](const Matched& m) { return m.value(0) == "to" ? Produced() : as_part(m.at<Predicate>(1)); }},
    {"with weight over 5", "has Predicate",
     [](const Matched& m) {
       Predicate part = m.at<Predicate>(1);
       part.is_had = true;
       return m.value(0) != "no" && m.value(0) != "without" ? as_part(part) : Produced();
     }},
    {"a red one", "Predicate one",
     [](const Matched& m) {
       return m.at<Predicate>(0).form == Form::bare && m.touch(0, 1) &&
                      std::holds_alternative<plan::InSet>(m.at<Predicate>(0).condition.node)
                  ? in_form(m.at<Predicate>(0), Form::simple)
                  : Produced();
     }},
    {"are red", "be Predicate", [](const Matched& m) { return as_part(m.at<Predicate>(1)); }},
    {"only in Oslo", "only Predicate",
     [](const Matched& m) -> Produced {
       Predicate part = m.at<Predicate>(1);
       part.is_exclusive = true;
       return is_single(part) ? in_form(part, part.form) : Produced();
     }},
    {"in Oslo only", "Predicate only",
     [](const Matched& m) -> Produced {
       Predicate part = m.at<Predicate>(0);
       part.is_exclusive = true;
       return is_single(part) ? in_form(part, Form::simple) : Produced();
     }},
    {"not in Oslo", "not hyphen? Predicate", negated_part},
    {"except those in Oslo", "not relative Predicate", negated_part},
    {"excluding red in Oslo", "Predicate Predicate",
     [](const Matched& m) { return narrowed_exception(m.at<Predicate>(0), m.at<Predicate>(1)); }},
    {"excluding trips of red vans", "Predicate preposition Subject",
     [](const Matched& m) {
       return m.at<Subject>(2).is_by_value ? Produced()
                                           : narrowed_exception(m.at<Predicate>(0), m.at<Subject>(2).scope);
     }},
    {"excluding Oslo and red", "not Predicate and Predicate", neither},
    {"not Oslo or red", "not Predicate or Predicate", neither},
    {"excluding red vans", "not Subject",
     [](const Matched& m) -> Produced {
       Predicate exception = negation(m.at<Subject>(1).scope);
       exception.is_exception = true;
       exception.opens_bare = false;
       return m.value(0) == "except" && !is_plain(m.at<Subject>(1)) && !m.at<Subject>(1).is_by_value ? exception
                                                                                                     : Produced();
     }},
    {"red and in Oslo", "Predicate and Predicate",
     [](const Matched& m) -> Produced {
       const auto& first = m.at<Predicate>(0);
       const auto& second = m.at<Predicate>(2);
       if (m.value(1) == "comma" && goes_on_listing(first, second)) return {};
       const bool may_be_negated_too = first.form == Form::negated && second.form == Form::bare;
       return first.form != Form::conjunction && !first.is_part && !may_be_negated_too ? both(first, second)
                                                                                       : Produced();
     }},
    {"red or in Oslo", "Predicate or Predicate", either},
    {"(red or in Oslo)", "open Predicate close",
     [](const Matched& m) -> Produced { return in_form(m.at<Predicate>(1), Form::simple); }},
};

}  // namespace

std::span<const Rule> logic_rules() { return rules; }

}  // namespace crossfoot::language
