#include "workflow/drill.h"

#include <algorithm>
#include <ranges>

#include "catalog/personal_text.h"
#include "plan/terms.h"
#include "plan/walk.h"

namespace crossfoot::workflow {
namespace {

using catalog::Field;
using plan::Breakdown;
using plan::Condition;

constexpr std::int64_t most_groups = 200;
constexpr std::size_t most_ways = 4;

std::optional<Condition> filter_for(const Breakdown& breakdown, const Value& label, const catalog::Model& model) {
  using Filter = std::optional<Condition>;
  const plan::FieldRef& field = breakdown.field;
  if (is_null(label)) return Condition{plan::IsMissing{field}};
  return match(
      breakdown.by,
      [&](const plan::ByValue& by) {
        return by.pseudonymous || to_text(label).contains(catalog::mask) ? Filter()
                                                                         : Condition{plan::InSet{field, {label}}};
      },
      [&](const plan::ByGrain& by) {
        return as_date(label).transform([&](Date first) {
          return Condition{plan::InPeriod{field, first, model.calendar.plus(first, 1, {by.grain, by.fiscal})}};
        });
      },
      [](const plan::ByPart&) { return Filter(); },
      [&](const plan::ByBin& by) {
        // A floating-point edge is not exactly where the database drew it.
        const Field* binned = model.find_field(field.id);
        if (binned == nullptr || binned->type == catalog::Type::real) return Filter();
        return Filter(plan::all_of({plan::Compare{field, plan::Comparator::at_least, label}},
                                   {plan::Compare{field, plan::Comparator::less, add(label, by.width)}}));
      });
}

plan::Measure without_windows(const plan::Measure& measure) {
  const auto* window = std::get_if<plan::Windowed>(&measure.node);
  return window != nullptr ? without_windows(*window->of) : plan::with_parts(measure, without_windows);
}

bool is_fixed(const Field& field, const Condition& where) {
  return std::ranges::any_of(plan::conjuncts(where), [&](const Condition& part) {
    const auto* set = std::get_if<plan::InSet>(&part.node);
    return (set != nullptr ? set->values.size() == 1 : std::holds_alternative<plan::IsMissing>(part.node)) &&
           plan::tested_field(part)->id == field.id;
  });
}

// Months differ in length, so their days would not add up to the figure.
bool looks_back(const plan::Call& call, const catalog::Model& model) {
  const auto has_shift = [](const plan::Measure& measure) {
    return plan::has_node(measure, plan::is_measure<plan::Shifted>);
  };
  const auto is_shifted = [](const plan::Term& term) {
    return std::ranges::contains(term.moves, catalog::Move::Kind::shift, &catalog::Move::kind);
  };
  return std::ranges::any_of(call.measures, has_shift) || std::ranges::any_of(plan::terms_of(call, model), is_shifted);
}

// Likeliest first: a finer grain, or a finer label of the same things; then time; then the other labels.
std::vector<Breakdown> ways_to_split(const plan::Call& before, const plan::Call& within, const catalog::Model& model) {
  std::vector<Breakdown> ways;
  const auto timed = std::ranges::find_if(before.breakdowns, plan::is_by<plan::ByGrain>);
  if (timed != before.breakdowns.end()) {
    const auto [grain, fiscal] = std::get<plan::ByGrain>(timed->by);
    const Grain finer = grain == Grain::year ? Grain::quarter : grain == Grain::quarter ? Grain::month : Grain::day;
    if (grain != Grain::day && (finer != Grain::day || !looks_back(within, model)))
      ways.push_back({timed->field, plan::ByGrain{finer, fiscal && finer != Grain::day}});
  }
  std::vector<const Field*> labels;
  for (const Field& field : model.fields) {
    const bool is_label = field.role == catalog::Role::dimension && !field.hidden && !field.has_copy &&
                          field.void_labels.empty() && field.distinct > 1 && field.distinct <= most_groups;
    if (is_label && !is_fixed(field, within.where)) labels.push_back(&field);
  }
  const Field* clicked = model.find_field(before.breakdowns.back().field.id);
  const auto is_finer = [&](const Field* field) {
    return clicked != nullptr && field->entity == clicked->entity && field->distinct > clicked->distinct;
  };
  const auto others = std::ranges::stable_partition(labels, is_finer);
  std::ranges::stable_sort(labels.begin(), others.begin(), {}, &Field::distinct);
  const auto by_value = std::views::transform([](const Field* field) { return Breakdown{{field->id}}; });
  ways.append_range(std::ranges::subrange(labels.begin(), others.begin()) | by_value);
  const Field* time = plan::event_time(model, plan::terms_of(within, model).front());
  if (time != nullptr && timed == before.breakdowns.end()) ways.push_back({{time->id}, plan::ByGrain{Grain::month}});
  ways.append_range(others | by_value);
  return ways;
}

}  // namespace

std::optional<Condition> group_filter(const Answered& answered, std::size_t row) {
  const plan::ApprovedPlan& approved = answered.planned.plan;
  const plan::Call& call = approved.call();
  if (approved.plan().analysis || call.breakdowns.empty() || call.measures.empty() ||
      row >= answered.answer->rows.size() ||
      (call.shape != plan::Shape::breakdown && call.shape != plan::Shape::series))
    return std::nullopt;
  Condition all;
  for (const auto& [breakdown, label] : std::views::zip(call.breakdowns, answered.answer->rows[row])) {
    const auto filter = filter_for(breakdown, label, approved.model());
    if (!filter) return std::nullopt;
    all = plan::all_of(all, *filter);
  }
  return all;
}

Result<Turn> drill(const Answered& answered, std::size_t row, const Session& session,
                   const Cancellation& cancellation) {
  const auto filter = group_filter(answered, row);
  if (!filter) return fail(ErrorCode::unsupported, "That row cannot be drilled into.");
  const plan::Call& before = answered.planned.plan.call();
  plan::Plan plan = answered.planned.plan.plan();
  plan::Call& call = plan.calls.back() = {.id = before.id, .where = plan::all_of(before.where, *filter)};
  for (const plan::Measure& measure : before.measures | std::views::transform(without_windows)) {
    if (!std::ranges::contains(call.measures, measure)) call.measures.push_back(measure);
  }
  std::vector<plan::Plan> plans;
  for (const Breakdown& way : ways_to_split(before, call, session.model())) {
    call.breakdowns = {way};
    call.shape = plan::is_by<plan::ByGrain>(way) ? plan::Shape::series : plan::Shape::breakdown;
    if (const auto approved = session.vet(plan)) plans.push_back(approved->plan());
    if (plans.size() == most_ways) break;
  }
  if (plans.empty()) return fail(ErrorCode::unsupported, "There is nothing further to split that row by.");
  Turn turn = TRY(session.run(plans.front(), cancellation));
  for (const plan::Plan& other : plans | std::views::drop(1)) {
    if (const auto question = session.reader().interpreter.reading(other))
      turn.options.push_back({*question, *question});
  }
  return turn;
}

}  // namespace crossfoot::workflow
