#include "ingest/row_survey.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "ingest/limits.h"
#include "ingest/repeated_part.h"
#include "ingest/row_judge.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

// Past this, rows that only might be totals are data: no table has so many subtotals.
constexpr std::size_t max_held_rows = 20'000;

// What was left out or passed over, by what it is called: "blank row".
using Findings = std::map<std::string, Examples>;

class PartSurveyor {
 public:
  PartSurveyor(const RawTable& table, std::size_t part, Survey& survey, Findings& findings)
      : table_(table),
        part_(table.parts[part]),
        sorter_(table),
        survey_(survey),
        findings_(findings),
        place_{part, 0},
        sums_at_start_(sums()) {}

  // False if the row cannot be read.
  bool take(backend::Cells cells) {
    ++position_;
    place_.nth = lines_read_ + 1;
    const std::int64_t lines = part_.lines ? lines_in(cells) : 1;
    const bool follows_gap = std::exchange(after_blank_, false) ||
                             (lines_read_ > 0 && part_.number_of(place_.nth) > part_.number_of(lines_read_) + 1);
    lines_read_ += lines;
    if (position_ <= part_.header_rows) return true;
    if (std::ranges::any_of(cells, [](std::string_view cell) { return cell.size() > max_cell_bytes; }))
      return refuse(place_, "has a cell of over 2 MB");

    RowKind kind = table_.laid_out_by_hand ? sorter_.kind_of(cells) : RowKind::data;
    // Under a total or a heading, a row that does not start as data rows do may belong with it.
    const bool follows_held = !held_.empty() && held_.back().data_rows_before == data_rows_ && data_rows_ > 0;
    if (kind == RowKind::data && follows_held && trim(cells[0]).empty() && table_.columns[0].is_usually_filled)
      kind = RowKind::unlabelled;
    survey_.regular &= kind == RowKind::data;
    gap_since_data_ |= follows_gap;
    if (kind == RowKind::blank || kind == RowKind::header) {
      after_blank_ = kind == RowKind::blank;
      leave_out(position_, place_, after_blank_ ? "blank row" : "repeated header");
    } else if (table_.laid_out_by_hand && kind != RowKind::lone && std::exchange(gap_since_data_, false) &&
               data_rows_ > 0 && reads_as_header(cells)) {
      return refuse(place_, "starts a second table. Put each table in a file or sheet of its own");
    } else if (kind == RowKind::total || (kind != RowKind::data && held_.size() < max_held_rows)) {
      held_.push_back({kind,
                       {cells.begin(), cells.end()},
                       last_.cells,
                       follows_gap,
                       place_,
                       position_,
                       data_rows_,
                       sums_of_part()});
    } else {
      ++data_rows_;
      if (table_.laid_out_by_hand) {
        last_.cells.assign(cells.begin(), cells.end());
        last_.place = place_, last_.position = position_;
        if (data_rows_ == 1) first_ = last_;
      }
      return tally(cells, place_);
    }
    return true;
  }

  // Gives the rows that could be totals or data; they are left out unless `keeps_unsure`.
  Result<Examples> finish(bool keeps_unsure) {
    if (part_.lines && lines_read_ != *part_.lines) {
      return fail(ErrorCode::bad_input,
                  fmt("{} cannot be read: a quote at or just before line {} is never closed.", part_.origin,
                      part_.number_of(std::min(lines_read_, *part_.lines - 1) + 1)));
    }
    Examples unsure;
    const auto verdicts = judge_held_rows(held_, sums_of_part(), data_rows_, table_, part_);
    for (const auto& [row, verdict] : std::views::zip(held_, verdicts)) {
      if (verdict == Verdict::unsure) unsure.add(row.place, "");
      survey_.named_subtotals +=
          verdict == Verdict::total && row.kind == RowKind::maybe_total && !trim(row.cells[0]).empty() ? 1 : 0;
      if (verdict == Verdict::data || (verdict == Verdict::unsure && keeps_unsure)) {
        if (!tally(std::vector<std::string_view>(row.cells.begin(), row.cells.end()), row.place))
          return std::unexpected(*refusal_);
      } else {
        leave_out(row.position, row.place, verdict == Verdict::footer ? "footer row" : "total row");
      }
    }
    for (const HeldRow* edge : {&first_, &last_}) {
      if (!held_.empty() || edge->cells.empty() || !sums_up_the_rest(edge->cells, sums_of_part(), data_rows_, table_))
        continue;
      unsure.add(edge->place, "");
      if (!keeps_unsure) leave_out(edge->position, edge->place, "total row");
      break;
    }
    return unsure;
  }

  // With its number of plain rows, and the sum of each column.
  void add_to(PartTotals& totals) const {
    totals.rows = data_rows_;
    for (const auto& ways : sums_of_part()) totals.sums.push_back(ways[0]);
  }

  [[nodiscard]] const std::optional<Error>& refusal() const { return refusal_; }

 private:
  bool refuse(Place place, std::string_view problem) {
    refusal_ = {ErrorCode::bad_input, fmt("{} cannot be read: {} {} {}.", part_.origin, part_.counted_in,
                                          part_.number_of(place.nth), problem)};
    return false;
  }

  // Words where the figures should be, and no value anywhere.
  [[nodiscard]] bool reads_as_header(backend::Cells cells) const {
    bool has_words_for_figures = false;
    for (const auto& [cell, column, tally] : std::views::zip(cells, table_.columns, survey_.tallies)) {
      const std::string_view text = trim(cell);
      if (read_number(text) || read_date(text)) return false;
      has_words_for_figures |= !column.holds_labels && tally.numbers() > 0 && !text.empty() && !is_missing_mark(text) &&
                               !text.starts_with('#');
    }
    return has_words_for_figures;
  }

  [[nodiscard]] Sums sums() const {
    Sums all;
    for (const ColumnTally& column : survey_.tallies) all.push_back(column.sum);
    return all;
  }

  [[nodiscard]] Sums sums_of_part() const {
    Sums own = sums();
    for (auto [now, before] : std::views::zip(own, sums_at_start_)) now = {now[0] - before[0], now[1] - before[1]};
    return own;
  }

  void leave_out(std::int64_t position, Place place, const char* what) {
    survey_.left_out[place.part].push_back(position);
    findings_[what].add(place, "");
  }

  bool tally(backend::Cells cells, Place place) {
    const std::size_t width = table_.columns.size();
    for (std::size_t i = 0; i < width; ++i) {
      ConventionVotes& votes = survey_.tallies[i].decimal_mark;
      const std::int64_t two_way = votes.two_way.count;
      survey_.tallies[i].add(cells[i], place);
      // A decimal comma in one file of a folder does not speak for another that is separated by commas.
      if (part_.is_comma_separated && table_.may_use_decimal_comma) votes.only[0] += votes.two_way.count - two_way;
    }
    const auto extra =
        std::ranges::find_if(cells.subspan(width), [](std::string_view cell) { return !trim(cell).empty(); });
    if (extra == cells.end()) return true;
    // Words after a last cell that is the number it should be are a remark. Anything else may be a shifted row.
    survey_.regular = false;
    const bool is_remark = !table_.columns.back().holds_labels && read_number(trim(cells[width - 1])) &&
                           !is_digit(trim(*extra).front()) && !read_number(trim(*extra));
    if (!is_remark)
      return refuse(place,
                    "has more cells than the header, so it is unclear which column each belongs to. Put quotes around "
                    "any cell that holds the separator");
    findings_["trailing remark"].add(place, "");
    return true;
  }

  const RawTable& table_;
  const Part& part_;
  RowSorter sorter_;
  Survey& survey_;
  Findings& findings_;
  Place place_;
  Sums sums_at_start_;
  std::int64_t position_ = 0;
  std::int64_t lines_read_ = 0;
  std::int64_t data_rows_ = 0;
  bool after_blank_ = false;
  bool gap_since_data_ = false;
  HeldRow first_{};  // of the plain data rows
  HeldRow last_{};
  std::vector<HeldRow> held_;
  std::optional<Error> refusal_;
};

std::string places_of(const RawTable& table, const Examples& examples) {
  Strings places;
  for (const auto& [place, text] : examples.first) places.push_back(place_words(table, place));
  if (examples.count > std::ssize(places)) places.emplace_back("others");
  return listed(places);
}

std::string text_cells(const RawTable& table, const Part& part) {
  Strings cells = part.cells;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].stored) cells[i] = "NULL::VARCHAR";
  }
  return join(cells, ", ");
}

const catalog::OpenChoice totals_choice{
    "", "totals", "", {{"leave-out", "totals of other rows, to leave out"}, {"keep", "data, to keep"}}};

}  // namespace

std::int64_t lines_in(backend::Cells cells) {
  std::int64_t lines = 1;
  for (const std::string_view cell : cells) {
    for (std::size_t at = cell.find('\n'); at != std::string_view::npos;
         at = cell.find('\n', cell.find_first_not_of("\r\n", at)))
      ++lines;
  }
  return lines;
}

std::string place_words(const RawTable& table, Place place) {
  const Part& part = table.parts[place.part];
  return fmt("{} {}{}", part.counted_in, part.number_of(place.nth), table.parts.size() > 1 ? " of " + part.origin : "");
}

Result<Survey> survey_rows(const RawTable& table, const std::string& entity, std::int64_t most_rows,
                           Workspace& workspace) {
  Survey survey{.left_out = std::vector<std::vector<std::int64_t>>(table.parts.size())};
  for (const RawColumn& column : table.columns) {
    const Name name(column.heading);
    survey.tallies.push_back({.is_named_as_date = name.ends_with("dated") || name.starts_with("dated")});
  }
  std::vector<PartTotals> part_totals(table.parts.size());
  if (may_repeat_the_rest(table, workspace.bench)) {
    most_rows = INT64_MAX;
    for (auto [part, own] : std::views::zip(table.parts, part_totals))
      own = TRY(stored_totals(table, part, workspace.bench));
  }
  if (std::ranges::all_of(table.columns, [](const RawColumn& column) { return column.stored.has_value(); })) {
    TRY(check_no_part_repeats_the_rest(table, part_totals));
    return survey;
  }

  const auto settings_before = workspace.model.settings;
  const auto choice = TRY(workspace.chosen(entity, totals_choice));
  Findings findings;
  Examples unsure;
  std::int64_t rows = 0;
  for (std::size_t i = 0; i < table.parts.size() && survey.complete; ++i) {
    const Part& part = table.parts[i];
    PartSurveyor surveyor(table, i, survey, findings);
    const auto read = workspace.bench.for_each_row(
        fmt("SELECT {} FROM {}", text_cells(table, part), part.relation), [&](backend::Cells cells) {
          survey.complete = ++rows <= most_rows;
          if (rows % 100'000 == 0 && part.lines && table.parts.size() == 1)
            workspace.progress("Checking " + part.origin, static_cast<double>(rows) / static_cast<double>(*part.lines));
          return survey.complete && surveyor.take(cells);
        });
    if (!read) return std::unexpected(unreadable(part.origin, read.error()));
    if (surveyor.refusal()) return std::unexpected(*surveyor.refusal());
    if (survey.complete) unsure.add(TRY(surveyor.finish(choice == 1)));
    surveyor.add_to(part_totals[i]);
  }
  if (survey.complete) TRY(check_no_part_repeats_the_rest(table, part_totals));
  if (unsure.count == 0) workspace.model.settings = settings_before;
  if (unsure.count > 0 && !choice) {
    survey.open = totals_choice;
    survey.open->subject = entity;
    survey.open->question = fmt("In {}, {} may be totals, but the figures do not settle it. What are they?", table.name,
                                places_of(table, unsure));
  }
  for (const auto& [what, examples] : findings)
    survey.changes.push_back(fmt("Left out {} ({}).", counted(examples.count, what), places_of(table, examples)));
  if (const auto totals = findings.find("total row"); totals != findings.end()) {
    survey.caveat =
        fmt("{} left out ({})", counted(totals->second.count, "total row"), places_of(table, totals->second));
  }
  return survey;
}

}  // namespace crossfoot::ingest
