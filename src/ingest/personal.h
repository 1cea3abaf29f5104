// Which columns are personal, by their names and by what they hold.
#pragma once

#include "ingest/draft.h"

namespace crossfoot::ingest {

// `values` are the field's labels, or a sample of them.
catalog::Personal personal_kind(const catalog::Field& field, const Draft& table, const Strings& values);

// Coordinates and postcodes are personal where each row is a person. Call once the other fields are marked.
void mark_whereabouts(Draft& table);

}  // namespace crossfoot::ingest
