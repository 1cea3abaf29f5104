// Reads lines from standard input: at a terminal with editing and history, else as they come.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace crossfoot::cli {

class LineEditor {
 public:
  // History is kept in the folder, if there is one.
  LineEditor(bool is_attended, const std::filesystem::path& state_folder);

  // Empty at the end of the input, which at a terminal is also "exit" or "quit".
  [[nodiscard]] std::optional<std::string> read(const std::string& prompt) const;

 private:
  bool is_attended_;
  std::filesystem::path history_;
};

}  // namespace crossfoot::cli
