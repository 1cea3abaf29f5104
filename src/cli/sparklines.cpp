#include <algorithm>
#include <cmath>
#include <span>

#include "answer/chart_labels.h"
#include "answer/draft.h"
#include "cli/terminal.h"
#include "cli/text_charts.h"

namespace crossfoot::cli {
namespace {

using answer::Exhibit;
using answer::chart::Labels;
using answer::chart::Positions;

constexpr std::size_t fewest_buckets = 4;
constexpr std::size_t most_lines = 12;
constexpr std::size_t most_marks = 60;

struct Line {
  std::string name;
  std::vector<std::optional<answer::Cell>> cells;  // one for each bucket
};

double figure_at(const Exhibit& exhibit, answer::Cell cell) { return *as_double(exhibit.rows[cell.row][cell.column]); }

// A partial period has none: it would look like a fall.
std::optional<answer::Cell> whole_figure(const Exhibit& exhibit, answer::Cell cell) {
  const bool is_known = std::isfinite(as_double(exhibit.rows[cell.row][cell.column]).value_or(NAN));
  const bool is_estimate = cell.column == 2 && answer::chart::is_forecast(exhibit, cell.row);
  return is_known && (is_estimate || !std::ranges::contains(exhibit.partial_rows, cell.row)) ? std::optional(cell)
                                                                                             : std::nullopt;
}

std::vector<Line> lines_of(const Exhibit& exhibit, const Labels& time, const std::optional<Labels>& series) {
  const auto* band = std::get_if<answer::Band>(&exhibit.layout);
  const Positions measures = band == nullptr     ? answer::chart::drawn_measures(exhibit)
                             : band->is_forecast ? Positions{1, 2}
                                                 : Positions{1};
  const std::size_t count = series ? series->size() : 1;
  if (count * measures.size() > most_lines) return {};
  std::vector<Line> lines(count * measures.size(), {"", std::vector<std::optional<answer::Cell>>(time.size())});
  for (std::size_t i = 0; i < measures.size(); ++i) {
    for (std::size_t row = 0; row < exhibit.rows.size(); ++row) {
      Line& line = lines[i * count + (series ? series->of_row[row] : 0)];
      const std::string& measure = exhibit.columns[measures[i]].name;
      line.name =
          !series ? measure : series->all[series->of_row[row]].text + (measures.size() > 1 ? ", " + measure : "");
      line.cells[time.of_row[row]] = whole_figure(exhibit, {row, measures[i]});
    }
  }
  std::erase_if(lines, [](const Line& line) {
    return std::ranges::none_of(line.cells, &std::optional<answer::Cell>::has_value);
  });
  return lines;
}

std::vector<answer::Cell> known_cells(std::span<const Line> lines) {
  std::vector<answer::Cell> cells;
  for (const Line& line : lines) {
    for (const auto& cell : line.cells) {
      if (cell) cells.push_back(*cell);
    }
  }
  return cells;
}

std::string marks_of(const Exhibit& exhibit, const Line& line, std::size_t buckets, std::size_t stride, double least,
                     double greatest) {
  constexpr auto heights = std::to_array({"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  std::string marks;
  for (std::size_t start = 0; start < buckets; start += stride) {
    double sum = 0;
    int count = 0;
    for (std::size_t at = start; at < std::min(buckets, start + stride); ++at) {
      if (line.cells[at]) sum += figure_at(exhibit, *line.cells[at]), ++count;
    }
    const double height =
        greatest - least > 1e-9 * std::abs(greatest) ? (sum / count - least) / (greatest - least) : 0.4;
    marks += count == 0 ? "·" : heights.at(std::clamp(std::lround(height * 7), 0L, 7L));
  }
  return marks;
}

}  // namespace

std::string sparklines_of(const Exhibit& exhibit, std::size_t width) {
  const bool is_band = std::holds_alternative<answer::Band>(exhibit.layout);
  const Positions columns = is_band ? Positions{0} : answer::chart::label_columns(exhibit);
  if ((!is_band && !std::holds_alternative<answer::Plain>(exhibit.layout)) || exhibit.lists_rows || columns.size() > 2)
    return "";
  std::optional<Labels> time;
  std::optional<Labels> series;
  for (const std::size_t column : columns) {
    Labels labels = answer::chart::labels_of(exhibit, column);
    (labels.kind == Labels::Kind::time && !time ? time : series) = std::move(labels);
  }
  if (!time || time->skips_buckets || (!series && !answer::chart::is_followed(*time))) return "";
  const std::size_t buckets = time->size() - (time->all.back().place ? 0 : 1);
  std::vector<Line> lines = lines_of(exhibit, *time, series);
  if (buckets < fewest_buckets || lines.empty()) return "";
  for (Line& line : lines) line.cells.resize(buckets);

  const std::size_t room = std::clamp(width / 2, 8UZ, most_marks);
  const std::size_t stride = (buckets + room - 1) / room;
  const auto figure = [&](answer::Cell cell) { return figure_at(exhibit, cell); };
  std::vector<Strings> rows{{"", "", "low", "high"}};
  for (const Line& line : lines) {
    const auto own = known_cells({&line, 1});
    if (own.empty()) continue;
    const auto [low, high] = std::ranges::minmax(own, {}, figure);
    // A forecast goes on from the actual figures, so they share a scale.
    const auto [bottom, top] = std::ranges::minmax(is_band ? known_cells(lines) : own, {}, figure);
    rows.push_back({line.name, marks_of(exhibit, line, buckets, stride, figure(bottom), figure(top)),
                    answer::display(exhibit, {low.row, low.column}),
                    answer::display(exhibit, {high.row, high.column})});
  }
  Strings key{fmt("{} to {}", time->all.front().text, time->all[buckets - 1].text)};
  if (stride > 1)
    key.push_back(fmt("a mark is the mean of {}",
                      counted(static_cast<std::int64_t>(stride), time->grain ? time->name : "point")));
  if (lines.size() > 1 && !is_band) key.emplace_back("each on its own scale");
  if (std::ranges::any_of(rows, [](const Strings& row) { return row[1].contains("·"); }))
    key.emplace_back(exhibit.partial_rows.empty() ? "· has no figure" : "· is partial or has no figure");
  return fitted(rows, {false, true, true, true}, width) + faint(wrapped(capitalised(join(key, "; ")) + ".", "  "));
}

}  // namespace crossfoot::cli
