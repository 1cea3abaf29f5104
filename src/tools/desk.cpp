#include "tools/desk.h"

#include <algorithm>

#include "tools/answer_json.h"
#include "tools/page_view.h"

namespace crossfoot::tools {
namespace {

using workflow::Status;
using workflow::Turn;

constexpr std::size_t most_brief_rows = 1000;

void abridge(Json& answer, std::size_t offset) {
  answer.erase("chart"), answer.erase("queries");
  if (answer.contains("model")) answer["model"].erase("sent");
  if (answer.contains("comparison")) abridge(answer["comparison"]["ai"], offset);
  if (answer.contains("exhibits")) {
    for (Json& exhibit : answer["exhibits"]) exhibit.erase("chart");
  }
  if (!answer.contains("result")) return;
  Json& result = answer["result"];
  const std::size_t count = result["rows"].size();
  const std::size_t first = std::min(offset, count);
  const std::size_t end = std::min(first + most_brief_rows, count);
  if (end - first == count) return;
  result["rows"] =
      Json::array_t(std::from_range, std::span(result["rows"].get_ref<Json::array_t&>()).subspan(first, end - first));
  // Claims and marks go on counting rows from the first of all.
  result.update({{"complete", false}, {"offset", first}, {"all_rows", count}});
  if (end < count) result["next_offset"] = end;
}

void add_view(Json& answer, const Turn& turn) {
  answer["question"] = turn.question;
  if (turn.status() == Status::answered) answer["view"] = page_view(turn);
  if (turn.rival) add_view(answer["comparison"]["ai"], *turn.rival);
}

}  // namespace

std::string Visit::view() const {
  // Not the data's fingerprint, which some roles do not have.
  return fmt("{} {} {}", session.reader().load, session.model().version, session.options().policy.show_personal);
}

Result<std::shared_ptr<const Kept>> Visit::kept(const char* name) const {
  return desk.answers.find(call.who.key(), text(name));
}

Result<std::shared_ptr<const Turn>> Visit::turn() const {
  const auto found = TRY(kept("handle"));
  if (!found->turn) return fail(ErrorCode::bad_call, "That handle is not of an answer.");
  if (found->view != view())
    return fail(ErrorCode::stale, "The data, or how it is read, has changed since that answer. Ask again.");
  return found->turn;
}

Result<std::shared_ptr<const Turn>> Visit::answered_turn() const {
  auto found = TRY(turn());
  if (found->status() != Status::answered) return fail(ErrorCode::bad_call, "That turn has no figures.");
  return found;
}

std::string Visit::keep(std::shared_ptr<const Turn> turn, workflow::Conversation::Thread thread,
                        Chat::Pending pending) const {
  return desk.answers.keep(call.who.key(),
                           std::make_shared<Kept>(std::move(turn), std::move(thread), std::move(pending), view()));
}

Json Visit::reply(Turn turn) const {
  workflow::Conversation conversation(session);
  conversation.go_on_from(turn);
  return reply(std::move(turn), conversation.thread());
}

Json Visit::reply(Turn turn, workflow::Conversation::Thread thread) const {
  const auto shared = std::make_shared<const Turn>(std::move(turn));
  return shown(*shared, keep(shared, std::move(thread), {shared->status() == Status::answered ? shared : nullptr}));
}

Json Visit::shown(const Turn& turn, const std::string& handle) const {
  Json answer = to_json(turn, session);
  const std::string detail = arguments.value("detail", arguments.contains("offset") ? "brief" : call.detail);
  if (detail == "brief") abridge(answer, arguments.value("offset", 0UZ));
  if (detail == "view") add_view(answer, turn);
  answer["handle"] = handle;
  return answer;
}

}  // namespace crossfoot::tools
