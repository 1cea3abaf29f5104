// Makes one label of those that differ only in case or spacing.
#pragma once

#include <array>

#include "ingest/draft.h"

namespace crossfoot::ingest {

struct Spelling {
  std::string text;  // never empty
  std::int64_t rows;
};

// A spelling, and the one that takes its place. They are views into the spellings.
using Respellings = std::vector<std::array<std::string_view, 2>>;

// Sets the field's labels and how many there are, from all of its spellings.
Respellings take_labels(Draft& draft, catalog::Field& field, const std::vector<Spelling>& spellings);

}  // namespace crossfoot::ingest
