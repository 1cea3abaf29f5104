// The way through one turn: resolve, approve, run, compose, publish. Each step takes only what the one before gives.
#pragma once

#include "core/stopwatch.h"
#include "workflow/answers.h"
#include "workflow/session.h"

namespace crossfoot::workflow {

class Steps {
 public:
  Steps(std::shared_ptr<const catalog::Model> model, const SessionOptions& session_options,
        const language::Interpreter& interpreter, const plan::PlanRunner& runner, Answers* answers,
        const Cancellation& cancellation, Timestamp now);

  Turn ask(language::Resolution resolution, Depth depth) &&;
  Turn tell(std::string text, const Strings& questions = {}) &&;
  Turn decline(const Error& error) &&;
  // The database failed before there was a plan.
  Turn give_up(const Error& error) &&;
  Result<Turn> run(const plan::Plan& plan, Strings assumptions, plan::Drawing drawing) &&;

 private:
  Turn stop(const language::Resolution& resolution, std::optional<Error> error = {});
  Turn carry_out(const plan::ApprovedPlan& plan, Strings assumptions, Depth depth);
  Turn give(const Answers::Kept& kept, Strings assumptions);
  Result<answer::Published> answer(Planned& planned, const plan::ApprovedPlan& plan);
  Result<answer::Published> analyse(Planned& planned);
  Result<> add_caveats(Planned& planned, answer::Draft& draft, analysis::Ledger& ledger,
                       const plan::PlanRunner& runner);
  void add_options(const language::Resolution& resolution);
  void offer(const plan::Plan& plan);
  [[nodiscard]] answer::FilterWords filter_words(const plan::ApprovedPlan& plan) const;
  Turn finish(decltype(Turn::outcome) outcome);

  std::shared_ptr<const catalog::Model> model_;
  const SessionOptions& session_options_;
  catalog::Policy policy_;
  const language::Interpreter& interpreter_;
  const plan::PlanRunner& runner_;
  Answers* answers_;  // null where none are kept
  const Cancellation& cancellation_;
  Timestamp now_;
  plan::Drawing drawing_ = plan::Drawing::any;
  std::vector<Option> options_;
  Timing timing_;
  Stopwatch whole_;
  Stopwatch step_;
};

// Of this thread's turn. The words that were looked up may then have been misread.
std::optional<Error> failed_look_up();

// Of a field or an entity; null if it has none.
const catalog::OpenChoice* open_choice_about(const catalog::Model& model, std::string_view id);

}  // namespace crossfoot::workflow
