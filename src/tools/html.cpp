#include <nlohmann/json.hpp>

#include "tools/documents.h"

namespace crossfoot::tools {
namespace {

constexpr const char* styles =
#include "report.css.inc"
    ;
constexpr const char* vega_licence =
#include "vega.license.inc"
    ;
constexpr const char* vega =
#include "vega.min.js.inc"
    ;
constexpr const char* vega_lite_licence =
#include "vega-lite.license.inc"
    ;
constexpr const char* vega_lite =
#include "vega-lite.min.js.inc"
    ;
constexpr const char* draws_charts =
#include "report.js.inc"
    ;

// The browser refuses every request. Vega compiles its expressions to functions, which needs eval.
constexpr std::string_view policy =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'; base-uri 'none'";

std::string escaped(std::string text) {
  for (const auto& [plain, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    text = replaced(std::move(text), plain, entity);
  return text;
}

std::string element(std::string_view name, std::string_view text, std::string_view attributes = "") {
  return fmt("<{0}{1}>{2}</{0}>", name, attributes, escaped(printable(text)));
}

std::string list_of(const Points& points) {
  std::string items;
  for (const std::string& text : points.texts) items += element("li", text) + "\n";
  return points.first_number == 0 ? fmt("<ul>\n{}</ul>\n", items)
                                  : fmt("<ol start=\"{}\">\n{}</ol>\n", points.first_number, items);
}

std::string grid_of(const TextTable& table, const std::string& caption) {
  const bool has_remarks = table.has_remarks();
  const auto line = [&](const char* name, const Strings& cells, const std::string& remark) {
    std::string html = "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i)
      html += element(name, cells[i], table.is_figure[i] ? " class=\"figure\"" : "");
    return html + (has_remarks ? element(name, remark, " class=\"remark\"") : "") + "</tr>\n";
  };
  std::string rows;
  for (std::size_t row = 0; row < table.rows.size(); ++row) rows += line("td", table.rows[row], table.remarks[row]);
  // A long table scrolls, so its end may not be in sight.
  constexpr std::ptrdiff_t rows_in_sight = 18;
  const std::ptrdiff_t count = std::ssize(table.rows);
  const std::string footer = count > rows_in_sight ? fmt("{}. {}", counted(count, "row"), table.footer) : table.footer;
  return fmt("<div class=\"table\" tabindex=\"0\"><table>{}\n<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n{}",
             caption.empty() ? "" : element("caption", caption), line("th", table.headings, "note"), rows,
             footer.empty() ? "" : element("p", footer) + "\n");
}

std::string script(std::string_view code, std::string_view name, std::string_view licence) {
  return fmt("<script>\n/*! {}\n\n{}*/\n{}\n</script>\n", name, licence,
             code.substr(0, code.rfind("//# sourceMappingURL")));
}

}  // namespace

std::string html_of(const Report& report) {
  std::string body = fmt("{}\n{}\n", element("h1", report.title), element("p", report.lead, " class=\"lead\""));
  bool has_charts = false;
  const auto add_heading = [&](const Heading& heading) { body += element("h2", heading.text) + "\n"; };
  const auto add_list = [&](const Points& points) { body += list_of(points); };
  for (const Block& block : report.body) {
    match(block, add_heading, add_list, [&](const answer::Exhibit* exhibit) {
      const Json chart = chart_in(report, *exhibit);
      has_charts |= !chart.empty();
      if (!chart.empty()) body += fmt("<figure data-chart=\"{}\"></figure>\n", escaped(json_text(chart)));
      if (needs_table(*exhibit, report))
        body += grid_of(table_of(*exhibit), chart.empty() ? caption_of(*exhibit, report) : "");
    });
  }
  body += "<footer>\n";
  for (const auto& [heading, points] : closing_of(report)) add_heading(heading), add_list(points);
  body += "</footer>\n";
  if (has_charts) {
    body += script(vega, "Vega", vega_licence) + script(vega_lite, "Vega-Lite", vega_lite_licence) +
            fmt("<script>\n{}</script>\n", draws_charts);
  }
  return fmt(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}\n<style>\n{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
      policy, element("title", report.title), styles, body);
}

}  // namespace crossfoot::tools
