// The last step of every load: profiled tables, with their roles, become one model.
#pragma once

#include "ingest/probe.h"
#include "ingest/table_builder.h"

namespace crossfoot::ingest {

// For a table of this name, beside these.
std::string unused_id(std::string_view name, const std::vector<Draft>& drafts);

Result<> infer_model(std::vector<Draft> drafts, const Probe& probe, catalog::Model& model);

}  // namespace crossfoot::ingest
