#include "plan/validator.h"

#include <algorithm>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Field;
using catalog::Personal;
using catalog::Role;
using catalog::Type;

constexpr std::size_t max_aggregates = 16;
constexpr std::size_t max_breakdowns = 8;
constexpr std::size_t max_set_values = 1000;
constexpr int max_literal_digits = 18;
constexpr std::int64_t max_rows = 100'000;

Result<> require(bool holds, ErrorCode code, std::string_view message, std::string_view subject = {}) {
  if (holds) return {};
  return fail(code, std::string(message), std::string(subject));
}

Result<> unsupported(std::string_view operation) {
  return fail(ErrorCode::unsupported, fmt("This version of Crossfoot has no operation for {}.", operation));
}

Result<> require_type(bool holds, const Field& field, std::string_view problem) {
  if (holds) return {};
  return fail(ErrorCode::wrong_type, fmt("\"{}\" {}.", field.name, problem), field.id);
}

Result<> check_number(const Value& value) {
  const auto* number = std::get_if<Decimal>(&value);
  TRY(require(number != nullptr, ErrorCode::wrong_type, "Only a number can stand in this comparison."));
  const Decimal shortest = number->without_trailing_zeros();
  return require(std::max(shortest.digits(), shortest.scale) <= max_literal_digits, ErrorCode::over_limit,
                 "A number may have at most 18 digits.");
}

Result<> check_literal(const Field& field, const Value& value) {
  if (field.is_number() && as_double(value)) return check_number(value);
  const auto* text = std::get_if<std::string>(&value);
  const bool fits = (field.type == Type::text && text != nullptr && is_utf8(*text)) ||
                    (field.type == Type::boolean && std::holds_alternative<bool>(value));
  return require_type(fits, field, fmt("holds {} values, and cannot be compared with that", name_of(field.type)));
}

Result<> check_date(const Field& field, Grain grain) {
  TRY(require_type(field.is_date(), field, "is not a date"));
  const Grain finest = field.finest_grain.value_or(Grain::day);
  return require_type(grain >= finest, field, fmt("holds whole {}s, which cannot be divided", name_of(finest)));
}

bool in_range(std::int64_t index, const auto& items) { return index >= 0 && index < std::ssize(items); }

class Validator {
 public:
  Validator(const catalog::Model& model, catalog::Policy policy) : model_(model), policy_(policy) {}

  Result<> check_call(const Call& call, const Condition& scope) const {
    TRY(require(!call.measures.empty(), ErrorCode::malformed_plan, "A call needs a measure."));
    if (call.shape > Shape::series) return unsupported(fmt("the shape \"{}\"", name_of(call.shape)));
    for (const Measure& measure : call.measures) TRY(check_measure(measure));
    const auto aggregates = aggregates_of(call);
    TRY(require(aggregates.size() <= max_aggregates && call.breakdowns.size() <= max_breakdowns, ErrorCode::over_limit,
                "A question may have at most 16 measures and 8 breakdowns."));
    TRY(require(call.shape == shape_of(call), ErrorCode::malformed_plan,
                "The declared shape is not the one that the breakdowns give."));
    TRY(check_cuts(call));
    const Condition where = all_of(call.where, scope);
    for (const Aggregate* aggregate : aggregates) {
      for (const Breakdown& breakdown : call.breakdowns) TRY(check_breakdown(aggregate->entity, breakdown));
      TRY(check_condition(aggregate->entity, where));
      TRY(check_currencies(call, where, *aggregate));
    }
    return check_no_repeats(call.breakdowns, aggregates.front()->entity);
  }

 private:
  static Result<> check_settled(const std::optional<catalog::OpenChoice>& open, const std::string& subject) {
    return open ? fail(ErrorCode::unsettled, open->question, subject) : Result<>();
  }

  Result<> check_entity(const std::string& id) const {
    const catalog::Entity* entity = model_.find_entity(id);
    if (entity == nullptr) return fail(ErrorCode::unknown_id, fmt("There is no entity \"{}\".", id), id);
    return check_settled(entity->open, id);
  }

  // `hides_names` is for uses that show no name: counting people, or listing them under pseudonyms.
  Result<const Field*> usable(std::string_view entity, const FieldRef& ref, bool hides_names = false) const {
    const Field* field = TRY(bind_field(model_, entity, ref)).field;
    if (policy_.denies(*field) && !(hides_names && field->personal == Personal::name)) {
      return fail(ErrorCode::personal_data, fmt("\"{}\" is personal data.", field->name), field->id);
    }
    TRY(check_settled(field->open, field->id));
    TRY(check_entity(field->entity));
    return field;
  }

  Result<> check_measure(const Measure& measure) const {
    return match(
        measure.node, [&](const Aggregate& aggregate) { return check_aggregate(aggregate); },
        [](const Metric& metric) -> Result<> {
          return fail(ErrorCode::unknown_id, fmt("There is no metric \"{}\".", metric.id), metric.id);
        },
        [&](const Arithmetic& arithmetic) -> Result<> {
          TRY(check_measure(*arithmetic.left));
          TRY(check_measure(*arithmetic.right));
          return check_numeric(measure);
        },
        [](const Windowed& windowed) { return unsupported(replaced(std::string(name_of(windowed.kind)), "_", " ")); },
        [](const Shifted&) { return unsupported("comparing periods"); },
        [](const Nested&) { return unsupported("an aggregate of an aggregate"); });
  }

  Result<> check_numeric(const Measure& measure) const {
    for (const Aggregate* aggregate : aggregates_of(measure)) {
      if (is_count(aggregate->function)) continue;
      const Field& field = *bind_field(model_, aggregate->entity, *aggregate->field).value().field;
      TRY(require_type(field.is_number(), field, "is not a number"));
    }
    return {};
  }

  Result<> check_aggregate(const Aggregate& aggregate) const {
    const auto& [function, entity, ref, percentile, where] = aggregate;
    TRY(check_entity(entity));
    TRY(check_condition(entity, where));
    TRY(require(function == Function::percentile ? percentile >= 1 && percentile <= 99 : !percentile,
                ErrorCode::malformed_plan, "A percentile, and nothing else, takes a \"percentile\" from 1 to 99."));
    if (!ref)
      return require(function == Function::count, ErrorCode::malformed_plan, "Only a count can do without a field.");
    const Field& field = *TRY(usable(entity, *ref, function == Function::count_distinct));
    const bool is_extreme = function == Function::min || function == Function::max;
    TRY(require_type(field.entity == entity || is_extreme || function == Function::count_distinct, field,
                     fmt("would be counted once for each {}", model_.entity(entity).name)));
    if (is_count(function)) return {};
    if (is_extreme) return require_type(field.is_number() || field.is_date(), field, "is neither a number nor a date");
    TRY(require_type(field.is_number(), field, "is not a number"));
    TRY(require_type(function != Function::sum || field.unit != catalog::Unit::percent, field,
                     "holds percentages, which do not add up"));
    TRY(require_type(
        field.repeated_for.empty(), field,
        fmt("is the same on every row of each {0}, so this would count each {0} several times", field.repeated_for)));
    return require_type(field.role != Role::identifier, field, "is an identifier, not a quantity");
  }

  Result<> check_breakdown(std::string_view entity, const Breakdown& breakdown) const {
    const bool pseudonymous = is_by<ByValue>(breakdown) && std::get<ByValue>(breakdown.by).pseudonymous;
    const Field& field = *TRY(usable(entity, breakdown.field, pseudonymous));
    return match(
        breakdown.by,
        [&](const ByValue&) -> Result<> {
          TRY(require_type(!pseudonymous || field.personal == Personal::name, field, "holds no names of people"));
          TRY(require_type(!field.is_date(), field, "is a date, and needs a grain"));
          return require_type(field.role != Role::free_text ||
                                  std::ranges::contains(model_.entity(field.entity).label_fields, field.id),
                              field, "is free text, different in nearly every row, so it cannot be a breakdown");
        },
        [&](const ByGrain& by) { return check_date(field, by.grain); },
        [&](const ByPart& by) {
          return by.part == DatePart::hour ? require_type(field.type == Type::timestamp, field, "has no time of day")
                                           : check_date(field, by.part == DatePart::month_of_year     ? Grain::month
                                                               : by.part == DatePart::quarter_of_year ? Grain::quarter
                                                                                                      : Grain::day);
        },
        [](const ByBin&) { return unsupported("bins"); });
  }

  Result<> check_no_repeats(const std::vector<Breakdown>& breakdowns, std::string_view entity) const {
    std::vector<std::tuple<const Field*, catalog::Route, decltype(Breakdown::by)>> seen;
    for (const auto& [ref, by] : breakdowns) {
      const auto [field, route] = bind_field(model_, entity, ref).value();
      TRY(require(!std::ranges::contains(seen, std::tuple(field, route, by)), ErrorCode::malformed_plan,
                  "A breakdown is given twice."));
      seen.emplace_back(field, route, by);
    }
    return {};
  }

  Result<> check_parts(std::string_view entity, const std::vector<Condition>& parts) const {
    for (const Condition& part : parts) TRY(check_condition(entity, part));
    return {};
  }

  Result<> check_condition(std::string_view entity, const Condition& condition) const {
    const FieldRef* ref = tested_field(condition);
    const Field* field = ref == nullptr ? nullptr : TRY(usable(entity, *ref));
    return match(
        condition.node, [&](const AllOf& all) { return check_parts(entity, all.parts); },
        [&](const AnyOf& any) -> Result<> {
          TRY(require(!any.parts.empty(), ErrorCode::malformed_plan, "An any_of needs a part."));
          return check_parts(entity, any.parts);
        },
        [&](const Not& negation) { return check_condition(entity, *negation.part); },
        [&](const Compare& test) -> Result<> {
          TRY(require_type(field->is_number() || test.comparator == Comparator::equal, *field, "is not a number"));
          return check_literal(*field, test.value);
        },
        [&](const InSet& set) -> Result<> {
          TRY(require(!set.values.empty() && set.values.size() <= max_set_values, ErrorCode::over_limit,
                      "A set must have from 1 to 1,000 values."));
          for (const Value& value : set.values) TRY(check_literal(*field, value));
          return {};
        },
        [&](const InPeriod& period) -> Result<> {
          TRY(require(period.from && period.until ? period.from < period.until : period.from || period.until,
                      ErrorCode::malformed_plan, "A period must have a bound, and start before it ends."));
          const Grain finest = field->finest_grain.value_or(Grain::day);
          const auto is_aligned = [&](std::optional<Date> bound) {
            return !bound || bound->start_of(finest) == *bound;
          };
          return check_date(*field, is_aligned(period.from) && is_aligned(period.until) ? finest : Grain::day);
        },
        [&](const TextMatch& test) { return check_literal(*field, test.text); },
        [](const IsMissing&) { return Result<>(); },
        [&](const HasRelated& related) -> Result<> {
          TRY(check_entity(related.owner));
          TRY(check_entity(related.rows));
          TRY(require(related.owner != related.rows, ErrorCode::malformed_plan,
                      "Related rows are those of another entity."));
          TRY(bind_route(model_, entity, related.owner));
          TRY(bind_route(model_, related.rows, related.owner));
          return check_condition(related.rows, *related.where);
        },
        [](const CompareToCall&) { return unsupported("comparing with the result of another call"); },
        [](const InCall&) { return unsupported("filtering by the result of another call"); });
  }

  Result<> check_cuts(const Call& call) const {
    constexpr std::string_view stray = "An index points at no measure or breakdown.";
    TRY(require(!call.breakdowns.empty() || (call.having.empty() && !call.top), ErrorCode::malformed_plan,
                "A ranking or a threshold needs a breakdown."));
    for (const Threshold& threshold : call.having) {
      TRY(require(in_range(threshold.measure, call.measures), ErrorCode::malformed_plan, stray));
      TRY(check_number(threshold.value));
      TRY(check_numeric(call.measures[threshold.measure]));
    }
    for (const Sort& sort : call.order) {
      TRY(require(
          sort.target == Target::measure ? in_range(sort.index, call.measures) : in_range(sort.index, call.breakdowns),
          ErrorCode::malformed_plan, stray));
    }
    if (!call.top) return {};
    const auto is_breakdown = [&](std::int64_t per) { return in_range(per, call.breakdowns); };
    TRY(require(in_range(call.top->measure, call.measures) && std::ranges::all_of(call.top->per, is_breakdown),
                ErrorCode::malformed_plan, stray));
    return require(call.top->count >= 1 && call.top->per.size() < call.breakdowns.size(), ErrorCode::malformed_plan,
                   "A ranking needs a count of at least 1, and something to rank.");
  }

  Result<> check_currencies(const Call& call, const Condition& where, const Aggregate& aggregate) const {
    if (is_count(aggregate.function)) return {};
    const Field& amount = *bind_field(model_, aggregate.entity, *aggregate.field).value().field;
    if (amount.currency_field.empty()) return {};
    const auto picks_one = [&](const Condition& test) {
      const auto* set = std::get_if<InSet>(&test.node);
      return set != nullptr && set->field.id == amount.currency_field && set->values.size() == 1;
    };
    const auto split =
        std::ranges::find(call.breakdowns, amount.currency_field, [](const Breakdown& b) { return b.field.id; });
    const bool kept_apart = split != call.breakdowns.end() &&
                            (!call.top || std::ranges::contains(call.top->per, split - call.breakdowns.begin()));
    if (kept_apart || std::ranges::any_of(conjuncts(normal_form(all_of(where, aggregate.where))), picks_one)) return {};
    return fail(ErrorCode::mixed_currencies,
                fmt("\"{}\" is in several currencies, which are never added up or ranked together.", amount.name),
                amount.currency_field);
  }

  const catalog::Model& model_;
  catalog::Policy policy_;
};

}  // namespace

Result<> check(const Plan& plan, const catalog::Model& model, catalog::Policy policy) {
  const auto& [rows, series, freshness_seconds, precision, cost] = plan.limits;
  TRY(require(!plan.calls.empty(), ErrorCode::malformed_plan, "A plan needs a call."));
  if (plan.calls.size() > 1) return unsupported("several calls in one plan");
  TRY(require(rows >= 1 && rows <= max_rows, ErrorCode::over_limit, "The row limit must be from 1 to 100,000."));
  // A declaration that nothing enforces would be a false promise.
  if (series || freshness_seconds || precision != Limits{}.precision || cost != Limits{}.cost) {
    return unsupported("limits other than the number of rows");
  }
  return Validator(model, policy).check_call(plan.calls.back(), plan.scope);
}

Result<ApprovedPlan> approve(const Plan& plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy) {
  TRY(check(plan, *model, policy));
  Plan normal = normal_form(plan, *model);
  return ApprovedPlan(std::move(normal), std::move(model), policy);
}

std::string ApprovedPlan::digest() const { return plan::digest(plan_, *model_); }

Result<ApprovedPlan> ApprovedPlan::sibling(const Call& call) const {
  return approve({{call}, {}, plan_.limits}, model_, policy_);
}

}  // namespace crossfoot::plan
