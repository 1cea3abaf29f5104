#include "tools/run_plan.h"

#include <nlohmann/json.hpp>

#include "plan/plan_json.h"
#include "plan/repair.h"

namespace crossfoot::tools {
namespace {

Result<Json> plan_in(std::string_view text) {
  const auto json = parse_json(text);
  if (!json) return fail(ErrorCode::malformed_plan, fmt("The plan is {}", json.error().message));
  return json->contains("status") && json->contains("plan") ? json->at("plan") : *json;
}

Error located(Error error, const Json& plan) {
  error.pointer = plan::locate(plan, error.pointer);
  return error;
}

// The failure is found afresh, and never taken from the caller.
Result<Strings> changes_made(const Json& failed, const Json& proposal, const workflow::Session& session) {
  const auto verdict = vet_plan(failed, session);
  if (verdict) return fail(ErrorCode::bad_repair, "The original plan is valid, so there is nothing to repair.");
  return plan::check_repair(failed, verdict.error(), proposal);
}

}  // namespace

Result<plan::ApprovedPlan> vet_plan(const Json& written, const workflow::Session& session) {
  const plan::Plan plan = TRY(plan::from_json(written));
  return session.vet(plan).transform_error([&](const Error& error) { return located(error, written); });
}

Result<workflow::Turn> run_plan(std::string_view text, const workflow::Session& session,
                                const Cancellation& cancellation, std::optional<std::string_view> failed) {
  const Json json = TRY(plan_in(text));
  Strings assumptions;
  if (failed) {
    for (const std::string& change : TRY(changes_made(TRY(plan_in(*failed)), json, session)))
      assumptions.push_back("repaired: " + change.substr(0, change.size() - (change.ends_with('.') ? 1 : 0)));
  }
  auto turn = session.run(TRY(plan::from_json(json)), cancellation, assumptions);
  if (!turn) return std::unexpected(located(turn.error(), json));
  if (auto* stopped = std::get_if<workflow::Stopped>(&turn->outcome); stopped != nullptr && stopped->error)
    stopped->error = located(*stopped->error, json);
  return turn;
}

}  // namespace crossfoot::tools
