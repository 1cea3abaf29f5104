#include <algorithm>
#include <ranges>

#include "catalog/personal_text.h"
#include "core/enums.h"
#include "core/sha256.h"
#include "workflow/finishing.h"

namespace crossfoot::workflow {
namespace {

// No wording, no literal and no figure.
Json trace_of(const Turn& turn) {
  const Consultation& made = turn.consultation;
  Json attempts = Json::array();
  for (const auto& [purpose, model, url, body, outcome, spend] : made.attempts) {
    attempts.push_back({{"purpose", purpose},
                        {"model", model},
                        {"outcome", outcome},
                        {"sent_sha256", sha256(body)},
                        {"sent_bytes", body.size()},
                        {"input_tokens", std::llround(spend.input_tokens)},
                        {"output_tokens", std::llround(spend.output_tokens)},
                        {"seconds", spend.seconds},
                        {"usd", spend.usd}});
  }
  const auto& [resolve_us, compile_us, execute_us, verify_us, total_us] = turn.timing;
  Json trace = {
      {"planned_by", name_of(made.author)},
      {"examples", made.examples},
      {"retrieval", made.retrieval},
      {"attempts", attempts},
      {"look_ups", made.look_ups},
      {"faults", made.faults},
      {"statements", turn.planned() != nullptr ? turn.planned()->queries.size() : 0},
      {"timing",
       {{"resolve_us", resolve_us}, {"compile_us", compile_us}, {"execute_us", execute_us}, {"verify_us", verify_us}}}};
  if (turn.status() == Status::degraded) trace["error"] = name_of(turn.error()->code);
  if (made.failure) trace["error"] = name_of(made.failure->code);
  if (turn.rival) trace["ai"] = trace_of(*turn.rival);
  return trace;
}

int personal_hits(const Turn& turn) {
  const std::string& question = turn.question;
  const auto is_masked = [](const Value& cell) {
    return std::holds_alternative<std::string>(cell) && std::get<std::string>(cell).contains(catalog::mask);
  };
  const auto* stopped = std::get_if<Stopped>(&turn.outcome);
  const auto* answered = std::get_if<Answered>(&turn.outcome);
  const bool is_in_question = question.size() <= language::max_question_bytes && catalog::holds_personal_data(question);
  return std::max(
             {turn.consultation.hidden, turn.rival ? turn.rival->consultation.hidden : 0, is_in_question ? 1 : 0}) +
         (stopped != nullptr && stopped->is_personal ? 1 : 0) +
         static_cast<int>(
             answered != nullptr ? std::ranges::count_if(answered->answer->rows | std::views::join, is_masked) : 0);
}

bool is_blocked(const Turn& turn) {
  const auto* degraded = std::get_if<Degraded>(&turn.outcome);
  return turn.state() == language::State::unsafe ||
         (degraded != nullptr &&
          (degraded->error.code == ErrorCode::withheld || degraded->error.code == ErrorCode::guard_refused));
}

}  // namespace

Json record_of(const Turn& turn, const store::Caller& caller, const std::string& wording) {
  const Consultation none;
  const Consultation& own = turn.consultation;
  const Consultation& other = turn.rival ? turn.rival->consultation : none;
  const provider::Spend spend = own.spend() += other.spend();
  Json trace = trace_of(turn);
  if (!wording.empty()) trace["question"] = wording;
  return {{"correlation_id", turn.correlation_id},
          {"user", caller.user},
          {"role", caller.role},
          {"mode", name_of(turn.rival ? Mode::compare : own.mode)},
          {"status", name_of(turn.reported_status())},
          {"state", name_of(turn.state())},
          {"digest", turn.planned() != nullptr ? Json(turn.planned()->plan.digest()) : Json()},
          {"latency_us", turn.timing.total_us + (turn.rival ? turn.rival->timing.total_us : 0)},
          {"model_calls", own.attempts.size() + other.attempts.size()},
          {"input_tokens", std::llround(spend.input_tokens)},
          {"output_tokens", std::llround(spend.output_tokens)},
          {"bytes_billed", turn.bill.value_or(Bill()).bytes},
          {"usd", spend.usd + turn.bill.value_or(Bill()).usd},
          {"repairs", own.repairs + other.repairs},
          {"personal_hits", personal_hits(turn)},
          {"guardrail_blocks", own.blocks + other.blocks + (is_blocked(turn) ? 1 : 0)},
          {"trace", json_text(trace)}};
}

}  // namespace crossfoot::workflow
