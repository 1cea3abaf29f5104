#include "ingest/xlsx_numbers.h"

#include <algorithm>
#include <cmath>

#include "ingest/date_cell.h"
#include "ingest/number_cell.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {

Style style_of(int id, std::string_view code) {
  using enum Style::Kind;
  if (code.empty()) {
    if ((id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 36 || (id >= 50 && id <= 58))
      return {date};
    if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return {clock};
    return {id == 9 || id == 10 ? percent : number};
  }
  Style style;
  std::string letters;
  for (std::size_t at = 0; at < code.size() && code[at] != ';';) {
    const std::size_t start = at;
    next_character(code, at);
    const char c = code[start];
    if (c == '"' || c == '[') at = std::min(code.find(c == '"' ? '"' : ']', at), code.size() - 1) + 1;
    if ((c == '\\' || c == '_' || c == '*') && at < code.size()) next_character(code, at);
    std::string_view piece = code.substr(start, at - start);
    if (piece.size() == 1) letters += lowercase(piece);
    if (piece.starts_with("[$")) piece = piece.substr(2, piece.find_first_of("-]") - 2);
    if (c == '"' || c == '\\') piece = trim(piece.substr(1, piece.find('"', 1) - 1));
    if (const auto sign = currency_sign(piece)) style.currency = *sign;
  }
  if (letters.contains("general")) return style;
  if (letters.size() > 1 && letters.find_first_not_of('0') == std::string::npos) style.code_width = letters.size();
  const bool has_clock = letters.find_first_of("hs") != std::string::npos || code.starts_with("[h");
  style.kind = letters.find_first_of(has_clock ? "yd" : "ymd") != std::string::npos ? date
               : has_clock                                                          ? clock
               : letters.contains('%')                                              ? percent
                                                                                    : number;
  return style;
}

std::string number_text(double number, const Style& style, bool counts_from_1904) {
  constexpr double days_from_1900_to_1904 = 1462;
  constexpr double last_serial = 2'958'465;
  const bool is_serial = number >= 0 && number <= last_serial;
  if (style.kind == Style::Kind::date && is_serial)
    return replaced(from_serial(number + (counts_from_1904 ? days_from_1900_to_1904 : 0)).iso(), "T00:00:00", "");
  if (style.kind == Style::Kind::clock && is_serial) {
    const std::int64_t seconds = std::llround(number * 86'400);
    return fmt("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  // A spreadsheet keeps 15 digits; any after them are noise from binary fractions.
  if (style.kind == Style::Kind::percent) return beyond_doubt(fmt("{:.15g}", number * 100)) + "%";
  // "CHF-30" would be read as a code, like "INV-30".
  const bool needs_gap = number < 0 && !style.currency.empty() && is_upper(style.currency.back());
  return style.currency + (needs_gap ? " " : "") +
         fmt("{:0>{}}", beyond_doubt(fmt("{:.15g}", number)),
             number < 0 ? 1 : std::max<std::size_t>(style.code_width, 1));
}

}  // namespace crossfoot::ingest
