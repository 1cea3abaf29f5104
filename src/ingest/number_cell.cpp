#include "ingest/number_cell.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "core/text.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

// Empty also where there is a second reading, as of "1.250".
std::optional<NumberCell> read_plain(std::string_view cell) {
  PlainNumber plain;
  if (!read_plain_number(cell, '.', plain) || (plain.scale == 3 && plain.digits <= 6)) return std::nullopt;
  const Decimal number{plain.units, plain.scale};
  return NumberCell{{{number, plain.scale == 0 ? std::optional(number) : std::nullopt}}};
}

// The length of the thousands separator at the start of the text, or 0.
std::size_t separator_length(std::string_view text, char decimal_mark) {
  if (text.front() == (decimal_mark == '.' ? ',' : '.')) return 1;
  for (const std::string_view separator : {" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

// Groups are of three digits; the Indian style has pairs before the last one.
std::optional<Decimal> read_digits(std::string_view text, char decimal_mark) {
  const std::size_t point = std::min(text.find(decimal_mark), text.size());
  Decimal number;
  int digits = 0;
  const auto take = [&](char c) {
    return is_digit(c) && ++digits < max_decimal_digits && (number.units = number.units * 10 + (c - '0'), true);
  };
  std::size_t group = 0;
  bool grouped = false;
  for (std::size_t at = 0; at < point;) {
    if (take(text[at])) {
      ++at, ++group;
      continue;
    }
    const std::size_t length = separator_length(text.substr(at), decimal_mark);
    const bool group_fits =
        grouped ? group == 3 || (group == 2 && text[at] == ',') : group >= 1 && group <= 3 && text.front() != '0';
    if (length == 0 || !group_fits) return std::nullopt;
    at += length, group = 0, grouped = true;
  }
  if (grouped && group != 3) return std::nullopt;
  for (std::size_t at = point + 1; at < text.size(); ++at, ++number.scale) {
    if (!take(text[at])) return std::nullopt;
  }
  return number;
}

struct Affixes {
  int minuses = 0;
  int opened = 0;
  int closed = 0;
  bool plus = false;
  std::string_view mark;

  // Signs and brackets may stand on either side of the one mark.
  bool read(std::string_view text) {
    while (!(text = trim(text)).empty()) {
      if (take_sign(text, true) || take_sign(text, false)) continue;
      if (!mark.empty()) return false;
      mark = std::exchange(text, "");
    }
    return true;
  }

  bool take_sign(std::string_view& text, bool at_front) {
    for (const std::string_view sign : {"-", "\u2212", "\u2013", "(", ")", "+"}) {
      if (at_front ? !text.starts_with(sign) : !text.ends_with(sign)) continue;
      at_front ? text.remove_prefix(sign.size()) : text.remove_suffix(sign.size());
      if (sign == "+") plus = true;
      if (sign != "+") ++(sign == "(" ? opened : sign == ")" ? closed : minuses);
      return true;
    }
    return false;
  }
};

// Takes "e-5" off the end of the digits.
std::optional<int> take_exponent(std::string_view& digits) {
  const std::size_t at = digits.find_first_of("eE");
  if (at == std::string_view::npos) return 0;
  std::string_view written = digits.substr(at + 1);
  if (written.starts_with('+')) written.remove_prefix(1);
  int exponent = 0;
  const auto [end, error] = std::from_chars(written.data(), written.data() + written.size(), exponent);
  if (error != std::errc() || end != written.data() + written.size() || std::abs(exponent) > 300) return std::nullopt;
  digits = digits.substr(0, at);
  return exponent;
}

// Digits beyond what a decimal can hold are far below anything that a figure shows.
std::optional<Decimal> times_power_of_ten(Decimal number, int exponent) {
  const int excess = number.scale - exponent - max_decimal_digits;
  if (excess <= 0) return number.shifted(exponent);
  return Decimal{excess > max_decimal_digits ? 0 : number.units / power_of_ten(excess), max_decimal_digits};
}

std::optional<NumberCell> read_dressed(std::string_view cell) {
  constexpr std::size_t longest_affix = 10;
  std::size_t first = cell.substr(0, longest_affix).find_first_of("0123456789");
  if (first == std::string_view::npos) return std::nullopt;
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  if (cell.size() - end > longest_affix) return std::nullopt;
  const bool bare_fraction = first > 0 && cell[first - 1] == '.' && (first == 1 || !is_lower(cell[first - 2]));
  if (bare_fraction) --first;
  std::string_view digits = cell.substr(first, end - first);
  const std::string_view suffix = cell.substr(end);
  auto exponent = take_exponent(digits);
  if (!exponent || digits.empty()) return std::nullopt;

  NumberCell number{{{read_digits(digits, '.'), read_digits(digits, ',')}}};
  auto& readings = number.readings.by_convention;
  if (digits.size() != end - first && readings[0] && readings[1]) readings[digits.contains(',') ? 0 : 1].reset();
  Affixes affixes;
  if ((!readings[0] && !readings[1]) || !affixes.read(cell.substr(0, first))) return std::nullopt;
  const bool mark_leads = !affixes.mark.empty();
  if (suffix.contains('+') || !affixes.read(suffix == "." || suffix == ",-" || suffix == ".-" ? "" : suffix))
    return std::nullopt;
  if (affixes.opened != affixes.closed || affixes.minuses + affixes.opened > 1) return std::nullopt;

  number.mark = affixes.mark;
  if (number.mark == "%") {
    *exponent -= 2;
  } else if (const auto sign = number.mark.empty() ? std::nullopt : currency_sign(number.mark)) {
    // "PHP-7" is a code, but "CHF-30.50" is how the Swiss write an amount.
    const bool has_cents = digits.size() > 3 && !is_digit(digits[digits.size() - 3]);
    if (mark_leads && !has_cents && is_upper(number.mark.back()) && cell[first - 1] == '-' &&
        !is_space(cell[first - 2]))
      return std::nullopt;
    number.mark = *sign;
    number.is_currency = true;
  } else if (!number.mark.empty()) {
    const auto& units = cell_words()["unit"];
    const auto unit = units.find(lowercase(number.mark));
    // "5G" and "80s" are labels; "5 g" is a weight.
    if (mark_leads || unit == units.end() || (unit->size() == 1 && suffix.size() == 1)) return std::nullopt;
    number.mark = *unit;
  }
  number.like_code = number.mark.empty() && all_digits(digits) &&
                     ((digits.size() > 1 && digits.front() == '0') || digits.size() > most_digits_in_a_count ||
                      (affixes.plus && digits.size() > 8) ||
                      (digits.size() != end - first && !cell.contains('+') && !cell.contains('-')));
  for (auto& reading : readings) {
    if (reading && affixes.minuses + affixes.opened == 1) reading->units = -reading->units;
    if (reading && *exponent != 0) reading = times_power_of_ten(*reading, *exponent);
  }
  return readings[0] || readings[1] ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string beyond_doubt(std::string number) {
  if (number.size() > 4 && number[number.size() - 4] == '.' && !number.contains('e')) number += '0';
  return number;
}

std::optional<NumberCell> read_number(std::string_view cell) {
  if (cell.empty()) return std::nullopt;
  if (auto plain = read_plain(cell)) return plain;
  // Full-width digits, as East Asian keyboards type them.
  if (cell.starts_with("\xef\xbc")) return read_plain(fold(cell));
  return read_dressed(cell);
}

}  // namespace crossfoot::ingest
