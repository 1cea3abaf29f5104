// The demo stage: an invented clothes shop, as Parquet files and a model file. See docs/demo.md.
#pragma once

#include <filesystem>

#include "core/date.h"
#include "core/error.h"

namespace crossfoot::demo {

// The folder, inside `cache`, of the shop as it stands at the end of `today`. The first call for a day makes it, in a
// second or two, and the same day always gives the same bytes. Any number of threads and processes may call at once.
// Making a folder removes those that nobody has asked for in the last hour.
Result<std::filesystem::path> ensure_demo(const std::filesystem::path& cache, Date today);

// The model file, inside `cache`, of the public data set that the shop is patterned on.
Result<std::filesystem::path> ensure_thelook_model(const std::filesystem::path& cache);

// Its golden examples, as JSON.
std::string_view examples();

}  // namespace crossfoot::demo
