// Many-to-one joins: the declared ones, else names that match, confirmed by the values. The key of each is checked
// to be unique, whatever the source declares.
#pragma once

#include <vector>

#include "ingest/draft.h"
#include "ingest/probe.h"

namespace crossfoot::ingest {

// Marks the columns that it joins as identifiers.
Result<std::vector<catalog::Join>> find_joins(std::vector<Draft>& drafts, const Probe& probe);

// Finds the joins that reach the same rows as every longer route, so that there is nothing to ask.
Result<> compare_routes(catalog::Model& model, const Probe& probe);

}  // namespace crossfoot::ingest
