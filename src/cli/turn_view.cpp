#include <algorithm>
#include <ranges>

#include <nlohmann/json.hpp>
#include "cli/terminal.h"
#include "cli/views.h"
#include "tools/comparison.h"
#include "tools/spoken.h"

namespace crossfoot::cli {
namespace {

std::string sql_of(const std::vector<plan::Query>& queries) {
  std::string text;
  for (const auto& [purpose, sql, parameters, rollups] : queries) {
    text += "\n" + faint("-- " + purpose) + "\n";
    for (const std::string& rollup : rollups) text += faint("-- " + printable(rollup)) + "\n";
    for (const std::string_view line : split(sql, '\n')) text += printable(line) + "\n";
    for (std::size_t i = 0; i < parameters.size(); ++i)
      text += faint(fmt("-- ${} = {}", i + 1, printable(to_text(parameters[i])))) + "\n";
  }
  return text;
}

// The question, with the words at fault marked beneath it; nothing if that is all of it, or it is too long for a line.
std::string marked(std::string_view question, const std::vector<language::Span>& spans) {
  constexpr std::size_t longest = 76;
  std::string marks;
  for (const auto& [begin, end] : spans) {
    if (end > question.size() || end - begin + 1 >= trim(question).size() || display_width(question) > longest)
      return "";
    marks.resize(std::max(marks.size(), display_width(printable(question.substr(0, begin)))), ' ');
    marks.resize(std::max(marks.size(), display_width(printable(question.substr(0, end)))), '^');
  }
  return marks.empty() ? "" : fmt("  {}\n  {}\n", printable(question), bold(marks));
}

std::string options_of(const workflow::Turn& turn) {
  if (turn.options.empty()) return "";
  std::string text = turn.status() == workflow::Status::clarify    ? "\n"
                     : turn.status() == workflow::Status::answered ? "\nYou can also ask:\n"
                                                                   : "\nYou can ask:\n";
  for (const workflow::Option& option : turn.options) {
    std::string line = option.label;
    for (const auto& [subject, value] : option.settings) line += fmt("   --set {}={}", subject, value);
    text += wrapped(line, "     ", fmt("  {}. ", &option - turn.options.data() + 1));
  }
  return text;
}

std::string lines_of(std::string_view text, bool is_set = false) {
  std::string lines;
  for (const std::string_view line : split(text, '\n'))
    lines += is_set                        ? printable(line) + "\n"
             : line.starts_with("Report ") ? wrapped(line, "    ", "  ")
                                           : wrapped(line);
  return lines;
}

std::string outcome_of(const workflow::Turn& turn, bool show_sql, std::string_view question) {
  if (const auto* told = std::get_if<workflow::Told>(&turn.outcome)) return lines_of(told->text, told->is_set);
  if (const auto* stopped = std::get_if<workflow::Stopped>(&turn.outcome))
    return marked(question, stopped->spans) +
           (stopped->error ? wrapped(view_error(*stopped->error)) : lines_of(tools::spoken_text(turn)));
  const workflow::Planned& planned = *turn.planned();
  std::string text;
  if (turn.status() == workflow::Status::answered) {
    text = view_report(tools::spoken_report(turn), terminal_width());
  } else {
    text = bold(wrapped(capitalised(planned.reading))) + "\n" + wrapped(turn.text());
    if (!planned.assumptions.empty()) text += "\n" + view_assumptions(planned.assumptions);
  }
  return show_sql || turn.status() == workflow::Status::planned ? text + sql_of(planned.queries) : text;
}

std::string sent_of(const workflow::Turn& turn, bool shows_bodies) {
  const auto& attempts = turn.consultation.attempts;
  if (attempts.empty()) return shows_bodies ? faint(wrapped("Nothing was sent to a language model.")) : "";
  const provider::Spend spend = turn.consultation.spend();
  std::string text =
      faint(wrapped(fmt("{} to {}, {}, ${:.4f}. {}Trace {}.", counted(std::ssize(attempts), "request"),
                        attempts.back().model, counted(std::llround(spend.input_tokens + spend.output_tokens), "token"),
                        spend.usd, shows_bodies ? "" : "--sent shows each. ", turn.correlation_id.substr(0, 12)),
                    "         ", "Sent:    "));
  for (const provider::Attempt& attempt : shows_bodies ? std::span(attempts) : std::span<const provider::Attempt>())
    text += fmt("\n{}\n{}\n", faint(printable(fmt("-- {}: {} ({})", attempt.purpose, attempt.url, attempt.outcome))),
                printable(attempt.body));
  return text;
}

std::string bill_of(const workflow::Turn& turn) {
  if (!turn.bill || turn.bill->bytes == 0) return "";
  return faint(wrapped(fmt("{} MiB, about ${:.4f}.", with_thousands(fmt("{}", turn.bill->bytes >> 20)), turn.bill->usd),
                       "         ", "Billed:  "));
}

std::string side_of(const workflow::Turn& turn, Extras extras, std::string_view question) {
  std::string notices;
  for (const std::string& notice : turn.notices) notices += wrapped(notice);
  return notices + (notices.empty() ? "" : "\n") + outcome_of(turn, extras.sql, question) + sent_of(turn, extras.sent) +
         bill_of(turn);
}

}  // namespace

std::string view_error(const Error& error) {
  constexpr std::size_t most_shown = 12;
  std::string text = error.pointer.empty() || error.message.contains(error.pointer)
                         ? error.message
                         : fmt("{} (at {})", error.message, error.pointer);
  if (error.allowed.empty() || error.code == ErrorCode::bad_call) return text;
  return fmt("{} Allowed: {}{}.", text, join({std::from_range, error.allowed | std::views::take(most_shown)}, ", "),
             error.allowed.size() > most_shown ? ", and more (see --json)" : "");
}

std::string view_turn(const workflow::Turn& turn, const workflow::Session& session, Extras extras,
                      std::string_view question) {
  std::string own = side_of(turn, extras, question) + options_of(turn);
  if (!turn.rival) return own;
  const auto heading = [](std::string_view title) { return bold(fmt("── {} ──", title)) + "\n"; };
  return fmt("{}{}\n{}{}\n{}{}", heading("Governed"), own, heading("AI"), side_of(*turn.rival, extras, question),
             heading("Differences"), lines_of(join(tools::differences_of(turn, session)["text"], "\n")));
}

std::string view_verification(const tools::Verification& verification) {
  constexpr std::string_view compared =
      "The plan, the SQL, every cell and every claim came out the same on this data. Assumptions, options and SQL over "
      "a rollup are not compared.";
  if (verification.problems.empty()) return wrapped(fmt("Verified: {}. {}", verification.reading, compared));
  std::string text = "Not verified.\n";
  for (const std::string& problem : verification.problems) text += wrapped(problem, "    ", "  - ");
  return text;
}

}  // namespace crossfoot::cli
