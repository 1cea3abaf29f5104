// The parts of an answer's JSON that come from running it, and so must come out the same when it is run again.
#pragma once

#include <vector>

#include "answer/verifier.h"
#include "core/json.h"

namespace crossfoot::answer {

// An object with result, text, claims, notes, facts, checks and chart.
Json to_json(const Published& answer);
Json to_json(const std::vector<plan::Query>& queries);

// Vega-Lite. Empty where a chart would have to drop a column, or would show too much to read.
Json chart_of(const Published& answer);

}  // namespace crossfoot::answer
