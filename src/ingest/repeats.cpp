#include "ingest/repeats.h"

#include <algorithm>
#include <ranges>

#include "ingest/vocabulary.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {

using catalog::Field;
using catalog::Role;
using sql::quoted_name;

namespace {

constexpr std::size_t amounts_at_once = 50;

// For each amount, how many ids have several rows with one, and for how many of them it is not always the same.
sql::Select groups_that_differ(const Draft& draft, const Field& id, std::span<Field* const> amounts) {
  using enum sql::Op;
  using sql::column, sql::folded, sql::Fold;
  constexpr std::int64_t enough_rows = 50'000;
  sql::Select first{
      .outputs = {{column("t", id.column), "id"}}, .from = {draft.some_rows(), "t"}, .limit = enough_rows};
  sql::Select groups{.outputs = {{column("t", "id"), "id"}},
                     .where = sql::apply(is_not_null, {column("t", "id")}),
                     .group_by_first = 1};
  sql::Select counts;
  for (const auto& [at, amount] : std::views::enumerate(amounts)) {
    const auto named = [&](std::string_view what) { return fmt("{}_{}", what, at); };
    first.outputs.push_back({sql::apply(nullif, {column("t", amount->column), sql::constant(0)}), named("amount")});
    const sql::Expr value = column("t", named("amount"));
    groups.outputs.push_back({folded(Fold::count, {value}), named("rows")});
    groups.outputs.push_back(
        {sql::apply(less, {folded(Fold::min, {value}), folded(Fold::max, {value})}), named("differs")});
    const sql::Expr has_several = sql::apply(greater, {column("t", named("rows")), sql::constant(1)});
    counts.outputs.push_back({folded(Fold::count_rows, {}, has_several), named("groups")});
    counts.outputs.push_back({folded(Fold::count_rows, {}, column("t", named("differs"))), named("differing")});
  }
  groups.from = {sql::Subquery{first}, "t"};
  counts.from = {sql::Subquery{groups}, "t"};
  return counts;
}

}  // namespace

Result<> fill_down_labels(Draft& draft, Workspace& workspace) {
  Field& field = draft.fields.front();
  if (draft.fields.size() < 2 || field.is_number() || field.open) return {};
  const std::string column = quoted_name(field.column);
  const Row counts =
      TRY(workspace.bench.query(
              fmt("SELECT count(*) - count({0}), count({0}) FILTER (WHERE rowid = 0) FROM {1}", column, draft.table())))
          .at(0);
  const std::int64_t blanks = as_count(counts[0]) - field.misfits.count;
  if (blanks == 0 || as_count(counts[1]) == 0) return {};
  if (draft.subtotals < 2 || draft.entity.rows - blanks > draft.subtotals) {
    if (blanks < 3 || blanks * 5 < draft.entity.rows * 2) return {};
    const catalog::OpenChoice choice{
        field.id,
        "blanks",
        fmt("\"{}\" is blank in {}. What does a blank mean?", field.heading, counted(blanks, "row")),
        {{"same-as-above", "the same as the row above"}, {"missing", "that it is not known"}}};
    const auto chosen = TRY(workspace.chosen(field.id, choice));
    if (!chosen) field.open = choice;
    if (chosen != 0) return {};
  }
  TRY(
      workspace.bench.query(fmt("UPDATE {1} AS t SET {0} = f.above FROM (SELECT rowid AS id, last_value({0} IGNORE "
                                "NULLS) OVER (ORDER BY rowid) AS above FROM {1}) AS f "
                                "WHERE t.rowid = f.id AND t.{0} IS NULL",
                                column, draft.table())));
  draft.entity.changes.push_back(
      fmt("{}: {} filled from the row above.", field.heading, counted(blanks, "blank cell")));
  return {};
}

Result<> mark_repeated_amounts(Draft& draft, const Probe& probe) {
  const auto is_order_id = [](const Field& field) {
    return field.role == Role::identifier && !field.unique && Name(field.heading).starts_with("document");
  };
  const auto id = std::ranges::find_if(draft.fields, is_order_id);
  if (id == draft.fields.end()) return {};
  const std::string noun = Name(id->heading).words().front();
  std::vector<Field*> amounts;
  for (Field& field : draft.fields) {
    if (field.role == Role::additive && field.distinct >= 2) amounts.push_back(&field);
  }
  for (const auto some : std::span(amounts) | std::views::chunk(amounts_at_once)) {
    const Row row = TRY(probe(groups_that_differ(draft, *id, some))).at(0);
    for (const auto& [amount, counts] : std::views::zip(some, row | std::views::chunk(2))) {
      // Two equal lines in a few orders may be chance, unless the name says whose amount it is.
      const std::int64_t convincing = Name(amount->heading).text().starts_with(noun) ? 1 : 8;
      if (as_count(counts[0]) < convincing || as_count(counts[1]) > 0) continue;
      amount->repeated_for = noun;
      draft.entity.changes.push_back(
          fmt("{}: the same on every row of each {}, so it is not added up.", amount->heading, noun));
    }
  }
  return {};
}

}  // namespace crossfoot::ingest
