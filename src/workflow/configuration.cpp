#include "workflow/configuration.h"

#include "workflow/golden.h"

namespace crossfoot::workflow {

Result<Configuration> read_configuration(const store::Folders& folders) {
  const Section file = TRY(Section::read(folders.config_file()));
  TRY(file.allow({"provider", "budget", "log_wording", "server", "warehouse", "cache_gib"}));
  return Configuration{TRY(provider::read_settings(file)), TRY(file.flag("log_wording")), TRY(file.section("server")),
                       TRY(WarehouseSettings::read(TRY(file.section("warehouse")))),
                       static_cast<std::uintmax_t>(std::min(TRY(file.number("cache_gib", 10)), 1e9) * (1 << 30))};
}

std::string source_key(const SessionOptions& options) {
  const std::filesystem::path& given = options.given_source();
  std::error_code ignored;
  if (is_url(given.string())) return shown_source(given);
  return given.empty() || options.is_demo
             ? std::string(Golden::demo_key)
             : std::filesystem::weakly_canonical(std::filesystem::absolute(given), ignored).string();
}

store::Caller as_caller(store::Caller caller, const SessionOptions& options) {
  caller.user = options.user;
  caller.role = options.role;
  caller.is_served = options.is_served;
  caller.is_visitor = options.is_visitor;
  // Under a role, it is the role that decides what is seen.
  caller.sees_personal = options.role.empty() && options.policy.show_personal;
  return caller;
}

Result<store::Caller> caller_of(const SessionOptions& options) {
  store::Caller caller{.file = store::StateFile(options.folders.state),
                       .source = source_key(options),
                       .logs_wording = TRY(read_configuration(options.folders)).logs_wording};
  if (!options.folders.records.empty()) caller.records = store::StateFile(options.folders.records);
  return as_caller(std::move(caller), options);
}

}  // namespace crossfoot::workflow
