// The steps of a turn whose plan has an analysis.
#include <algorithm>

#include "analysis/analysis.h"
#include "analysis/dimensions.h"
#include "answer/compose.h"
#include "answer/narrate.h"
#include "answer/narrator.h"
#include "plan/analyses.h"
#include "plan/walk.h"
#include "workflow/steps.h"

namespace crossfoot::workflow {
namespace {

// The parts of one analysis often want the same figure. For one thread.
class RunsOnce final : public plan::PlanRunner {
 public:
  explicit RunsOnce(const plan::PlanRunner& runner) : runner_(runner) {}

  [[nodiscard]] Result<std::vector<plan::Query>> compile(const plan::ApprovedPlan& plan) const override {
    return runner_.compile(plan);
  }

  [[nodiscard]] Result<plan::Evidence> run_beside(const plan::ApprovedPlan& plan, const plan::ApprovedPlan* aside,
                                                  const Cancellation& cancellation) const override {
    if (aside != nullptr) return runner_.run_beside(plan, aside, cancellation);
    for (const auto& [earlier, evidence] : ran_) {
      if (earlier == plan.plan())
        return plan::Evidence{evidence.groups, evidence.remainder, evidence.controls, {}, evidence.supports};
    }
    return ran_.emplace_back(plan.plan(), TRY(runner_.run(plan, cancellation))).second;
  }

  [[nodiscard]] Result<plan::Samples> sample(std::span<const plan::Sampling> samplings,
                                             const Cancellation& cancellation) const override {
    return runner_.sample(samplings, cancellation);
  }

 private:
  const plan::PlanRunner& runner_;
  mutable std::vector<std::pair<plan::Plan, plan::Evidence>> ran_;
};

// Whether it follows, into the last month, a rate of rows that are cancelled or returned some time after they are made.
bool may_be_unsettled(const plan::ApprovedPlan& approved, Date today) {
  const plan::Plan& plan = approved.plan();
  const plan::Contrast* contrast = plan::contrast_of(plan);
  const plan::InPeriod* period = plan::only_period(contrast != nullptr ? contrast->subject : approved.call().where);
  const bool is_recent = period != nullptr ? !period->until || period->until > today.plus(-14, Grain::day)
                                           : approved.call().shape == plan::Shape::series;
  return is_recent && std::ranges::any_of(approved.call().measures, [&](const plan::Measure& measure) {
           const std::vector<plan::Term> terms = plan::terms_of(measure, approved.model());
           const auto is_status = [&](const std::string& id) {
             return !approved.model().field(id).void_labels.empty();
           };
           return terms.size() > 1 &&
                  std::ranges::all_of(terms,
                                      [](const plan::Term& term) { return plan::is_count(term.aggregate.function); }) &&
                  std::ranges::any_of(analysis::fields_measured(approved.model(), terms), is_status);
         });
}

}  // namespace

// What an ordinary answer would say about the same rows holds for an analysis of them too.
Result<> Steps::add_caveats(Planned& planned, answer::Draft& draft, analysis::Ledger& ledger,
                            const plan::PlanRunner& runner) {
  const plan::Plan& plan = planned.plan.plan();
  plan::Call rows{.measures = plan.calls.back().measures, .where = plan.calls.back().where};
  if (plan::analysis_of<plan::Forecast>(plan) != nullptr) rows.where = plan::without_periods(rows.where);
  if (const plan::Contrast* contrast = plan::contrast_of(plan))
    rows.where = plan::all_of(rows.where, {plan::AnyOf{{contrast->subject, contrast->base}}});
  const auto* profile = plan::analysis_of<plan::Profile>(plan);
  const auto* outliers = plan::analysis_of<plan::Outliers>(plan);
  if (const auto field = profile != nullptr    ? profile->field
                         : outliers != nullptr ? std::optional(outliers->field)
                                               : std::nullopt)
    rows.measures.push_back({plan::Aggregate{plan::Function::count, model_->field(field->id).entity, field}});
  const auto whole = planned.plan.sibling(rows);
  if (!whole) return {};
  const answer::Findings findings = TRY(answer::gather(*whole, runner, cancellation_));
  ledger.take_queries(findings.evidence, "the rows analysed");
  ledger.entries.emplace_back(*whole, findings.evidence);
  if (findings.voided)
    planned.assumptions.push_back(fmt("{} rows are included", listed(findings.voided->status->void_labels)));
  if (may_be_unsettled(planned.plan, now_.date()))
    answer::Narrator(draft).note(
        "recent rows may not have reached their final status, so the latest figures can still change.");
  answer::add_caveats(draft, *whole, findings, now_.date());
  return {};
}

Result<answer::Published> Steps::analyse(Planned& planned) {
  const RunsOnce runner(runner_);
  auto [outcome, ledger] = TRY(analysis::analyse(planned.plan, runner, cancellation_));
  if (const auto* nothing = std::get_if<analysis::NoRows>(&outcome))
    return answer(planned, TRY(planned.plan.sibling(nothing->call)));
  announce(session_options_, Stage::checking);
  auto [draft, suggestions] = answer::narrate(planned.plan, outcome, filter_words(planned.plan));
  draft.title = capitalised(planned.reading);
  draft.drawing = drawing_;
  for (answer::Exhibit& exhibit : draft.exhibits) {
    if (exhibit.title.empty()) exhibit.title = draft.title;
  }
  TRY(add_caveats(planned, draft, ledger, runner));
  planned.queries = ledger.queries;
  timing_.compile_us = ledger.compile_us;
  timing_.execute_us = ledger.execute_us;
  for (const plan::Plan& suggestion : suggestions) offer(suggestion);
  step_.lap();
  auto published = answer::publish(std::move(draft), ledger);
  timing_.verify_us = step_.lap();
  return published;
}

}  // namespace crossfoot::workflow
