// config.yaml, and who the caller is to the state file.
#pragma once

#include "core/section.h"
#include "provider/settings.h"
#include "store/caller.h"
#include "workflow/session.h"
#include "workflow/warehouse_source.h"

namespace crossfoot::workflow {

struct Configuration {
  std::optional<provider::Settings> provider;
  bool logs_wording = false;
  Section server;
  WarehouseSettings warehouse;
  std::uintmax_t cache_bytes = 0;
};

// With no file, there is no provider.
Result<Configuration> read_configuration(const store::Folders& folders);

// What is stored about a source goes by this, whatever the day and however its path is written.
std::string source_key(const SessionOptions& options);

inline std::string words_owner(const SessionOptions& options) { return options.is_guest ? options.user : ""; }

// No data is read.
Result<store::Caller> caller_of(const SessionOptions& options);
// Another caller of the same source, on the same connections.
store::Caller as_caller(store::Caller caller, const SessionOptions& options);

}  // namespace crossfoot::workflow
