// A warehouse as a source: its connection, its remembered profile, and what its queries may cost.
#pragma once

#include "backend/meter.h"
#include "core/section.h"
#include "core/url_like.h"
#include "ingest/load.h"
#include "warehouse/memory.h"
#include "workflow/session.h"

namespace crossfoot::workflow {

// The `warehouse` section of config.yaml.
struct WarehouseSettings {
  backend::ByteCaps caps;
  double usd_per_tib = 6.25;
  std::chrono::seconds profile_lifetime = std::chrono::hours(1);

  static Result<WarehouseSettings> read(const Section& section);
  [[nodiscard]] Bill bill_for(std::int64_t bytes) const;
};

// As it may be shown and stored: a URL loses its secrets.
std::string shown_source(const std::filesystem::path& source);

struct WarehouseSource {
  ingest::Source source;

  std::shared_ptr<const warehouse::Memory> memory;
  std::map<std::string, std::string> table_names;  // by entity
};

// Its queries go on the thread's Tab, which must be open.
Result<WarehouseSource> open_warehouse(const std::string& url, const SessionOptions& options);

// Of a public data set that Crossfoot has a model for; else empty.
Result<std::filesystem::path> shipped_model(const SessionOptions& options);

}  // namespace crossfoot::workflow
