#include "ingest/stray_rows.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "ingest/header.h"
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

// A boundary between rows: what has been added up before it.
struct Mark {
  Sums sums;
  std::int64_t rows = 0;
};

// How well a row's figures match the rows between two marks.
struct Footing {
  std::size_t figures = 0;
  std::size_t matching = 0;
  std::int64_t rows = 0;
  bool is_distinctive = false;  // too particular a number to match by chance
};

Footing footing(const HeldRow& row, const Mark& from, const Mark& to, bool as_mean) {
  Footing result{.rows = to.rows - from.rows};
  for (std::size_t column = 0; column < to.sums.size() && result.rows > 0; ++column) {
    const auto number = read_number(trim(row.cells[column]));
    if (!number || number->readings.under({}).units == 0) continue;
    ++result.figures;
    for (std::size_t way = 0; way < 2; ++way) {
      const Decimal& figure = number->readings.under(static_cast<Convention>(way));
      const double sum = to.sums[column].at(way) - from.sums[column].at(way);
      const double expected = as_mean ? sum / static_cast<double>(result.rows) : sum;
      // A total of figures that were rounded for display may be off by a few of its last digit.
      const double last_digit = std::pow(10, -figure.scale);
      const double rounding =
          as_mean ? last_digit / 2 : std::min(last_digit * static_cast<double>(result.rows) / 2, std::abs(sum) / 1000);
      if (std::abs(figure.to_double() - expected) > rounding + std::abs(expected) * 1e-9) continue;
      ++result.matching;
      result.is_distinctive |=
          figure.without_trailing_zeros().digits() >= 3 && figure.without_trailing_zeros().units % 10 != 0;
      break;
    }
  }
  return result;
}

class Judge {
 public:
  Judge(const std::vector<HeldRow>& held, const Sums& sums, std::int64_t data_rows, const RawTable& table,
        const Part& part)
      : held_(held), table_(table), part_(part), end_{sums, data_rows}, kept_{Sums(sums.size())}, marks_{kept_} {}

  std::vector<Verdict> verdicts() && {
    for (const HeldRow& row : held_) {
      const Verdict verdict = verdicts_.emplace_back(judge(row));
      if (verdict == Verdict::total) marks_.push_back(mark_at(row));
      if (verdict == Verdict::data) keep(row);
    }
    return std::move(verdicts_);
  }

 private:
  [[nodiscard]] Mark with_kept(Mark mark) const {
    mark.rows += kept_.rows;
    for (std::size_t column = 0; column < mark.sums.size(); ++column) {
      for (std::size_t way = 0; way < 2; ++way) mark.sums[column].at(way) += kept_.sums[column].at(way);
    }
    return mark;
  }
  [[nodiscard]] Mark mark_at(const HeldRow& row) const { return with_kept({row.sums_before, row.data_rows_before}); }

  void keep(const HeldRow& row) {
    ++kept_.rows;
    for (std::size_t column = 0; column < kept_.sums.size(); ++column) {
      const auto number = read_number(trim(row.cells[column]));
      for (std::size_t way = 0; number && way < 2; ++way)
        kept_.sums[column].at(way) += number->readings.under(static_cast<Convention>(way)).to_double();
    }
  }

  // Against the rows since the start or an earlier total, and, for a heading total, those up to a later one or the end.
  [[nodiscard]] Footing best_footing(const HeldRow& row, bool looks_ahead) const {
    constexpr std::size_t nearby = 64;
    const Mark here = mark_at(row);
    Footing best;
    const auto consider = [&](const Mark& from, const Mark& to) {
      const Footing found = footing(row, from, to, false);
      if (std::tie(found.matching, found.rows) > std::tie(best.matching, best.rows)) best = found;
    };
    consider(marks_.front(), here);
    for (const Mark& earlier : std::span(marks_).last(std::min(nearby, marks_.size()))) consider(earlier, here);
    if (!looks_ahead) return best;
    consider(here, with_kept(end_));
    const auto later = std::span(held_).subspan(verdicts_.size() + 1);
    for (const HeldRow& other : later.first(std::min(nearby, later.size()))) consider(here, mark_at(other));
    return best;
  }

  [[nodiscard]] bool is_trailing(const HeldRow& row) const {
    return row.data_rows_before == end_.rows && end_.rows + kept_.rows > 0;
  }
  [[nodiscard]] bool follows_stray_row() const { return !verdicts_.empty() && verdicts_.back() != Verdict::data; }

  // Whether the row lacks a label that data rows have, or has words where they have figures.
  [[nodiscard]] bool is_out_of_shape(const HeldRow& row) const {
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
      const std::string_view cell = trim(row.cells[column]);
      const RawColumn& usual = table_.columns[column];
      if (usual.holds_labels ? cell.empty() : !cell.empty() && !read_number(cell) && !is_missing_mark(cell))
        return true;
    }
    return false;
  }

  [[nodiscard]] Verdict judge_lone(const HeldRow& row) const {
    const auto cell = std::ranges::find_if(row.cells, [](const std::string& text) { return !trim(text).empty(); });
    const std::string_view text = trim(*cell);
    if (read_number(text)) return judge_unlabelled(row);
    if (std::ranges::contains(part_.titles, text)) return Verdict::footer;
    if (!is_trailing(row) || read_date(text)) return Verdict::data;
    const auto column = static_cast<std::size_t>(cell - row.cells.begin());
    const bool stands_apart = follows_stray_row() || row.follows_gap;
    const bool is_sentence = name_words(text).size() >= 4 && table_.columns.size() > 2;
    return reads_as_aside(text) || stands_apart || is_sentence || (column == 0 && !table_.columns[0].holds_labels)
               ? Verdict::footer
               : Verdict::data;
  }

  [[nodiscard]] Verdict judge_unlabelled(const HeldRow& row) const {
    const Footing found = best_footing(row, false);
    if (found.matching == 0 || found.matching * 2 < found.figures || found.rows < 2) return Verdict::data;
    if (found.is_distinctive || found.matching > 1) return Verdict::total;
    return is_trailing(row) ? Verdict::unsure : Verdict::data;
  }

  [[nodiscard]] Verdict judge(const HeldRow& row) const {
    switch (row.kind) {
      case RowKind::lone: return judge_lone(row);
      case RowKind::unlabelled: return judge_unlabelled(row);
      case RowKind::total: {
        const Footing found = best_footing(row, true);
        const bool has_no_figures = found.figures == 0 && is_trailing(row);
        return found.matching > 0 || has_no_figures || is_out_of_shape(row) ? Verdict::total : Verdict::unsure;
      }
      case RowKind::maybe_total: {
        const Footing found = best_footing(row, true);
        const bool adds_up = found.matching > 0 && found.matching * 2 >= found.figures;
        return adds_up && (found.rows > 1 || found.is_distinctive || is_out_of_shape(row) || marks_.size() > 1 ||
                           names_row_above(row))
                   ? Verdict::total
                   : Verdict::data;
      }
      case RowKind::statistic: {
        if (!is_trailing(row)) return Verdict::data;
        const Footing mean = footing(row, marks_.front(), mark_at(row), true);
        if (follows_stray_row() || row.follows_gap ||
            (mean.matching > 0 && (mean.is_distinctive || is_out_of_shape(row))))
          return Verdict::total;
        return mean.matching > 0 ? Verdict::unsure : Verdict::data;
      }
      case RowKind::data:
      case RowKind::blank:
      case RowKind::header: break;
    }
    return Verdict::data;
  }

  // "North total" under a row of "North".
  [[nodiscard]] static bool names_row_above(const HeldRow& row) {
    return std::ranges::any_of(std::views::zip(row.cells, row.cells_above), [](const auto& pair) {
      const auto& [own, above] = pair;
      return !above.empty() && own != above && own.contains(above) && !read_number(own);
    });
  }

  const std::vector<HeldRow>& held_;
  const RawTable& table_;
  const Part& part_;
  Mark end_;
  Mark kept_;                // the held rows judged to be data so far
  std::vector<Mark> marks_;  // the start, and each total so far
  std::vector<Verdict> verdicts_;
};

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
  const bool may_start = first_letters_[letters_at(cell, 0)];
  const bool may_end = last_letters_[letters_at(cell, cell.size() - 3)];
  const std::size_t first_gap = may_start || may_end ? cell.find(' ') : std::string_view::npos;
  if (first_gap == std::string_view::npos && !(may_start && may_end)) return RowKind::data;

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
  return marked ? RowKind::maybe_total : RowKind::data;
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
  RowKind named = RowKind::data;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = trim(cells[i]);
    if (cell.empty()) continue;
    ++filled;
    labels += i < table_.columns.size() && table_.columns[i].holds_labels ? 1 : 0;
    if (!is_digit(cell.front()) || !is_digit(cell.back())) named = std::max(named, kind_of_label(cell));
  }
  if (filled == 0) return RowKind::blank;
  if (repeats_header(cells)) return RowKind::header;
  if (named == RowKind::total ||
      (named != RowKind::data && filled > 1 && (labels < label_columns_ || label_columns_ <= 2))) {
    return named;  // otherwise "Total Gym", in a row with all its other labels, is a product
  }
  const bool is_captioned = filled == 2 && trim(cells[0]).ends_with(':');
  if ((filled == 1 || is_captioned) && table_.columns.size() > 1) return RowKind::lone;
  return labels == 0 && label_columns_ > 0 ? RowKind::unlabelled : RowKind::data;
}

bool RowSorter::are_all_data(backend::Batch batch, backend::Batch texts) const {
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

std::vector<Verdict> judge_held_rows(const std::vector<HeldRow>& held, const Sums& sums, std::int64_t data_rows,
                                     const RawTable& table, const Part& part) {
  return Judge(held, sums, data_rows, table, part).verdicts();
}

}  // namespace crossfoot::ingest
