#include "cli/dialogue.h"

#include <algorithm>
#include <iostream>

#include "cli/line_editor.h"
#include "cli/views.h"
#include "tools/answer_json.h"
#include "tools/exports.h"
#include "tools/library.h"

namespace crossfoot::cli {

using workflow::Status;
using workflow::Turn;

Result<int> Dialogue::ask_once() {
  int status = TRY(say(join(arguments_.words, " ")));
  if (chat_.awaits_confirmation()) return say(LineEditor(console_.is_attended(), {}).read("> ").value_or(""));
  while (awaits_choice_ && arguments_.command == "ask") {
    std::cout << '\n';
    const auto line = LineEditor(true, {}).read("Which one? (a number, a few words, or Enter for none) ");
    if (!line || !chat_.picks(*line)) break;
    std::cout << '\n';
    status = TRY(say(*line));
  }
  return status;
}

Result<int> Dialogue::answer_lines() {
  const bool is_chat = arguments_.command == "chat";
  const bool is_typed = is_chat && console_.is_attended();
  const LineEditor editor(is_typed, session().options().folders.state);
  if (is_typed) std::cout << faint("Ask a question, or \"what can I ask?\". Ctrl-D ends the chat.") << '\n';
  int worst = answered;
  while (const auto line = editor.read("> ")) {
    if (!arguments_.json && trim(*line).empty() && !chat_.awaits_confirmation()) continue;
    const auto status = say(*line);
    worst = std::max(worst, status ? *status : console_.complain(status.error()));
    if (!arguments_.json) std::cout << '\n';
    if (interruption.requested() && !is_chat) return degraded;
  }
  return is_chat ? answered : worst;
}

Result<int> Dialogue::show(Turn turn, std::string_view question) {
  console_.progress().clear();
  awaits_choice_ = turn.status() == Status::clarify && console_.is_attended();
  // First, so that a failure leaves one document on standard output.
  const std::string export_notice = TRY(exported(turn));
  if (!arguments_.save_as.empty() && !awaits_choice_) turn.notices.push_back(TRY(saved(turn)));
  console_.print([&] { return tools::to_json(turn, session()); },
                 [&] { return view_turn(turn, session(), {arguments_.show_sql, arguments_.show_sent}, question); });
  if (!export_notice.empty()) std::cerr << (arguments_.json ? "" : "\n") << printable(export_notice) << '\n';
  if (turn.reported_status() == Status::degraded) return degraded;
  return std::holds_alternative<workflow::Stopped>(turn.outcome) ? not_answered : answered;
}

// The questions of a batch, and those that are only planned, each stand alone and store nothing.
Result<int> Dialogue::say(const std::string& line) {
  const bool only_plans = arguments_.command == "plan";
  const auto take = [&]() -> Result<Turn> {
    if (!only_plans && !arguments_.batch) return chat_.say(line, interruption);
    return session().ask(line, only_plans ? workflow::Depth::plan_only : workflow::Depth::answer, interruption);
  };
  return show(TRY(interruptibly(take)), line);
}

Result<std::string> Dialogue::exported(const Turn& turn) const {
  if (arguments_.export_file.empty()) return "";
  if (turn.status() != Status::answered)
    return fmt("Nothing was written to {}: there is no result.", arguments_.export_file);
  // Stopped halfway, it would leave its draft behind.
  return interruptibly([&] { return tools::export_answer(arguments_.export_file, turn, session()); });
}

Result<std::string> Dialogue::saved(const Turn& turn) const {
  if (turn.status() != Status::answered) return "Nothing was saved: there is no answer.";
  const Json report = TRY(tools::Library(session().caller()).save(turn, session(), arguments_.save_as));
  return report["text"].get<std::string>();
}

}  // namespace crossfoot::cli
