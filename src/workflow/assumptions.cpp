#include "workflow/assumptions.h"

#include <algorithm>

#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::workflow {
namespace {

class Assumptions {
 public:
  explicit Assumptions(const plan::ApprovedPlan& plan)
      : call_(plan.call()), model_(plan.model()), inputs_(plan.expansion().inputs), all_(plan.narrowings()) {}

  Strings list() && {
    if (!model_.viewer.rows.empty()) add(fmt("only the rows that the role {} may see are counted", model_.viewer.name));
    of_measures();
    of_moves();
    of_filter();
    of_breakdowns();
    of_ranking();
    return std::move(all_);
  }

 private:
  void add(const std::string& assumption) {
    if (!std::ranges::contains(all_, assumption)) all_.push_back(assumption);
  }

  void of_measures() {
    for (const plan::Term& term : plan::terms_of(call_, model_)) {
      for (const std::string& caveat : model_.entity(term.aggregate.entity).caveats) add(caveat);
      if (term.aggregate.function >= plan::Function::stddev) add("the spread is that of a sample");
      if (term.metric == nullptr || term.metric->description.empty()) continue;
      std::string_view meaning = trim(term.metric->description);
      if (meaning.ends_with('.')) meaning.remove_suffix(1);
      add(fmt("{}: {}", term.metric->name, meaning));
    }
    if (std::ranges::any_of(call_.measures, [](const plan::Measure& measure) {
          return plan::has_node(measure, plan::is_measure<plan::Nested>);
        }))
      add("only inner groups that have rows count");
  }

  void of_moves() {
    for (const plan::Input& input : inputs_) {
      if (input.term.snapshot && !call_.breakdowns.empty() && call_.shape != plan::Shape::series)
        add("a group with no row at that time has no figure, and is not ranked");
      if (!input.frame || input.frame->breakdown || input.frame->slots.empty() ||
          (!input.frame->is_shifted && input.term.snapshot))
        continue;
      const auto [bucket, from, until] = input.frame->slots.front();
      const std::string last = until.plus(-1, Grain::day).spoken();
      add(fmt("{} is {}", input.frame->is_shifted ? "the earlier period" : "the span counted",
              from == plan::first_date ? "up to " + last : fmt("{} to {}", from.spoken(), last)));
    }
  }

  void of_time(const plan::FieldRef& ref) {
    if (model_.calendar.stores_utc && plan::field_of(model_, call_, ref).type == catalog::Type::timestamp)
      add("time is that of " + model_.calendar.zone_name);
  }

  void note_calendar_years() {
    if (model_.calendar.fiscal) add("a quarter or a year is named by the calendar unless it says FY");
  }

  void of_filter() {
    for (const plan::Condition& part : plan::conjuncts(call_.where)) {
      if (const auto* period = std::get_if<plan::InPeriod>(&part.node)) {
        of_time(period->field);
        const auto starts = [&](std::optional<Date> bound, bool fiscal) {
          return !bound || model_.calendar.start_of(*bound, {Grain::quarter, fiscal}) == *bound;
        };
        if (starts(period->from, false) && starts(period->until, false)) note_calendar_years();
      }
      const auto* negation = std::get_if<plan::Not>(&part.node);
      const plan::FieldRef* ref = negation == nullptr || std::holds_alternative<plan::IsMissing>(negation->part->node)
                                      ? nullptr
                                      : plan::tested_field(*negation->part);
      if (ref != nullptr && plan::field_of(model_, call_, *ref).nulls > 0)
        add(fmt("rows with no {} are kept", plan::field_of(model_, call_, *ref).name));
    }
  }

  void of_breakdowns() {
    for (const plan::Breakdown& breakdown : call_.breakdowns) {
      of_time(breakdown.field);
      const auto* by = std::get_if<plan::ByGrain>(&breakdown.by);
      if (by != nullptr && by->grain == Grain::week)
        add(fmt("weeks start on {}", weekday_names.at(model_.calendar.week_start - 1)));
      if (by != nullptr && by->grain >= Grain::quarter && !by->fiscal) note_calendar_years();
    }
  }

  void of_ranking() {
    const bool ranks_from_below = call_.top && call_.top->direction == plan::Direction::ascending;
    const bool looks_below = std::ranges::any_of(
        call_.having, [](const plan::Threshold& threshold) { return threshold.comparator <= plan::Comparator::equal; });
    if ((!ranks_from_below && !looks_below) || call_.shape > plan::Shape::series) return;
    const auto roster = plan::roster_of(model_, call_);
    if (roster && std::ranges::any_of(inputs_, &plan::Input::starts_at_zero))
      add(fmt("{} with no matching rows count as 0", plural(model_.entity(roster->entity).name)));
    if (!roster && !plan::is_always(call_.where) && call_.shape != plan::Shape::series)
      add("only groups with matching rows are compared");
  }

  const plan::Call& call_;
  const catalog::Model& model_;
  const std::vector<plan::Input>& inputs_;
  Strings all_;
};

}  // namespace

Strings standing_assumptions(const plan::ApprovedPlan& plan) { return Assumptions(plan).list(); }

}  // namespace crossfoot::workflow
