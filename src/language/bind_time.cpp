// Gives periods their date.
#include <algorithm>
#include <set>

#include "catalog/routes.h"
#include "language/draft.h"
#include "language/word_forms.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Condition;

// The dates that the question names outright.
std::set<std::string> named_dates(const Draft& draft) {
  std::set<std::string> named;
  for (const Split& group : draft.request.groups) {
    if (group.key.attribute && group.key.attribute->field->role == catalog::Role::time)
      named.insert(group.key.attribute->field->id);
  }
  for (const Step& filter : draft.request.steps) {
    plan::for_each_test(filter.predicate.condition, [&](const Condition& test) {
      const auto* period = std::get_if<plan::InPeriod>(&test.node);
      if (period != nullptr && period->field.id != plan::event_time_id) named.insert(period->field.id);
    });
  }
  return named;
}

bool has_busier_children(const catalog::Model& model, const std::string& id) {
  const catalog::Entity& entity = model.entity(id);
  return !entity.event_time.empty() && !entity.dates_children &&
         std::ranges::any_of(model.entities, [&](const catalog::Entity& child) {
           return &child != &entity && !child.event_time.empty() && child.rows > entity.rows &&
                  catalog::reaches(model, child.id, id);
         });
}

// The call's own, which may have dates of their own, where those are the entities meant.
std::vector<plan::Term> terms_over(const Draft& draft, const Strings& entities) {
  if (entities == draft.entities()) return draft.terms();
  std::vector<plan::Term> terms;
  for (const std::string& entity : entities) terms.push_back({{plan::Function::count, entity}});
  return terms;
}

// The column that says which month of a table's year a row is in.
const Field* month_field(const catalog::Model& model, const Field& year) {
  const auto fields = model.fields_of(year.entity);
  const auto found = std::ranges::find_if(fields, [](const Field* field) {
    return field->label_order.empty() ? field->name == "month" && as_double(field->max) <= 12.0 && field->is_number()
                                      : month_named(field->label_order.front()).has_value();
  });
  return found == fields.end() ? nullptr : *found;
}

// Whole months within one year, for a table with a year and a month in place of a date.
std::optional<Condition> in_months(const plan::InPeriod& period, const Field* month) {
  const auto is_first = [](std::optional<Date> bound) { return bound && bound->civil().day == 1; };
  if (month == nullptr || !is_first(period.from) || !is_first(period.until) ||
      period.until > period.from->start_of(Grain::year).plus(1, Grain::year))
    return std::nullopt;
  plan::InSet months{{month->id}};
  for (Date first = *period.from; first < period.until; first = first.plus(1, Grain::month)) {
    if (month->is_number()) months.values.push_back(whole(first.civil().month));
    std::ranges::copy_if(month->labels, std::back_inserter(months.values),
                         [&](const std::string& label) { return month_named(label) == first.civil().month; });
  }
  if (months.values.empty()) return std::nullopt;
  return plan::all_of({plan::InSet{period.field, {whole(period.from->civil().year)}}}, {months});
}

Result<Condition> in_years(const plan::InPeriod& period, const Field& field, const Field* month) {
  const auto is_new_year = [](std::optional<Date> bound) { return !bound || bound->start_of(Grain::year) == *bound; };
  if (!is_new_year(period.from) || !is_new_year(period.until)) {
    if (auto months = as_double(field.max) > 1000.0 ? in_months(period, month) : std::nullopt) return *months;
    return fail(ErrorCode::wrong_type, fmt("\"{}\" holds whole years, which cannot be divided.", field.name));
  }
  // Years from 50 to 99 are those of the last century.
  const bool has_two_digits = as_double(field.min) >= 50.0 && as_double(field.max) < 100.0;
  if (as_double(field.max) < 1000.0 && !has_two_digits)
    return fail(ErrorCode::wrong_type, fmt("\"{0}\" does not hold years in full. Give them as it does: {0} is {1}.",
                                           field.name, to_text(field.max)));
  const auto bound = [&](plan::Comparator comparator, int year) {
    return Condition{plan::Compare{period.field, comparator, whole(has_two_digits ? year - 1900 : year)}};
  };
  if (period.from && period.until == period.from->plus(1, Grain::year))
    return bound(plan::Comparator::equal, period.from->civil().year);
  return plan::all_of(period.from ? bound(plan::Comparator::at_least, period.from->civil().year) : Condition{},
                      period.until ? bound(plan::Comparator::at_most, period.until->civil().year - 1) : Condition{});
}

Result<Condition> dated(Draft& draft, plan::InPeriod period, const Strings& entities, bool year_guessed) {
  if (period.field.id == plan::event_time_id) period.field = TRY(unnamed_time(draft, entities));
  const Field* field = draft.model().find_field(period.field.id);
  if (field != nullptr && field->is_year()) {
    if (as_double(field->max) < 100.0) draft.assume(fmt("{} holds years of the 1900s", field->name));
    return year_guessed ? misreading() : in_years(period, *field, month_field(draft.model(), *field));
  }
  if (field == nullptr) field = plan::event_time(draft.model(), terms_over(draft, entities).front());
  if (year_guessed && !field->open) {
    // A year is a rival only if the data reaches the month in it.
    const Date start = period.from ? *period.from : period.until->plus(-1, Grain::day);
    const Date end = period.from && period.until ? *period.until : start.plus(1, Grain::month);
    if (!as_date(field->min) || start > as_date(field->max) || end <= as_date(field->min))
      return fail(ErrorCode::unknown_id,
                  "The question gives no year, and the data does not cover that time in any. Add the year.");
    draft.assume(fmt("the year is {}, the only one that the data allows", start.civil().year));
  }
  return Condition{period};
}

// "In March" or "by month", of a table with several years, takes all their Marches together.
void note_pooled_years(Draft& draft, bool says_where) {
  const auto is_grouped = [&](const Field* field) {
    return std::ranges::contains(draft.call.breakdowns, plan::Breakdown{{field->id}});
  };
  const auto is_tested = [&](const Field* field) {
    return plan::has_test(draft.call.where, [&](const Condition& test) {
      return plan::tested_field(test) != nullptr && plan::tested_field(test)->id == field->id;
    });
  };
  for (const Field* year : draft.model().fields_of(draft.entities().front())) {
    const Field* month = year->is_year() && year->distinct > 1 && !is_grouped(year) && !is_tested(year)
                             ? month_field(draft.model(), *year)
                             : nullptr;
    if (month == nullptr || (!is_grouped(month) && !is_tested(month))) continue;
    draft.guess_if(is_tested(month) && !says_where);
    draft.assume("each month takes in all its years");
  }
}

// "Policies lapsed in 2024", where the metric "lapsed policies" goes by the day of the lapse.
bool bypasses_dated_metric(const Draft& draft) {
  const catalog::Model& model = draft.model();
  Strings tested;
  plan::for_each_test(draft.call.where, [&](const Condition& test) {
    if (const plan::FieldRef* ref = plan::tested_field(test)) tested.push_back(ref->id);
  });
  const auto reads_tested = [&](this const auto& self, const std::string& id) -> bool {
    const Field& field = model.field(id);
    return (field.role != catalog::Role::time && std::ranges::contains(tested, id)) ||
           (field.expression && std::ranges::any_of(catalog::fields_read(*field.expression), self));
  };
  return std::ranges::any_of(plan::aggregates_of(draft.call), [&](const plan::Aggregate* aggregate) {
    return std::ranges::any_of(model.metrics, [&](const catalog::Metric& metric) {
      return std::ranges::any_of(catalog::folds_of(metric.formula), [&](const catalog::Formula::Fold* fold) {
        return fold->entity == aggregate->entity && !fold->time.empty() &&
               &model.field(fold->time) != catalog::event_time(model, fold->entity) &&
               std::ranges::any_of(fold->filters, reads_tested);
      });
    });
  });
}

// "Tickets closed in May" were perhaps not opened in May, and the table has another date that may say when.
bool has_undated_verb(const Draft& draft) {
  return std::ranges::any_of(draft.request.steps, [&](const Step& step) {
    const auto* set = std::get_if<plan::InSet>(&step.predicate.condition.node);
    const auto* label = set == nullptr ? nullptr : std::get_if<std::string>(set->values.data());
    if (label == nullptr || step.is_modifier || step.subject || step.says_where ||
        step.predicate.form != Predicate::Form::bare)
      return false;
    const Field& status = draft.model().field(set->field.id);
    return is_named(status, "status_word") && is_participle(lowercase(*label)) &&
           std::ranges::count_if(draft.model().fields_of(status.entity), &Field::is_date) > 1;
  });
}

}  // namespace

Result<Condition> with_dates(Draft& draft, Condition condition, const Strings& entities, bool year_guessed) {
  if (const auto* period = std::get_if<plan::InPeriod>(&condition.node))
    return dated(draft, *period, entities, year_guessed);
  TRY(match(condition.node, [&](auto& node) -> Result<> {
    if constexpr (requires { node.parts; }) {
      for (Condition& part : node.parts) part = TRY(with_dates(draft, part, entities, year_guessed));
    } else if constexpr (requires { node.part; }) {
      node.part = TRY(with_dates(draft, *node.part, entities, year_guessed));
    } else if constexpr (requires { node.rows; }) {
      node.where = TRY(with_dates(draft, *node.where, {node.rows}, year_guessed));
    }
    return {};
  }));
  return condition;
}

Result<plan::Measure> with_dates(Draft& draft, plan::Measure measure) {
  if (auto* arithmetic = std::get_if<plan::Arithmetic>(&measure.node)) {
    arithmetic->left = TRY(with_dates(draft, *arithmetic->left));
    arithmetic->right = TRY(with_dates(draft, *arithmetic->right));
  } else if (auto* aggregate = std::get_if<plan::Aggregate>(&measure.node)) {
    aggregate->where = TRY(with_dates(draft, aggregate->where, {aggregate->entity}, false));
  } else if (auto* nested = std::get_if<plan::Nested>(&measure.node)) {
    nested->of = TRY(with_dates(draft, *nested->of));
  }
  return measure;
}

Result<plan::FieldRef> unnamed_time(Draft& draft, const Strings& entities) {
  if (const auto known = draft.times.find(entities); known != draft.times.end()) return known->second;
  const catalog::Model& model = draft.model();
  std::set<const Field*> evident;
  for (const Step& step : draft.request.steps) {
    const Field* date = step.predicate.verb_date;
    if (date != nullptr && reaches_all(model, entities, {date->entity})) return draft.times[entities] = {date->id};
  }
  const auto terms = terms_over(draft, entities);
  for (const plan::Term& term : terms) evident.insert(plan::event_time(model, term));
  // "Drivers in 2024" may be those who joined then, or those who drove.
  draft.guess_if(std::ranges::any_of(terms, [&](const plan::Term& term) {
    return term.metric == nullptr && entities == draft.entities() && has_busier_children(model, term.aggregate.entity);
  }));
  if (!evident.contains(nullptr) && (evident.size() > 1 || (*evident.begin())->hidden)) {
    for (const plan::Term& term : terms) {
      const Field& time = *plan::event_time(model, term);
      if (!time.hidden) draft.assume(fmt("{} go by {}", plural(model.entity(term.aggregate.entity).name), time.name));
    }
    return draft.times[entities] = plan::event_time_ref();
  }
  const Field* usual = evident.size() == 1 ? *evident.begin() : nullptr;
  const auto named = named_dates(draft);
  std::vector<const Field*> rivals;
  if (usual != nullptr) rivals.push_back(usual);
  for (const Field& field : model.fields) {
    const auto reaches_it = [&](const std::string& entity) { return catalog::reaches(model, entity, field.entity); };
    const bool competes =
        usual == nullptr ? !draft.policy().denies(field) : named.contains(field.id) && &field != usual;
    if (field.role == catalog::Role::time && !field.hidden && competes && std::ranges::all_of(entities, reaches_it))
      rivals.push_back(&field);
  }
  if (rivals.empty())
    return fail(ErrorCode::unknown_id, fmt("{} have no date or year, so they cannot be asked about by time.",
                                           capitalised(plural(model.entity(entities.front()).name))));
  const Field& chosen = *draft.one_of(rivals);
  // A birth date, or the date of something else, is no answer to "when" unless the user says so.
  if (usual == nullptr && (!chosen.is_year() || !std::ranges::contains(entities, chosen.entity)))
    draft.attempt.dates[join(entities, " ")] = chosen.id;
  draft.assume(fmt("time goes by {}", chosen.name));
  return draft.times[entities] = {chosen.id};
}

void review_time(Draft& draft) {
  draft.guess_if(!draft.times.empty() && has_undated_verb(draft));
  draft.guess_if(!draft.times.empty() && bypasses_dated_metric(draft));
  note_pooled_years(draft, std::ranges::any_of(draft.request.steps, &Step::says_where));
}

}  // namespace crossfoot::language
