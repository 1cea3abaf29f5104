// The model as one role sees it.
#pragma once

#include <string_view>

#include "catalog/model.h"

namespace crossfoot::catalog {

// Bars what the role may not use, and forgets all that was measured on rows that it may not see. The gateway's survey
// then measures those that it may.
Model as_seen_by(Model model, const AccessRole& role);

// Whether the viewer's row filters reach the entity.
bool is_filtered(const Model& model, std::string_view entity);

}  // namespace crossfoot::catalog
