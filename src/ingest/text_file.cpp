#include "ingest/text_file.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/utf8.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "ingest/file_bytes.h"

namespace crossfoot::ingest {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Tables pack to between a third and a fiftieth.
Result<> check_unpacking(const fs::path& file, gzFile stream) {
  constexpr z_off_t always_allowed = 1 << 30;
  constexpr z_off_t most_growth = 200;
  if (gztell(stream) <= always_allowed || gztell(stream) <= most_growth * gzoffset(stream)) return {};
  return fail(ErrorCode::bad_input,
              fmt("{} unpacks to over 1 GB and over {} times its size. If that is right, unpack it first.",
                  file.filename().string(), most_growth));
}

// Passes the file's bytes on in blocks that end at a line end where they can.
Result<> for_each_block(const fs::path& file, const std::function<bool(std::string_view)>& take) {
  const auto stream = open_bytes(file);
  std::string buffer;
  for (bool more = true; more;) {
    const std::size_t kept = buffer.size();
    int read = -1;
    buffer.resize_and_overwrite(kept + block_size, [&](char* data, std::size_t) {
      read = gzread(stream.get(), data + kept, block_size);
      return kept + std::max(read, 0);
    });
    int status = Z_OK;
    gzerror(stream.get(), &status);
    if (read < 0 || status != Z_OK)
      return fail(ErrorCode::bad_input, fmt("{} is damaged or cut short.", file.filename().string()));
    TRY(check_unpacking(file, stream.get()));
    more = read > 0;
    std::size_t end = more ? buffer.rfind('\n') + 1 : buffer.size();
    // With no line end in sight, stop before a character rather than inside one.
    if (end == 0 && buffer.size() > 16 * block_size) {
      end = buffer.size() - 1;
      for (int back = 0; back < 3 && U8_IS_TRAIL(buffer[end]); ++back) --end;
    }
    if (end > 0 && !take(std::string_view(buffer).substr(0, end))) break;
    buffer.erase(0, end);
  }
  return {};
}

struct Scan {
  TextFile text;
  std::string foreign;  // the first block that is not plain UTF-8
  std::int64_t line_feeds = 0;
  std::int64_t windows_ends = 0;
  std::int64_t returns = 0;
  bool mid_line = false;

  bool take(std::string_view block) {
    if (text.head.empty()) text.head = block;
    if (block.contains('\0') || !is_utf8(block)) {
      foreign = block;
      return false;
    }
    for (std::size_t at = block.find('\r'); at != std::string_view::npos; at = block.find('\r', at + 1)) ++returns;
    if (line_feeds == 0 && block.starts_with(byte_order_mark)) block.remove_prefix(byte_order_mark.size());
    for (std::size_t end = 0; (end = block.find('\n')) != std::string_view::npos; block.remove_prefix(end + 1)) {
      const bool windows = end > 0 && block[end - 1] == '\r';
      ++line_feeds, windows_ends += windows ? 1 : 0;
      if (std::exchange(mid_line, false) || end > (windows ? 1U : 0U)) {
        ++text.lines;
      } else {
        if (text.gaps.empty() || text.gaps.back().lines_before != text.lines) text.gaps.push_back({text.lines});
        text.gaps.back().empty_lines_so_far = line_feeds - text.lines;
      }
    }
    mid_line = !block.empty();
    return true;
  }

  [[nodiscard]] bool has_one_line_end() const {
    return returns == 0 || (returns == line_feeds && returns == windows_ends);
  }
};

// ICU knows Windows-1252 text by its words, and a short table has too few. A weak verdict for another
// single-byte encoding is then chance, so Western European, by far the most common, stands.
std::string detect_encoding(const Scan& scan) {
  UErrorCode status = U_ZERO_ERROR;
  if (const char* marked = ucnv_detectUnicodeSignature(
          scan.text.head.data(), static_cast<std::int32_t>(scan.text.head.size()), nullptr, &status)) {
    return marked;
  }
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), scan.foreign.data(), static_cast<std::int32_t>(scan.foreign.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  std::string name = match == nullptr ? "" : ucsdet_getName(match, &status);
  const bool is_latin =
      name == "ISO-8859-2" || name == "ISO-8859-9" || name == "windows-1250" || name == "windows-1254";
  if (match != nullptr && name != "ISO-8859-1" && ucsdet_getConfidence(match, &status) >= (is_latin ? 75 : 40))
    return name;
  return is_utf8(scan.foreign) ? "UTF-8" : "windows-1252";
}

// Writes the file as UTF-8 with \n line ends and no NULs. Gives the number of NULs left out.
Result<std::int64_t> rewrite(const fs::path& file, const std::string& encoding, const fs::path& copy) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  if (U_FAILURE(status)) return fail(ErrorCode::bad_call, fmt("\"{}\" is not the name of an encoding.", encoding));
  std::ofstream out(copy, std::ios::binary);
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  std::int64_t nuls = 0;
  bool after_return = false;
  TRY(for_each_block(file, [&](std::string_view block) {
    std::string converted(4 * block.size() + 16, '\0');
    char* target = converted.data();
    const char* source = block.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + converted.size(), &source, source + block.size(),
                   pivot.data(), &pivot_read, &pivot_write, pivot.data() + pivot.size(), 0, 0, &status);
    std::string clean;
    for (const char c : std::string_view(converted.data(), target)) {
      nuls += c == '\0' ? 1 : 0;
      if (c != '\0' && (c != '\n' || !after_return)) clean += c == '\r' ? '\n' : c;
      after_return = c == '\r';
    }
    out << std::string_view(clean).substr(
        out.tellp() == 0 && clean.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    return U_SUCCESS(status) != 0;
  }));
  if (!out.flush() || U_FAILURE(status))
    return fail(ErrorCode::bad_input, fmt("A working copy of {} could not be written to {}.", file.filename().string(),
                                          copy.parent_path().string()));
  return nuls;
}

bool looks_binary(std::string_view text, std::int64_t nuls, std::uintmax_t size) {
  const auto controls =
      std::ranges::count_if(text, [](char c) { return c >= 0 && c < ' ' && !is_space(c) && c != '\x1b'; });
  return (controls > 4 && controls * 50 > std::ssize(text)) ||
         (nuls > 2 && static_cast<std::uintmax_t>(nuls) * 10 > size);
}

}  // namespace

std::int64_t TextFile::line_number(std::int64_t nth) const {
  const auto next = std::ranges::lower_bound(gaps, nth, {}, &Gap::lines_before);
  return nth + (next == gaps.begin() ? 0 : std::prev(next)->empty_lines_so_far);
}

Result<TextFile> open_text(const fs::path& file, Workspace& workspace) {
  const std::string name = file.filename().string();
  Scan scan{{file}};
  const auto take = [&](std::string_view block) { return scan.take(block); };
  TRY(for_each_block(file, take));
  const bool compressed = gzdirect(open_bytes(file).get()) == 0;
  Strings changes;
  std::int64_t nuls = 0;
  if (compressed) changes.emplace_back("Unpacked from gzip.");
  if (compressed || !scan.foreign.empty() || !scan.has_one_line_end() || scan.text.head.starts_with(byte_order_mark)) {
    std::string encoding = scan.foreign.empty() ? "UTF-8" : detect_encoding(scan);
    if (const auto set = workspace.settings.find("encoding");
        set != workspace.settings.end() && !scan.foreign.empty()) {
      encoding = workspace.model.settings["encoding"] = set->second;
    }
    if (encoding != "UTF-8")
      changes.push_back(fmt(
          "Read as {} text{}.", encoding,
          encoding.starts_with("UTF") ? "" : "; if letters look wrong, name the encoding with --set encoding=NAME"));
    if (encoding == "UTF-8" && !is_utf8(scan.foreign))
      changes.emplace_back("Bytes that are not UTF-8 are shown as \ufffd.");
    const fs::path copy = workspace.scratch / workspace.fresh_name();
    nuls = TRY(rewrite(file, encoding, copy));
    if (nuls > 0) changes.push_back(fmt("Left out {}.", counted(nuls, "NUL character")));
    scan = {{copy}};
    TRY(for_each_block(copy, take));
  }
  if (looks_binary(scan.text.head, nuls, fs::file_size(scan.text.path))) {
    return fail(ErrorCode::bad_input, fmt("{} is a binary file, and not a kind that Crossfoot reads (CSV, TSV, Excel, "
                                          "Parquet, JSON, SQLite, DuckDB).",
                                          name));
  }
  if (trim(scan.text.head).empty()) return fail(ErrorCode::bad_input, fmt("{} is empty.", name));
  scan.text.lines += scan.mid_line ? 1 : 0;
  scan.text.changes = std::move(changes);
  return std::move(scan.text);
}

}  // namespace crossfoot::ingest
