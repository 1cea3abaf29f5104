#pragma once

#include <string_view>

#include "workflow/session.h"

namespace crossfoot::tools {

// The text is a plan's JSON, or an answer that holds one.
Result<workflow::Turn> run_plan(std::string_view text, const workflow::Session& session,
                                const Cancellation& cancellation);

}  // namespace crossfoot::tools
