// What Crossfoot keeps only to be quick. Each entry is a file or a folder that appears whole or not at all, and that
// only the user can read. Any process may remove one at any time: one that has it open reads on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace crossfoot {

class CacheFolder {
 public:
  explicit CacheFolder(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] std::filesystem::path copies() const { return root_ / "copies"; }
  [[nodiscard]] std::filesystem::path warehouses() const { return root_ / "warehouses"; }

  // Removes the entries that were used longest ago, until the rest fit. Gives the bytes removed.
  std::uintmax_t trim_to(std::uintmax_t bytes) const;

 private:
  std::filesystem::path root_;
};

// Empty if it cannot be read.
std::string read_cached(const std::filesystem::path& file);
// Where that fails, the work is only done again. The folder must exist.
bool write_cached(const std::filesystem::path& file, std::string_view bytes);
void mark_as_used(const std::filesystem::path& entry);

}  // namespace crossfoot
