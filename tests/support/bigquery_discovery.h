// Google's discovery document for BigQuery, as the judge of requests and replies. It lies outside the repository.
#pragma once

#include <nlohmann/json.hpp>

#include "core/json.h"
#include "support/loopback.h"

namespace crossfoot::test {

bool has_discovery_document();
// Ahead of its first use. Does nothing if it is absent.
void read_discovery_document();
// Where a request, and the body of a successful reply to it, depart from the document.
Strings departures_from_discovery(const Received& request, const Json& reply = Json::object());

}  // namespace crossfoot::test
