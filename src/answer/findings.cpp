#include "answer/findings.h"

#include <algorithm>
#include <ranges>

#include "answer/cross_foot.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using catalog::Field;
using plan::Aggregate;
using plan::Call;
using plan::Condition;
using plan::Function;

constexpr std::size_t max_filters_tried = 6;

// The same kind of period, or one as long, that takes in `day`.
plan::InPeriod moved_to(plan::InPeriod period, Date day) {
  if (!period.from || !period.until)
    return {period.field, day.start_of(Grain::month), day.start_of(Grain::month).plus(1, Grain::month)};
  for (const Grain grain : {Grain::year, Grain::quarter, Grain::month, Grain::week}) {
    if (period.from->start_of(grain) == *period.from && period.from->plus(1, grain) == *period.until)
      return {period.field, day.start_of(grain), day.start_of(grain).plus(1, grain)};
  }
  const int length = period.until->days - period.from->days;
  const Date from = day < *period.from ? day.plus(1 - length, Grain::day) : day;
  return {period.field, from, from.plus(length, Grain::day)};
}

class Gatherer {
 public:
  Gatherer(const plan::ApprovedPlan& plan, const plan::PlanRunner& runner, const Cancellation& cancellation)
      : plan_(plan),
        call_(plan.call()),
        runner_(runner),
        cancellation_(cancellation),
        first_(*plan::aggregates_of(call_).front()) {}

  Result<Findings> findings() && {
    findings_.evidence = TRY(runner_.run(plan_, cancellation_));
    const bool has_rows = std::ranges::any_of(findings_.evidence.controls,
                                              [](const plan::Control& control) { return control.parts.rows > 0; });
    TRY(has_rows ? measure_voided() : diagnose());
    return std::move(findings_);
  }

 private:
  // The figures of a call with no breakdown, cross-footed like any other.
  Result<Row> ask(std::vector<plan::Measure> measures, const Condition& where, const std::string& purpose) {
    const plan::ApprovedPlan further = TRY(plan_.sibling({.measures = std::move(measures), .where = where}));
    plan::Evidence evidence = TRY(runner_.run(further, cancellation_));
    TRY(cross_foot(further, evidence));
    for (plan::Query& query : evidence.queries)
      query.purpose = query.purpose == "answer" ? purpose : purpose + ", " + query.purpose;
    findings_.evidence.queries.append_range(evidence.queries);
    findings_.evidence.compile_us += evidence.compile_us;
    findings_.evidence.execute_us += evidence.execute_us;
    return evidence.groups.at(0).figures;
  }

  const Field* time_tested_by(const Condition& part) const {
    const Field* time = nullptr;
    plan::for_each_test(part, [&](const Condition& test) {
      const plan::FieldRef* ref = plan::tested_field(test);
      const Field* field = ref == nullptr || std::holds_alternative<plan::IsMissing>(test.node)
                               ? nullptr
                               : &plan::field_of(plan_.model(), call_, *ref);
      if (field != nullptr && field->role == catalog::Role::time) time = field;
    });
    return time;
  }

  Result<> diagnose() {
    Emptiness& emptiness = findings_.emptiness.emplace();
    std::vector<Condition> parts(std::from_range, plan::conjuncts(call_.where));
    std::ranges::stable_partition(parts, [&](const Condition& part) { return time_tested_by(part) != nullptr; });
    const bool is_whole_filter = parts.size() == 1 && plan::is_always(first_.where);
    for (const Condition& part : parts | std::views::take(max_filters_tried)) {
      if (!is_whole_filter &&
          TRY(ask({{Aggregate{Function::count, first_.entity}}}, part, "which filter matches nothing")).front() !=
              whole(0))
        continue;
      emptiness = {part, time_tested_by(part)};
      return std::holds_alternative<plan::InPeriod>(part.node) ? suggest_period(part) : Result<>();
    }
    return {};
  }

  Result<> suggest_period(const Condition& culprit) {
    const auto& period = std::get<plan::InPeriod>(culprit.node);
    Condition others;
    for (const Condition& part : plan::conjuncts(call_.where))
      others = part == culprit ? others : plan::all_of(others, part);
    std::vector<plan::Measure> edges;
    if (period.from)
      edges.push_back(
          {Aggregate{Function::max, first_.entity, period.field, {}, {plan::InPeriod{period.field, {}, period.from}}}});
    if (period.until)
      edges.push_back({Aggregate{
          Function::min, first_.entity, period.field, {}, {plan::InPeriod{period.field, period.until, {}}}}});
    Row days = TRY(ask(edges, others, "the nearest day with data"));
    std::erase_if(days, is_null);
    if (days.empty()) return {};
    const auto gap = [&](const Value& day) {
      return period.from > as_date(day) ? period.from->days - as_date(day)->days
                                        : as_date(day)->days - period.until->days + 1;
    };
    findings_.suggestions.push_back(call_);
    findings_.suggestions.back().where =
        plan::all_of(others, {moved_to(period, *as_date(std::ranges::min(days, {}, gap)))});
    return {};
  }

  [[nodiscard]] bool mentions(const Field& status) const {
    bool found = std::ranges::any_of(call_.breakdowns, [&](const plan::Breakdown& breakdown) {
      return plan::field_of(plan_.model(), call_, breakdown.field).name == status.name;
    });
    const auto note = [&](const Condition& test) {
      const plan::FieldRef* ref = plan::tested_field(test);
      found |= ref != nullptr && plan::field_of(plan_.model(), call_, *ref).name == status.name;
    };
    plan::for_each_test(call_.where, note);
    for (const Aggregate* aggregate : plan::aggregates_of(call_)) plan::for_each_test(aggregate->where, note);
    return found;
  }

  // The measure's own, else that of the transaction that its rows belong to.
  [[nodiscard]] const Field* status_field(const Aggregate& total) const {
    const Field* found = nullptr;
    for (const Field& field : plan_.model().fields) {
      if (field.void_labels.empty() || plan_.policy().denies(field) ||
          !plan::bind_field(plan_.model(), total.entity, {field.id}))
        continue;
      if (field.entity == total.entity) return &field;
      if (plan_.model().entity(field.entity).dates_children) found = &field;
    }
    return found;
  }

  Result<> measure_voided() {
    const auto aggregates = plan::aggregates_of(call_);
    const auto total = std::ranges::find_if(aggregates, plan::starts_at_zero, &Aggregate::function);
    const Field* status = total == aggregates.end() ? nullptr : status_field(**total);
    if (status == nullptr || mentions(*status) || plan_.model().entity(status->entity).open) return {};
    const bool has_no_one_total = (*total)->function == Function::count_distinct ||
                                  ((*total)->field && !plan_.model().field((*total)->field->id).currency_field.empty());
    Aggregate voided =
        has_no_one_total ? Aggregate{Function::count, (*total)->entity, {}, {}, (*total)->where} : **total;
    const plan::Measure measure{voided};
    const Condition is_void{plan::InSet{{status->id}, Row(status->void_labels.begin(), status->void_labels.end())}};
    voided.where = plan::all_of(voided.where, is_void);
    const Value figure = TRY(ask({{voided}}, call_.where, "cancelled and returned rows")).front();
    if (is_null(figure) || agree(figure, whole(0))) return {};
    const plan::Parts& control = findings_.evidence.controls.at(total - aggregates.begin()).parts;
    findings_.voided = {status, measure, figure, has_no_one_total ? whole(control.rows) : control.figure};
    findings_.suggestions.push_back(call_);
    findings_.suggestions.back().where = plan::all_of(call_.where, {plan::Not{is_void}});
    return {};
  }

  const plan::ApprovedPlan& plan_;
  const Call& call_;
  const plan::PlanRunner& runner_;
  const Cancellation& cancellation_;
  const Aggregate& first_;
  Findings findings_;
};

}  // namespace

Result<Findings> gather(const plan::ApprovedPlan& plan, const plan::PlanRunner& runner,
                        const Cancellation& cancellation) {
  return Gatherer(plan, runner, cancellation).findings();
}

bool has_no_rows(const Call& call, const Findings& findings) {
  if (!findings.emptiness) return false;
  return findings.emptiness->time != nullptr || !call.breakdowns.empty() ||
         !std::ranges::all_of(plan::aggregates_of(call), plan::is_count, &Aggregate::function);
}

}  // namespace crossfoot::answer
