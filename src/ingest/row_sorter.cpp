#include "ingest/row_sorter.h"

#include <algorithm>

#include "ingest/date_cell.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

// A hash of three letters, in any case.
std::size_t letters_at(std::string_view text, std::size_t at) {
  const auto letter = [&](std::size_t i) {
    return is_ascii(text[at + i]) ? static_cast<std::size_t>(text[at + i] | ' ') : 0x80;
  };
  return (letter(0) * 1409 + letter(1) * 37 + letter(2)) % (std::size_t{1} << 16);
}

std::string_view without_punctuation(std::string_view label) {
  const auto is_punctuation = [](char c) { return c == ':' || c == '*' || c == ' ' || c == '.' || c == '='; };
  while (!label.empty() && is_punctuation(label.back())) label.remove_suffix(1);
  while (!label.empty() && is_punctuation(label.front())) label.remove_prefix(1);
  return label;
}

}  // namespace

RowSorter::RowSorter(const RawTable& table)
    : table_(table), label_columns_(std::ranges::count(table.columns, true, &RawColumn::holds_labels)) {
  for (const char* list : {"total", "maybe_total", "statistic"}) {
    for (const std::string& word : cell_words()[list]) {
      first_letters_.set(letters_at(word, 0));
      last_letters_.set(letters_at(word, word.size() - 3));
    }
  }
}

RowKind RowSorter::kind_of_label(std::string_view cell) const {
  constexpr std::size_t longest = 80;
  cell = without_punctuation(cell);
  if (cell.size() < 3 || cell.size() > longest) return RowKind::data;
  // "Grand Total (3 records)", "2025 Total Sales".
  const bool holds_total = cell.size() > 5 && (cell.contains("Total") || cell.contains("TOTAL"));
  const bool may_start = first_letters_[letters_at(cell, 0)];
  const bool may_end = last_letters_[letters_at(cell, cell.size() - 3)];
  const std::size_t first_gap = may_start || may_end ? cell.find(' ') : std::string_view::npos;
  if (first_gap == std::string_view::npos && !(may_start && may_end) && !holds_total) return RowKind::data;

  static const auto& totals = cell_words()["total"];
  static const auto& maybe_totals = cell_words()["maybe_total"];
  static const auto& statistics = cell_words()["statistic"];
  if (may_start && may_end) {
    const std::string label = lowercase(cell);
    if (totals.contains(label)) return RowKind::total;
    if (statistics.contains(label)) return RowKind::statistic;
    if (maybe_totals.contains(label)) return RowKind::maybe_total;
  }
  const auto is_total = [](std::string_view word) {
    const std::string lower = lowercase(without_punctuation(word));
    return totals.contains(lower) || maybe_totals.contains(lower);
  };
  const bool marked =
      (may_start && is_total(cell.substr(0, first_gap))) || (may_end && is_total(cell.substr(cell.rfind(' ') + 1)));
  return marked || holds_total ? RowKind::maybe_total : RowKind::data;
}

bool RowSorter::repeats_header(backend::Cells cells) const {
  for (std::size_t i = 0; i < table_.columns.size(); ++i) {
    const RawColumn& column = table_.columns[i];
    const std::string_view cell = trim(cells[i]);
    if (column.unnamed ? !cell.empty() : cell.size() != column.heading.size() || fold(cell) != fold(column.heading))
      return false;
  }
  return true;
}

RowKind RowSorter::kind_of(backend::Cells cells) const {
  std::size_t filled = 0;
  std::size_t labels = 0;
  std::size_t rules = 0;
  bool displaces = false;
  RowKind named = RowKind::data;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = trim(cells[i]);
    if (cell.empty()) continue;
    ++filled;
    rules += cell.size() > 2 && cell.find_first_not_of("-=_") == std::string_view::npos ? 1 : 0;
    // "Q1" among months, "TRAILER" among dates.
    const RawColumn* usual = i < table_.columns.size() ? &table_.columns[i] : nullptr;
    displaces |=
        usual != nullptr && ((usual->holds_months && !month_named(cell)) ||
                             (usual->holds_dates && std::ranges::none_of(cell, is_digit) && !is_missing_mark(cell)));
    labels += usual != nullptr && usual->holds_labels ? 1 : 0;
    if (!is_digit(cell.front()) || !is_digit(cell.back())) named = std::max(named, kind_of_label(cell));
  }
  if (filled == rules) return RowKind::blank;
  if (repeats_header(cells)) return RowKind::header;
  if (named == RowKind::total ||
      (named != RowKind::data && filled > 1 && (labels < label_columns_ || label_columns_ <= 2))) {
    return named;  // otherwise "Total Gym", in a row with all its other labels, is a product
  }
  if (displaces && filled > 1 && !trim(cells[0]).ends_with(':')) return RowKind::maybe_total;
  const bool is_captioned = filled == 2 && trim(cells[0]).ends_with(':');
  if ((filled == 1 || is_captioned) && table_.columns.size() > 1) return RowKind::lone;
  return labels == 0 && label_columns_ > 0 ? RowKind::unlabelled : RowKind::data;
}

bool RowSorter::are_all_data(backend::SomeRows batch, backend::SomeRows texts) const {
  const auto first_label = std::ranges::find(table_.columns, true, &RawColumn::holds_labels);
  const backend::Cells labels = batch[first_label == table_.columns.end() ? 0 : first_label - table_.columns.begin()];
  const backend::Cells second = batch[std::min<std::size_t>(1, batch.size() - 1)];
  std::vector<std::string_view> cells(batch.size());
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::string_view first = trim(batch[0][row]);
    const bool is_filled =
        !first.empty() && !first.ends_with(':') && !trim(second[row]).empty() && !trim(labels[row]).empty();
    const auto is_plain = [&](backend::Cells text) { return kind_of_label(text[row]) == RowKind::data; };
    // A repeated header puts words among the figures too, unless there are none.
    if (is_filled && texts.size() < batch.size() && std::ranges::all_of(texts, is_plain)) continue;
    for (std::size_t column = 0; column < batch.size(); ++column) cells[column] = batch[column][row];
    if (kind_of(cells) != RowKind::data) return false;
  }
  return true;
}

}  // namespace crossfoot::ingest
