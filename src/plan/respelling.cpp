#include "plan/respelling.h"

#include <algorithm>

namespace crossfoot::plan {
namespace {

// Pairs of words in their own right that are only a slip apart.
bool are_lookalikes(std::string_view a, std::string_view b) {
  static const auto words = split(
      "county country contact contract trial trail expert export casual causal complement compliment marital martial "
      "diary dairy latter later present preset exited excited existing exiting patient patent lose loose",
      ' ');
  return std::ranges::contains(words, a) && std::ranges::contains(words, b);
}

bool is_vowel(char c) { return std::string_view("aeiou").contains(c); }

// "margin %" is not "margin", nor "-cost" "cost".
bool has_sign(std::string_view name) {
  for (std::size_t at = 0; at < name.size();) {
    const char c = name[at];
    const bool separates = std::string_view("_. ").contains(c) || (c == '-' && at > 0);
    if (!is_letter(next_character(name, at)) && !is_digit(c) && !separates) return true;
  }
  return false;
}

Strings singular_words(std::string_view name) {
  Strings words = name_words(name);
  for (std::string& word : words) word = singular(word);
  return words;
}

// Numbers stay apart, so that 1_2 is not 12.
std::string run_together(const Strings& words) {
  std::string letters;
  for (const std::string& word : words) letters += all_digits(word) ? word + ' ' : word;
  return letters;
}

bool same_words(std::string_view a, std::string_view b) {
  return run_together(name_words(a)) == run_together(name_words(b)) || singular_words(a) == singular_words(b);
}

// One letter changes the meaning of a short word (min, max), a number, or a word's start or end (typical, atypical;
// payer, payee), so those are no slips.
bool is_slip(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const auto is_plain = [](std::string_view word) { return std::ranges::all_of(word, is_lower); };
  if (a.size() < 4 || a == b || a[0] != b[0] || !is_plain(a) || !is_plain(b)) return false;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const bool is_last = at + 1 == b.size();
  if (a.size() < b.size()) {
    const bool may_be_left_out = is_last ? b.size() >= 7 && b[at] == 'e' : b.size() >= 6;
    return a.substr(at) == b.substr(at + 1) && (may_be_left_out || b[at] == b[at - 1]);
  }
  if (is_last) return false;
  if (a.substr(at + 1) == b.substr(at + 1)) return a.size() >= 6 && is_vowel(a[at]) && is_vowel(b[at]);
  return a[at] == b[at + 1] && a[at + 1] == b[at] && a.substr(at + 2) == b.substr(at + 2);
}

bool one_slip_apart(std::string_view a, std::string_view b) {
  const Strings left = name_words(a);
  const Strings right = name_words(b);
  if (left.size() != right.size()) return false;
  int slips = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const std::string one = singular(left[i]);
    const std::string other = singular(right[i]);
    if (one == other) continue;
    if (are_lookalikes(one, other) || !(is_slip(left[i], right[i]) || is_slip(one, other))) return false;
    ++slips;
  }
  return slips == 1;
}

}  // namespace

std::optional<std::string> evidently_meant(std::string_view written, const Strings& ids) {
  if (has_sign(written) || name_words(written).empty()) return std::nullopt;
  for (const auto resembles : {same_words, one_slip_apart}) {
    Strings found = ids;
    std::erase_if(found, [&](std::string_view id) {
      const bool may_lack_table = !written.contains('.') && id.contains('.');
      return has_sign(id) ||
             !(resembles(written, id) || (may_lack_table && resembles(written, id.substr(id.find('.') + 1))));
    });
    if (!found.empty()) return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace crossfoot::plan
