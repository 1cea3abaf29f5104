// The importer stage: a dbt or Ossie semantic model in, the text of a model file out. It never sees the data.
// A metric gives the same number as at its source, or has a stated difference, or is left out with a reason.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace crossfoot::importer {

struct Remark {
  std::string subject;  // "metric revenue", "saved query weekly"
  std::string reason;
  bool operator==(const Remark&) const = default;
};

struct Imported {
  std::string format;  // "dbt semantic manifest", "MetricFlow YAML" or "Ossie"
  std::string text;    // with the remarks as a comment at its end
  Strings metrics;     // the ids of those that are not hidden
  std::vector<Remark> left_out;
  std::vector<Remark> differences;
};

// A file, or a folder to search.
Result<Imported> import_model(const std::filesystem::path& path);

}  // namespace crossfoot::importer
