// Which id a misspelt one stands for. A wrong guess would answer another question, so any doubt gives none.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/text.h"

namespace crossfoot::plan {

// The only id with the same words, in any style, singular or plural, with or without its table. Failing that, the only
// one that is a single slip away.
std::optional<std::string> evidently_meant(std::string_view written, const Strings& ids);

}  // namespace crossfoot::plan
