#include "gateway/rollup_builder.h"

#include <cmath>
#include <ranges>

#include "gateway/stored_tables.h"

namespace crossfoot::gateway {
namespace {

using sql::Fold;

sql::Expr taken_together(const Rollup::Part& part, const sql::Expr& column) {
  return sql::folded(part.fold == Fold::min || part.fold == Fold::max ? part.fold : Fold::sum, {column});
}

// It has the same parts, and keys that are the same or coarser.
sql::Select from_finer(const Rollup& rollup, const BuiltRollup& finer) {
  sql::Select select{.from = {finer.table, finer.table}, .group_by_first = rollup.keys.size()};
  for (const auto& [at, key, own] : std::views::zip(std::views::iota(1), rollup.keys, finer.rollup.keys)) {
    const sql::Expr value = sql::column(finer.table, fmt("key_{}", at));
    select.outputs.push_back({key == own ? value : sql::apply(sql::Op::start_of_month, {value}), fmt("key_{}", at)});
  }
  for (const auto& [at, part] : std::views::zip(std::views::iota(1), rollup.parts))
    select.outputs.push_back({taken_together(part, sql::column(finer.table, fmt("part_{}", at))), fmt("part_{}", at)});
  return select;
}

// Its parts over all its rows, and then how many those are.
sql::Select totals_of(const BuiltRollup& built) {
  sql::Select select{.from = {built.table, built.table}};
  for (const auto& [at, part] : std::views::zip(std::views::iota(1), built.rollup.parts))
    select.outputs.push_back({taken_together(part, sql::column(built.table, fmt("part_{}", at))), fmt("part_{}", at)});
  select.outputs.push_back({sql::folded(Fold::count_rows), "rows"});
  return select;
}

// What a floating-point sum of the table can be out by.
double slack_for(const Rollup::Part& part, const catalog::Entity& entity) {
  if (part.field == nullptr || part.fold != Fold::sum) return 0;
  const double largest =
      std::max(std::abs(as_double(part.field->min).value_or(0)), std::abs(as_double(part.field->max).value_or(0)));
  return 1e-14 * largest * static_cast<double>(entity.rows);
}

}  // namespace

Rollups::Build rollup_builder(const backend::Backend& backend, const catalog::Model& model,
                              const sql::TableNames& stored_tables, std::chrono::milliseconds time_limit,
                              const Cancellation& cancellation) {
  return [&, time_limit](const Rollup& rollup, const BuiltRollup* finer) -> Result<BuiltRollup> {
    sql::TableNames tables = stored_tables;
    const auto stored = [&](const Rollup& of, Scope::Reach reach) {
      return over_stored_tables({{}, of.select(model, reach)}, model, reach);
    };
    if (finer != nullptr) tables.insert(finer->table);
    const sql::Query rows =
        finer != nullptr ? sql::Query{{}, from_finer(rollup, *finer)} : stored(rollup, Scope::Reach::joins);
    auto [table, lease] = TRY(backend.keep(TRY(backend.prepare({&rows, 1}, tables)), time_limit, cancellation));
    BuiltRollup built{rollup, table, 0, std::move(lease)};
    tables.insert(table);
    // The finer one has been held to the table.
    const std::array checks{sql::Query{{}, totals_of(built)},
                            finer != nullptr ? sql::Query{{}, totals_of(*finer)}
                                             : stored({rollup.entity, {}, rollup.parts}, Scope::Reach::look_ups)};
    const std::vector<Table> totals = TRY(backend.run(TRY(backend.prepare(checks, tables)), time_limit, cancellation));
    for (const auto& [part, own, wanted] : std::views::zip(rollup.parts, totals[0].at(0), totals[1].at(0))) {
      if (!agree(own, wanted, slack_for(part, *rollup.entity)))
        return fail(ErrorCode::withheld, "A rollup does not agree with its table.");
    }
    built.rows = as_count(totals[0][0].back());
    return built;
  };
}

}  // namespace crossfoot::gateway
