// UTF-8 text. Functions accept invalid bytes and pass them through.
#pragma once

#include <cstdint>
#include <format>
#include <string>
#include <string_view>
#include <vector>

namespace crossfoot {

using Strings = std::vector<std::string>;

std::string format_erased(std::string_view pattern, std::format_args arguments);

// std::format, with the formatting machinery compiled once rather than in every file.
template <class... Arguments>
std::string fmt(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_erased(pattern.get(), std::make_format_args(arguments...));
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_lower(c) || is_upper(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool all_digits(std::string_view text);

// The character at `at`, which moves past it. Negative for an invalid byte.
std::int32_t next_character(std::string_view text, std::size_t& at);
bool is_letter(std::int32_t character);
bool is_currency_sign(std::int32_t character);
bool is_blank(std::int32_t character);
bool is_utf8(std::string_view text);

std::string_view trim_slowly(std::string_view text);
// Without leading and trailing white space, no-break spaces included.
inline std::string_view trim(std::string_view text) {
  const auto is_solid = [](char c) { return is_ascii(c) && !is_space(c); };
  return text.empty() || (is_solid(text.front()) && is_solid(text.back())) ? text : trim_slowly(text);
}
// One spelling for texts that differ only in case or in how their characters are composed.
std::string fold(std::string_view text);
std::string lowercase(std::string_view text);
std::string without_accents(std::string_view text);
std::string capitalised(std::string text);
std::string replaced(std::string text, std::string_view from, std::string_view to);
// With control characters as spaces, so that data cannot drive a terminal.
std::string printable(std::string_view text);
std::size_t display_width(std::string_view text);
// Two lower-case digits a byte.
std::string hexadecimal(std::string_view bytes);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
// "a", "a and b", "a, b and c".
std::string listed(const Strings& parts, std::string_view conjunction = "and");
// "1 row", "2,500 rows".
std::string counted(std::int64_t count, std::string_view noun);
// Puts commas in the whole part of a plain number.
std::string with_thousands(std::string number);

// The folded words of a name in any style: "unitPriceUSD2" and "Unit_Price (usd) 2" give unit, price, usd, 2.
Strings name_words(std::string_view name);
// These work on the last word of a lower-case phrase.
std::string singular(std::string_view phrase);
std::string plural(std::string_view phrase);

}  // namespace crossfoot
