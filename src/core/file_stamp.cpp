#include "core/file_stamp.h"

#include <sys/stat.h>

#include <ctime>

#include "core/text.h"

namespace crossfoot {

std::string stamp_of_file(const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  // Where times are kept in whole seconds, another write could yet get the same one.
  const bool is_unsettled =
      status.st_ctim.tv_nsec % 10'000'000 == 0 && std::abs(std::time(nullptr) - status.st_ctim.tv_sec) <= 2;
  return fmt("{} {} {}.{} {}.{} {}\n", status.st_size, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
             status.st_ctim.tv_sec, status.st_ctim.tv_nsec, is_unsettled);
}

std::string stamp_of_data(const std::filesystem::path& file) {
  std::string stamp = stamp_of_file(file);
  for (const char* suffix : {"-wal", ".wal"}) {
    // Reading a SQLite file can leave an empty log beside it.
    if (const std::string log = stamp_of_file(file.string() + suffix); !log.starts_with("0 ")) stamp += log;
  }
  return stamp;
}

const std::string& program_stamp() {
  static const std::string stamp = stamp_of_file("/proc/self/exe");
  return stamp;
}

}  // namespace crossfoot
