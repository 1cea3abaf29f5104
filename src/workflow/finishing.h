// What every turn goes through once its outcome is settled.
#pragma once

#include "workflow/adviser.h"
#include "workflow/turn.h"

namespace crossfoot::workflow {

// By the persona as it now stands, and the user's preferences. With an adviser, a model may do the wording.
void give_voice(Turn& turn, const std::filesystem::path& persona_file, const store::Caller& caller, Adviser* adviser);

// Its trace and its metrics, as a row of the state file.
Json record_of(const Turn& turn, const store::Caller& caller, const std::string& wording);

}  // namespace crossfoot::workflow
