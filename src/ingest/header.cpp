#include "ingest/header.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "ingest/date_cell.h"
#include "ingest/period_heading.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

enum class Kind { empty, text, number, date };

Kind kind_of(std::string_view cell) {
  if (cell.empty() || is_missing_mark(cell)) return Kind::empty;
  return read_number(cell) ? Kind::number : read_date(cell) ? Kind::date : Kind::text;
}

std::string_view cell_at(const HeadRow& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
}

std::size_t filled(const HeadRow& row) { return row.cells.size() - std::ranges::count(row.cells, ""); }

bool is_year(std::string_view cell) { return all_digits(cell) && read_period_heading(cell); }

// What most cells are in a column.
Kind usual_kind(std::span<const HeadRow> rows, std::size_t column) {
  std::array<int, 4> counts{};
  for (const HeadRow& row : rows) ++counts.at(static_cast<std::size_t>(kind_of(cell_at(row, column))));
  counts[0] = 0;
  return static_cast<Kind>(std::ranges::max_element(counts) - counts.begin());
}

bool is_unit(std::string_view cell) {
  if (cell.size() > 2 && (cell.starts_with('(') || cell.starts_with('[')))
    return cell.ends_with(')') || cell.ends_with(']');
  const std::string word = lowercase(cell);
  return cell_words()["unit"].contains(word) || cell_words()["unit_heading"].contains(word) || currency_sign(cell);
}

class HeaderFinder {
 public:
  explicit HeaderFinder(const std::vector<HeadRow>& rows) : rows_(rows) {
    std::vector<std::size_t> widths;
    for (const HeadRow& row : rows) {
      if (filled(row) > 0) widths.push_back(filled(row));
      reach_ = std::max(reach_, row.cells.size());
    }
    std::ranges::sort(widths);
    usual_width_ = widths[widths.size() * 3 / 4];
    // One row that has a cell too many must not make all the others look like remarks.
    if (widths.size() >= 3 &&
        std::ranges::count_if(widths, [&](std::size_t width) { return width >= usual_width_; }) == 1)
      usual_width_ = widths[widths.size() - 2];
  }

  // The first row that is wide enough to be the table's, and is no remark.
  std::size_t find_first_table_row() {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::size_t width = filled(rows_[i]);
      const bool lacks_only_corner =
          width > 0 && width + 1 == rows_[i].cells.size() && rows_[i].cells[0].empty() && width + 1 >= usual_width_;
      if ((width * 2 > usual_width_ || lacks_only_corner) && !is_remark(i)) return first_table_row_ = i;
    }
    return first_table_row_ = next_filled(0).value();
  }

  [[nodiscard]] std::optional<std::size_t> next_filled(std::size_t from) const {
    while (from < rows_.size() && filled(rows_[from]) == 0) ++from;
    return from < rows_.size() ? std::optional(from) : std::nullopt;
  }

  // Of the columns that hold numbers or dates below this row: in how many it has a heading, and in how many a value.
  struct Votes {
    std::size_t headings = 0;
    std::size_t values = 0;
    [[nodiscard]] bool only_headings() const { return headings > 0 && values == 0; }
  };
  [[nodiscard]] Votes votes(std::size_t row) const {
    const auto below = std::span(rows_).subspan(row + 1);
    const auto is_period = [](const std::string& cell) { return read_period_heading(cell).has_value(); };
    const bool lists_years = std::ranges::count_if(rows_[row].cells, is_year) > 1;
    Votes votes;
    for (std::size_t column = 0; column < rows_[row].cells.size(); ++column) {
      const std::string& cell = rows_[row].cells[column];
      const Kind own = kind_of(cell);
      const Kind usual = own == Kind::empty ? own : usual_kind(below, column);
      if (usual != Kind::number && usual != Kind::date) continue;
      const bool year_over_figures = own == Kind::number && is_period(cell) &&
                                     (lists_years || row == first_table_row_) &&
                                     !std::ranges::all_of(below, [&](const HeadRow& other) {
                                       return cell_at(other, column).empty() || is_year(cell_at(other, column));
                                     });
      ++(own != usual || year_over_figures ? votes.headings : votes.values);
    }
    return votes;
  }

  [[nodiscard]] bool is_units_row(std::size_t row) const {
    const auto& cells = rows_[row].cells;
    const auto units = static_cast<std::size_t>(std::ranges::count_if(cells, is_unit));
    const auto blanks = static_cast<std::size_t>(std::ranges::count(cells, Kind::empty, kind_of));
    const bool labelled = Name(cells[0]).text() == "unit" || cells[0].contains("yy") || cells[0].contains("YY");
    return units > 0 && units + blanks + (labelled ? 1 : 0) >= cells.size() && votes(row).only_headings();
  }

  // Group names leave gaps, or repeat, where they span several columns.
  [[nodiscard]] bool spans_columns(std::size_t row) const {
    const auto& cells = rows_[row].cells;
    return filled(rows_[row]) < reach_ || std::ranges::adjacent_find(cells) != cells.end();
  }

  [[nodiscard]] bool adjacent(std::size_t upper, std::size_t lower) const {
    return rows_[lower].line == rows_[upper].line + 1;
  }

  [[nodiscard]] bool is_remark(std::size_t row) const {
    const auto& cells = rows_[row].cells;
    const auto next = next_filled(row + 1);
    if (!next || filled(rows_[row]) > 2 || cells[0].empty()) return false;
    const bool narrower = filled(rows_[row]) < usual_width_;
    if (cells[0].ends_with(':') || cells[0].starts_with("# ") || (narrower && reads_as_aside(cells[0]))) return true;
    // A label and its value, with the real header still to come.
    for (std::size_t later = *next; later < std::min(rows_.size(), row + 12); ++later) {
      if (filled(rows_[later]) < usual_width_) continue;
      if (votes(later).only_headings() && !is_units_row(later)) {
        return filled(rows_[row]) == 1 || later > row + 1 || !adjacent(row, later) || reads_as_aside(cells[0] + ":");
      }
      const bool has_value =
          std::ranges::any_of(rows_[later].cells, [](const std::string& cell) { return kind_of(cell) > Kind::text; });
      if (has_value && (narrower || !reads_as_aside(cells[0] + ":"))) return false;
    }
    return false;
  }

 private:
  const std::vector<HeadRow>& rows_;
  std::size_t usual_width_ = 0;
  std::size_t reach_ = 0;
  std::size_t first_table_row_ = head_rows;  // until it has been found
};

// A lower heading stands alone if it can; else it takes its group's name before it.
std::vector<RawColumn> two_row_columns(const HeadRow& upper, const HeadRow& lower) {
  std::vector<RawColumn> columns;
  std::string group;
  for (std::size_t i = 0; i < std::max(upper.cells.size(), lower.cells.size()); ++i) {
    const std::string own(cell_at(lower, i));
    if (!cell_at(upper, i).empty() || own.empty()) group = cell_at(upper, i);
    const std::string both(trim(group + " " + own));
    const bool stands_alone = !own.empty() && std::ranges::count(lower.cells, own) == 1 && !read_period_heading(own) &&
                              !read_period_heading(group);
    columns.push_back(stands_alone && both != own ? RawColumn{own, {both}} : RawColumn{both});
    if (own.empty()) group.clear();
  }
  return columns;
}

}  // namespace

Header find_header(const std::vector<HeadRow>& rows, std::string_view place) {
  HeaderFinder finder(rows);
  std::size_t main = finder.find_first_table_row();
  std::optional<std::size_t> upper;
  Header header;
  if (const auto own = finder.votes(main); own.values > own.headings) {
    // The header may be a row above with few headings; else there is none.
    if (main == 0 || rows[main - 1].cells.size() < 2 || !finder.votes(main - 1).only_headings()) {
      header.rows = header.main_row = main;
      header.changes.emplace_back("The first row holds values, not headings, so the columns are numbered.");
    } else {
      --main;
    }
  }
  if (header.changes.empty()) {
    const auto next = finder.next_filled(main + 1);
    if (next && !finder.is_units_row(*next) && finder.votes(*next).only_headings() &&
        (finder.votes(*next).headings > 1 || (finder.spans_columns(main) && !rows[main].cells[0].empty()))) {
      upper = std::exchange(main, *next);
    } else if (main > 0 && rows[main - 1].cells.size() > 1 && finder.adjacent(main - 1, main) &&
               !finder.is_remark(main - 1)) {
      upper = main - 1;
    }
    for (const std::string& heading : rows[main].cells) header.columns.push_back({heading});
    if (upper) {
      header.columns = two_row_columns(rows[*upper], rows[main]);
      header.changes.push_back(fmt("Read {}s {} and {} as one header.", place, rows[*upper].line, rows[main].line));
    }
    header.main_row = main;
    header.rows = main + 1;
    if (const auto units = finder.next_filled(main + 1); units && finder.is_units_row(*units)) {
      for (std::size_t i = 0; i < header.columns.size(); ++i) header.columns[i].unit = cell_at(rows[*units], i);
      header.changes.push_back(fmt("Read {} {} as units, not data.", place, rows[*units].line));
      header.rows = *units + 1;
    }
  }
  for (const HeadRow& row : std::span(rows).first(upper.value_or(main))) {
    if (filled(row) > 0) header.titles.emplace_back(trim(join(row.cells, " ")));
  }
  if (!header.titles.empty())
    header.changes.push_back(
        fmt("Skipped {} above the table.", counted(std::ssize(header.titles), fmt("title {}", place))));
  return header;
}

std::vector<RawColumn> columns_to_width(const Header& header, const std::vector<HeadRow>& rows, std::size_t width) {
  std::vector<RawColumn> columns = header.columns;
  columns.resize(std::max(width, columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto body = std::span(rows).subspan(header.rows);
    const Kind kind = usual_kind(body, i);
    columns[i].holds_labels = kind == Kind::text || kind == Kind::date ||
                              (kind == Kind::number && Name(columns[i].heading).names_identifier());
    const auto mostly = [&](const auto& test) {
      return 2 * std::ranges::count_if(body, [&](const HeadRow& row) { return test(cell_at(row, i)); }) >=
             std::ssize(body);
    };
    columns[i].holds_dates = kind == Kind::date;
    columns[i].holds_months =
        kind == Kind::text && mostly([](std::string_view cell) { return month_named(cell).has_value(); });
    // A short table may have more rows of totals than of data.
    const bool starts_filled =
        body.size() > 1 && !cell_at(body[0], i).empty() && !cell_at(body[1], i).empty() && i == 0;
    columns[i].is_usually_filled = starts_filled || mostly([](std::string_view cell) { return !cell.empty(); });
    columns[i].unnamed = columns[i].heading.empty();
    if (columns[i].unnamed) columns[i].heading = fmt("column {}", i + 1);
  }
  return columns;
}

HeadRow head_row(backend::Cells cells, std::int64_t line) {
  HeadRow row{.line = line};
  for (const std::string_view cell : cells) row.cells.emplace_back(trim(cell));
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

bool reads_as_aside(std::string_view text) {
  const Strings words = name_words(text);
  const bool counts_rows =
      words.size() >= 2 && all_digits(words[0]) && (singular(words[1]) == "row" || singular(words[1]) == "record");
  return words.empty() || counts_rows || (text.ends_with(':') && words.size() > 1) || text.starts_with('*') ||
         text.starts_with("# ") || text.starts_with("©") || text.starts_with("```") ||
         (cell_words()["aside"].contains(words[0]) &&
          (words.size() > 1 || text.contains(':') || words[0] == "confidential"));
}

}  // namespace crossfoot::ingest
