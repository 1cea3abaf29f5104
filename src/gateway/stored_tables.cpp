#include "gateway/stored_tables.h"

#include <algorithm>

#include "catalog/view.h"
#include "gateway/derived_sql.h"
#include "sql/rewrite.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Op;
using Columns = std::set<std::string>;

// A stored row number would tell how many rows are out of view.
Expr renumbered(const Expr& row_id) {
  sql::Ranking place{.ties_share = false};
  place.order.emplace_back(row_id);
  return sql::apply(Op::minus, {Expr{place}, sql::constant(1)});
}

class Tables {
 public:
  // A row filter itself is worked out on all rows.
  Tables(const catalog::Model& model, Scope::Reach reach, bool applies_filters)
      : model_(model), reach_(reach), applies_filters_(applies_filters) {}

  [[nodiscard]] sql::SourceChange change() const {
    return [this](const std::string& name, const Columns& columns) -> decltype(sql::Source::rows) {
      const catalog::Entity* entity = model_.find_entity(name);
      if (entity == nullptr) return name;
      if (const auto derived = with_derived(name, columns)) return sql::Subquery{rewritten(*derived)};
      if (!applies_filters_ || (!entity->barred && !catalog::is_filtered(model_, name))) return name;
      return sql::Subquery{Tables(model_, reach_, false).rewritten(rows_in_view(*entity, columns))};
    };
  }

 private:
  [[nodiscard]] sql::Select rewritten(const sql::Select& select) const { return sql::with_sources(select, change()); }

  [[nodiscard]] const catalog::Field* derived_field(const std::string& entity, const std::string& column) const {
    const auto& positions = model_.field_positions;
    const std::string prefix = entity + '.';
    for (auto at = positions.lower_bound(prefix); at != positions.end() && at->first.starts_with(prefix); ++at) {
      const catalog::Field& field = model_.fields[at->second];
      if (field.expression && field.column == column) return &field;
    }
    return nullptr;
  }

  // Empty if all of the columns are stored. What these are derived from is left to the next round.
  [[nodiscard]] std::optional<sql::Select> with_derived(const std::string& entity, const Columns& columns) const {
    Scope scope(model_, entity, reach_);
    std::vector<sql::Output> outputs;
    bool derives = false;
    for (const std::string& column : columns) {
      const catalog::Field* field = derived_field(entity, column);
      derives |= field != nullptr;
      outputs.push_back({field != nullptr ? derive(*field, scope) : scope.own(column), column});
    }
    return derives ? std::optional(scope.select(outputs, {})) : std::nullopt;
  }

  [[nodiscard]] sql::Select rows_in_view(const catalog::Entity& entity, const Columns& columns) const {
    sql::Select select{.from = {entity.id, entity.id}};
    for (const std::string& column : columns) {
      const Expr stored = sql::column(entity.id, column);
      select.outputs.push_back({column == "rowid" ? renumbered(stored) : stored, column});
    }
    if (columns.empty()) select.outputs.push_back({sql::apply(Op::always), "present"});
    select.where = entity.barred ? sql::apply(Op::null) : is_in_view({entity.id});
    return select;
  }

  // Of the last entity in `path`, which goes by its own name.
  [[nodiscard]] Expr is_in_view(const Strings& path) const {
    const std::string& entity = path.back();
    if (const auto own = model_.viewer.rows.find(entity); own != model_.viewer.rows.end())
      return sql::column(entity, model_.field(own->second).column);
    std::vector<Expr> tests;
    for (const catalog::Join& join : model_.joins) {
      const catalog::Field& from = model_.field(join.from);
      const catalog::Field& key = model_.field(join.to);
      if (from.entity != entity || std::ranges::contains(path, key.entity) || !catalog::is_filtered(model_, key.entity))
        continue;
      Strings onward = path;
      onward.push_back(key.entity);
      const sql::Select keys{.outputs = {{sql::column(key.entity, key.column), key.column}},
                             .from = {key.entity, key.entity},
                             .where = is_in_view(onward)};
      tests.push_back(sql::apply(Op::in_query, {sql::column(entity, from.column), {sql::Subquery{keys}}}));
    }
    // None where the only way on is back round a loop, and then the rest of the path decides.
    return tests.empty() ? sql::apply(Op::always) : junction(Op::all_of, std::move(tests));
  }

  const catalog::Model& model_;
  Scope::Reach reach_;
  bool applies_filters_;
};

}  // namespace

sql::Query over_stored_tables(sql::Query query, const catalog::Model& model, Scope::Reach reach) {
  // Derived fields come last.
  const auto is_derived = [](const catalog::Field& field) { return field.expression.has_value(); };
  if (model.viewer.rows.empty() && std::none_of(model.fields.rbegin(), model.fields.rend(), is_derived)) return query;
  const Tables tables(model, reach, true);
  return sql::with_sources(std::move(query), tables.change());
}

}  // namespace crossfoot::gateway
