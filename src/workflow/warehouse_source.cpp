#include "workflow/warehouse_source.h"

#include <cmath>

#include "backend/tab.h"
#include "backend/warehouse_backend.h"
#include "core/cache_folder.h"
#include "core/sha256.h"
#include "core/version.h"
#include "demo/demo.h"
#include "ingest/warehouse_load.h"
#include "workflow/configuration.h"

namespace crossfoot::workflow {

namespace fs = std::filesystem;

constexpr double gibibyte = 1 << 30;

Result<WarehouseSettings> WarehouseSettings::read(const Section& section) {
  TRY(section.allow({"gib_per_query", "gib_per_turn", "usd_per_tib", "profile_minutes"}));
  WarehouseSettings settings;
  for (const auto& [key, cap] :
       {std::pair("gib_per_query", &settings.caps.per_query), {"gib_per_turn", &settings.caps.per_turn}}) {
    const double size = TRY(section.number(key, static_cast<double>(*cap) / gibibyte));
    if (size <= 0 || size > 1e9) return section.mistake(key, "must be above 0, and at most a billion");
    *cap = std::llround(size * gibibyte);
  }
  settings.usd_per_tib = TRY(section.number("usd_per_tib", settings.usd_per_tib));
  settings.profile_lifetime =
      std::chrono::seconds(std::llround(60 * std::min(1e9, TRY(section.number("profile_minutes", 60)))));
  return settings;
}

Bill WarehouseSettings::bill_for(std::int64_t bytes) const {
  return {bytes, static_cast<double>(bytes) / (1024 * gibibyte) * usd_per_tib};
}

std::string shown_source(const fs::path& source) {
  if (!is_url(source.string())) return source.string();
  return warehouse::parse_address(source.string()).transform(&warehouse::Address::shown).value_or("a warehouse");
}

Result<WarehouseSource> open_warehouse(const std::string& url, const SessionOptions& options) {
  if (options.bounds.unpacked_bytes > 0) return fail(ErrorCode::denied, "An upload cannot name a warehouse.");
  const WarehouseSettings settings = TRY(read_configuration(options.folders)).warehouse;
  const warehouse::Address address = TRY(warehouse::parse_address(url));
  const warehouse::Connection live = TRY(warehouse::connect(address));
  // What was too costly under some limits may not be under others.
  const std::string name = sha256(fmt("{}\n{}\n{}\n{} {} {}", version, live->identity(), join(address.tables, "\n"),
                                      settings.caps.per_query, settings.caps.per_turn, options.time_limit.count()));
  const auto memory = std::make_shared<const warehouse::Memory>(
      live, options.uses_caches ? CacheFolder(options.folders.cache).warehouses() / name.substr(0, 32) : "",
      settings.profile_lifetime);
  const auto loaded = ingest::load_warehouse(memory, {address.tables, options.time_limit, options.progress},
                                             backend::Tab::current()->meter);
  if (!loaded) return memory->forget_failures(), std::unexpected(loaded.error());
  WarehouseSource opened{{loaded->model, backend::warehouse_backend(live, loaded->catalog, loaded->schema),
                          backend::warehouse_backend(memory, loaded->catalog, loaded->schema)},
                         memory};
  for (const auto& [entity, table] : loaded->schema) opened.table_names[entity] = table.path.back();
  return opened;
}

Result<fs::path> shipped_model(const SessionOptions& options) {
  const auto address = warehouse::parse_address(options.source.string());
  if (!address || address->engine != backend::Engine::bigquery || !address->tables.empty() ||
      address->path != Strings{"thelook_ecommerce"} || address->authority != "bigquery-public-data")
    return {};
  return demo::ensure_thelook_model(options.folders.cache);
}

}  // namespace crossfoot::workflow
