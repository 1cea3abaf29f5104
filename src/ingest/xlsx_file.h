// The cells of an Office Open XML workbook (ECMA-376), as text. libzip unpacks it and pugixml parses it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace crossfoot::ingest {

struct SheetRow {
  std::int64_t number;
  Strings cells;  // dates in ISO form, formulas by their stored values, merged cells filled down
};

struct Sheet {
  std::string name;
  bool hidden = false;
  std::vector<SheetRow> rows;  // those that have a value
};

// Holds one sheet in memory at a time.
Result<> for_each_sheet(const std::filesystem::path& file, const std::function<Result<>(const Sheet&)>& read);

}  // namespace crossfoot::ingest
