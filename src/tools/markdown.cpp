#include <algorithm>

#include "tools/documents.h"

namespace crossfoot::tools {
namespace {

// For CommonMark, and for GitHub's tables, formulas and bare links.
std::string escaped(std::string_view given) {
  const std::string text(trim(printable(given)));
  const bool could_be_formula = std::ranges::count(text, '$') > 1;
  const std::size_t after_digits = text.find_first_not_of("0123456789");
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool ends_word = i + 1 == text.size() || text[i + 1] == ' ';
    const bool starts_block = (i == 0 && (c == '-' || c == '+') && (ends_word || text[1] == c)) ||
                              (i > 0 && i == after_digits && (c == '.' || c == ')') && ends_word);
    const bool starts_link = (c == ':' && !ends_word && !is_digit(text[i + 1])) ||
                             (c == '.' && i >= 3 && lowercase(text.substr(i - 3, 3)) == "www");
    if (std::string_view("\\`*_[]<>|&~#@").contains(c) || (c == '$' && could_be_formula) || starts_block || starts_link)
      safe += '\\';
    safe += c;
  }
  return safe;
}

std::string list_of(const Points& points) {
  std::string text;
  for (std::size_t i = 0; i < points.texts.size(); ++i)
    text +=
        fmt("{} {}\n", points.first_number == 0 ? "-" : fmt("{}.", points.first_number + i), escaped(points.texts[i]));
  return text;
}

std::string grid_of(const TextTable& table) {
  const bool has_remarks = table.has_remarks();
  const auto line = [&](const Strings& cells, const std::string& remark) {
    std::string text = "|";
    for (const std::string& cell : cells) text += fmt(" {} |", escaped(cell));
    return text + (has_remarks ? fmt(" {} |\n", remark) : "\n");
  };
  std::string text = line(table.headings, "note") + "|";
  for (const bool is_figure : table.is_figure) text += is_figure ? " ---: |" : " --- |";
  text += has_remarks ? " --- |\n" : "\n";
  for (std::size_t row = 0; row < table.rows.size(); ++row) text += line(table.rows[row], table.remarks[row]);
  return table.footer.empty() ? text : fmt("{}\n{}\n", text, escaped(table.footer));
}

}  // namespace

std::string markdown_of(const Report& report) {
  Strings parts{fmt("# {}\n", escaped(report.title)), escaped(report.opening + " " + report.lead) + "\n"};
  const auto add_heading = [&](const Heading& heading) { parts.push_back(fmt("## {}\n", escaped(heading.text))); };
  const auto add_list = [&](const Points& points) { parts.push_back(list_of(points)); };
  for (const Block& block : report.body) {
    match(block, add_heading, add_list, [&](const answer::Exhibit* exhibit) {
      if (!needs_table(*exhibit, report)) return;
      if (const std::string caption = caption_of(*exhibit, report); !caption.empty())
        parts.push_back(fmt("**{}**\n", escaped(caption)));
      parts.push_back(grid_of(table_of(*exhibit)));
    });
  }
  for (const auto& [heading, points] : closing_of(report)) add_heading(heading), add_list(points);
  if (!report.closing.empty()) parts.push_back(escaped(report.closing) + "\n");
  return join(parts, "\n");
}

}  // namespace crossfoot::tools
