#include "workflow/source_watch.h"

#include "core/file_stamp.h"
#include "workflow/source.h"

namespace crossfoot::workflow {

namespace fs = std::filesystem;

SourceWatch::SourceWatch(SessionOptions options) : options_(std::move(options)) {
  options_.source = options_.given_source();
  list_files();
  files_stamp_ = stamp_of_files();
}

void SourceWatch::list_files() {
  if (options_.source.empty()) return;
  std::error_code ignored;
  if (!is_url(options_.source.string()))
    folders_.insert(fs::is_directory(options_.source, ignored) ? options_.source : options_.source.parent_path() / ".");
  // First, so that a file which comes meanwhile is noticed next time.
  folders_stamp_ = stamp_of_folders();
  files_ = files_of(options_);
  for (const fs::path& file : files_) folders_.insert(file.parent_path() / ".");
}

std::string SourceWatch::stamp_of_files() const {
  // A server's demo moves on with the day.
  if (options_.source.empty()) return options_.is_served && !options_.today ? Date::local_today().iso() : "";
  std::string stamp;
  for (const fs::path& file : files_) stamp += file.string() + stamp_of_data(file);
  return stamp;
}

std::string SourceWatch::stamp_of_folders() const {
  std::string stamp;
  for (const fs::path& folder : folders_) stamp += stamp_of_file(folder);
  return stamp;
}

bool SourceWatch::sees_change() {
  if (stamp_of_folders() != folders_stamp_) list_files();
  return stamp_of_files() != files_stamp_;
}

}  // namespace crossfoot::workflow
