#include "tools/repeats.h"

#include "core/stopwatch.h"
#include "store/operations.h"
#include "workflow/finishing.h"

namespace crossfoot::tools {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 20;

std::string key_of(const std::string& question, const Call& call) {
  return fmt("{}\n{}\n{}", call.who.key(), call.detail, question);
}

}  // namespace

struct Repeats::Entry {
  std::string circumstances;
  std::string text;  // of the answer, without its last members and its closing brace
  std::shared_ptr<const Kept> kept;
  store::Operations operations;
  std::shared_ptr<const Json> record;
};

void Repeats::note(const Visit& visit, const Json& answer, std::string circumstances) {
  const auto kept = visit.desk.answers.find(visit.call.who.key(), answer.value("handle", ""));
  if (!kept || !(*kept)->turn->is_from_cache) return;
  workflow::Turn turn = *(*kept)->turn;
  if (turn.consultation.author != workflow::Author::rules || !turn.consultation.attempts.empty() || turn.rival ||
      !turn.notices.empty() || turn.bill)
    return;
  Json lasting = answer;
  for (const char* own : {"timing", "correlation_id", "handle"}) lasting.erase(own);
  turn.timing = {};
  const workflow::Session& session = visit.session;
  auto entry = std::make_shared<Entry>(
      std::move(circumstances), json_text(lasting), *kept, store::Operations(session.caller().records),
      std::make_shared<const Json>(workflow::record_of(turn, session.caller(), session.logged(turn.question))));
  entry->text.pop_back();
  // The turn takes about as much again.
  const std::size_t bytes = 2 * entry->text.size();
  const std::scoped_lock lock(mutex_);
  if (bytes_ + bytes > most_bytes) entries_.clear(), bytes_ = 0;
  bytes_ += bytes;
  entries_[key_of(turn.question, visit.call)] = std::move(entry);
}

std::optional<std::string> Repeats::answer(const std::string& question, const Call& call, Desk& desk) const {
  Stopwatch stopwatch;
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(key_of(question, call));
  if (found == entries_.end()) return std::nullopt;
  const std::shared_ptr<const Entry> entry = found->second;
  lock.unlock();
  if (entry->circumstances != desk.source->circumstances()) return std::nullopt;
  const std::string handle = desk.answers.keep(call.who.key(), entry->kept);
  const std::int64_t micros = stopwatch.lap();
  entry->operations.record_soon(entry->record, call.correlation_id, micros);
  return entry->text +
         fmt(R"(,"timing":{{"resolve_us":0,"compile_us":0,"execute_us":0,"verify_us":0,"total_us":{}}},"correlation_id":{},"handle":"{}"}})",
             micros, json_text(Json(call.correlation_id)), handle);
}

}  // namespace crossfoot::tools
