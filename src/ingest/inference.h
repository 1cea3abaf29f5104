// The last step of every load: profiled tables, with their roles, become one model.
#pragma once

#include "ingest/draft.h"
#include "ingest/probe.h"

namespace crossfoot::ingest {

Result<> infer_model(std::vector<Draft> drafts, const Probe& probe, catalog::Model& model);

}  // namespace crossfoot::ingest
