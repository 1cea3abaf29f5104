#include "answer/compose.h"

#include <algorithm>

#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using Kind = Piece::Kind;

constexpr std::size_t most_rows_quoted = 3;

class Composer {
 public:
  Composer(Draft& draft, const plan::ApprovedPlan& plan, const plan::Evidence& evidence, std::string scope)
      : draft_(draft),
        plan_(plan),
        evidence_(evidence),
        scope_(std::move(scope)),
        labels_(plan.call().breakdowns.size()) {}

  void add_claims() {
    if (plan_.call().shape == plan::Shape::yes_no) state({0, draft_.columns.size() - 1});
    for (std::size_t column = labels_; column < labels_ + plan_.call().measures.size(); ++column) {
      const auto& top = plan_.call().top;
      const bool is_ranked = top && top->measure + labels_ == column;
      if (labels_ == 0 || (draft_.rows.size() == 1 && !is_ranked)) {
        state({0, column});
      } else if (!top && column == labels_ && is_running_total(column)) {
        state({last_in_time(), column});
      } else if (top ? is_ranked : column == labels_) {
        add_extremes(column);
      }
    }
  }

 private:
  [[nodiscard]] bool is_running_total(std::size_t column) const {
    return labels_ == 1 && draft_.columns[0].grain &&
           plan::is_window<plan::WindowKind::running_total>(plan_.call().measures[column - labels_]) &&
           !is_null(draft_.rows[last_in_time()][column]);
  }

  [[nodiscard]] std::size_t last_in_time() const {
    return std::ranges::max_element(draft_.rows, {}, [](const Row& row) { return as_date(row[0]); }) -
           draft_.rows.begin();
  }

  [[nodiscard]] Piece cell_piece(Kind kind, Cell cell) const {
    const plan::Column& column = draft_.columns[cell.column];
    return {kind, kind == Kind::name ? column.name : display(draft_.rows[cell.row][cell.column], column), cell};
  }

  void add_sentence(Cell cell, std::string opening, std::string_view closing) {
    std::vector<Piece>& pieces = draft_.claims.emplace_back().pieces;
    const auto words = [&](std::string text) { pieces.push_back({Kind::words, std::move(text)}); };
    words(std::move(opening));
    pieces.push_back(cell_piece(Kind::name, cell));
    if (!scope_.empty()) words(" "), pieces.push_back({Kind::scope, scope_});
    words(" is ");
    pieces.push_back(cell_piece(Kind::figure, cell));
    for (std::size_t label = 0; label < labels_; ++label) {
      const Value& value = draft_.rows[cell.row][label];
      words(label == 0 ? ", for " : ", ");
      // A bare number or "true" says nothing without its column.
      const bool speaks_for_itself = std::holds_alternative<std::string>(value) || as_date(value);
      if (!speaks_for_itself) pieces.push_back(cell_piece(Kind::name, {cell.row, label})), words(" ");
      pieces.push_back(cell_piece(Kind::label, {cell.row, label}));
    }
    words(std::string(closing));
  }

  static std::string_view ending(bool is_tied) { return is_tied ? ", tied with others." : "."; }

  [[nodiscard]] bool recurs(Cell cell) const {
    const Value& figure = draft_.rows[cell.row][cell.column];
    return std::ranges::count_if(draft_.rows, [&](const Row& row) { return agree(row[cell.column], figure); }) > 1;
  }

  void state(Cell cell, bool is_tied = false) { add_sentence(cell, "the ", ending(is_tied)); }

  // Says nothing where the rows at hand do not show it.
  void add_extreme(std::size_t column, bool highest) {
    const plan::Comparator beats = highest ? plan::Comparator::greater : plan::Comparator::less;
    std::optional<std::size_t> best;
    for (std::size_t row = 0; row < draft_.rows.size(); ++row) {
      if (!is_null(draft_.rows[row][column]) &&
          (!best || plan::holds(beats, draft_.rows[row][column], draft_.rows[*best][column])))
        best = row;
    }
    if (!best || std::ranges::contains(draft_.partial_rows, *best)) return;
    const Value& figure = draft_.rows[*best][column];
    const plan::Remainder& rest = evidence_.remainder;
    const Value left_out = rest.groups == 0 ? Value() : (highest ? rest.greatest : rest.least)[column - labels_];
    if (plan::holds(beats, left_out, figure)) return;
    add_sentence({*best, column}, highest ? "the highest " : "the lowest ",
                 ending(recurs({*best, column}) || agree(left_out, figure)));
  }

  void add_extremes(std::size_t column) {
    const auto& top = plan_.call().top;
    const auto is_in_currencies = [&](const plan::Term& term) { return plan::is_in_currencies(plan_.model(), term); };
    const bool can_compare =
        (!top || top->per.empty()) &&
        std::ranges::none_of(plan::terms_of(plan_.call(), plan_.model()), is_in_currencies) &&
        !as_date(draft_.rows[0][column]) &&
        !plan::has_node(plan_.call().measures[column - labels_], plan::is_window<plan::WindowKind::rank>) &&
        evidence_.remainder.too_small == 0 &&
        (top || std::ranges::count_if(draft_.rows, [&](const Row& row) { return !is_null(row[column]); }) > 1);
    const std::size_t before = draft_.claims.size();
    if (can_compare && (!top || top->direction == plan::Direction::descending)) add_extreme(column, true);
    if (can_compare && (!top || top->direction == plan::Direction::ascending)) add_extreme(column, false);
    if (draft_.claims.size() > before) return;
    const std::size_t known =
        std::ranges::find_if_not(draft_.rows, is_null, [&](const Row& row) { return row[column]; }) -
        draft_.rows.begin();
    const Cell first{known % draft_.rows.size(), column};
    if (draft_.rows.size() > most_rows_quoted) return state(first, top && top->per.empty() && recurs(first));
    for (std::size_t row = 0; row < draft_.rows.size(); ++row) state({row, column});
  }

  Draft& draft_;
  const plan::ApprovedPlan& plan_;
  const plan::Evidence& evidence_;
  std::string scope_;
  std::size_t labels_;
};

}  // namespace

Draft compose(const plan::ApprovedPlan& plan, const Findings& findings, const FilterWords& words, Date today) {
  Draft draft{
      {.columns = plan::columns_of(plan.call(), plan.model()), .lists_rows = plan.call().shape == plan::Shape::rows}};
  if (!has_no_rows(plan, findings)) {
    for (const plan::Group& group : findings.evidence.groups)
      draft.rows.emplace_back(group.labels).append_range(group.figures);
    draft.complete = findings.evidence.remainder.over_limit == 0;
  }
  add_notes(draft, plan, findings, words, today);
  if (!draft.rows.empty()) Composer(draft, plan, findings.evidence, words(plan.call().where)).add_claims();
  return draft;
}

}  // namespace crossfoot::answer
