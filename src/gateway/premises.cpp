#include "gateway/premises.h"

#include <algorithm>
#include <ranges>

#include "backend/tab.h"
#include "catalog/routes.h"
#include "gateway/stored_tables.h"
#include "gateway/survey.h"
#include "gateway/time_sql.h"
#include "sql/rewrite.h"

namespace crossfoot::gateway {
namespace {

using catalog::Field;
using sql::Op;

// Only the rows that could move the range are read, so an index or a partition serves.
sql::Select edges_of(const Field& field, const catalog::Model& model) {
  const sql::Expr value = sql::column(field.entity, field.column);
  sql::Select edges{
      .outputs = {{sql::folded(sql::Fold::min, {value}), "least"}, {sql::folded(sql::Fold::max, {value}), "greatest"}},
      .from = {field.entity, field.entity}};
  if (field.is_date() && !is_null(field.min) && field.min != field.max) {
    const Time time(model, value, field);
    edges.where = sql::apply(Op::any_of, {time.is_within({}, as_date(field.min)->plus(1, Grain::day)),
                                          time.is_within(as_date(field.max), {})});
  }
  return edges;
}

// All else that the profile says is worth doubting once the count of rows, or of those with a label that is not known,
// has changed.
sql::Select census_of(const catalog::Entity& entity, const std::set<std::string>& columns,
                      const catalog::Model& model) {
  constexpr std::size_t most_labels = 100;
  std::vector<sql::Expr> strangers;
  for (const Field& field : model.fields) {
    if (field.entity != entity.id || field.expression || field.labels.empty() || field.labels.size() > most_labels ||
        !columns.contains(field.column))
      continue;
    std::vector<sql::Expr> operands{sql::column(entity.id, field.column)};
    for (const std::string& label : field.labels) operands.push_back(sql::parameter(label));
    strangers.push_back(sql::apply(Op::negation, {sql::apply(Op::in_list, std::move(operands))}));
  }
  return {.outputs = {{sql::folded(sql::Fold::count_rows), "rows"},
                      {strangers.empty() ? sql::constant(0)
                                         : sql::folded(sql::Fold::count_rows, {}, junction(Op::any_of, strangers)),
                       "strangers"}},
          .from = {entity.id, entity.id}};
}

}  // namespace

Result<> check(std::span<const Premise> premises, std::span<const Table> results) {
  Strings moved;
  for (const auto& [premise, rows] : std::views::zip(premises, results)) {
    if (!premise.holds(rows.at(0))) moved.push_back(premise.entity);
  }
  if (moved.empty()) return {};
  return fail(ErrorCode::data_moved, "The data changed while the question was being answered. Ask again.", {}, moved);
}

std::vector<Premise> premises_of(std::span<const sql::Query> queries, const catalog::Model& model,
                                 std::span<const Strings> never_repeating) {
  constexpr std::int64_t most_rows_recounted = 100'000;
  if (!model.is_live) return {};
  sql::ColumnsByTable read;
  for (const sql::Query& query : queries) {
    for (auto& [table, columns] : sql::columns_read(query)) read[table].merge(columns);
  }
  std::vector<Premise> premises;
  const auto add = [&](const std::string& entity, const sql::Select& select, std::function<bool(const Row&)> holds) {
    if (!model.entity(entity).barred)
      premises.push_back({entity, over_stored_tables({{}, select}, model, Scope::Reach::joins), std::move(holds)});
  };
  const auto is_read = [&](const Field& field) {
    return read.contains(field.entity) && (field.expression || read[field.entity].contains(field.column));
  };
  for (const Field& field : model.fields) {
    const auto leads_to_it = [&](const auto& table) {
      return !catalog::routes(model, table.first, field.entity).empty();
    };
    if (field.expression) continue;
    if (field.is_sole_currency && std::ranges::any_of(read, leads_to_it))
      add(field.entity, edges_of(field, model), [](const Row& edges) { return edges[0] == edges[1]; });
    if (field.is_date() && is_read(field))
      add(field.entity, edges_of(field, model), [&field](const Row& edges) {
        return as_date(edges[0]) == as_date(field.min) && as_date(edges[1]) == as_date(field.max);
      });
  }
  for (const Strings& ids : never_repeating) {
    if (std::ranges::all_of(ids, [&](const std::string& id) { return is_read(model.field(id)); }))
      add(model.field(ids.front()).entity, repeats_of(ids, model),
          [](const Row& repeats) { return as_count(repeats[0]) == 0; });
  }
  const backend::Tab* tab = backend::Tab::current();
  for (const auto& [table, columns] : read) {
    const catalog::Entity& entity = model.entity(table);
    if (entity.rows > most_rows_recounted) continue;
    add(table, census_of(entity, columns, model),
        [&entity, is_new = tab != nullptr && tab->has_new_profile](const Row& counts) {
          return is_new || (as_count(counts[0]) == entity.rows && as_count(counts[1]) == 0);
        });
  }
  return premises;
}

}  // namespace crossfoot::gateway
