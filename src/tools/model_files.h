// Making and checking model files. These are for the data's owner, and write where they are told to.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/json.h"
#include "workflow/session.h"

namespace crossfoot::tools {

// {"valid", "metrics", "keys_and_joins", "mistakes": [{"file", "line", "severity", "message", "hint"}]}
Result<Json> check_model(workflow::SessionOptions options);

// Neither of these replaces a file. An `output` of "-" writes none, and the result then has the "text".
// {"file"}. An empty `output` is crossfoot.yaml in the source's folder.
Result<Json> init_model(const workflow::SessionOptions& options, std::filesystem::path output);
// {"file", "format", "metrics", "left_out", "differences"}
Result<Json> import_model(const std::filesystem::path& from, const std::filesystem::path& output);

// Of "plan" or "model".
Result<Json> schema_of(std::string_view what);

}  // namespace crossfoot::tools
