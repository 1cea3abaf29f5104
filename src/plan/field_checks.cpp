#include "plan/field_checks.h"

#include <algorithm>
#include <ranges>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/frames.h"
#include "plan/pointers.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Field;
using catalog::Personal;
using catalog::Role;
using catalog::TimeUnit;
using catalog::Type;

constexpr std::size_t max_set_values = 1000;
constexpr int max_literal_digits = 18;

Result<> require_type(bool holds, const Field& field, std::string_view problem) {
  if (holds) return {};
  return fail(ErrorCode::wrong_type, fmt("\"{}\" {}.", field.name, problem), field.id);
}

Result<> require_of_field(bool holds, const Field& field, std::string_view problem) {
  return at("field/id", require_type(holds, field, problem));
}

Result<> check_literal(const Field& field, const Value& value) {
  if (field.is_number() && as_double(value)) return check_number(value);
  const auto* text = std::get_if<std::string>(&value);
  const bool fits = (field.type == Type::text && text != nullptr && is_utf8(*text)) ||
                    (field.type == Type::boolean && std::holds_alternative<bool>(value));
  return require_type(fits, field, fmt("holds {} values, and cannot be compared with that", name_of(field.type)));
}

Result<> check_date(const Field& field, Grain grain) {
  TRY(require_of_field(field.is_date(), field, "is not a date"));
  const Grain finest = field.finest_grain.value_or(Grain::day);
  return require_type(grain >= finest, field, fmt("holds whole {}s, which cannot be divided", name_of(finest)));
}

Result<> check_settled(const std::optional<catalog::OpenChoice>& open, const std::string& subject) {
  return open ? fail(ErrorCode::unsettled, open->question, subject) : Result<>();
}

std::unexpected<Error> denied(const catalog::Model& model, std::string_view name, const std::string& id) {
  return fail(ErrorCode::denied, fmt("The role {} may not use \"{}\".", model.viewer.name, name), id);
}

template <class Things>
Strings permitted_ids(const Things& things) {
  Strings ids;
  for (const auto& thing : things) {
    if (!thing.barred) ids.push_back(thing.id);
  }
  return ids;
}

// The grains that a metric is limited to, where the field is its time.
const std::vector<TimeUnit>* limited_grains(const catalog::Model& model, const Term& term, const Field& field) {
  return term.metric != nullptr && term.metric->grains && event_time(model, term) == &field ? &*term.metric->grains
                                                                                            : nullptr;
}

std::unexpected<Error> only_by(const Term& term, bool fiscal) {
  Strings spoken;
  Strings allowed;
  for (const TimeUnit unit : *term.metric->grains) {
    spoken.push_back(fmt("{}{}", unit.fiscal ? "fiscal " : "", name_of(unit.grain)));
    if (unit.fiscal == fiscal) allowed.emplace_back(name_of(unit.grain));
  }
  return fail(ErrorCode::not_allowed, fmt("\"{}\" goes only by whole {}.", term.metric->name, listed(spoken, "or")),
              term.metric->id, allowed);
}

}  // namespace

Result<> check_number(const Value& value) {
  const auto* number = std::get_if<Decimal>(&value);
  TRY(require(number != nullptr, ErrorCode::wrong_type, "Only a number can stand here."));
  const Decimal shortest = number->without_trailing_zeros();
  return require(std::max(shortest.digits(), shortest.scale) <= max_literal_digits, ErrorCode::over_limit,
                 "A number may have at most 18 digits.");
}

const Field* date_measured(const Measure& measure, const catalog::Model& model) {
  for (const Term& term : terms_of(measure, model)) {
    if (is_count(term.aggregate.function)) continue;
    if (const Field* field = bind_field(model, term, *term.aggregate.field)->field; !field->is_number()) return field;
  }
  return nullptr;
}

Result<> FieldChecks::check_entity(const std::string& id) const {
  const catalog::Entity* entity = model.find_entity(id);
  if (entity == nullptr)
    return fail(ErrorCode::unknown_id, fmt("There is no entity \"{}\".", id), id, permitted_ids(model.entities));
  if (entity->barred) return denied(model, plural(entity->name), id);
  return check_settled(entity->open, id);
}

Result<> FieldChecks::check_may_improvise() const {
  if (!model.viewer.metrics || is_trusted_) return {};
  return fail(ErrorCode::denied, fmt("The role {} may only ask for its metrics.", model.viewer.name), {},
              permitted_ids(model.metrics));
}

Result<> FieldChecks::check_unit(TimeUnit unit) const {
  return at("fiscal",
            require(!unit.fiscal || (model.calendar.fiscal && unit.grain >= Grain::month), ErrorCode::not_allowed,
                    "Only months, quarters and years can be fiscal, and only where the model has a fiscal calendar."));
}

Strings FieldChecks::field_ids(const Term& term) const {
  Strings ids;
  for (const catalog::Entity& entity : model.entities) {
    for (const Field* field : catalog::reaches(model, term.aggregate.entity, entity.id) ? model.fields_of(entity.id)
                                                                                        : std::vector<const Field*>()) {
      const bool fits_metric =
          term.metric == nullptr || !term.metric->dimensions || term.metric->dimensions->contains(field->id);
      if (fits_metric && !policy_.denies(*field)) ids.push_back(field->id);
    }
  }
  return ids;
}

Result<> FieldChecks::check_permitted(const Term& term, const Field& field, Use use) const {
  const auto is_exempt = [&] { return is_trusted_ || &field == event_time(model, term); };
  const auto& listed_for_role = model.viewer.dimensions;
  const bool splits = use == Use::shown || use == Use::pseudonymous;
  if ((field.barred || (splits && listed_for_role && field.is_measure() && !listed_for_role->contains(field.id))) &&
      !is_exempt())
    return denied(model, field.name, field.id);
  const bool hides_names = field.personal == Personal::name && (use == Use::pseudonymous || use == Use::counted);
  if (field.personal != Personal::no && !policy_.show_personal && !hides_names)
    return fail(ErrorCode::personal_data, fmt("\"{}\" is personal data.", field.name), field.id);
  if (term.metric != nullptr && term.metric->dimensions && !term.metric->dimensions->contains(field.id) && !is_exempt())
    return fail(ErrorCode::not_allowed, fmt("\"{}\" cannot be split or filtered by {}.", term.metric->name, field.name),
                field.id, field_ids(term));
  return check_settled(field.open, field.id);
}

Result<const Field*> FieldChecks::usable(const Term& term, const FieldRef& ref, Use use) const {
  const Field* named = model.find_field(ref.id);
  if (ref.id != event_time_id && (named == nullptr || (named->hidden && !named->is_row_number() && !is_trusted_)))
    return at<const Field*>(
        "field/id", fail(ErrorCode::unknown_id, fmt("There is no field \"{}\".", ref.id), ref.id, field_ids(term)));
  if (!ref.via.empty() && !std::ranges::contains(model.joins, ref.via, &catalog::Join::from)) {
    const auto ways = bind_field(model, term, {ref.id});
    return at<const Field*>("field/via", fail(ErrorCode::unknown_id, fmt("There is no join \"{}\".", ref.via), ref.via,
                                              ways ? Strings() : ways.error().allowed));
  }
  auto bound = bind_field(model, term, ref);
  if (!bound) {
    const auto ways = bind_field(model, term, {ref.id});
    const bool blames_via = bound.error().code == ErrorCode::ambiguous_route ||
                            (!ref.via.empty() && (ways || ways.error().code == ErrorCode::ambiguous_route));
    if (blames_via && !ways) bound.error().allowed = ways.error().allowed;
    return at<const Field*>(blames_via ? "field/via" : "field/id", std::unexpected(bound.error()));
  }
  TRY(at("field/id", check_permitted(term, *bound->field, use)));
  for (const catalog::Join* join : bound->route) {
    const catalog::Entity& passed = model.entity(model.field(join->to).entity);
    if (passed.barred || passed.id == bound->field->entity) TRY(at("field/id", check_entity(passed.id)));
  }
  return bound->field;
}

Result<> FieldChecks::check_metric(const Metric& use) const {
  const catalog::Metric* metric = model.find_metric(use.id);
  if (metric == nullptr)
    return at<void>("metric", fail(ErrorCode::unknown_id, fmt("There is no metric \"{}\".", use.id), use.id,
                                   permitted_ids(model.metrics)));
  if (metric->barred) return at<void>("metric", denied(model, metric->name, use.id));
  for (const auto* fold : catalog::folds_of(metric->formula)) {
    TRY(at("metric", check_entity(fold->entity)));
    Strings read = fold->filters;
    if (!fold->field.empty()) read.push_back(fold->field);
    const Term term = term_of(*fold, *metric, {});
    if (term.is_moved()) read.push_back(TRY(at("metric", bind_field(model, term, event_time_ref()))).field->id);
    for (const std::string& id : read) TRY(at("metric", check_settled(model.field(id).open, id)));
    TRY(at("where", check_condition(term, use.where)));
  }
  return {};
}

Result<> FieldChecks::check_aggregate(const Aggregate& aggregate) const {
  const auto& [function, entity, ref, percentile, where] = aggregate;
  const Term term{{function, entity}};
  TRY(check_may_improvise());
  TRY(at("entity", check_entity(entity)));
  TRY(at("where", check_condition(term, where)));
  TRY(at("percentile",
         require_form(function == Function::percentile ? percentile >= 1 && percentile <= 99 : !percentile,
                      "A percentile, and nothing else, takes a \"percentile\" from 1 to 99.")));
  if (!ref) return at("field", require_form(function == Function::count, "Only a count can do without a field."));
  const Field& field = *TRY(usable(term, *ref, function == Function::count_distinct ? Use::counted : Use::measured));
  const bool is_extreme = function == Function::min || function == Function::max;
  TRY(require_of_field(field.entity == entity || is_extreme || function == Function::count_distinct, field,
                       fmt("would be counted once for each {}", model.entity(entity).name)));
  if (is_count(function)) return {};
  if (is_extreme)
    return require_of_field(field.is_number() || field.is_date(), field, "is neither a number nor a date");
  TRY(require_of_field(field.is_number(), field, "is not a number"));
  TRY(require_of_field(function != Function::sum || field.unit != catalog::Unit::percent, field,
                       "holds percentages, which do not add up"));
  TRY(require_of_field(
      field.repeated_for.empty(), field,
      fmt("is the same on every row of each {0}, so this would count each {0} several times", field.repeated_for)));
  return require_of_field(field.role != Role::identifier, field, "is an identifier, not a quantity");
}

Result<> FieldChecks::check_grain(const Term& term, const Field& field, TimeUnit unit) const {
  TRY(check_unit(unit));
  const bool is_of_weeks = unit.fiscal && model.calendar.fiscal->weeks;
  TRY(check_date(field, is_of_weeks ? std::min(unit.grain, Grain::week) : unit.fiscal ? Grain::month : unit.grain));
  const auto* grains = limited_grains(model, term, field);
  if (grains != nullptr && !std::ranges::contains(*grains, unit)) return at<void>("grain", only_by(term, unit.fiscal));
  if (unit.fiscal && as_date(field.min))
    TRY(at("grain", buckets_between(model.calendar, *as_date(field.min), *as_date(field.max), unit)));
  return {};
}

Result<> FieldChecks::check_breakdown(const Term& term, const Breakdown& breakdown, bool lists_rows) const {
  const bool is_value = is_by<ByValue>(breakdown);
  const bool pseudonymous = is_value && std::get<ByValue>(breakdown.by).pseudonymous;
  auto found = usable(term, breakdown.field, pseudonymous ? Use::pseudonymous : Use::shown);
  if (!found && found.error().code == ErrorCode::personal_data && is_value &&
      usable(term, breakdown.field, Use::pseudonymous))
    found.error().pointer = "/pseudonymous";
  const Field& field = *TRY(found);
  return match(
      breakdown.by,
      [&](const ByValue&) -> Result<> {
        TRY(at("pseudonymous",
               require_type(!pseudonymous || field.personal == Personal::name, field, "holds no names of people")));
        if (lists_rows) return {};
        TRY(require_type(!field.is_date(), field, "is a date, and needs a grain"));
        return require_of_field(
            field.role != Role::free_text || std::ranges::contains(model.entity(field.entity).label_fields, field.id),
            field, "is free text, different in nearly every row, so it cannot be a breakdown");
      },
      [&](const ByGrain& by) { return check_grain(term, field, unit_of(by)); },
      [&](const ByPart& by) -> Result<> {
        if (by.part == DatePart::hour)
          TRY(require_of_field(field.type == Type::timestamp, field, "has no time of day"));
        return check_grain(term, field, {grain_telling(by.part)});
      },
      [&](const ByBin& by) -> Result<> {
        TRY(require_of_field(field.is_number() && field.role != Role::identifier, field, "is not a quantity"));
        TRY(at("width", check_number(by.width)));
        return at("width", require(as_double(by.width) > 0.0, ErrorCode::wrong_type, "A bin's width must be above 0."));
      });
}

Result<> FieldChecks::check_period(const Term& term, const Field& field, const InPeriod& period) const {
  TRY(require_form(period.from && period.until ? period.from < period.until : period.from || period.until,
                   "A period must have a bound, and start before it ends."));
  const auto is_whole = [&](TimeUnit unit) {
    return std::ranges::all_of(std::array{period.from, period.until}, [&](std::optional<Date> bound) {
      return !bound || model.calendar.start_of(*bound, unit) == *bound;
    });
  };
  const Grain finest = field.finest_grain.value_or(Grain::day);
  TRY(check_date(field, is_whole({finest}) ? finest : Grain::day));
  const auto* grains = limited_grains(model, term, field);
  if (grains != nullptr && std::ranges::none_of(*grains, is_whole)) return only_by(term, false);
  return {};
}

Result<> FieldChecks::check_related(const Term& term, const HasRelated& related) const {
  TRY(at("owner", check_entity(related.owner)));
  TRY(at("rows", check_entity(related.rows)));
  TRY(require_form(related.owner != related.rows, "Related rows are those of another entity."));
  if (term.metric != nullptr && term.metric->dimensions)
    return fail(ErrorCode::not_allowed, fmt("\"{}\" cannot be filtered by related rows.", term.metric->name),
                term.metric->id);
  for (const std::string& from : {term.aggregate.entity, related.rows}) {
    for (const catalog::Join* join : TRY(at("owner", bind_route(model, from, related.owner))))
      TRY(at("owner", check_entity(model.field(join->to).entity)));
  }
  return at("where", check_condition({{Function::count, related.rows}}, *related.where));
}

Result<> FieldChecks::check_other_call(const Field& field, const std::string& id, bool wants_figure) const {
  const auto other = std::ranges::find(earlier_, id, &Call::id);
  if (other == earlier_.end())
    return fail(ErrorCode::unknown_id, fmt("There is no earlier call \"{}\".", id), id,
                Strings(std::from_range, earlier_ | std::views::transform(&Call::id)));
  if (wants_figure) {
    TRY(require(other->shape == Shape::scalar && other->measures.size() == 1, ErrorCode::wrong_type,
                "Only a call with one figure can be compared with."));
    const Field* date = date_measured(other->measures.front(), model);
    return require_type(date != nullptr ? date->type == field.type : field.is_number(), field,
                        "cannot be compared with that call's figure");
  }
  const bool has_labels = other->shape == Shape::breakdown && other->breakdowns.size() == 1 &&
                          other->breakdowns.front().by == Breakdown{}.by;
  TRY(require(has_labels, ErrorCode::wrong_type, "Only a call with one breakdown, by value, has labels to be among."));
  return require_type(field_of(model, *other, other->breakdowns.front().field).type == field.type, field,
                      "cannot be among that call's labels");
}

Result<> FieldChecks::check_condition(const Term& term, const Condition& condition) const {
  const FieldRef* ref = tested_field(condition);
  const Field* field = ref == nullptr ? nullptr : TRY(usable(term, *ref));
  const auto check_parts = [&](const std::vector<Condition>& parts) -> Result<> {
    for (std::size_t i = 0; i < parts.size(); ++i) TRY(at("parts", i, check_condition(term, parts[i])));
    return {};
  };
  return match(
      condition.node, [&](const AllOf& all) { return check_parts(all.parts); },
      [&](const AnyOf& any) -> Result<> {
        TRY(at("parts", require_form(!any.parts.empty(), "An any_of needs a part.")));
        return check_parts(any.parts);
      },
      [&](const Not& negation) { return at("part", check_condition(term, *negation.part)); },
      [&](const Compare& test) -> Result<> {
        TRY(require_of_field(field->is_number() || test.comparator == Comparator::equal, *field, "is not a number"));
        return at("value", check_literal(*field, test.value));
      },
      [&](const InSet& set) -> Result<> {
        TRY(at("values", require(!set.values.empty() && set.values.size() <= max_set_values, ErrorCode::over_limit,
                                 "A set must have from 1 to 1,000 values.")));
        for (std::size_t i = 0; i < set.values.size(); ++i) TRY(at("values", i, check_literal(*field, set.values[i])));
        return {};
      },
      [&](const InPeriod& period) { return check_period(term, *field, period); },
      [&](const TextMatch& test) { return at("field/id", check_literal(*field, test.text)); },
      [](const IsMissing&) { return Result<>(); },
      [&](const HasRelated& related) { return check_related(term, related); },
      [&](const CompareToCall& test) { return at("call", check_other_call(*field, test.call, true)); },
      [&](const InCall& test) { return at("call", check_other_call(*field, test.call, false)); });
}

}  // namespace crossfoot::plan
