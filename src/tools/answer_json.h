// A turn as the JSON that docs/answers.md describes. For an answered turn, that is its receipt.
#pragma once

#include "core/json.h"
#include "workflow/session.h"

namespace crossfoot::tools {

constexpr int receipt_version = 1;

Json to_json(const workflow::Turn& turn, const workflow::Session& session);
Json to_json(const Error& error);

}  // namespace crossfoot::tools
