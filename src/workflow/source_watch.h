// Notices that what a source would load has changed, cheaply enough to be asked before every turn.
#pragma once

#include <set>

#include "workflow/session.h"

namespace crossfoot::workflow {

class SourceWatch {
 public:
  // From now on.
  explicit SourceWatch(SessionOptions options);

  [[nodiscard]] bool sees_change();

 private:
  void list_files();
  [[nodiscard]] std::string stamp_of_files() const;
  [[nodiscard]] std::string stamp_of_folders() const;

  SessionOptions options_;
  std::vector<std::filesystem::path> files_;
  std::set<std::filesystem::path> folders_;  // where another file could come to count
  std::string files_stamp_;
  std::string folders_stamp_;
};

}  // namespace crossfoot::workflow
