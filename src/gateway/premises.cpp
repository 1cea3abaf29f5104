#include "gateway/premises.h"

#include <ranges>

#include "gateway/stored_tables.h"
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

}  // namespace

Result<> check(std::span<const Premise> premises, std::span<const Table> results) {
  Strings moved;
  for (const auto& [premise, rows] : std::views::zip(premises, results)) {
    const Field& field = *premise.field;
    const Row& edges = rows.at(0);
    if (field.is_date() ? as_date(edges[0]) != as_date(field.min) || as_date(edges[1]) != as_date(field.max)
                        : edges[0] != edges[1])
      moved.push_back(field.entity);
  }
  if (moved.empty()) return {};
  return fail(ErrorCode::data_moved, "The data changed while the question was being answered. Ask again.", {}, moved);
}

std::vector<Premise> premises_of(std::span<const sql::Query> queries, const catalog::Model& model) {
  if (!model.is_live) return {};
  sql::ColumnsByTable read;
  for (const sql::Query& query : queries) {
    for (auto& [table, columns] : sql::columns_read(query)) read[table].merge(columns);
  }
  std::vector<Premise> premises;
  for (const Field& field : model.fields) {
    if (field.expression || !read.contains(field.entity) || model.entity(field.entity).barred) continue;
    if (field.is_sole_currency || (field.is_date() && read[field.entity].contains(field.column)))
      premises.push_back({&field, over_stored_tables({{}, edges_of(field, model)}, model, Scope::Reach::joins)});
  }
  return premises;
}

}  // namespace crossfoot::gateway
