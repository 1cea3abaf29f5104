// state.sqlite: what the user has said about each source, by the source's path. It is created on first write.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace crossfoot::store {

class StateFile {
 public:
  StateFile(const std::filesystem::path& state_folder, const std::filesystem::path& source);

  // In each statement, the first parameter is the source. With no file, there are no rows to read or delete.
  [[nodiscard]] Result<std::vector<Strings>> run_if_present(const std::string& statement,
                                                            Strings parameters = {}) const;
  [[nodiscard]] Result<> write(const std::string& statement, Strings parameters) const;

 private:
  std::filesystem::path file_;
  std::string source_;
};

}  // namespace crossfoot::store
