#include "store/folders.h"

#include <unistd.h>

#include <cstdlib>

#include "core/text.h"

namespace crossfoot::store {
namespace {

namespace fs = std::filesystem;

fs::path variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Empty where there is none. The XDG specification has relative paths ignored.
fs::path xdg_folder(const char* name, const char* under_home) {
  if (const fs::path given = variable(name); given.is_absolute()) return given / "crossfoot";
  const fs::path home = variable("HOME");
  return home.empty() ? fs::path() : home / under_home / "crossfoot";
}

}  // namespace

Folders Folders::from_environment() {
  if (const fs::path home = variable("CROSSFOOT_HOME"); !home.empty()) return {home, home / "cache", home};
  const fs::path cache = xdg_folder("XDG_CACHE_HOME", ".cache");
  return {xdg_folder("XDG_STATE_HOME", ".local/state"),
          cache.empty() ? fs::temp_directory_path() / fmt("crossfoot-{}", getuid()) : cache,
          xdg_folder("XDG_CONFIG_HOME", ".config")};
}

}  // namespace crossfoot::store
