#include "ingest/source_files.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/file_stamp.h"
#include "core/sha256.h"
#include "ingest/file_bytes.h"

namespace crossfoot::ingest {
namespace {

namespace fs = std::filesystem;

fs::path without_gzip(const fs::path& file) {
  return lowercase(file.extension().string()) == ".gz" ? file.stem() : file.filename();
}

std::string extension_of(const fs::path& file) { return lowercase(without_gzip(file).extension().string()); }

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> list) {
  return std::ranges::contains(list, text);
}

bool is_json_extension(std::string_view extension) { return is_one_of(extension, {".json", ".jsonl", ".ndjson"}); }

// By what the file starts with, so that a wrong extension does no harm.
Result<SourceFile> identify(const fs::path& file) {
  const std::string name = file.filename().string();
  const auto stream = open_bytes(file);
  if (!stream) return fail(ErrorCode::bad_input, fmt("{} cannot be opened: {}.", name, std::strerror(errno)));
  if (fs::file_size(file) == 0) return fail(ErrorCode::bad_input, fmt("{} is empty.", name));
  std::string head(64, '\0');
  gzread(stream.get(), head.data(), static_cast<unsigned>(head.size()));

  if (head.starts_with("SQLite format 3")) return SourceFile{file, read_sqlite};
  if (head.substr(8, 4) == "DUCK" && head.contains('\0') && fs::file_size(file) > 4096)
    return SourceFile{file, read_duckdb};
  if (head.starts_with("PAR1\x15")) return SourceFile{file, read_parquet};
  if (head.starts_with("PK\x03\x04")) return SourceFile{file, read_workbook};
  if (head.starts_with("\xd0\xcf\x11\xe0")) {
    return fail(
        ErrorCode::bad_input,
        fmt("{} is an old-format or password-protected Office file. Save it as .xlsx, with no password.", name));
  }
  const std::string extension = extension_of(file);
  const std::string start = lowercase(trim(head.substr(0, head.find_first_not_of(" \t\r\n\xef\xbb\xbf") + 9)));
  if (start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml") ||
      start.starts_with("%pdf")) {
    return fail(ErrorCode::bad_input,
                fmt("{} is a web page, XML or PDF document, not a table. Export the data as CSV or .xlsx.", name));
  }
  if (extension == ".parquet") return SourceFile{file, read_parquet};
  const bool is_json = is_json_extension(extension) || start.starts_with("{\"") || start.starts_with("[{");
  return SourceFile{file, is_json ? read_json : read_delimited};
}

bool may_hold_data(const fs::path& file) {
  const std::string extension = extension_of(file);
  return is_json_extension(extension) ||
         is_one_of(extension, {".csv", ".tsv", ".tab", ".psv", ".parquet", ".xlsx", ".xlsm", ".xls", ".sqlite",
                               ".sqlite3", ".db", ".duckdb"});
}

// Crossfoot's own state, with its logs, where its home is the source's folder. SQLite keeps an application's id at
// byte 68.
bool is_own_state(const fs::path& file) {
  if (!file.filename().string().starts_with("state.sqlite")) return false;
  std::string header(72, '\0');
  std::ifstream(file.parent_path() / "state.sqlite", std::ios::binary).read(header.data(), std::ssize(header));
  return header.ends_with("XFOT");
}

}  // namespace

Result<std::vector<SourceFile>> find_source_files(const fs::path& source, Strings& skipped) {
  std::error_code error;
  const fs::file_status status = fs::status(source, error);
  if (status.type() == fs::file_type::not_found)
    return fail(ErrorCode::bad_input, fmt("There is no file or folder at {}.", source.string()));
  if (fs::is_regular_file(status)) return std::vector{TRY(identify(source))};
  if (!error && !fs::is_directory(status))
    return fail(ErrorCode::bad_input,
                fmt("{} is not a file or folder. Save the data to a file first.", source.string()));

  std::vector<fs::path> paths(fs::directory_iterator(source, error), {});
  if (error) return fail(ErrorCode::bad_input, fmt("{} cannot be opened: {}.", source.string(), error.message()));
  std::ranges::sort(paths);
  // Text files are notes where other data stands beside them.
  const bool takes_text = std::ranges::none_of(paths, may_hold_data);
  std::vector<SourceFile> files;
  for (const fs::path& path : paths) {
    const std::string name = path.filename().string();
    if (name.starts_with('.') || name.starts_with("~$") || is_one_of(extension_of(path), {".yaml", ".yml"}) ||
        is_own_state(path))
      continue;
    if (!fs::is_regular_file(path, error) || !(may_hold_data(path) || (takes_text && extension_of(path) == ".txt"))) {
      skipped.push_back(fmt("{} is {}.", name, fs::is_directory(path, error) ? "a folder" : "not a data file"));
      continue;
    }
    files.push_back(TRY(identify(path)));
  }
  if (files.empty())
    return fail(ErrorCode::bad_input,
                fmt("{} holds no CSV, TSV, Excel, Parquet, JSON, SQLite or DuckDB file.", source.string()));
  return files;
}

Result<> check_unpacked_size(const std::vector<SourceFile>& files, std::int64_t limit) {
  std::string buffer(block_size, '\0');
  std::int64_t bytes = 0;
  for (const SourceFile& file : files) {
    const auto stream = open_bytes(file.path);
    for (int read = stream && gzdirect(stream.get()) == 0 ? 1 : 0; read > 0 && bytes <= limit; bytes += read)
      read = gzread(stream.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  }
  return bytes <= limit ? Result<>()
                        : fail(ErrorCode::too_large, fmt("Unpacked, the files would be over {} MB.", limit >> 20));
}

std::string stamps_of(const std::vector<SourceFile>& files) {
  std::string all;
  for (const SourceFile& file : files) all += file.path.filename().string() + '\0' + stamp_of_data(file.path);
  return all;
}

std::string content_hash(const fs::path& file) {
  Sha256 hash;
  std::string buffer(block_size, '\0');
  // A database's latest rows may still be in its write-ahead log.
  for (const char* suffix : {"", "-wal", ".wal"}) {
    std::ifstream stream(file.string() + suffix, std::ios::binary);
    while (stream.read(buffer.data(), std::ssize(buffer)).gcount() > 0)
      hash.add({buffer.data(), static_cast<std::size_t>(stream.gcount())});
  }
  return hash.finish();
}

std::string table_name(const fs::path& file) { return without_gzip(file).stem().string(); }

std::string file_literal(const fs::path& file) {
  std::string pattern;
  for (const char c : fs::absolute(file).string())
    pattern += c == '*' || c == '?' || c == '[' ? fmt("[{}]", c) : std::string(1, c);
  return backend::quoted_text(pattern);
}

}  // namespace crossfoot::ingest
