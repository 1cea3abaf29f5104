#include "workflow/steps.h"

#include <algorithm>

#include "answer/compose.h"
#include "backend/tab.h"
#include "catalog/personal_text.h"
#include "core/secret.h"
#include "ingest/warehouse_load.h"
#include "language/lifts.h"
#include "language/wording.h"
#include "plan/analyses.h"
#include "workflow/assumptions.h"

namespace crossfoot::workflow {

const catalog::OpenChoice* open_choice_about(const catalog::Model& model, std::string_view id) {
  const auto is_about = [&](const auto& thing) { return thing.open && (thing.id == id || thing.open->subject == id); };
  if (const auto field = std::ranges::find_if(model.fields, is_about); field != model.fields.end())
    return &*field->open;
  const auto entity = std::ranges::find_if(model.entities, is_about);
  return entity != model.entities.end() ? &*entity->open : nullptr;
}

std::optional<Error> failed_look_up() {
  const backend::Tab* tab = backend::Tab::current();
  return tab != nullptr ? tab->failed_look_up : std::nullopt;
}

Steps::Steps(std::shared_ptr<const catalog::Model> model, const SessionOptions& session_options,
             const language::Interpreter& interpreter, const plan::PlanRunner& runner, Answers* answers,
             const Cancellation& cancellation, Timestamp now)
    : model_(std::move(model)),
      session_options_(session_options),
      policy_(session_options.policy),
      interpreter_(interpreter),
      runner_(runner),
      answers_(answers),
      cancellation_(cancellation),
      now_(now) {}

Turn Steps::tell(std::string text, const Strings& questions) && {
  for (const std::string& question : questions) options_.push_back({question, question});
  timing_.resolve_us = step_.lap();
  return finish(Told{std::move(text)});
}

Turn Steps::decline(const Error& error) && { return stop(language::refusal_for(error)); }

Turn Steps::give_up(const Error& error) && {
  return finish(
      Stopped{.state = language::State::unresolved, .message = error.message, .error = error, .is_outage = true});
}

Turn Steps::ask(language::Resolution resolution, Depth depth) && {
  if (const auto failure = failed_look_up()) return std::move(*this).give_up(*failure);
  if (!resolution.plan) return stop(resolution);
  drawing_ = resolution.drawing;
  const auto approved = plan::approve(*resolution.plan, model_, policy_, now_);
  if (!approved)
    return stop(language::refusal_for(approved.error()),
                approved.error().code == ErrorCode::stale ? std::optional(approved.error()) : std::nullopt);
  // The readings that a model passed over.
  add_options(resolution);
  return carry_out(*approved, std::move(resolution.assumptions), depth);
}

Result<Turn> Steps::run(const plan::Plan& plan, Strings assumptions, plan::Drawing drawing) && {
  drawing_ = drawing;
  const auto approved = plan::approve(plan, model_, policy_, now_);
  if (approved) return carry_out(*approved, std::move(assumptions), Depth::answer);
  const language::Resolution refusal = language::refusal_for(approved.error());
  if (refusal.state == language::State::unresolved) return std::unexpected(approved.error());
  return stop(refusal, approved.error());
}

void Steps::add_options(const language::Resolution& resolution) {
  for (const language::Offer& offer : resolution.options)
    options_.push_back({offer.meaning.empty() ? offer.question : fmt("{}: {}", offer.question, offer.meaning),
                        offer.question,
                        {},
                        offer.senses});
}

Turn Steps::stop(const language::Resolution& resolution, std::optional<Error> error) {
  timing_.resolve_us = step_.lap();
  add_options(resolution);
  if (const catalog::OpenChoice* choice = open_choice_about(*model_, resolution.unsettled)) {
    if (choice->kind == ingest::unprofiled_kind)
      return std::move(*this).give_up({ErrorCode::warehouse_unavailable, choice->question, choice->subject});
    for (const auto& [value, label] : choice->alternatives) options_.push_back({label, "", {{choice->subject, value}}});
  }
  return finish(Stopped{resolution.state,
                        policy_.show_personal ? resolution.message : catalog::masked(resolution.message),
                        resolution.spans, std::move(error), resolution.is_personal});
}

Turn Steps::carry_out(const plan::ApprovedPlan& plan, Strings assumptions, Depth depth) {
  if (const auto kept =
          answers_ != nullptr && depth == Depth::answer ? answers_->find(plan, now_.date(), drawing_) : nullptr) {
    timing_.resolve_us = step_.lap();
    Turn turn = give(*kept, std::move(assumptions));
    turn.is_from_cache = true;
    return turn;
  }
  const auto started = std::chrono::steady_clock::now();
  const auto reading = interpreter_.reading(plan.plan());
  Planned planned{plan, reading ? *reading : language::word_plan(plan.plan(), *model_, language::Style::qualified),
                  standing_assumptions(plan)};
  const auto with_assumptions = [&] {
    return planned.assumptions.insert_range(planned.assumptions.begin(), assumptions), std::move(planned);
  };
  timing_.resolve_us = step_.lap();
  if (depth == Depth::plan_only) {
    // The statements of an analysis depend on what the earlier ones find.
    auto queries = plan.plan().analysis ? std::vector<plan::Query>() : runner_.compile(plan);
    timing_.compile_us = step_.lap();
    if (!queries) return finish(Degraded{with_assumptions(), queries.error()});
    planned.queries = std::move(*queries);
    return finish(with_assumptions());
  }
  announce(session_options_, Stage::running, planned.reading);
  std::vector<Option> rivals = std::exchange(options_, {});
  auto published = plan.plan().analysis ? analyse(planned) : answer(planned, plan);
  const bool is_refused = !published && plan.plan().analysis && published.error().code < ErrorCode::guard_refused;
  if (is_refused) return options_.clear(), stop(language::refusal_for(published.error()));
  if (!published) return options_.clear(), finish(Degraded{with_assumptions(), published.error()});
  Answers::Kept kept{{std::move(planned), std::move(*published)}, std::exchange(options_, std::move(rivals)), started};
  Turn turn = give(kept, std::move(assumptions));
  if (answers_ != nullptr) answers_->keep(std::move(kept), now_.date(), drawing_);
  return turn;
}

Turn Steps::give(const Answers::Kept& kept, Strings assumptions) {
  Answered answered = kept.answered;
  assumptions.append_range(answered.planned.assumptions);
  answered.planned.assumptions = std::move(assumptions);
  options_.append_range(kept.options);
  return finish(std::move(answered));
}

void Steps::offer(const plan::Plan& plan) {
  const auto normal = plan::check(plan, *model_, policy_);
  if (const auto question = normal ? interpreter_.reading(*normal) : std::nullopt)
    options_.push_back({*question, *question});
}

answer::FilterWords Steps::filter_words(const plan::ApprovedPlan& plan) const {
  return [&](const plan::Condition& filter) { return language::word_filter(plan.plan(), filter, *model_); };
}

Result<answer::Published> Steps::answer(Planned& planned, const plan::ApprovedPlan& plan) {
  const answer::Findings findings = TRY(answer::gather(plan, runner_, cancellation_));
  planned.queries = findings.evidence.queries;
  timing_.compile_us = findings.evidence.compile_us;
  timing_.execute_us = findings.evidence.execute_us;
  if (findings.voided)
    planned.assumptions.push_back(fmt("{} rows are included", listed(findings.voided->status->void_labels)));
  const plan::InPeriod* period = plan::only_period(plan.call().where);
  if (findings.emptiness && findings.emptiness->time != nullptr && period != nullptr && period->from > now_.date()) {
    if (const auto forecast = language::forecast_of(plan.call(), *model_, now_.date())) offer(*forecast);
  }
  for (const plan::Call& call : findings.suggestions) {
    if (const auto suggested = plan.sibling(call)) offer(suggested->plan());
  }

  announce(session_options_, Stage::checking);
  step_.lap();
  const answer::FilterWords words = filter_words(plan);
  answer::Draft draft = answer::compose(plan, findings, words, now_.date());
  draft.title = capitalised(planned.reading);
  draft.drawing = drawing_;
  auto published = answer::publish(std::move(draft), plan, findings, words);
  timing_.verify_us = step_.lap();
  return published;
}

Turn Steps::finish(decltype(Turn::outcome) outcome) {
  timing_.total_us = whole_.lap();
  return {std::move(outcome), std::move(options_), now_.date(), timing_,
          session_options_.correlation_id.empty() ? random_hex(16) : session_options_.correlation_id};
}

}  // namespace crossfoot::workflow
