#include "language/rule.h"

#include "plan/walk.h"

namespace crossfoot::language {

Predicate both(const Predicate& a, const Predicate& b) {
  if (plan::is_always(a.condition) || plan::is_always(b.condition)) return plan::is_always(a.condition) ? b : a;
  return {plan::all_of(a.condition, b.condition), Predicate::Form::conjunction,
          a.means_each || b.means_each,           a.year_guessed || b.year_guessed,
          a.form == Predicate::Form::bare,        b.form == Predicate::Form::bare || b.ends_bare};
}

std::optional<Decimal> as_stored(const Decimal& value, std::string_view mark, const catalog::Field& field) {
  const bool holds_fractions = field.unit == catalog::Unit::percent;
  if (mark.empty())
    return holds_fractions && value > Decimal{1} && compare(value, field.max) > 0 ? std::nullopt : std::optional(value);
  if (mark != "%") {
    const bool is_that_currency =
        field.currency_sign.empty() ? !holds_fractions && field.currency_field.empty() : field.currency_sign == mark;
    return is_that_currency ? std::optional(value) : std::nullopt;
  }
  const bool says_percent = field.name.contains('%') || field.name.contains("percent") || field.name.contains("pct");
  const bool within_one = as_double(field.min) >= -1.0 && as_double(field.max) <= 1.0;
  if (holds_fractions || (within_one && !says_percent)) return value.shifted(-2);
  return says_percent && !within_one ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> as_rank(const Number& number) {
  const Decimal& value = number.values.front();
  const bool fits = number.values.size() == 1 && number.mark.empty() && value.scale == 0 && value.units >= 1 &&
                    value.units <= INT32_MAX;
  return fits ? std::optional(static_cast<std::int64_t>(value.units)) : std::nullopt;
}

Measure::Term count_of(const Subject& subject) {
  Measure::Term term{.aggregate = {plan::Function::count, subject.entity->id}, .scope = subject.scope};
  if (subject.key != nullptr)
    term.aggregate = {plan::Function::count_distinct, subject.entity->id, plan::FieldRef{subject.key->id}};
  return term;
}

}  // namespace crossfoot::language
