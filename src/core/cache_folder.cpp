#include "core/cache_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

namespace crossfoot {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error))
    entries.push_back(*next);
  return entries;
}

std::uintmax_t size_of(const fs::path& entry) {
  std::error_code error;
  if (const std::uintmax_t size = fs::file_size(entry, error); !error) return size;
  std::uintmax_t size = 0;
  for (const fs::path& inner : fs::is_symlink(entry, error) ? std::vector<fs::path>() : entries_of(entry))
    size += size_of(inner);
  return size;
}

}  // namespace

std::uintmax_t CacheFolder::trim_to(std::uintmax_t bytes) const {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::path& kind : {copies(), warehouses()}) {
    for (const fs::path& entry : entries_of(kind)) entries.emplace_back(fs::last_write_time(entry, ignored), entry);
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t removed = 0;
  for (const auto& [used, entry] : entries) {
    const std::uintmax_t size = size_of(entry);
    if (size > 0 && size <= bytes) {
      bytes -= size;
    } else {
      fs::remove_all(entry, ignored);
      removed += size;
    }
  }
  return removed;
}

std::string read_cached(const fs::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

bool write_cached(const fs::path& file, std::string_view bytes) {
  std::string unfinished = file.string() + ".XXXXXX";
  const int descriptor = mkstemp(unfinished.data());
  if (descriptor < 0) return false;
  const bool is_whole = write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
  const bool is_kept = close(descriptor) == 0 && is_whole && rename(unfinished.c_str(), file.c_str()) == 0;
  if (!is_kept) unlink(unfinished.c_str());
  return is_kept;
}

void mark_as_used(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
}

}  // namespace crossfoot
