#include "tools/answer_json.h"

#include <nlohmann/json.hpp>
#include <set>

#include "answer/receipt.h"
#include "core/enums.h"
#include "plan/plan_json.h"
#include "tools/comparison.h"
#include "tools/spoken.h"

namespace crossfoot::tools {
namespace {

void add_error(Json& json, const Error& error) {
  json["code"] = name_of(error.code);
  if (!error.subject.empty()) json["subject"] = error.subject;
  if (!error.pointer.empty()) json["pointer"] = error.pointer;
  if (!error.allowed.empty()) json["allowed"] = error.allowed;
}

Json options_of(const workflow::Turn& turn) {
  Json options = Json::array();
  for (const auto& [label, question, settings, senses] : turn.options) {
    options.push_back(settings.empty() ? Json{{"label", label}, {"question", question}}
                                       : Json{{"label", label}, {"settings", settings}});
  }
  return options;
}

Json model_of(const workflow::Consultation& made) {
  const provider::Spend all = made.spend();
  Json sent = Json::array();
  for (const auto& [purpose, model, url, body, outcome, spend] : made.attempts)
    sent.push_back({{"purpose", purpose}, {"model", model}, {"url", url}, {"body", body}, {"outcome", outcome}});
  return {{"sent", sent},
          {"examples", made.examples},
          {"repairs", made.repairs},
          {"input_tokens", std::llround(all.input_tokens)},
          {"output_tokens", std::llround(all.output_tokens)},
          {"usd", all.usd}};
}

void add_consultation(Json& json, const workflow::Turn& turn, const workflow::Session& session) {
  const workflow::Consultation& made = turn.consultation;
  json["mode"] = name_of(turn.rival ? workflow::Mode::compare : made.mode);
  if (turn.planned() != nullptr) json["planned_by"] = name_of(made.author);
  if (!made.attempts.empty()) json["model"] = model_of(made);
  if (made.failure && !json.contains("code")) json["code"] = name_of(made.failure->code);
  if (turn.rival)
    json["comparison"] = {{"ai", to_json(*turn.rival, session)}, {"differences", differences_of(turn, session)}};
}

}  // namespace

Json to_json(const workflow::Turn& turn, const workflow::Session& session) {
  Json json = {{"status", name_of(turn.reported_status())}, {"state", name_of(turn.state())}};
  if (const workflow::Planned* planned = turn.planned()) {
    json["reading"] = planned->reading;
    json["assumptions"] = planned->assumptions;
    json["plan"] = plan::to_json(planned->plan.plan());
    json["digest"] = planned->plan.digest();
    json["queries"] = answer::to_json(planned->queries);
    std::set<std::string> rollups;
    for (const plan::Query& query : planned->queries) rollups.insert_range(query.rollups);
    if (!rollups.empty()) json["rollups"] = rollups;
    if (turn.is_from_cache) json["cached"] = true;
  }
  match(
      turn.outcome, [&](const workflow::Answered& answered) { json.update(answer::to_json(answered.answer)); },
      [](const workflow::Planned&) {},
      [&](const workflow::Told&) { json["result"] = {{"columns", Json::array()}, {"rows", Json::array()}}; },
      [&](const workflow::Stopped& stopped) {
        if (stopped.error) add_error(json, *stopped.error);
        json["spans"] = Json::array();
        for (const auto& [begin, end] : stopped.spans) json["spans"].push_back({begin, end});
      },
      [&](const workflow::Degraded& degraded) {
        json["code"] = name_of(degraded.error.code);
        if (degraded.error.code == ErrorCode::withheld)
          json["checks"] = Json::array({{{"name", degraded.error.subject}, {"passed", false}}});
      });
  json["text"] = turn.text();
  json["options"] = options_of(turn);
  if (!turn.notices.empty()) json["notices"] = turn.notices;
  if (!turn.voice.is_plain())
    json["voice"] = {
        {"text", spoken_text(turn)}, {"layout", name_of(turn.voice.layout)}, {"detail", name_of(turn.voice.detail)}};
  add_consultation(json, turn, session);
  const catalog::Model& model = session.model();
  json["source"] = {{"fingerprint", model.fingerprint},
                    {"model_version", model.version},
                    {"settings", model.settings},
                    {"show_personal", session.options().policy.show_personal}};
  if (!model.viewer.name.empty())
    json["source"].update({{"role", model.viewer.name}, {"policy_version", model.policy_version}});
  if (turn.bill) json["cost"] = {{"bytes_billed", turn.bill->bytes}, {"usd", turn.bill->usd}};
  json["today"] = turn.today.iso();
  const auto& [resolve_us, compile_us, execute_us, verify_us, total_us] = turn.timing;
  json["timing"] = {{"resolve_us", resolve_us},
                    {"compile_us", compile_us},
                    {"execute_us", execute_us},
                    {"verify_us", verify_us},
                    {"total_us", total_us}};
  json["correlation_id"] = turn.correlation_id;
  json["receipt_version"] = receipt_version;
  return json;
}

Json to_json(const Error& error) {
  Json json = {{"status", "error"}, {"text", error.message}};
  add_error(json, error);
  return json;
}

}  // namespace crossfoot::tools
