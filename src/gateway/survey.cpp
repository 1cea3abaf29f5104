#include "gateway/survey.h"

#include <algorithm>
#include <ranges>

#include "catalog/view.h"
#include "gateway/outputs.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using catalog::Field;
using catalog::Type;
using sql::Expr;
using sql::Fold;
using sql::Op;

Expr column_of(const Field& field) { return sql::column(field.entity, field.column); }

Result<Table> values_of(const Field& field, const Gateway& gateway) {
  const Expr value = column_of(field);
  return gateway.fetch({.outputs = {{value, "label"}},
                        .from = {field.entity, field.entity},
                        .where = sql::apply(Op::is_not_null, {value}),
                        .group_by_first = 1});
}

Result<> gather_labels(Field& field, const Gateway& gateway) {
  field.labels.clear();
  for (const Row& row : TRY(values_of(field, gateway))) field.labels.push_back(to_text(row[0]));
  std::ranges::sort(field.labels);
  return {};
}

Result<> measure(catalog::Entity& entity, const std::vector<Field*>& fields, const Gateway& gateway) {
  Outputs outputs;
  outputs.add(sql::folded(Fold::count_rows), "rows");
  for (const Field* field : fields) {
    const bool has_range = field->type != Type::text;
    outputs.add(sql::folded(Fold::count, {column_of(*field)}), "present");
    outputs.add(sql::folded(Fold::count_distinct, {column_of(*field)}), "distinct");
    for (const Fold extreme : {Fold::min, Fold::max})
      outputs.add(has_range ? sql::folded(extreme, {column_of(*field)}) : sql::apply(Op::null), "extreme");
  }
  const Row row = TRY(gateway.fetch({.outputs = outputs.all(), .from = {entity.id, entity.id}})).at(0);
  entity.rows = as_count(row[0]);
  for (const auto& [field, cells] : std::views::zip(fields, row | std::views::drop(1) | std::views::chunk(4))) {
    field->nulls = entity.rows - as_count(cells[0]);
    field->is_empty = field->nulls == entity.rows;
    field->distinct = as_count(cells[1]);
    field->unique = field->distinct == as_count(cells[0]);
    field->min = cells[2];
    field->max = cells[3];
    if (field->type == Type::text && field->distinct <= catalog::max_indexed_labels)
      TRY(gather_labels(*field, gateway));
    if (catalog::may_date_stocks(*field, gateway.model().fields))
      field->keep_stock_dates(TRY(values_of(*field, gateway)));
    // Both were found among all rows.
    const auto is_absent = [&](const std::string& label) { return !std::ranges::binary_search(field->labels, label); };
    std::erase_if(field->void_labels, is_absent);
    std::erase_if(field->label_order, is_absent);
  }
  return {};
}

Result<std::int64_t> count_where(const std::string& entity, const Expr& holds, const Gateway& gateway) {
  return as_count(
      TRY(gateway.fetch(
              {.outputs = {{sql::folded(Fold::count_rows), "rows"}}, .from = {entity, entity}, .where = holds}))
          .at(0)
          .at(0));
}

Expr are_present(const Strings& fields, const catalog::Model& model) {
  std::vector<Expr> present;
  for (const std::string& id : fields) present.push_back(sql::apply(Op::is_not_null, {column_of(model.field(id))}));
  return junction(Op::all_of, present);
}

}  // namespace

Result<> survey(catalog::Model& model, const Gateway& gateway) {
  // Stored fields first: reading a derived one in a time zone needs their ranges.
  for (const bool derived : {false, true}) {
    for (catalog::Entity& entity : model.entities) {
      if (entity.barred || (model.is_live && entity.open) || (!derived && !catalog::is_filtered(model, entity.id)))
        continue;
      std::vector<Field*> fields;
      for (Field& field : model.fields) {
        if (field.entity == entity.id && field.expression.has_value() == derived && (!field.hidden || field.is_date()))
          fields.push_back(&field);
      }
      if (!derived || !fields.empty()) TRY(measure(entity, fields, gateway));
    }
  }
  return {};
}

sql::Select repeats_of(const Strings& fields, const catalog::Model& model) {
  const std::string& entity = model.field(fields.front()).entity;
  Outputs outputs;
  for (const std::string& id : fields) outputs.add(column_of(model.field(id)), "key");
  outputs.add(sql::folded(Fold::count_rows), "rows");
  const sql::Select keys{.outputs = outputs.all(),
                         .from = {entity, entity},
                         .where = are_present(fields, model),
                         .group_by_first = fields.size()};
  const Expr rows = sql::column("keys", "rows_1");
  return {.outputs = {{sql::folded(Fold::sum, {rows}), "rows"}},
          .from = {sql::Subquery{keys}, "keys"},
          .where = sql::apply(Op::greater, {rows, sql::constant(1)})};
}

Result<std::int64_t> count_repeats(const Strings& fields, const Gateway& gateway) {
  return as_count(TRY(gateway.fetch(repeats_of(fields, gateway.model()))).at(0).at(0));
}

Result<std::int64_t> count_gaps(const Strings& fields, const Gateway& gateway) {
  return count_where(gateway.model().field(fields.front()).entity,
                     sql::apply(Op::not_true, {are_present(fields, gateway.model())}), gateway);
}

Result<std::int64_t> count_orphans(const catalog::Join& join, const Gateway& gateway) {
  const Field& from = gateway.model().field(join.from);
  const Field& key = gateway.model().field(join.to);
  const sql::Select keys{.outputs = {{column_of(key), "key"}}, .from = {key.entity, key.entity}};
  const Expr is_found = sql::apply(Op::in_query, {column_of(from), {sql::Subquery{keys}}});
  return count_where(
      from.entity,
      sql::apply(Op::all_of, {are_present({from.id}, gateway.model()), sql::apply(Op::not_true, {is_found})}), gateway);
}

}  // namespace crossfoot::gateway
