#include "workflow/steps.h"

#include <algorithm>
#include <random>

#include "answer/compose.h"
#include "catalog/personal_text.h"
#include "language/wording.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::workflow {
namespace {

std::string new_correlation_id() {
  thread_local std::random_device random;
  return fmt("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

// The defaults that follow from the plan and the source, whatever words asked for it.
Strings standing_assumptions(const plan::ApprovedPlan& plan) {
  const plan::Call& call = plan.call();
  const catalog::Model& model = plan.model();
  Strings assumptions;
  const auto add = [&](const std::string& assumption) {
    if (!std::ranges::contains(assumptions, assumption)) assumptions.push_back(assumption);
  };
  for (const plan::Aggregate* aggregate : plan::aggregates_of(call)) {
    std::ranges::for_each(model.entity(aggregate->entity).caveats, add);
    if (aggregate->function == plan::Function::stddev || aggregate->function == plan::Function::variance)
      add("the spread is that of a sample");
  }
  for (const plan::Condition& part : plan::conjuncts(call.where)) {
    const auto* negation = std::get_if<plan::Not>(&part.node);
    const plan::FieldRef* ref = negation == nullptr || std::holds_alternative<plan::IsMissing>(negation->part->node)
                                    ? nullptr
                                    : plan::tested_field(*negation->part);
    if (ref != nullptr && plan::field_of(model, call, *ref).nulls > 0)
      add(fmt("rows with no {} are kept", plan::field_of(model, call, *ref).name));
  }
  for (const plan::Breakdown& breakdown : call.breakdowns) {
    if (breakdown.by == decltype(breakdown.by)(plan::ByGrain{Grain::week})) add("weeks start on Monday");
  }
  const bool ranks_from_below = call.top && call.top->direction == plan::Direction::ascending;
  const bool looks_below = std::ranges::any_of(
      call.having, [](const plan::Threshold& threshold) { return threshold.comparator <= plan::Comparator::equal; });
  if (ranks_from_below || looks_below) {
    const auto roster = plan::roster_of(model, call);
    if (roster) add(fmt("{} with no matching rows count as 0", plural(model.entity(roster->entity).name)));
    if (!roster && !plan::is_always(call.where) && call.shape != plan::Shape::series)
      add("only groups with matching rows are compared");
  }
  return assumptions;
}

}  // namespace

const catalog::OpenChoice* open_choice_about(const catalog::Model& model, std::string_view id) {
  const auto is_about = [&](const auto& thing) { return thing.open && (thing.id == id || thing.open->subject == id); };
  if (const auto field = std::ranges::find_if(model.fields, is_about); field != model.fields.end())
    return &*field->open;
  const auto entity = std::ranges::find_if(model.entities, is_about);
  return entity != model.entities.end() ? &*entity->open : nullptr;
}

Steps::Steps(std::shared_ptr<const catalog::Model> model, catalog::Policy policy,
             const language::Interpreter& interpreter, const plan::PlanRunner& runner, const Cancellation& cancellation,
             Date today)
    : model_(std::move(model)),
      policy_(policy),
      interpreter_(interpreter),
      runner_(runner),
      cancellation_(cancellation),
      today_(today) {}

Turn Steps::ask(std::string_view question, Depth depth) && {
  language::Resolution resolution = interpreter_.resolve(question, today_);
  if (!resolution.plan) return stop(resolution);
  const auto approved = plan::approve(*resolution.plan, model_, policy_);
  return approved ? carry_out(*approved, std::move(resolution.assumptions), depth)
                  : stop(language::refusal_for(approved.error()));
}

Result<Turn> Steps::run(const plan::Plan& plan) && {
  const auto approved = plan::approve(plan, model_, policy_);
  if (approved) return carry_out(*approved, {}, Depth::answer);
  const language::Resolution refusal = language::refusal_for(approved.error());
  if (refusal.state == language::State::unresolved) return std::unexpected(approved.error());
  return stop(refusal);
}

Turn Steps::stop(const language::Resolution& resolution) {
  timing_.resolve_us = step_.lap();
  for (const std::string& question : resolution.options) options_.push_back({question, question});
  if (const catalog::OpenChoice* choice = open_choice_about(*model_, resolution.unsettled)) {
    for (const auto& [value, label] : choice->alternatives) options_.push_back({label, "", {{choice->subject, value}}});
  }
  return finish(Stopped{resolution.state,
                        policy_.show_personal ? resolution.message : catalog::masked(resolution.message),
                        resolution.spans});
}

Turn Steps::carry_out(const plan::ApprovedPlan& plan, Strings assumptions, Depth depth) {
  const auto reading = interpreter_.reading(plan.plan());
  Planned planned{plan, reading ? *reading : language::word_plan(plan.plan(), *model_, language::Style::qualified),
                  std::move(assumptions)};
  planned.assumptions.append_range(standing_assumptions(plan));
  timing_.resolve_us = step_.lap();
  if (depth == Depth::plan_only) {
    auto queries = runner_.compile(plan);
    timing_.compile_us = step_.lap();
    if (!queries) return finish(Degraded{std::move(planned), queries.error()});
    planned.queries = std::move(*queries);
    return finish(std::move(planned));
  }
  auto published = answer(planned);
  if (!published) return options_.clear(), finish(Degraded{std::move(planned), published.error()});
  return finish(Answered{std::move(planned), std::move(*published)});
}

Result<answer::Published> Steps::answer(Planned& planned) {
  const plan::ApprovedPlan& plan = planned.plan;
  const answer::Findings findings = TRY(answer::gather(plan, runner_, cancellation_));
  planned.queries = findings.evidence.queries;
  timing_.compile_us = findings.evidence.compile_us;
  timing_.execute_us = findings.evidence.execute_us;
  if (findings.voided)
    planned.assumptions.push_back(fmt("{} rows are included", listed(findings.voided->status->void_labels)));
  for (const plan::Call& call : findings.suggestions) {
    const auto suggested = plan.sibling(call);
    if (const auto question = suggested ? interpreter_.reading(suggested->plan()) : std::nullopt)
      options_.push_back({*question, *question});
  }

  step_.lap();
  const answer::FilterWords words = [&](const plan::Condition& filter) {
    return language::word_filter(plan.call(), filter, *model_);
  };
  auto published = answer::publish(answer::compose(plan, findings, words, today_), plan, findings, words);
  timing_.verify_us = step_.lap();
  return published;
}

Turn Steps::finish(decltype(Turn::outcome) outcome) {
  timing_.total_us = whole_.lap();
  return {std::move(outcome), std::move(options_), today_, timing_, new_correlation_id()};
}

}  // namespace crossfoot::workflow
