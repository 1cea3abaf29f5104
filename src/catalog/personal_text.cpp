#include "catalog/personal_text.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/text.h"

namespace crossfoot::catalog {
namespace {

template <class Allowed>
std::string_view run_of(std::string_view text, Allowed allowed) {
  std::string_view run(text.begin(), std::ranges::find_if_not(text, allowed));
  while (!run.empty() && is_ascii(run.back()) && !is_alphanumeric(run.back())) run.remove_suffix(1);
  return run;
}

// Each recogniser gives the length of what it finds at the start of the text, or 0.
std::size_t email_length(std::string_view text) {
  constexpr std::size_t longest = 254;
  const auto run = run_of(text.substr(0, longest), [](char c) {
    return is_alphanumeric(c) || !is_ascii(c) || std::string_view("@.-_+'%").contains(c);
  });
  const std::size_t at = run.find('@');
  return at > 0 && at != std::string_view::npos && run.substr(at).contains('.') ? run.size() : 0;
}

bool passes_luhn(std::string_view digits) {
  int sum = 0;
  bool doubled = false;
  for (const char c : std::views::reverse(digits)) {
    const int product = (c - '0') * (doubled ? 2 : 1);
    sum += product / 10 + product % 10;
    doubled = !doubled;
  }
  return sum % 10 == 0;
}

std::size_t number_length(std::string_view text) {
  constexpr std::size_t longest = 24;
  const auto run =
      run_of(text.substr(0, longest), [](char c) { return is_digit(c) || std::string_view("+()-. ").contains(c); });
  if (run.size() < text.size() && is_alphanumeric(text[run.size()])) return 0;
  std::string digits;
  std::string shape(run);
  for (char& c : shape) {
    if (is_digit(c)) digits += std::exchange(c, '9');
  }
  const bool phone = (shape.starts_with("+9") && digits.size() >= 9 && digits.size() <= 15) ||
                     (digits.starts_with('0') && digits.size() == 11 && shape.starts_with("999") &&
                      shape.contains(' ') && !shape.contains('.')) ||
                     shape == "999-999-9999" || shape == "999.999.9999" || shape == "(999) 999-9999" ||
                     shape == "(999)999-9999";
  const bool card = digits.size() >= 15 && digits.size() <= 16 && digits[0] >= '3' && digits[0] <= '6' &&
                    shape.starts_with("9999") && !shape.contains('.') && passes_luhn(digits);
  return phone || card || shape == "999-99-9999" ? run.size() : 0;
}

std::size_t iban_length(std::string_view text) {
  constexpr std::size_t longest = 42;
  if (text.size() < 15 || !is_upper(text[0]) || !is_upper(text[1]) || !all_digits(text.substr(2, 2))) return 0;
  const auto run = run_of(text.substr(0, longest), [](char c) { return is_digit(c) || is_upper(c) || c == ' '; });
  const std::string packed = replaced(std::string(run), " ", "");
  if (packed.size() < 15) return 0;
  int remainder = 0;
  for (const char c : packed.substr(4) + packed.substr(0, 4)) {
    remainder = (is_digit(c) ? remainder * 10 + (c - '0') : remainder * 100 + (c - 'A' + 10)) % 97;
  }
  return remainder == 1 ? run.size() : 0;
}

}  // namespace

std::string masked(std::string_view text) {
  if (std::ranges::none_of(text, [](char c) { return c == '@' || is_digit(c); })) return std::string(text);
  std::string safe;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool starts_word = !is_space(rest[0]) && (at == 0 || !is_alphanumeric(text[at - 1]));
    const std::size_t found = starts_word ? std::max({email_length(rest), number_length(rest), iban_length(rest)}) : 0;
    safe += found == 0 ? rest.substr(0, 1) : mask;
    at += std::max<std::size_t>(found, 1);
  }
  return safe;
}

bool holds_personal_data(std::string_view text) { return masked(text) != text; }

}  // namespace crossfoot::catalog
