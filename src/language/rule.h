// A rule of the grammar: a pattern of phrase types and word classes, and a pure function of what they matched.
// Rules never see the question's text, and their order does not matter.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/enums.h"
#include "language/phrases.h"
#include "plan/evidence.h"

namespace crossfoot::language {

struct Context {
  const catalog::Model& model;
  catalog::Policy policy;
  const plan::ValueLookup& lookup;

  // Whether the caller may be told which values the column has.
  [[nodiscard]] bool shows_values(const catalog::Field& field) const {
    return !policy.denies(field) && (field.sensitive_for.empty() || model.viewer.min_group_size <= 1);
  }
};

// What a pattern matched, by position in the pattern.
class Matched {
 public:
  Matched(std::span<const Item* const> items, const Context& within) : context(within), items_(items) {}

  [[nodiscard]] bool has(std::size_t position) const { return items_[position] != nullptr; }
  // With no article between.
  [[nodiscard]] bool touch(std::size_t first, std::size_t second) const {
    return items_[first]->end == items_[second]->begin;
  }
  template <class T>
  [[nodiscard]] const T& at(std::size_t position) const {
    return std::get<T>(items_[position]->phrase);
  }
  // The value of a word, such as the function that "average" stands for.
  [[nodiscard]] std::string_view value(std::size_t position) const { return at<Word>(position).value; }
  template <class Enum>
  [[nodiscard]] Enum meaning(std::size_t position) const {
    return enum_named<Enum>(value(position)).value();
  }

  const Context& context;

 private:
  std::span<const Item* const> items_;
};

// Usually one; none where the parts do not fit; several where they are ambiguous.
class Produced : public std::vector<Phrase> {
 public:
  Produced() = default;
  template <class T>
    requires std::constructible_from<Phrase, T>
  Produced(T phrase) {
    emplace_back(std::move(phrase));
  }
  template <class T>
  Produced(std::optional<T> phrase) {
    if (phrase) emplace_back(std::move(*phrase));
  }
};

struct Rule {
  std::string_view example;  // names the rule
  std::string_view pattern;  // "aggregate of? Attribute": a type is capitalised, and ? marks what may be absent
  Produced (*produce)(const Matched&);
};

std::span<const Rule> joint_rules();
std::span<const Rule> noun_rules();
std::span<const Rule> period_rules();
std::span<const Rule> predicate_rules();
std::span<const Rule> logic_rules();
std::span<const Rule> measure_rules();
std::span<const Rule> group_rules();
std::span<const Rule> ranking_rules();
std::span<const Rule> threshold_rules();
std::span<const Rule> order_rules();
std::span<const Rule> comparison_rules();

// Shared by the rules.

// Both hold.
Predicate both(const Predicate& a, const Predicate& b);
// As the field stores it. Empty where that cannot be known: "10%" of a column with no unit, "$5" of one in euros, "1"
// of percentages.
std::optional<Decimal> as_stored(const Decimal& value, std::string_view mark, const catalog::Field& field);
// Of percentages, "between 0.1 and 5" would take one as a fraction and the other as a percentage.
bool mixes_scales(const Number& number);
bool mixes_scales(const Bounds& bounds);
// A count for a ranking.
std::optional<std::int64_t> as_rank(const Number& number);
Measure::Term count_of(const Subject& subject);
Measure::Term term_of(plan::Function function, const Attribute& attribute,
                      Measure::Term::Form form = Measure::Term::Form::stated);
// Revenue, or a plain "amount".
bool is_amount_of_money(const catalog::Field& field);
// "Sales by region", of a table named sales, may mean how many or how much.
std::vector<Measure::Term> amounts_or_count(const Subject& subject, const catalog::Model& model);
// The one term of a measure that can be ranked, sorted or judged by.
std::optional<Measure::Term> single(const Measure& measure);
inline std::optional<Measure::Term> single_at(const Matched& m, std::size_t position) {
  return single(m.at<Measure>(position));
}
inline plan::Direction direction_of(const Scale& scale) {
  return scale.rises ? plan::Direction::descending : plan::Direction::ascending;
}
inline Measure::Term term_of(const Scale& scale) {
  return term_of(plan::Function::sum, {scale.field}, Measure::Term::Form::bare);
}
inline bool is_by_value(const Group& group) { return group.keys[0].subject && group.keys[0].subject->is_by_value; }
std::optional<Predicate> flag_is(const Attribute& attribute, bool wanted, Predicate::Form form = Predicate::Form::bare);
Predicate in_form(Predicate predicate, Predicate::Form form);
Predicate negation(Predicate predicate);
Predicate at_event_time(const Period& period, Predicate::Form form);
Predicate in_period(const plan::FieldRef& ref, const Period& period, Predicate::Form form);
// In "opened after 2013 or before 2008", both periods are of the opening.
plan::Condition with_date_of(const plan::Condition& first, const plan::Condition& second);
// The entities that a condition tests fields of. The event time counts as nobody's.
Strings tested_entities(const plan::Condition& condition, const catalog::Model& model);
// The columns that say how many of something a row is for.
std::vector<const catalog::Field*> quantities_sold(const catalog::Model& model);
// Whether a word of the field's name is in that list of english.words.
bool is_named(const catalog::Field& field, std::string_view list);
inline bool is_plainly_good(const catalog::Field& field) {
  return is_named(field, "good_noun") && !is_named(field, "bad_noun");
}
// Whole numbers that are few enough to be groups, such as grades.
bool has_steps(const catalog::Field& field);
// Whole numbers that are very few, though they may add up: rows can be counted by them.
inline bool has_few_values(const catalog::Field& field) {
  return field.type == catalog::Type::integer && field.distinct > 1 && field.distinct <= 12;
}
// A number, a year or a date: something with a highest value.
bool is_graded(const catalog::Field& field);
inline bool are_years(const Bounds& bounds) {
  return bounds.limits.size() == 2 && bounds.limits[0].second.like_year && bounds.limits[1].second.like_year;
}
inline bool is_plain(const Subject& subject) { return plan::is_always(subject.scope.condition); }

}  // namespace crossfoot::language
