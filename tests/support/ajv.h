// Ajv, the outside judge of our JSON Schemas: draft 2020-12, strict mode, with formats.
#pragma once

#include <vector>

#include "core/json.h"

namespace crossfoot::test {

// Whether each document is valid. One process judges them all. Throws if Ajv is missing or refuses the schema.
std::vector<bool> ajv_verdicts(const Json& schema, const std::vector<Json>& documents);

}  // namespace crossfoot::test
