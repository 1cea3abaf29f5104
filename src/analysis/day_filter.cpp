#include "analysis/day_filter.h"

#include <algorithm>
#include <functional>

#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using Part = DayFilter::Part;
using Verdict = std::optional<bool>;

std::optional<Part> part_suggested(const catalog::Field& field) {
  if (field.is_year()) return Part::year;
  if (field.label_order.empty()) return std::nullopt;
  if (month_named(field.label_order.front())) return Part::month;
  return weekday_named(field.label_order.front()) ? std::optional(Part::weekday) : std::nullopt;
}

int number_of(Date day, Part part) {
  return part == Part::year ? day.civil().year : part == Part::month ? day.civil().month : day.weekday();
}

// Of a year, the first day of one, or the name of a month or a weekday. 0 for anything else.
int number_in(const Value& label, Part part) {
  if (part != Part::year) return (part == Part::month ? month_named : weekday_named)(to_text(label)).value_or(0);
  if (const auto start = as_date(label)) return start->civil().year;
  const double year = as_double(label).value_or(0);
  return year >= 1 && year <= 9999 ? static_cast<int>(year) : 0;
}

// A year of birth is a year too, but not that of the sale.
Result<bool> repeats(Inquiry& inquiry, const plan::Term& term, const plan::FieldRef& column, const plan::FieldRef& time,
                     Part part) {
  plan::Breakdown by{term.dated(time), plan::ByGrain{Grain::year}};
  if (part != Part::year)
    by.by = plan::ByPart{part == Part::month ? plan::DatePart::month_of_year : plan::DatePart::weekday};
  const plan::Measure rows{plan::Aggregate{plan::Function::count, term.aggregate.entity}};
  const auto found =
      TRY(if_possible(inquiry.ask({.measures = {rows}, .breakdowns = {{column}, by}}, "a column against the date")));
  return found && std::ranges::all_of(found->groups, [&](const plan::Group& group) {
           return group.parts[0].rows == 0 || std::ranges::any_of(group.labels, is_null) ||
                  number_in(group.labels[0], part) == number_in(group.labels[1], part);
         });
}

}  // namespace

std::set<plan::FieldRef> fields_used(const plan::Call& call, const std::vector<plan::Condition>& sides) {
  std::set<plan::FieldRef> used;
  for (const plan::Breakdown& breakdown : call.breakdowns) used.insert(breakdown.field);
  plan::for_each_test(plan::all_of(call.where, {plan::AnyOf{sides}}), [&](const plan::Condition& test) {
    if (const plan::FieldRef* ref = plan::tested_field(test)) used.insert(*ref);
  });
  return used;
}

Result<DayFilter> DayFilter::of(Inquiry& inquiry, const plan::Call& call, const std::vector<plan::Condition>& sides,
                                const plan::FieldRef& time) {
  const catalog::Model& model = inquiry.model();
  DayFilter made;
  made.times_ = {time, {plan::field_of(model, call, time).id, time.via}};
  const plan::Term first = plan::terms_of(call, model).front();
  for (const plan::FieldRef& column : fields_used(call, sides)) {
    const auto part = part_suggested(plan::field_of(model, call, column));
    if (part && TRY(repeats(inquiry, first, column, time, *part))) made.parts_.emplace(column, *part);
  }
  return made;
}

bool DayFilter::knows(const plan::FieldRef& column) const {
  return std::ranges::contains(times_, column) || parts_.contains(column);
}

bool DayFilter::leaves_out(const plan::Condition& where, Date day) const {
  return !holds_on(where, day).value_or(true);
}

Verdict DayFilter::holds_on(const plan::Condition& condition, Date day) const {
  const auto combined = [&](const std::vector<plan::Condition>& parts, bool decisive) {
    Verdict all = !decisive;
    for (const plan::Condition& part : parts) {
      const Verdict one = holds_on(part, day);
      if (one == Verdict(decisive)) return Verdict(decisive);
      if (!one.has_value()) all.reset();
    }
    return all;
  };
  return match(
      condition.node, [&](const plan::AllOf& all) { return combined(all.parts, false); },
      [&](const plan::AnyOf& any) { return combined(any.parts, true); },
      [&](const plan::Not& negation) { return holds_on(*negation.part, day).transform(std::logical_not()); },
      [&](const plan::InPeriod& period) -> Verdict {
        if (!std::ranges::contains(times_, period.field)) return std::nullopt;
        return day >= period.from && (!period.until || day < period.until);
      },
      [&](const plan::InSet& set) -> Verdict {
        if (!parts_.contains(set.field)) return std::nullopt;
        const Part part = parts_.at(set.field);
        return std::ranges::any_of(set.values,
                                   [&](const Value& value) { return number_in(value, part) == number_of(day, part); });
      },
      [&](const plan::Compare& test) -> Verdict {
        if (!parts_.contains(test.field)) return std::nullopt;
        return plan::holds(test.comparator, whole(number_of(day, parts_.at(test.field))), test.value);
      },
      [](const auto&) { return Verdict(); });
}

}  // namespace crossfoot::analysis
