// The tools that ask, follow up and replay.
#include "tools/answer_json.h"
#include "tools/desk.h"
#include "tools/run_plan.h"
#include "tools/verify.h"
#include "workflow/drill.h"

namespace crossfoot::tools {
namespace {

using workflow::Conversation;
using workflow::Turn;

Result<std::shared_ptr<const Kept>> after(const Visit& visit) {
  return visit.arguments.contains("after") ? visit.kept("after") : std::make_shared<const Kept>();
}

Result<Json> ask(Visit& visit) {
  const auto before = TRY(after(visit));
  // Any other line keeps the reports.
  std::ignore = before->take_preview();
  Conversation conversation(visit.session, before->thread);
  Turn turn = conversation.ask(visit.text("question"), visit.call.cancellation);
  return visit.reply(std::move(turn), conversation.thread());
}

Result<Json> chat(Visit& visit) {
  const bool picks = visit.arguments.contains("option");
  if (picks == visit.arguments.contains("line")) return fail(ErrorCode::bad_call, "Give either a line or an option.");
  const auto before = TRY(after(visit));
  const std::size_t option = visit.arguments.value("option", 0UZ);
  if (picks && option >= before->thread.offered.size())
    return fail(ErrorCode::bad_call, "That answer has no such option.");
  // "Save it" must not keep old figures as those of new data.
  const bool is_current = before->view == visit.view();
  Chat chat(Conversation(visit.session, before->thread),
            {is_current ? before->pending.last : nullptr, before->take_preview(), before->pending.to_save});
  const auto turn = std::make_shared<const Turn>(
      TRY(picks ? chat.pick(option, visit.call.cancellation) : chat.say(visit.text("line"), visit.call.cancellation)));
  // An option may have had the source read again.
  visit.session = chat.session();
  return visit.shown(*turn, visit.keep(turn, chat.thread(), chat.pending()));
}

Result<Json> validate_plan(Visit& visit) {
  const workflow::Session& session = visit.session;
  const auto approved = vet_plan(visit.arguments["plan"], session);
  if (approved) {
    return Json{{"valid", true},
                {"digest", approved->digest()},
                {"text", session.reader().interpreter.reading(approved->plan()).value_or("The plan is valid.")}};
  }
  Json verdict = to_json(approved.error());
  verdict.erase("status");
  verdict["valid"] = false;
  return verdict;
}

Result<Json> run(Visit& visit) {
  const auto failed =
      visit.arguments.contains("repairs") ? std::optional(json_text(visit.arguments["repairs"])) : std::nullopt;
  return visit.reply(TRY(run_plan(json_text(visit.arguments["plan"]), visit.session, visit.call.cancellation, failed)));
}

Result<Json> drill(Visit& visit) {
  const auto turn = TRY(visit.answered_turn());
  return visit.reply(TRY(workflow::drill(std::get<workflow::Answered>(turn->outcome), visit.arguments["row"],
                                         visit.session, visit.call.cancellation)));
}

Result<Json> fetch_result(Visit& visit) { return visit.shown(*TRY(visit.turn()), visit.text("handle")); }

// Against the data as it is loaded: a receipt cannot have the source read in another way.
Result<Json> replay(Visit& visit) {
  if (visit.arguments.size() != 1) return fail(ErrorCode::bad_call, "Give either a handle or a receipt.");
  const Json receipt = visit.arguments.contains("receipt") ? visit.arguments["receipt"]
                                                           : to_json(*TRY(visit.answered_turn()), visit.session);
  return to_json(
      TRY(verify(json_text(receipt), visit.session.options(), visit.call.cancellation,
                 [&](workflow::SessionOptions options) { return visit.desk.source->session(std::move(options)); })));
}

}  // namespace

Handlers question_handlers() {
  return {{"ask", ask},      {"chat", chat},   {"validate_plan", validate_plan},
          {"run_plan", run}, {"drill", drill}, {"fetch_result", fetch_result},
          {"verify", replay}};
}

}  // namespace crossfoot::tools
