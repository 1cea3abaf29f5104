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

// How to find the part of a total that is from cancelled rows and the like.
struct VoidRows {
  const Field* status;
  Condition test;
  Aggregate total;
  std::optional<plan::ApprovedPlan> plan;  // of that part, and of the total; empty where they may not be told
};

class Gatherer {
 public:
  Gatherer(const plan::ApprovedPlan& plan, const plan::PlanRunner& runner, const Cancellation& cancellation)
      : plan_(plan),
        call_(plan.call()),
        runner_(runner),
        cancellation_(cancellation),
        first_(plan::terms_of(call_, plan.model()).front()) {}

  Result<Findings> findings() && {
    const std::optional<VoidRows> void_rows = TRY(void_rows_to_measure());
    findings_.evidence =
        TRY(runner_.run_beside(plan_, void_rows && void_rows->plan ? &*void_rows->plan : nullptr, cancellation_));
    TRY(require_none_hidden());
    if (has_rows(true)) {
      if (void_rows) note_voided(*void_rows);
    } else if (findings_.evidence.remainder.too_small == 0) {
      TRY(diagnose());
      // Last year's rows do not make a period with no data a fall to nothing, but a line that has ended did fall.
      if (has_rows(false) && findings_.emptiness->time == nullptr) findings_.emptiness.reset();
    }
    return std::move(findings_);
  }

 private:
  // A share or a rank would give a hidden group away, and a filter that lacked one would give a wrong figure.
  [[nodiscard]] Result<> require_none_hidden() const {
    const plan::Evidence& evidence = findings_.evidence;
    const auto hides = [](const plan::Evidence& some) { return some.remainder.too_small > 0; };
    const bool is_relative = !plan_.expansion().supports.empty() || !plan_.expansion().rankings.empty();
    if (!(is_relative && hides(evidence)) && std::ranges::none_of(evidence.supports, hides)) return {};
    return fail(ErrorCode::denied, "The answer is withheld: it would take in a group that is too small to show.");
  }

  [[nodiscard]] bool has_rows(bool in_own_period) const {
    const auto& inputs = plan_.expansion().inputs;
    const auto is_shifted = [](const plan::Input& input) { return input.frame && input.frame->is_shifted; };
    const bool counts_shifted = !in_own_period || std::ranges::all_of(inputs, is_shifted);
    return std::ranges::any_of(std::views::zip(inputs, findings_.evidence.controls), [&](const auto& both) {
      return std::get<1>(both).parts.rows > 0 && (counts_shifted || !is_shifted(std::get<0>(both)));
    });
  }

  // The figures of a call with no breakdown, cross-footed like any other. They are null if too few people are behind
  // them.
  Result<Row> ask(std::vector<plan::Measure> measures, const Condition& where, const std::string& purpose) {
    const plan::ApprovedPlan further = TRY(plan_.sibling({.measures = std::move(measures), .where = where}));
    plan::Evidence evidence = TRY(runner_.run(further, cancellation_));
    TRY(cross_foot(further, evidence));
    for (plan::Query& query : evidence.queries)
      query.purpose = query.purpose.starts_with("answer") ? replaced(query.purpose, "answer", purpose)
                                                          : purpose + ", " + query.purpose;
    findings_.evidence.queries.append_range(evidence.queries);
    findings_.evidence.compile_us += evidence.compile_us;
    findings_.evidence.execute_us += evidence.execute_us;
    return evidence.groups.empty() ? Row(further.call().measures.size()) : evidence.groups[0].figures;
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
    const bool is_whole_filter =
        parts.size() == 1 && plan::is_always(first_.aggregate.where) && plan_.expansion().inputs.front().is_plain();
    for (const Condition& part : parts | std::views::take(max_filters_tried)) {
      if (!is_whole_filter && TRY(ask({{Aggregate{Function::count, first_.aggregate.entity}}}, first_.dated(part),
                                      "which filter matches nothing"))
                                      .front() != whole(0))
        continue;
      emptiness = {part, time_tested_by(part)};
      return std::holds_alternative<plan::InPeriod>(part.node) ? suggest_period(part) : Result<>();
    }
    return {};
  }

  Result<> suggest_period(const Condition& culprit) {
    const auto period = std::get<plan::InPeriod>(first_.dated(culprit).node);
    if (!plan_.policy().show_personal && plan_.model().find_field(period.field.id) != nullptr &&
        plan_.model().field(period.field.id).personal != catalog::Personal::no)
      return {};
    Condition others;
    for (const Condition& part : plan::conjuncts(call_.where))
      others = part == culprit ? others : plan::all_of(others, part);
    std::vector<plan::Measure> edges;
    if (period.from)
      edges.push_back({Aggregate{
          Function::max, first_.aggregate.entity, period.field, {}, {plan::InPeriod{period.field, {}, period.from}}}});
    if (period.until)
      edges.push_back({Aggregate{
          Function::min, first_.aggregate.entity, period.field, {}, {plan::InPeriod{period.field, period.until, {}}}}});
    Row days = TRY(ask(edges, first_.dated(others), "the nearest day with data"));
    std::erase_if(days, is_null);
    if (days.empty()) return {};
    const auto gap = [&](const Value& day) {
      return period.from > as_date(day) ? period.from->days - as_date(day)->days
                                        : as_date(day)->days - period.until->days + 1;
    };
    findings_.suggestions.push_back(call_);
    findings_.suggestions.back().where = plan::all_of(
        others, {moved_to(std::get<plan::InPeriod>(culprit.node), *as_date(std::ranges::min(days, {}, gap)))});
    return {};
  }

  [[nodiscard]] bool mentions(const Field& status) const {
    const auto is_it = [&](const plan::FieldRef& ref) {
      return plan::field_of(plan_.model(), call_, ref).name == status.name;
    };
    Condition all = call_.where;
    for (const Aggregate* aggregate : plan::aggregates_of(call_)) all = plan::all_of(all, aggregate->where);
    return std::ranges::any_of(call_.breakdowns, is_it, &plan::Breakdown::field) ||
           plan::has_test(all, [&](const Condition& test) {
             return plan::tested_field(test) != nullptr && is_it(*plan::tested_field(test));
           });
  }

  // The measure's own, else that of the transaction that its rows belong to.
  [[nodiscard]] const Field* status_field(const Aggregate& total) const {
    const Field* found = nullptr;
    for (const Field& field : plan_.model().fields) {
      if (field.void_labels.empty() || field.hidden || plan_.policy().denies(field) ||
          !plan::bind_field(plan_.model(), total.entity, {field.id}))
        continue;
      if (field.entity == total.entity) return &field;
      if (plan_.model().entity(field.entity).dates_children) found = &field;
    }
    return found;
  }

  [[nodiscard]] Result<std::optional<VoidRows>> void_rows_to_measure() const {
    const auto aggregates = plan::aggregates_of(call_);
    const auto first = std::ranges::find_if(aggregates, plan::starts_at_zero, &Aggregate::function);
    const Field* status = first == aggregates.end() ? nullptr : status_field(**first);
    if (status == nullptr || mentions(*status) || plan_.model().entity(status->entity).open) return std::nullopt;
    VoidRows rows{
        status, {plan::InSet{{status->id}, Row(status->void_labels.begin(), status->void_labels.end())}}, **first};
    // Their share could be that of one person.
    if (!plan_.expansion().head_counts.empty()) return rows;
    Aggregate& total = rows.total;
    if (total.function == Function::count_distinct ||
        (total.field && !plan_.model().field(total.field->id).currency_field.empty()))
      total = {Function::count, total.entity, {}, {}, total.where};
    Aggregate part = total;
    part.where = plan::all_of(part.where, rows.test);
    rows.plan = TRY(plan_.sibling({.measures = {{part}, {total}}, .where = call_.where}));
    return rows;
  }

  void note_voided(const VoidRows& rows) {
    if (!rows.plan) return void(findings_.voided = {rows.status});
    const auto figure = [&](std::size_t measure) {
      const auto& of = std::get<plan::Figure::Of>(rows.plan->expansion().figures.at(measure).node);
      return findings_.evidence.aside.at(of.input).parts.figure;
    };
    if (is_null(figure(0)) || agree(figure(0), whole(0))) return;
    findings_.voided = {rows.status, {rows.total}, figure(0), figure(1)};
    findings_.suggestions.push_back(call_);
    findings_.suggestions.back().where = plan::all_of(call_.where, {plan::Not{rows.test}});
  }

  const plan::ApprovedPlan& plan_;
  const Call& call_;
  const plan::PlanRunner& runner_;
  const Cancellation& cancellation_;
  plan::Term first_;
  Findings findings_;
};

}  // namespace

Result<Findings> gather(const plan::ApprovedPlan& plan, const plan::PlanRunner& runner,
                        const Cancellation& cancellation) {
  return Gatherer(plan, runner, cancellation).findings();
}

bool asks_whether_any(const plan::Call& call) {
  return call.shape == plan::Shape::yes_no && call.measures.size() == 1 &&
         plan::is_measure<Aggregate>(call.measures[0]) &&
         call.having == std::vector<plan::Threshold>{{0, plan::Comparator::greater, Decimal{0}}};
}

bool has_no_rows(const plan::ApprovedPlan& plan, const Findings& findings) {
  if (!findings.emptiness) return false;
  // A metric's own filter may be what contradicts the question's.
  const auto is_plain_count = [](const plan::Input& input) {
    return plan::is_count(input.function()) &&
           (input.term.metric == nullptr || plan::is_always(input.term.aggregate.where));
  };
  return (findings.emptiness->time != nullptr && !asks_whether_any(plan.call())) || !plan.call().breakdowns.empty() ||
         !std::ranges::all_of(plan.expansion().inputs, is_plain_count);
}

}  // namespace crossfoot::answer
