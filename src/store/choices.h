// What the user has said about ambiguous files, by the file's path. Kept in SQLite, which is created on first write.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"

namespace crossfoot::store {

struct Choice {
  std::string subject;
  std::string kind;
  std::string value;
};

class Choices {
 public:
  Choices(const std::filesystem::path& state_folder, const std::filesystem::path& source);

  [[nodiscard]] Result<std::vector<Choice>> recall() const;
  [[nodiscard]] Result<> remember(const Choice& choice) const;
  [[nodiscard]] Result<> forget() const;

 private:
  std::filesystem::path file_;
  std::string source_;
};

}  // namespace crossfoot::store
