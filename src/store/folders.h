// Where Crossfoot keeps things: under $CROSSFOOT_HOME, else the XDG folders. Never beside the user's data.
#pragma once

#include <filesystem>

namespace crossfoot::store {

struct Folders {
  std::filesystem::path state;  // empty where there is no home to keep it in
  std::filesystem::path cache;
  std::filesystem::path config;   // empty likewise
  std::filesystem::path records;  // of traces and spending, where that is not `state`

  static Folders from_environment();

  // Empty where there is no folder for them, and never a file of the working folder.
  [[nodiscard]] std::filesystem::path config_file() const { return config.empty() ? config : config / "config.yaml"; }
  [[nodiscard]] std::filesystem::path persona_file() const { return config.empty() ? config : config / "persona.yaml"; }
};

}  // namespace crossfoot::store
