#include "gateway/shared_scan.h"

#include <algorithm>

#include "sql/rewrite.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Op;

// Past this many, the groups no longer stay in the processor's cache.
constexpr double most_groups = 100'000;

// Leaves in the scan the tests that need another table.
std::optional<Expr> take_own_filter(sql::Select& scan) {
  std::vector<Expr> own = sql::conjuncts(scan.where);
  const auto is_own = [&](const sql::ColumnRef& ref) { return ref.table == scan.from.alias; };
  const auto rest = std::ranges::stable_partition(own, [&](const Expr& term) { return sql::reads_only(term, is_own); });
  scan.where = junction_if_any(Op::all_of, {std::from_range, rest});
  own.erase(rest.begin(), rest.end());
  return junction_if_any(Op::all_of, std::move(own));
}

}  // namespace

std::optional<sql::Select> share_scan(const std::vector<sql::Select*>& scans, const std::string& step,
                                      const catalog::Model& model, const Shortcuts& shortcuts) {
  std::vector<sql::Select> rests;
  std::optional<Expr> filter;
  Rollup shared;
  for (const sql::Select* scan : scans) {
    const std::optional<Expr> own = take_own_filter(rests.emplace_back(*scan));
    const auto needs = rollup_for(rests.back(), model, Parents::joined);
    if (!needs || scan->from.alias != needs->entity->id ||
        (shared.entity != nullptr && (own != filter || needs->entity != shared.entity)))
      return std::nullopt;
    filter = own;
    shared.entity = needs->entity;
    shared.take_in(*needs);
  }
  const double budget = std::min(most_groups, static_cast<double>(shared.entity->rows) / shortcuts.least_reduction);
  if (shared.rows(model) > budget) return std::nullopt;
  // To find each row's month costs more than to group by its day.
  Rollup daily = shared;
  for (const Rollup::Key& key : shared.keys) {
    if (key.grain) daily.add({key.route, key.field, Grain::day});
  }
  if (daily.rows(model) <= budget) shared = std::move(daily);
  // An aggregate with a filter of its own tests every row.
  const bool tests_rows = std::ranges::any_of(scans.front()->outputs, [](const sql::Output& output) {
    const auto* aggregation = std::get_if<sql::Aggregation>(&output.expr.node);
    return aggregation != nullptr && aggregation->filter;
  });
  const bool saves_work =
      scans.size() > 1 || !scans.front()->joins.empty() || tests_rows ||
      std::ranges::any_of(shared.keys, [](const Rollup::Key& key) { return key.grain.has_value(); });
  if (!saves_work) return std::nullopt;
  for (std::size_t i = 0; i < scans.size(); ++i) *scans[i] = over_rollup(rests[i], model, shared, step, true).value();
  sql::Select select = shared.select(model, Scope::Reach::look_ups);
  select.where = std::move(filter);
  return select;
}

sql::Query side_by_side(sql::Query answer, const sql::Select& control) {
  const std::string rows = "_rows";
  sql::Select ordered = sql::ordered_outside(std::move(answer.select), rows);
  sql::Select inner = *std::get<sql::Subquery>(ordered.from.rows).select;
  inner.outputs.push_back({sql::apply(Op::always), "present"});
  answer.select = {.outputs = std::move(ordered.outputs),
                   .from = {sql::Subquery{control}, "_control"},
                   .joins = {{{sql::Subquery{std::move(inner)}, rows}, sql::apply(Op::always)}},
                   .order = std::move(ordered.order),
                   .limit = ordered.limit};
  answer.select.outputs.push_back({sql::column(rows, "present"), "present"});
  for (const sql::Output& output : control.outputs)
    answer.select.outputs.push_back({sql::column("_control", output.name), "control_" + output.name});
  return answer;
}

Table take_control(Table& rows, std::size_t control_columns) {
  const std::size_t own = rows.at(0).size() - control_columns - 1;
  Table control{Row(rows[0].end() - static_cast<std::ptrdiff_t>(control_columns), rows[0].end())};
  if (is_null(rows[0][own])) rows.clear();
  for (Row& row : rows) row.resize(own);
  return control;
}

}  // namespace crossfoot::gateway
