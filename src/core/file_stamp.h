// Tells that a file has changed, without reading it.
#pragma once

#include <filesystem>
#include <string>

namespace crossfoot {

// It changes with every write, even one that keeps the size and sets the time back. Empty if there is no such file.
std::string stamp_of_file(const std::filesystem::path& file);
// With its write-ahead log, where a database's latest rows may be.
std::string stamp_of_data(const std::filesystem::path& file);
// Of this build of the program.
const std::string& program_stamp();

}  // namespace crossfoot
