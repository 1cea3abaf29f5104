#pragma once

#include <zlib.h>

#include <filesystem>
#include <memory>

namespace crossfoot::ingest {

// How much of a file is read at a time.
constexpr std::size_t block_size = std::size_t{1} << 18;

// Unpacks the file if it is compressed. Null if it cannot be opened.
inline auto open_bytes(const std::filesystem::path& file) {
  return std::unique_ptr<gzFile_s, decltype(&gzclose)>(gzopen(file.c_str(), "rb"), gzclose);
}

}  // namespace crossfoot::ingest
