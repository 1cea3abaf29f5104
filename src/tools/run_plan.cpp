#include "tools/run_plan.h"

#include <nlohmann/json.hpp>

#include "plan/plan_json.h"

namespace crossfoot::tools {

Result<workflow::Turn> run_plan(std::string_view text, const workflow::Session& session,
                                const Cancellation& cancellation) {
  const auto json = parse_json(text);
  if (!json) return fail(ErrorCode::malformed_plan, fmt("The plan is {}", json.error().message));
  return session.run(
      TRY(plan::from_json(json->contains("status") && json->contains("plan") ? json->at("plan") : *json)),
      cancellation);
}

}  // namespace crossfoot::tools
