#pragma once

#include <string>

#include "core/json.h"
#include "importer/import.h"

namespace crossfoot::importer {

// The model as YAML for a person to edit, between comments on where it came from and on what was lost on the way.
std::string model_text(const Json& model, const Imported& imported);

}  // namespace crossfoot::importer
