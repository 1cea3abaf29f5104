#pragma once

#include <optional>
#include <string_view>

#include "core/json.h"
#include "workflow/session.h"

namespace crossfoot::tools {

// No database work. An error's pointer is into that JSON.
Result<plan::ApprovedPlan> vet_plan(const Json& written, const workflow::Session& session);

// Each text is a plan's JSON, or an answer that holds one. An error's pointer is into that plan. Where the plan is
// offered as the repair of one that failed, it runs only if it changes no more than that failure allows.
Result<workflow::Turn> run_plan(std::string_view text, const workflow::Session& session,
                                const Cancellation& cancellation, std::optional<std::string_view> failed = {});

}  // namespace crossfoot::tools
