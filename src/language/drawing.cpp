#include "language/drawing.h"

#include <algorithm>

#include "core/enums.h"
#include "language/english.h"

namespace crossfoot::language {

plan::Drawing drawing_asked(Tokens tokens, std::span<const Leaf> leaves) {
  std::string words = " ";
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool names_data = std::ranges::any_of(
        leaves, [&](const Leaf& leaf) { return leaf.kind >= Leaf::Kind::name && leaf.begin <= at && at < leaf.end; });
    if (tokens[at].text != "-")
      words += names_data || tokens[at].kind >= Token::Kind::quoted ? "* " : tokens[at].text + " ";
  }
  using enum plan::Drawing;
  // "Stacked bars" are stacked before they are bars.
  for (const plan::Drawing drawing :
       {table, waterfall, heat_map, histogram, scatter, pie, facets, stacked, grouped, lines, bars}) {
    const auto is_said = [&](const std::string& phrase) {
      return words.contains(phrase) && words.contains(" " + phrase + " ");
    };
    if (std::ranges::any_of(english()[std::string(name_of(drawing)) + "_word"], is_said)) return drawing;
  }
  return any;
}

}  // namespace crossfoot::language
