// Open Semantic Interchange, now Apache Ossie.
#pragma once

#include <vector>

#include "core/json.h"
#include "importer/outline.h"

namespace crossfoot::importer {

// The models of a document with either root shape. None if it is something else.
std::vector<Json> ossie_models(const Json& document);

void import_ossie(const Json& model, Outline& outline);

}  // namespace crossfoot::importer
