#include "ingest/repeats.h"

#include <algorithm>

#include "ingest/vocabulary.h"
#include "sql/render.h"

namespace crossfoot::ingest {

using catalog::Field;
using catalog::Role;
using sql::quoted_name;

namespace {

// How many ids have several rows with an amount, and for how many of them it is not always the same.
sql::Select groups_that_differ(const Draft& draft, const Field& id, const Field& amount) {
  using enum sql::Op;
  using sql::column, sql::folded, sql::Fold;
  constexpr std::int64_t enough_rows = 50'000;
  const sql::Select first{.outputs = {{column("t", id.column), "id"}, {column("t", amount.column), "amount"}},
                          .from = {draft.some_rows(), "t"},
                          .limit = enough_rows};
  const sql::Expr value = column("t", "amount");
  const sql::Select groups{
      .outputs = {{column("t", "id"), "id"},
                  {folded(Fold::count_rows), "rows"},
                  {sql::apply(less, {folded(Fold::min, {value}), folded(Fold::max, {value})}), "differs"}},
      .from = {sql::Subquery{first}, "t"},
      .where = sql::apply(all_of, {sql::apply(is_not_null, {column("t", "id")}),
                                   sql::apply(negation, {sql::apply(equal, {value, sql::constant(0)})})}),
      .group_by_first = 1};
  return {.outputs = {{folded(Fold::count_rows), "groups"},
                      {folded(Fold::count_rows, {}, column("t", "differs")), "differing"}},
          .from = {sql::Subquery{groups}, "t"},
          .where = sql::apply(greater, {column("t", "rows"), sql::constant(1)})};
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
  for (Field& amount : draft.fields) {
    if (amount.role != Role::additive || amount.distinct < 2) continue;
    const Row counts = TRY(probe(groups_that_differ(draft, *id, amount)));
    // Two equal lines in a few orders may be chance, unless the name says whose amount it is.
    const std::int64_t convincing = Name(amount.heading).text().starts_with(noun) ? 1 : 8;
    if (as_count(counts[0]) < convincing || as_count(counts[1]) > 0) continue;
    amount.repeated_for = noun;
    draft.entity.changes.push_back(
        fmt("{}: the same on every row of each {}, so it is not added up.", amount.heading, noun));
  }
  return {};
}

}  // namespace crossfoot::ingest
