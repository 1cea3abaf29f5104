// Judges a corrected plan against the one that failed. See docs/repair.md.
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"

namespace crossfoot::plan {

// `error.pointer` is located in `original`; neither document need decode. Gives every change in plain words, or
// `bad_repair` with the pointer of a change that is not allowed. An accepted proposal must still be validated.
Result<Strings> check_repair(const Json& original, const Error& error, const Json& proposal);

}  // namespace crossfoot::plan
