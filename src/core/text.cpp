#include "core/text.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>

namespace crossfoot {
namespace {

bool all_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word))
    std::memcpy(&word, text.data(), sizeof word), seen |= word;
  return (seen & 0x8080808080808080) == 0 && std::ranges::all_of(text, is_ascii);
}

std::string ascii_lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c;
  return lower;
}

std::string normalised(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink sink(&result);
  form(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return result;
}

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const std::int32_t character = next_character(text, at);
    visit(character, text.substr(start, at - start));
  }
}

using Forms = std::pair<std::string_view, std::string_view>;
constexpr auto irregular_nouns = std::to_array<Forms>({{"person", "people"},
                                                       {"child", "children"},
                                                       {"man", "men"},
                                                       {"woman", "women"},
                                                       {"series", "series"},
                                                       {"species", "species"},
                                                       {"news", "news"},
                                                       {"data", "data"},
                                                       {"staff", "staff"},
                                                       {"movie", "movies"},
                                                       {"cookie", "cookies"},
                                                       {"calorie", "calories"},
                                                       {"diagnosis", "diagnoses"},
                                                       {"analysis", "analyses"},
                                                       {"bus", "buses"},
                                                       {"bonus", "bonuses"},
                                                       {"status", "statuses"},
                                                       {"campus", "campuses"},
                                                       {"shelf", "shelves"},
                                                       {"half", "halves"},
                                                       {"life", "lives"},
                                                       {"hero", "heroes"},
                                                       {"index", "indices"},
                                                       {"quiz", "quizzes"},
                                                       {"sku", "skus"},
                                                       {"menu", "menus"},
                                                       {"taxi", "taxis"},
                                                       {"kpi", "kpis"},
                                                       {"gas", "gases"}});

const Forms* irregular_forms(std::string_view word) {
  // Both forms of each start with the same letter.
  static constexpr auto by_letter = [] {
    auto sorted = irregular_nouns;
    std::ranges::sort(sorted);
    return sorted;
  }();
  if (word.empty()) return nullptr;
  const auto letter = [](const Forms& forms) { return forms.first.front(); };
  for (const auto* forms = std::ranges::lower_bound(by_letter, word.front(), {}, letter);
       forms != by_letter.end() && letter(*forms) == word.front(); ++forms) {
    if (word == forms->first || word == forms->second) return forms;
  }
  return nullptr;
}

bool ends_with_any(std::string_view word, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

}  // namespace

std::string format_erased(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::int32_t next_character(std::string_view text, std::size_t& at) {
  UChar32 character = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
  return character;
}

bool is_letter(std::int32_t character) {
  if (character < 0x80) return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
  return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

bool is_currency_sign(std::int32_t character) { return character > 0 && u_charType(character) == U_CURRENCY_SYMBOL; }

bool is_blank(std::int32_t character) {
  if (character < 0x80) return character > 0 && is_space(static_cast<char>(character));
  return u_isUWhiteSpace(character) || character == 0x200B || character == 0xFEFF;
}

bool is_utf8(std::string_view text) {
  if (all_ascii(text)) return true;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string_view trim_slowly(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) return text;
  const char* first = nullptr;
  const char* last = nullptr;
  for_each_character(text, [&](std::int32_t character, std::string_view bytes) {
    if (is_blank(character)) return;
    if (first == nullptr) first = bytes.data();
    last = bytes.data() + bytes.size();
  });
  return first == nullptr ? text.substr(0, 0) : std::string_view(first, last);
}

std::string fold(std::string_view text) {
  return all_ascii(text) ? ascii_lowercase(text) : normalised(icu::Normalizer2::getNFKCCasefoldInstance, text);
}

std::string lowercase(std::string_view text) {
  if (all_ascii(text)) return ascii_lowercase(text);
  std::string lower;
  for_each_character(text, [&](std::int32_t character, std::string_view bytes) {
    if (character < 0) lower += bytes;
    if (character >= 0) icu::UnicodeString(u_tolower(character)).toUTF8String(lower);
  });
  return lower;
}

std::string without_accents(std::string_view text) {
  if (all_ascii(text)) return std::string(text);
  std::string bare;
  for_each_character(normalised(icu::Normalizer2::getNFDInstance, text), [&](std::int32_t c, std::string_view bytes) {
    if (ublock_getCode(c) != UBLOCK_COMBINING_DIACRITICAL_MARKS) bare += bytes;
  });
  return bare;
}

std::string capitalised(std::string text) {
  if (!text.empty() && is_lower(text[0])) text[0] = static_cast<char>(text[0] - ('a' - 'A'));
  return text;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string safe;
  for_each_character(text, [&](std::int32_t character, std::string_view bytes) {
    const bool hidden =
        character < 0 || u_charType(character) == U_CONTROL_CHAR || u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL);
    safe += hidden ? std::string_view(" ") : bytes;
  });
  return safe;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](std::int32_t character, std::string_view) {
    if (u_charType(character) == U_NON_SPACING_MARK) return;
    const auto kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

std::string hexadecimal(std::string_view bytes) {
  std::string hex;
  for (const unsigned char byte : bytes) hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return hex;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part);
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string listed(const Strings& parts, std::string_view conjunction) {
  if (parts.size() < 2) return join(parts, "");
  return fmt("{} {} {}", join({parts.begin(), parts.end() - 1}, ", "), conjunction, parts.back());
}

std::string counted(std::int64_t count, std::string_view noun) {
  return with_thousands(std::to_string(count)) + " " + (count == 1 ? std::string(noun) : plural(noun));
}

std::string with_thousands(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(number.find_first_of(".e"), number.size()); at > first + 3; at -= 3) {
    number.insert(at - 3, ",");
  }
  return number;
}

Strings name_words(std::string_view name) {
  Strings words;
  std::size_t start = 0;
  const auto close_word = [&](std::size_t end, std::size_t next) {
    if (end > start) words.push_back(fold(name.substr(start, end - start)));
    start = next;
  };
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t here = at;
    const std::int32_t character = next_character(name, at);
    const char c = name[here];
    if (!is_letter(character) && !is_digit(c)) {
      close_word(here, at);
    } else if (here > start) {
      const char before = name[here - 1];
      // "HTTPCode" splits before "Code"; "SKUs" stays whole.
      const bool ends_acronym = is_upper(before) && at < name.size() && is_lower(name[at]) &&
                                (name[at] != 's' || (at + 1 < name.size() && is_lower(name[at + 1])));
      if (is_digit(c) != is_digit(before) || (is_upper(c) && (is_lower(before) || ends_acronym))) {
        close_word(here, here);
      }
    }
  }
  close_word(name.size(), name.size());
  return words;
}

std::string singular(std::string_view phrase) {
  const std::size_t start = phrase.rfind(' ') + 1;
  const std::string_view word = phrase.substr(start);
  const auto without = [&](std::size_t letters) { return std::string(phrase.substr(0, phrase.size() - letters)); };
  if (const Forms* forms = irregular_forms(word)) return without(word.size()).append(forms->first);
  if (word == "ids") return without(1);
  if (word.size() < 4 || !word.ends_with('s') || ends_with_any(word, {"ss", "us", "is"})) return without(0);
  if (word.size() > 4 && word.ends_with("ies")) return without(3) + "y";
  return without(ends_with_any(word, {"sses", "xes", "ches", "shes"}) ? 2 : 1);
}

std::string plural(std::string_view phrase) {
  const std::string one = singular(phrase);
  if (one != phrase) return std::string(phrase);
  const std::size_t start = one.rfind(' ') + 1;
  if (const Forms* forms = irregular_forms(std::string_view(one).substr(start)))
    return one.substr(0, start).append(forms->second);
  if (one.ends_with('y') && !ends_with_any(one, {"ay", "ey", "oy", "uy"})) return one.substr(0, one.size() - 1) + "ies";
  return one + (ends_with_any(one, {"s", "x", "ch", "sh"}) ? "es" : "s");
}

}  // namespace crossfoot
