#include "ingest/row_judge.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "ingest/header.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

// A boundary between rows: what has been added up before it.
struct Mark {
  Sums sums;
  std::int64_t rows = 0;
};

// How well a row's figures match the rows between two marks.
struct Footing {
  std::size_t matching = 0;
  std::size_t differing = 0;  // among the columns that a total would add up
  std::int64_t rows = 0;
  bool is_distinctive = false;  // too particular a number to match by chance

  [[nodiscard]] bool adds_up() const { return matching > 0 && differing == 0; }
  [[nodiscard]] auto merit() const { return std::tuple(adds_up(), matching, rows); }
};

std::vector<bool> summable_columns(const RawTable& table) {
  std::vector<bool> summable;
  for (const RawColumn& column : table.columns) {
    const Name name(column.heading);
    summable.push_back(!column.holds_labels && !name.has("never_additive") && !name.ends_with("non_additive") &&
                       !name.has("year") && !name.ends_with("category"));
  }
  // With nothing that is named as adding up, any column of figures may have been totalled.
  if (!std::ranges::contains(summable, true))
    std::ranges::transform(table.columns, summable.begin(),
                           [](const RawColumn& column) { return !column.holds_labels; });
  return summable;
}

Footing footing(const Strings& cells, const Mark& from, const Mark& to, const std::vector<bool>& summable,
                bool as_mean = false) {
  Footing result{.rows = to.rows - from.rows};
  for (std::size_t column = 0; column < to.sums.size() && result.rows > 0; ++column) {
    const auto number = read_number(trim(cells[column]));
    if (!number || number->readings.under({}).units == 0) continue;
    const auto matches = [&](std::size_t way) {
      const Decimal& figure = number->readings.under(static_cast<Convention>(way));
      const double sum = to.sums[column].at(way) - from.sums[column].at(way);
      const double expected = as_mean ? sum / static_cast<double>(result.rows) : sum;
      // A total of figures that were rounded for display may be off by a few of its last digit.
      const double last_digit = std::pow(10, -figure.scale);
      const double rounding =
          as_mean ? last_digit / 2 : std::min(last_digit * static_cast<double>(result.rows) / 2, std::abs(sum) / 1000);
      return std::abs(figure.to_double() - expected) <= rounding + std::abs(expected) * 1e-9;
    };
    if (summable[column] && (matches(0) || matches(1))) {
      const Decimal shortest = number->readings.under({}).without_trailing_zeros();
      ++result.matching;
      result.is_distinctive |= shortest.digits() >= 3 && shortest.units % 10 != 0;
    } else if (summable[column] && number->mark != "%") {
      ++result.differing;
    }
  }
  return result;
}

// The label that got a row picked out, if one did.
std::string wording_of(const HeldRow& row, const RowSorter& sorter) {
  for (const std::string& cell : row.cells) {
    if (sorter.kind_of_label(trim(cell)) != RowKind::data) return fold(trim(cell));
  }
  return "";
}

// "North total" under a row of "North".
bool names_row_above(const HeldRow& row) {
  return std::ranges::any_of(std::views::zip(row.cells, row.cells_above), [](const auto& pair) {
    const auto& [own, above] = pair;
    return !above.empty() && own != above && own.contains(above) && !read_number(own);
  });
}

class Judge {
 public:
  Judge(const std::vector<HeldRow>& held, const Sums& sums, std::int64_t data_rows, const RawTable& table,
        const Part& part)
      : held_(held),
        table_(table),
        part_(part),
        summable_(summable_columns(table)),
        end_{sums, data_rows},
        kept_{Sums(sums.size())},
        marks_{kept_} {}

  std::vector<Verdict> verdicts() && {
    for (const HeldRow& row : held_) {
      const Verdict verdict = verdicts_.emplace_back(judge(row));
      if (verdict == Verdict::total) marks_.push_back(mark_at(row));
      if (verdict == Verdict::data) keep(row);
    }
    make_consistent();
    return std::move(verdicts_);
  }

 private:
  // Among many rows with one label, some add up by chance. The label is a total's everywhere, or nowhere for sure.
  void make_consistent() {
    const RowSorter sorter(table_);
    std::map<std::string, std::set<Verdict>> by_wording;
    for (const auto& [row, verdict] : std::views::zip(held_, verdicts_))
      by_wording[wording_of(row, sorter)].insert(verdict);
    for (auto [row, verdict] : std::views::zip(held_, verdicts_)) {
      const std::string wording = wording_of(row, sorter);
      if (wording.empty() || verdict != Verdict::total || by_wording[wording].size() == 1) continue;
      verdict = by_wording[wording].contains(Verdict::unsure) || is_out_of_shape(row) ? Verdict::unsure : Verdict::data;
    }
  }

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
    Footing best = footing(row.cells, marks_.front(), here, summable_);
    const auto consider = [&](const Mark& from, const Mark& to) {
      best = std::ranges::max(best, footing(row.cells, from, to, summable_), {}, &Footing::merit);
    };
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
  [[nodiscard]] bool follows_stray_row(const HeldRow& row) const {
    return !verdicts_.empty() && verdicts_.back() != Verdict::data &&
           held_[verdicts_.size() - 1].data_rows_before == row.data_rows_before;
  }

  // Whether the row lacks a label that data rows have, or has words where they have figures or dates. One with a
  // date of its own is in shape.
  [[nodiscard]] bool is_out_of_shape(const HeldRow& row) const {
    bool is_odd = false;
    for (const auto& [text, usual] : std::views::zip(row.cells, table_.columns)) {
      const std::string_view cell = trim(text);
      if (usual.holds_dates && read_date(cell)) return false;
      is_odd |=
          usual.holds_dates || (usual.holds_labels ? cell.empty() && usual.is_usually_filled
                                                   : !cell.empty() && !read_number(cell) && !is_missing_mark(cell));
    }
    return is_odd;
  }

  [[nodiscard]] Verdict judge_lone(const HeldRow& row) const {
    const auto cell = std::ranges::find_if(row.cells, [](const std::string& text) { return !trim(text).empty(); });
    const std::string_view text = trim(*cell);
    if (read_number(text)) return judge_unlabelled(row);
    if (std::ranges::contains(part_.titles, text)) return Verdict::footer;
    if (!is_trailing(row) || read_date(text)) return Verdict::data;
    const bool is_sentence = name_words(text).size() >= 4 && table_.columns.size() > 2;
    const bool displaces_value =
        cell == row.cells.begin() && (!table_.columns[0].holds_labels || table_.columns[0].holds_dates);
    return reads_as_aside(text) || follows_stray_row(row) || row.follows_gap || is_sentence || displaces_value
               ? Verdict::footer
               : Verdict::data;
  }

  [[nodiscard]] Verdict judge_unlabelled(const HeldRow& row) const {
    const Footing found = best_footing(row, false);
    if (found.adds_up() && found.rows > 1) {
      const auto lacks = std::ranges::count_if(std::views::zip(row.cells, table_.columns), [](const auto& pair) {
        const auto& [cell, column] = pair;
        return column.holds_labels && column.is_usually_filled && trim(cell).empty();
      });
      return found.is_distinctive || found.matching > 1 || lacks > 1 ? Verdict::total
             : lacks == 1 || is_trailing(row)                        ? Verdict::unsure
                                                                     : Verdict::data;
    }
    // The tax under an invoice's subtotal, or a summary under the table.
    return is_trailing(row) && follows_stray_row(row) && is_out_of_shape(row) ? Verdict::unsure : Verdict::data;
  }

  [[nodiscard]] Verdict judge_maybe_total(const HeldRow& row) const {
    const bool is_odd = is_out_of_shape(row);
    const Footing found = best_footing(row, is_odd || row.data_rows_before == 0);
    if (!found.adds_up()) return is_odd && is_trailing(row) ? Verdict::unsure : Verdict::data;
    const bool is_at_an_end = is_trailing(row) || row.data_rows_before == 0;
    if (is_odd || names_row_above(row) ||
        (found.rows > 1 && (is_at_an_end || found.is_distinctive || found.matching > 1)))
      return Verdict::total;
    return found.rows > 1 || found.is_distinctive || is_at_an_end ? Verdict::unsure : Verdict::data;
  }

  [[nodiscard]] Verdict judge(const HeldRow& row) const {
    switch (row.kind) {
      case RowKind::lone: return judge_lone(row);
      case RowKind::unlabelled: return judge_unlabelled(row);
      case RowKind::maybe_total: return judge_maybe_total(row);
      case RowKind::total: {
        const Footing found = best_footing(row, true);
        const bool has_no_figures = found.matching + found.differing == 0 && is_trailing(row);
        const bool mostly_adds_up = found.adds_up() || (found.matching > found.differing && found.rows > 1);
        return mostly_adds_up || has_no_figures || is_out_of_shape(row) ? Verdict::total : Verdict::unsure;
      }
      case RowKind::statistic: {
        if (!is_trailing(row)) return Verdict::data;
        const Footing mean =
            footing(row.cells, marks_.front(), mark_at(row), std::vector(summable_.size(), true), true);
        if (follows_stray_row(row) || is_out_of_shape(row) || (mean.matching > 0 && mean.is_distinctive))
          return Verdict::total;
        return mean.matching > 0 || row.follows_gap ? Verdict::unsure : Verdict::data;
      }
      case RowKind::data:
      case RowKind::blank:
      case RowKind::header: break;
    }
    return Verdict::data;
  }

  const std::vector<HeldRow>& held_;
  const RawTable& table_;
  const Part& part_;
  std::vector<bool> summable_;
  Mark end_;
  Mark kept_;                // the held rows judged to be data so far
  std::vector<Mark> marks_;  // the start, and each total so far
  std::vector<Verdict> verdicts_;
};

}  // namespace

std::vector<Verdict> judge_held_rows(const std::vector<HeldRow>& held, const Sums& sums, std::int64_t data_rows,
                                     const RawTable& table, const Part& part) {
  return Judge(held, sums, data_rows, table, part).verdicts();
}

bool sums_up_the_rest(const Strings& cells, const Sums& sums, std::int64_t data_rows, const RawTable& table) {
  constexpr double too_large_for_chance = 100;
  Mark half{sums, data_rows - 1};
  bool is_large = false;
  for (auto& ways : half.sums) ways = {ways[0] / 2, ways[1] / 2}, is_large |= ways[0] > too_large_for_chance;
  const auto has_own_date = [](const auto& pair) {
    return std::get<1>(pair).holds_dates && read_date(trim(std::get<0>(pair)));
  };
  return data_rows >= 4 && is_large && std::ranges::none_of(std::views::zip(cells, table.columns), has_own_date) &&
         footing(cells, {Sums(sums.size())}, half, summable_columns(table)).adds_up();
}

}  // namespace crossfoot::ingest
