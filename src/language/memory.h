// What a user has taught and chosen, put to use.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "language/interpreter.h"
#include "language/parser.h"

namespace crossfoot::language {

struct Rewritten {
  std::string text;
  Strings notes;
  std::vector<std::pair<Span, Span>> changes;  // where each was, and where it is

  [[nodiscard]] Span original(Span span) const;
};

Rewritten with_taught_words(std::string_view question, const Lexicon& lexicon, const Memory& memory);
std::optional<Result<Lesson>> read_lesson(std::string_view line, const Parser& parser, const Memory& memory);

// What the reading takes words to mean where a rival does not, or where it only guesses. Empty if that is not all that
// sets it apart.
Senses telling_senses(const Parse& parse, const Reading& reading);

using ReadingOf = std::function<std::optional<std::string>(const plan::Plan&)>;
// The one rival that the user has chosen before, for these words or this question.
const Reading* chosen_before(std::string_view question, const Parse& parse, const Memory& memory,
                             const ReadingOf& reading_of);

}  // namespace crossfoot::language
