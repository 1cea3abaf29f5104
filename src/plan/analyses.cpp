#include "plan/analyses.h"

#include <algorithm>

#include "plan/cadence.h"
#include "plan/frames.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

auto* contrast_in(auto& plan) {
  using Pointer = decltype(&*std::get<Test>(plan.analysis->node).contrast);
  if (!plan.analysis) return Pointer();
  return match(plan.analysis->node, [](auto& node) -> Pointer {
    if constexpr (requires { node.contrast; }) return node.contrast ? &*node.contrast : nullptr;
    return nullptr;
  });
}

}  // namespace

const Contrast* contrast_of(const Plan& plan) { return contrast_in(plan); }
Contrast* contrast_of(Plan& plan) { return contrast_in(plan); }

std::string_view method_words(Method method) {
  constexpr auto words = std::to_array<std::string_view>(
      {"Welch's t-test", "paired t-test", "two-proportion test", "chi-square test", "Fisher's exact test", "ANOVA",
       "Mann-Whitney test", "Kruskal-Wallis test", "Pearson correlation", "Spearman correlation", "linear regression",
       "normality test", "trend test", "seasonality test"});
  return words.at(static_cast<std::size_t>(method));
}

const InPeriod* only_period(const Condition& where) {
  const auto is_period = [](const Condition& part) { return std::holds_alternative<InPeriod>(part.node); };
  const auto parts = conjuncts(where);
  return std::ranges::count_if(parts, is_period) == 1
             ? &std::get<InPeriod>(std::ranges::find_if(parts, is_period)->node)
             : nullptr;
}

Condition without_periods(const Condition& where) {
  Condition others;
  for (const Condition& part : conjuncts(where)) {
    if (!std::holds_alternative<InPeriod>(part.node)) others = all_of(std::move(others), part);
  }
  return others;
}

catalog::Length length_of(const InPeriod& period, const catalog::Calendar& calendar) {
  for (const Grain grain : {Grain::year, Grain::quarter, Grain::month, Grain::week}) {
    for (const bool fiscal : {false, true}) {
      const catalog::TimeUnit unit{grain, fiscal};
      if ((fiscal && (!calendar.fiscal || grain == Grain::week)) ||
          calendar.start_of(*period.from, unit) != period.from ||
          calendar.start_of(*period.until, unit) != period.until)
        continue;
      int count = 1;
      while (calendar.plus(*period.from, count, unit) < period.until) ++count;
      return {count, unit};
    }
  }
  return {period.until->days - period.from->days, {Grain::day}};
}

Result<std::pair<InPeriod, InPeriod>> against_earlier(const Call& call, catalog::Length back,
                                                      const catalog::Model& model, Date today) {
  Term term = terms_of(call, model).front();
  term.moves.clear();
  term.snapshot.reset();
  const Frame frame = TRY(frame_of(model, {.measures = call.measures, .where = call.where}, term,
                                   {{catalog::Move::Kind::shift, back}}, today));
  InPeriod later = *only_period(call.where);
  if (frame.slots.empty()) {
    // The data has nothing there, which the answer will say.
    const auto moved = [&](Date day) { return model.calendar.plus(day, -back.count, back.unit); };
    return std::pair(later, InPeriod{later.field, later.from.transform(moved), later.until.transform(moved)});
  }
  InPeriod earlier{later.field, frame.slots.front().from, frame.slots.front().until};
  if (!frame.stops_on) return std::pair(later, earlier);
  // A ledger's row for the first of a month is all of that month.
  const catalog::TimeUnit cadence{cadence_of(model, call, later.field)};
  const auto end_of = [&](Date day) {
    return cadence.grain < Grain::month ? day.plus(1, Grain::day)
                                        : model.calendar.plus(model.calendar.start_of(day, cadence), 1, cadence);
  };
  later.until = end_of(*frame.stops_on);
  earlier.until = end_of(earlier.until->plus(-1, Grain::day));
  return std::pair(later, earlier);
}

bool looks_at_the_day(const Plan& plan, const catalog::Model& model, Date day) {
  if (!plan.analysis) return false;
  const Call& call = plan.calls.back();
  const Test* test = analysis_of<Test>(plan);
  const Contrast* contrast = contrast_of(plan);
  const auto is_unfinished = [&](const Condition& side) {
    return only_period(side) != nullptr && only_period(side)->until > day;
  };
  return analysis_of<Briefing>(plan) != nullptr || (test != nullptr && test->method >= Method::trend) ||
         std::ranges::any_of(call.breakdowns, is_by_date) ||
         std::ranges::any_of(terms_of(call, model), &Term::is_moved) ||
         (contrast != nullptr && (is_unfinished(contrast->subject) || is_unfinished(contrast->base)));
}

double passes_of(const Plan& plan) {
  if (!plan.analysis) return 1;
  constexpr double search = max_dimensions_searched;
  const auto measures = static_cast<double>(plan.calls.back().measures.size());
  return match(
      plan.analysis->node, [&](const Test&) { return 2 + measures * (measures - 1) / 2; },
      [](const Drivers&) { return search; }, [&](const Profile& profile) { return profile.field ? 4 : search; },
      [](const Outliers&) { return 3.0; }, [](const Anomalies&) { return search; }, [](const Forecast&) { return 2.0; },
      [](const Briefing&) { return 4 * search; });
}

}  // namespace crossfoot::plan
