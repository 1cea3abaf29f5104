// Gives periods their date, and says outright where a filter is about related rows.
#include <algorithm>
#include <set>

#include "catalog/routes.h"
#include "language/draft.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Condition;

// The dates that the question names outright.
std::set<std::string> named_dates(const Draft& draft) {
  std::set<std::string> named;
  for (const Request::Key& group : draft.request.groups) {
    if (group.key.attribute && group.key.attribute->field->role == catalog::Role::time)
      named.insert(group.key.attribute->field->id);
  }
  for (const Request::Filter& filter : draft.request.filters) {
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
  if (as_double(field.max) < 1000.0)
    return fail(ErrorCode::wrong_type, fmt("\"{0}\" does not hold years in full. Give them as it does: {0} is {1}.",
                                           field.name, to_text(field.max)));
  const auto bound = [&](plan::Comparator comparator, int year) {
    return Condition{plan::Compare{period.field, comparator, whole(year)}};
  };
  if (period.from && period.until == period.from->plus(1, Grain::year))
    return bound(plan::Comparator::equal, period.from->civil().year);
  return plan::all_of(period.from ? bound(plan::Comparator::at_least, period.from->civil().year) : Condition{},
                      period.until ? bound(plan::Comparator::at_most, period.until->civil().year - 1) : Condition{});
}

Result<Condition> dated(Draft& draft, plan::InPeriod period, const Strings& entities, bool year_guessed) {
  if (period.field.id == plan::event_time_id) period.field = TRY(unnamed_time(draft, entities));
  const Field* field = draft.model().find_field(period.field.id);
  if (field != nullptr && field->is_year())
    return year_guessed ? misreading() : in_years(period, *field, month_field(draft.model(), *field));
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
  }
  return measure;
}

struct Survey {
  Strings beyond;  // entities that the measures do not reach
  bool tests_amount = false;
  bool negates = false;
  bool has_related = false;
};

Survey survey(Draft& draft, const Condition& condition) {
  Survey found{.negates = std::ranges::any_of(plan::conjuncts(condition), [](const Condition& part) {
                 return std::holds_alternative<plan::Not>(part.node);
               })};
  plan::for_each_test(condition, [&](const Condition& test) {
    const plan::FieldRef* ref = plan::tested_field(test);
    found.has_related |= ref == nullptr;
    const Field* field = ref == nullptr ? nullptr : draft.model().find_field(ref->id);
    if (field == nullptr) return;
    found.tests_amount |= field->role == catalog::Role::additive;
    found.negates |= std::holds_alternative<plan::IsMissing>(test.node);
    for (const std::string& entity : draft.entities()) {
      const auto ways = catalog::routes(draft.model(), entity, field->entity);
      if (ways.empty()) found.beyond.push_back(field->entity);
      draft.distances.emplace(field->id, ways.empty() ? across_many : static_cast<int>(ways.front().size()));
    }
  });
  return found;
}

// "Oslo, Bergen" as two clauses would ask for rows that are in both.
bool contradicts(const Condition& a, const Condition& b) {
  if (a.node.index() != b.node.index() || plan::tested_field(a) == nullptr ||
      *plan::tested_field(a) != *plan::tested_field(b) || a == b)
    return false;
  const auto* first = std::get_if<plan::InPeriod>(&a.node);
  const auto* second = std::get_if<plan::InPeriod>(&b.node);
  if (first == nullptr)
    return std::holds_alternative<plan::InSet>(a.node) ||
           (std::holds_alternative<plan::Compare>(a.node) &&
            std::get<plan::Compare>(a.node).comparator == plan::Comparator::equal &&
            std::get<plan::Compare>(b.node).comparator == plan::Comparator::equal);
  const auto ends_before = [](const plan::InPeriod* x, const plan::InPeriod* y) {
    return x->until && y->from && x->until <= y->from;
  };
  return ends_before(first, second) || ends_before(second, first) ||
         (first->from && first->until && second->from && second->until);
}

// "In March" or "by month", of a table with several years, takes all their Marches together.
void note_pooled_years(Draft& draft, bool says_where) {
  const auto is_grouped = [&](const Field* field) {
    return std::ranges::contains(draft.call.breakdowns, plan::Breakdown{{field->id}});
  };
  const auto is_tested = [&](const Field* field) {
    bool found = false;
    plan::for_each_test(draft.call.where, [&](const Condition& test) {
      found |= plan::tested_field(test) != nullptr && plan::tested_field(test)->id == field->id;
    });
    return found;
  };
  for (const Field* year : draft.model().fields_of(draft.entities().front())) {
    const Field* month = year->is_year() && year->distinct > 1 && !is_grouped(year) && !is_tested(year)
                             ? month_field(draft.model(), *year)
                             : nullptr;
    if (month == nullptr || (!is_grouped(month) && !is_tested(month))) continue;
    draft.is_guess |= is_tested(month) && !says_where;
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

// A balance or a change has a figure for each of "May and June", and none for both.
bool pools_periods(const Draft& draft, const Predicate& predicate) {
  bool has_period = false;
  plan::for_each_test(predicate.condition,
                      [&](const Condition& test) { has_period |= std::holds_alternative<plan::InPeriod>(test.node); });
  return has_period && predicate.means_each && std::ranges::any_of(draft.terms(), &plan::Term::is_moved) &&
         std::ranges::none_of(draft.call.breakdowns, plan::is_by<plan::ByGrain>);
}

bool has_contradiction(const Condition& condition) {
  const auto parts = plan::conjuncts(condition);
  return std::ranges::any_of(parts, [&](const Condition& a) {
    return std::ranges::any_of(parts, [&](const Condition& b) { return contradicts(a, b); });
  });
}

// "How many drivers in Oslo", where trips have the port: those with such a trip. Only for a count, where it is plain.
Result<Condition> through_related_rows(Draft& draft, const Condition& condition, const Strings& beyond) {
  const Strings entities = draft.entities();
  const auto is_count = [](const plan::Term& term) { return plan::is_count(term.aggregate.function); };
  const Strings bridges = catalog::nearest_children(draft.model(), beyond, entities.front());
  if (entities.size() > 1 || bridges.empty() || !std::ranges::all_of(draft.terms(), is_count)) return condition;
  const std::string& bridge = draft.one_of(bridges);
  draft.assume(fmt("each {} counts if any of its {} matches", draft.model().entity(entities.front()).name,
                   plural(draft.model().entity(bridge).name)));
  return Condition{plan::HasRelated{entities.front(), bridge, condition}};
}

}  // namespace

Result<plan::FieldRef> unnamed_time(Draft& draft, const Strings& entities) {
  if (const auto known = draft.times.find(entities); known != draft.times.end()) return known->second;
  const catalog::Model& model = draft.model();
  std::set<const Field*> evident;
  const auto terms = terms_over(draft, entities);
  for (const plan::Term& term : terms) evident.insert(plan::event_time(model, term));
  // "Drivers in 2024" may be those who joined then, or those who drove.
  draft.is_guess |= std::ranges::any_of(terms, [&](const plan::Term& term) {
    return term.metric == nullptr && has_busier_children(model, term.aggregate.entity);
  });
  if (!evident.contains(nullptr) && (evident.size() > 1 || (*evident.begin())->hidden)) {
    for (const plan::Term& term : terms) {
      const Field& time = *plan::event_time(model, term);
      if (!time.hidden) draft.assume(fmt("{} go by {}", plural(model.entity(term.aggregate.entity).name), time.name));
    }
    return draft.times[entities] = {std::string(plan::event_time_id)};
  }
  const Field* usual = evident.size() == 1 ? *evident.begin() : nullptr;
  const auto named = named_dates(draft);
  std::vector<const Field*> rivals;
  if (usual != nullptr) rivals.push_back(usual);
  for (const Field& field : model.fields) {
    const auto reaches_it = [&](const std::string& entity) { return catalog::reaches(model, entity, field.entity); };
    const bool competes =
        usual == nullptr ? !draft.context.policy.denies(field) : named.contains(field.id) && &field != usual;
    if (field.role == catalog::Role::time && !field.hidden && competes && std::ranges::all_of(entities, reaches_it))
      rivals.push_back(&field);
  }
  if (rivals.empty())
    return fail(ErrorCode::unknown_id, fmt("{} have no date or year, so they cannot be asked about by time.",
                                           capitalised(plural(model.entity(entities.front()).name))));
  const Field& chosen = *draft.one_of(rivals);
  // A birth date, or the date of something else, is no answer to "when" unless the user says so.
  draft.is_guess |= usual == nullptr && (!chosen.is_year() || !std::ranges::contains(entities, chosen.entity));
  draft.assume(fmt("time goes by {}", chosen.name));
  return draft.times[entities] = {chosen.id};
}

Result<> bind_filters(Draft& draft) {
  std::vector<Request::Filter> filters = draft.request.filters;
  if (draft.request.measures.size() == 1 && !plan::is_always(draft.request.measures.front().scope.condition))
    filters.push_back({draft.request.measures.front().scope, false});
  for (plan::Measure& measure : draft.call.measures) measure = TRY(with_dates(draft, measure));

  const bool counts_things =
      std::ranges::any_of(
          draft.terms(),
          [](const plan::Term& term) { return term.aggregate.function == plan::Function::count_distinct; }) ||
      std::ranges::any_of(draft.request.mentions, [](const Subject& subject) { return subject.key != nullptr; });
  const bool mentions_parent = std::ranges::any_of(draft.request.mentions, [&](const Subject& subject) {
    return !std::ranges::contains(draft.entities(), subject.entity->id);
  });
  Condition own;
  Condition related;
  Survey all;
  for (const auto& [predicate, says_where] : filters) {
    const Condition condition = TRY(with_dates(draft, predicate.condition, draft.entities(), predicate.year_guessed));
    if (pools_periods(draft, predicate))
      return fail(ErrorCode::not_allowed,
                  "This metric has a figure for each of those periods, and none for them together. Ask for it by "
                  "month, quarter or year.");
    const Survey found = survey(draft, condition);
    // "Drivers with fares over 100" may mean one fare or their total.
    if (found.tests_amount && (!found.beyond.empty() || ((counts_things || mentions_parent) && !says_where))) {
      return fail(ErrorCode::unsupported,
                  "This version of Crossfoot has no operation for selecting things by their totals and then counting "
                  "or adding them up.");
    }
    if (!found.beyond.empty() && (found.negates || predicate.means_each)) {
      return fail(ErrorCode::unsupported,
                  "It is unclear whether that is meant of any related row or of all of them, and this version of "
                  "Crossfoot cannot ask which.");
    }
    // "How many drivers in Oslo and Bergen" may mean in both.
    draft.is_guess |=
        counts_things && !says_where && (predicate.means_each || found.negates) && draft.request.groups.empty();
    Condition& side = found.beyond.empty() ? own : related;
    side = plan::all_of(side, condition);
    const bool is_spelt_out = says_where && predicate.form != Predicate::Form::bare;
    if (!is_spelt_out && has_contradiction(side)) return misreading();
    all.beyond.append_range(found.beyond);
    all.has_related |= found.has_related;
  }

  if (!all.beyond.empty()) {
    if (all.has_related) return misreading();
    // With "in Oslo in 2024", the year may be the trip's rather than the driver's.
    draft.is_guess |= !draft.times.empty();
    related = TRY(through_related_rows(draft, related, all.beyond));
  }
  draft.call.where = plan::all_of(own, related);
  draft.is_guess |= !draft.times.empty() && bypasses_dated_metric(draft);
  note_pooled_years(draft, std::ranges::any_of(filters, &Request::Filter::says_where));
  return {};
}

}  // namespace crossfoot::language
