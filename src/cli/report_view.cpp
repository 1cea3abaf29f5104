#include <algorithm>
#include <ranges>

#include "cli/terminal.h"
#include "cli/text_charts.h"
#include "cli/views.h"

namespace crossfoot::cli {
namespace {

constexpr std::size_t widest_bar = 24;
constexpr std::size_t narrowest_bar = 8;

std::string table_of(const answer::Exhibit& exhibit, std::size_t width) {
  tools::TextTable table = tools::table_of(exhibit);
  std::vector<Strings> rows{table.headings};
  rows.append_range(table.rows);
  const auto add_column = [&](std::size_t position, const Strings& cells) {
    const auto offset = static_cast<std::ptrdiff_t>(position);
    table.is_figure.insert(table.is_figure.begin() + offset, false);
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row].insert(rows[row].begin() + offset, row == 0 ? "" : cells[row - 1]);
  };
  if (table.has_remarks()) {
    for (std::string& remark : table.remarks) remark = remark.empty() ? "" : fmt("({})", remark);
    add_column(table.headings.size(), table.remarks);
  }
  // Drawings get only the room that the figures leave.
  std::size_t used = 2;
  for (std::size_t i = 0; i < table.is_figure.size(); ++i)
    used += 2 + std::ranges::max(
                    rows | std::views::transform([&](const Strings& row) { return display_width(printable(row[i])); }));
  if (used + narrowest_bar <= width) {
    const RowDrawings drawings = drawings_of(exhibit, std::min(width - used, widest_bar));
    if (!drawings.rows.empty()) add_column(drawings.after_column + 1, drawings.rows);
  }
  return fitted(rows, table.is_figure, width) + (table.footer.empty() ? "" : wrapped(table.footer, "  "));
}

std::string exhibit_of(const answer::Exhibit& exhibit, const std::string& caption, std::size_t width) {
  const std::string sparklines = sparklines_of(exhibit, width);
  return (caption.empty() ? "" : wrapped(caption + ":")) + table_of(exhibit, width) +
         (sparklines.empty() ? "" : "\n" + sparklines);
}

std::string points_of(const tools::Points& points, bool has_bullets) {
  std::string text;
  for (std::size_t i = 0; i < points.texts.size(); ++i) {
    const std::string marker = points.first_number > 0 ? fmt("{:>3}. ", points.first_number + i)
                               : has_bullets           ? "   - "
                                                       : "";
    text += wrapped(points.texts[i], std::string(marker.size(), ' '), marker);
  }
  return text;
}

}  // namespace

std::string view_report(const tools::Report& report, std::size_t width) {
  Strings parts{faint(wrapped(report.title)) + (report.opening.empty() ? "" : wrapped(report.opening)) +
                bold(wrapped(report.lead))};
  const bool is_briefing = std::ranges::any_of(report.body, [](const tools::Block& block) {
    const auto* points = std::get_if<tools::Points>(&block);
    return std::holds_alternative<tools::Heading>(block) || (points != nullptr && points->first_number > 0);
  });
  for (const tools::Block& block : report.body) {
    match(
        block, [&](const tools::Heading& heading) { parts.push_back(bold(wrapped(heading.text))); },
        [&](const tools::Points& points) { parts.push_back(points_of(points, is_briefing || points.has_bullets)); },
        [&](const answer::Exhibit* exhibit) {
          if (tools::needs_table(*exhibit, report))
            parts.push_back(exhibit_of(*exhibit, tools::caption_of(*exhibit, report), width));
        });
  }
  if (!report.notes.empty()) {
    const bool follows_findings =
        !is_briefing && !report.body.empty() && std::holds_alternative<tools::Points>(report.body.back());
    (follows_findings ? parts.back() : parts.emplace_back()) += wrapped(join(report.notes, " "));
  }
  if (!report.closing.empty()) parts.push_back(wrapped(report.closing));
  parts.push_back(view_assumptions(report.assumptions) +
                  faint(wrapped(join(report.checks, ", ") + ".", "         ", "Checked: ")));
  return join(parts, "\n");
}

std::string view_assumptions(const Strings& assumptions) {
  return assumptions.empty() ? "" : faint(wrapped(join(assumptions, "; ") + ".", "         ", "Assumed: "));
}

}  // namespace crossfoot::cli
