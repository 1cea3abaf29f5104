// An answer in reading order, for the terminal, Markdown and HTML to set in their own ways.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "answer/verifier.h"
#include "core/json.h"

namespace crossfoot::tools {

struct Heading {
  std::string text;
};

struct Points {
  Strings texts;
  std::size_t first_number = 0;                    // 0 where they are not numbered
  bool has_bullets = false;                        // even outside a briefing
  std::vector<const answer::Sentence*> sentences;  // that the texts start with, if they are the draft's
};

// The result or a further exhibit, which points into the draft.
using Block = std::variant<Heading, Points, const answer::Exhibit*>;

struct Report {
  const answer::Draft* draft;
  std::string title;
  std::string lead;  // the answer in a sentence, or else why there is no figure
  std::vector<Block> body;
  Strings notes;
  Strings assumptions;
  Strings checks;
  std::string opening;  // a persona's
  std::string closing;
};

// These last as long as the draft does.
Report report_of(const answer::Published& answer, const std::string& reading, const Strings& assumptions);
Report report_of(const answer::Draft& draft, const std::string& reading, const Strings& assumptions,
                 const Strings& checks);

// How a document ends: those of the notes, assumptions and checks that it has.
std::vector<std::pair<Heading, Points>> closing_of(const Report& report);

struct TextTable {
  Strings headings;
  std::vector<bool> is_figure;
  std::vector<Strings> rows;
  Strings remarks;     // one for each row, mostly empty: "partial", "estimate", "unusual"
  std::string footer;  // the totals that a bridge runs between

  [[nodiscard]] bool has_remarks() const;
};

// Whether a table would add anything: a lone figure is in its sentence.
bool needs_table(const answer::Exhibit& exhibit, const Report& report);
// Empty where the report's own title says it.
std::string caption_of(const answer::Exhibit& exhibit, const Report& report);
// With no title that the report already has.
Json chart_in(const Report& report, const answer::Exhibit& exhibit);
TextTable table_of(const answer::Exhibit& exhibit);
}  // namespace crossfoot::tools
