#include "tools/report.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "answer/chart.h"
#include "answer/chart_labels.h"

namespace crossfoot::tools {
namespace {

using answer::Draft;
using answer::Exhibit;
using answer::Sentence;

// The opening, the declared sections, then any that only a claim or an exhibit names.
Strings headings_of(const Draft& draft) {
  Strings headings{""};
  const auto add = [&](const std::string& heading) {
    if (!std::ranges::contains(headings, heading)) headings.push_back(heading);
  };
  std::ranges::for_each(draft.sections, add);
  add(draft.section);
  std::ranges::for_each(draft.claims, add, &Sentence::section);
  std::ranges::for_each(draft.exhibits, add, &Exhibit::section);
  return headings;
}

// From a claim's position, counting as they are read. Empty where nothing would cite a number.
std::map<std::size_t, std::size_t> numbers_of(const Draft& draft, const Strings& headings) {
  std::map<std::size_t, std::size_t> numbers;
  const auto is_action = [](const Sentence& claim) { return claim.follows_from.has_value(); };
  if (headings.size() == 1 && std::ranges::none_of(draft.claims, is_action)) return numbers;
  for (const std::string& heading : headings) {
    for (std::size_t i = 1; i < draft.claims.size(); ++i) {
      if (draft.claims[i].section == heading && !is_action(draft.claims[i])) numbers.emplace(i, numbers.size() + 1);
    }
  }
  return numbers;
}

std::vector<Block> section_of(const Draft& draft, const std::string& heading,
                              const std::map<std::size_t, std::size_t>& numbers) {
  Points findings;
  Points actions;
  for (std::size_t i = 1; i < draft.claims.size(); ++i) {
    const Sentence& claim = draft.claims[i];
    if (claim.section != heading) continue;
    (claim.follows_from ? actions : findings).sentences.push_back(&claim);
    if (const auto source = claim.follows_from) {
      actions.texts.push_back(fmt("{} (From {}.)", claim.text(),
                                  numbers.contains(*source) ? fmt("finding {}", numbers.at(*source)) : "the opening"));
    } else {
      if (findings.texts.empty() && numbers.contains(i)) findings.first_number = numbers.at(i);
      findings.texts.push_back(claim.text());
    }
  }
  std::vector<Block> blocks;
  if (draft.section == heading && !draft.rows.empty()) blocks.emplace_back(&draft);
  if (!findings.texts.empty()) blocks.emplace_back(std::move(findings));
  for (const Exhibit& exhibit : draft.exhibits) {
    if (exhibit.section == heading && !exhibit.rows.empty()) blocks.emplace_back(&exhibit);
  }
  if (!actions.texts.empty()) blocks.emplace_back(std::move(actions));
  return blocks;
}

std::string remark_on(const Exhibit& exhibit, std::size_t row) {
  Strings remarks;
  if (std::ranges::contains(exhibit.partial_rows, row)) remarks.emplace_back("partial");
  if (answer::chart::is_forecast(exhibit, row)) remarks.emplace_back("estimate");
  if (answer::chart::is_unusual(exhibit, row)) remarks.emplace_back("unusual");
  return join(remarks, ", ");
}

}  // namespace

Report report_of(const Draft& draft, const std::string& reading, const Strings& assumptions, const Strings& checks) {
  Report report{.draft = &draft, .title = capitalised(reading), .assumptions = assumptions, .checks = checks};
  for (const Sentence& note : draft.notes) report.notes.push_back(note.text());
  report.lead = draft.claims.empty() ? join(std::exchange(report.notes, {}), " ") : draft.claims.front().text();
  const Strings headings = headings_of(draft);
  const auto numbers = numbers_of(draft, headings);
  for (const std::string& heading : headings) {
    const std::vector<Block> blocks = section_of(draft, heading, numbers);
    if (!heading.empty() && !blocks.empty()) report.body.emplace_back(Heading{capitalised(heading)});
    report.body.append_range(blocks);
  }
  return report;
}

Report report_of(const answer::Published& answer, const std::string& reading, const Strings& assumptions) {
  return report_of(*answer, reading, assumptions, answer.checks());
}

std::vector<std::pair<Heading, Points>> closing_of(const Report& report) {
  std::vector<std::pair<Heading, Points>> lists;
  if (!report.notes.empty()) lists.push_back({{"Notes"}, {report.notes}});
  if (!report.assumptions.empty()) lists.push_back({{"Assumptions"}, {report.assumptions}});
  if (!report.checks.empty()) lists.push_back({{"Checks"}, {{fmt("Passed: {}.", join(report.checks, ", "))}}});
  return lists;
}

bool needs_table(const Exhibit& exhibit, const Report& report) {
  const bool is_lone_figure = &exhibit == report.draft && !report.draft->claims.empty() && exhibit.rows.size() == 1 &&
                              exhibit.columns.size() == 1;
  return !exhibit.is_for_chart && !is_lone_figure;
}

std::string caption_of(const Exhibit& exhibit, const Report& report) {
  const std::string caption = capitalised(exhibit.title);
  return caption == report.title ? "" : caption;
}

Json chart_in(const Report& report, const Exhibit& exhibit) {
  Json chart =
      &exhibit == report.draft ? answer::chart_of(*report.draft, report.draft->drawing) : answer::chart_of(exhibit);
  const bool repeats_heading = capitalised(exhibit.title) == report.title && chart.contains("title");
  if (repeats_heading && chart["title"].contains("subtitle")) {
    chart["title"] = {
        {"text", chart["title"]["subtitle"]}, {"fontSize", 12}, {"fontWeight", "normal"}, {"color", "#555"}};
  } else if (repeats_heading) {
    chart.erase("title");
  }
  return chart;
}

bool TextTable::has_remarks() const { return !std::ranges::all_of(remarks, &std::string::empty); }

TextTable table_of(const Exhibit& exhibit) {
  TextTable table;
  for (const plan::Column& column : exhibit.columns) {
    table.headings.push_back(column.name);
    table.is_figure.push_back(column.is_measure);
  }
  for (std::size_t row = 0; row < exhibit.rows.size(); ++row) {
    Strings& cells = table.rows.emplace_back();
    for (std::size_t column = 0; column < exhibit.columns.size(); ++column) {
      // The past has no estimate, the future no actual figure and text no mean: none of them is missing.
      const bool does_not_apply = !std::holds_alternative<answer::Plain>(exhibit.layout) &&
                                  exhibit.columns[column].is_measure && is_null(exhibit.rows[row][column]);
      cells.push_back(does_not_apply ? "" : answer::display(exhibit, {row, column}));
    }
    table.remarks.push_back(remark_on(exhibit, row));
  }
  if (const auto* bridge = std::get_if<answer::Bridge>(&exhibit.layout)) {
    plan::Column totals = exhibit.columns[bridge->part_column];
    totals.is_points = false;
    table.footer = fmt("From {} ({}) to {} ({}).", answer::display(bridge->start, totals), bridge->start_label,
                       answer::display(bridge->end, totals), bridge->end_label);
  }
  return table;
}

}  // namespace crossfoot::tools
