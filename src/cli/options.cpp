#include "cli/options.h"

#include <pwd.h>
#include <unistd.h>

#include "core/enums.h"

namespace crossfoot::cli {
namespace {

std::string login_name() {
  const passwd* account = getpwuid(getuid());
  return account != nullptr ? account->pw_name : fmt("{}", getuid());
}

}  // namespace

Result<workflow::SessionOptions> options_from(const Arguments& arguments) {
  const auto mode = enum_named<workflow::Mode>(arguments.mode);
  if (!mode) return fail(ErrorCode::bad_call, "--mode must be governed, deterministic, ai or compare.");
  if (!(arguments.time_limit > 0 && arguments.time_limit < 1e6))
    return fail(ErrorCode::bad_call, "--time-limit must be a number of seconds above 0.");
  workflow::SessionOptions options{
      .source = arguments.data,
      .model_file = arguments.model,
      .role = arguments.role,
      .user = arguments.user.empty() ? login_name() : arguments.user,
      .is_guest = !arguments.user.empty() && arguments.user != login_name(),
      .mode = *mode,
      .folders = store::Folders::from_environment(),
      .policy = {arguments.show_personal},
      .forgets_choices = arguments.forget,
      .uses_caches = !arguments.no_cache,
      .today = Date::parse_iso(arguments.today),
      .time_limit = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(arguments.time_limit)),
      .memory_limit = arguments.memory_limit};
  if (!arguments.today.empty() && !options.today)
    return fail(ErrorCode::bad_call, "--today must be a date such as 2026-03-31.");
  for (const std::string& setting : arguments.settings) {
    const std::size_t equals = setting.rfind('=');
    if (equals == std::string::npos)
      return fail(ErrorCode::bad_call, "--set takes KEY=VALUE, such as dates=day-first.");
    options.settings[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return options;
}

}  // namespace crossfoot::cli
