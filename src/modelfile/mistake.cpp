#include "modelfile/mistake.h"

#include <algorithm>
#include <vector>

namespace crossfoot::modelfile {
namespace {

constexpr std::size_t longest_cited = 60;
constexpr std::size_t most_listed = 20;

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& here = edits[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      here = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        here = std::min(here, edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace

std::string to_text(const Mistake& mistake) {
  return printable(fmt("{}:{}: {}{}{}{}", mistake.file, mistake.line, mistake.is_warning ? "warning: " : "",
                       mistake.message, mistake.hint.empty() ? "" : " ", mistake.hint));
}

bool has_errors(std::span<const Mistake> mistakes) { return !std::ranges::all_of(mistakes, &Mistake::is_warning); }

std::string cited(std::string_view text) {
  std::size_t end = 0;
  while (end < std::min(text.size(), longest_cited)) next_character(text, end);
  return fmt("\"{}{}\"", text.substr(0, end), end < text.size() ? "…" : "");
}

std::string did_you_mean(std::string_view written, const Strings& known) {
  const std::string wanted = fold(written.substr(0, longest_cited));
  const std::string* nearest = nullptr;
  std::size_t fewest = std::min<std::size_t>((wanted.size() + 1) / 3, 3) + 1;
  for (const std::string& name : known) {
    if (name.size() >= wanted.size() + fewest || wanted.size() >= name.size() + fewest) continue;
    if (const std::size_t edits = edits_between(wanted, fold(name)); edits < fewest) nearest = &name, fewest = edits;
  }
  return nearest == nullptr ? "" : fmt("Did you mean {}?", cited(*nearest));
}

std::string hint_among(std::string_view written, const Strings& known) {
  if (std::string hint = did_you_mean(written, known); !hint.empty() || known.empty()) return hint;
  if (known.size() <= most_listed) return fmt("Use {}.", listed(known, "or"));
  return fmt("Use one of {} and {} more.", join({known.begin(), known.begin() + most_listed}, ", "),
             known.size() - most_listed);
}

}  // namespace crossfoot::modelfile
