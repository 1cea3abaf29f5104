#include "tools/chat.h"

#include <utility>

#include "language/remarks.h"
#include "store/manners.h"
#include "tools/curation.h"
#include "tools/library.h"

namespace crossfoot::tools {
namespace {

using language::match_remark;
using workflow::Status;
using workflow::Turn;

struct Preference {
  const char* name;
  const char* value;
  const char* promise;
};

constexpr auto preferences =
    std::to_array<Preference>({{"layout", "bullets", "From now on you get bullets. \"I prefer tables\" undoes that."},
                               {"layout", "tables", "From now on you get tables."},
                               {"detail", "brief",
                                "From now on you get the answer and its caveats, with no further findings. \"I prefer "
                                "full answers\" undoes that."},
                               {"detail", "full", "From now on you get full answers."}});

}  // namespace

Result<Turn> Chat::say(std::string_view line, const Cancellation& cancellation) {
  const auto preview = std::exchange(pending_.preview, std::nullopt);
  if (!preview) return take(line, cancellation);
  const Json outcome = TRY(Library(session().caller()).confirm_deletion(*preview, line));
  if (trim(line).empty() || match_remark(line, "confirm") || match_remark(line, "yes") || match_remark(line, "no"))
    return tell(outcome);
  Turn turn = TRY(take(line, cancellation));
  turn.notices.insert(turn.notices.begin(), outcome["text"]);
  return turn;
}

Result<Turn> Chat::take(std::string_view line, const Cancellation& cancellation) {
  const auto to_save = std::exchange(pending_.to_save, std::nullopt);
  if (picks(line)) return ask(line, to_save, cancellation);
  if (auto served = line.size() <= language::max_question_bytes ? serve(line, cancellation) : std::nullopt)
    return *served;
  return ask(line, std::nullopt, cancellation);
}

Result<Turn> Chat::ask(std::string_view question, std::optional<std::string> save_as,
                       const Cancellation& cancellation) {
  const int load = session().reader().load;
  Turn turn = TRY(conversation_.say(question, cancellation));
  // Once the source has been read again, "save it" would keep the old figures as those of the new data.
  if (turn.status() != Status::told || session().reader().load != load)
    pending_.last = turn.status() == Status::answered ? std::make_shared<Turn>(turn) : nullptr;
  if (save_as && turn.planned() == nullptr && !turn.options.empty()) pending_.to_save = save_as;
  if (!save_as || turn.status() == Status::clarify) return turn;
  const auto saved = Library(session().caller()).save(turn, session(), *save_as);
  turn.notices.push_back(saved ? saved->at("text").get<std::string>() : "Nothing was saved. " + saved.error().message);
  return turn;
}

Result<Turn> Chat::tell(const Result<Json>& result, bool is_set) {
  conversation_.drop_options();
  if (result) return session().say(workflow::Told{result->at("text"), is_set});
  const bool is_state_file = result.error().code == ErrorCode::bad_input || result.error().code == ErrorCode::bad_call;
  return is_state_file ? Result<Turn>(std::unexpected(result.error())) : session().decline(result.error());
}

Result<Turn> Chat::preview(const Result<Json>& listing) {
  const Result<Json> shown = listing.transform(Library::preview_deletion);
  if (!shown || shown->at("reports").empty()) return tell(shown);
  conversation_.drop_options();
  pending_.preview = *shown;
  return session().say(workflow::Stopped{language::State::ambiguous, shown->at("text")});
}

std::optional<Result<Turn>> Chat::serve(std::string_view line, const Cancellation& cancellation) {
  using enum Library::Shelf;
  using enum Library::Where;
  const std::string request = match_remark(line, "polite").value_or(Strings{std::string(line)}).front();
  Strings parts;
  // The data may have reports of its own.
  const auto is = [&](std::string_view list) {
    const auto matched = match_remark(request, list);
    parts = matched.value_or(Strings());
    return matched && !session().reader().interpreter.resolve(line, session().today()).plan;
  };
  const Library library(session().caller());
  const Result<Json> no_answer =
      fail(ErrorCode::unknown_id, "That is said of an answer, and the last question has none.");
  if (is("save"))
    return tell(pending_.last ? library.save(*pending_.last, session(), parts.empty() ? "" : parts[0]) : no_answer);
  if (is("ask_and_save")) return ask(parts[0], parts.size() > 1 ? parts[1] : "", cancellation);
  if (is("list_reports")) return tell(library.list(kept));
  if (is("list_deleted")) return tell(library.list(deleted));
  if (is("search_reports")) return tell(library.search(parts[0], anywhere));
  if (is("show_report")) return tell(library.show(parts[0]), true);
  if (is("delete_all")) return preview(library.list(kept));
  if (is("delete_about")) return preview(library.search(parts[0], heading));
  if (is("delete_mentioning")) return preview(library.search(parts[0], anywhere));
  if (is("delete_report")) return preview(library.one(parts[0]));

  if (is("confirm")) return tell(fail(ErrorCode::unknown_id, "No deletion is waiting, so nothing was deleted."));
  if (is("restore_report")) return tell(library.restore(parts[0]));
  if (is("other_deletion"))
    return tell(fail(
        ErrorCode::unknown_id,
        R"(Say "delete report 3", "delete my reports about ..." or "restore report 3". "My reports" gives their numbers.)"));
  if (is("rerun_report")) {
    const auto turn = library.rerun(parts[0], session(), cancellation);
    if (!turn) return tell(std::unexpected(turn.error()));
    pending_.last = turn->status() == Status::answered ? std::make_shared<Turn>(*turn) : nullptr;
    conversation_.go_on_from(*turn);
    return turn;
  }
  if (const bool is_good = is("good"); is_good || is("bad"))
    return tell(pending_.last ? rate(*pending_.last, is_good, session()) : no_answer);
  if (!is("prefer")) return std::nullopt;
  for (const auto& [name, value, promise] : preferences) {
    if (match_remark(parts[0], value))
      return tell(store::prefer(session().caller(), name, value).transform([&] { return Json{{"text", promise}}; }));
  }
  return std::nullopt;
}

}  // namespace crossfoot::tools
