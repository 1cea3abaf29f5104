#include "gateway/census.h"

#include <algorithm>
#include <ranges>

#include "catalog/view.h"
#include "gateway/outputs.h"

namespace crossfoot::gateway {
namespace {

using catalog::Field;
using sql::Expr;
using sql::Op;

// A table this small is cheap to profile again, so any change in its count of rows will do as a reason.
constexpr std::int64_t most_rows_recounted = 100'000;
// Columns share a pass while their labels have no more combinations than this.
constexpr std::size_t most_combinations = 2000;

// What a row could hold that the field's profile rules out. How a number is read turns on its sign, and on whether it
// stays within 1.
std::vector<Expr> surprises_in(const Field& field) {
  const Expr value = sql::column(field.entity, field.column);
  if (field.is_empty) return {sql::apply(Op::is_not_null, {value})};
  std::vector<Expr> tests;
  if (field.nulls == 0) tests.push_back(sql::apply(Op::is_null, {value}));
  if (field.is_number() && !is_null(field.min)) {
    if (as_double(field.min) >= 0.0)
      tests.push_back(sql::apply(as_double(field.min) > 0.0 ? Op::at_most : Op::less, {value, sql::constant(0)}));
    if (as_double(field.max) <= 1.0) tests.push_back(sql::apply(Op::greater, {value, sql::constant(1)}));
  }
  return tests;
}

// Columns whose labels, or dates of a stock, are fetched together. They come here, since a label sent as a parameter
// would be in the receipt.
struct Pass {
  std::vector<const Field*> fields;
  std::size_t combinations = 1;
};

bool has_known_labels(const Row& row, const std::vector<const Field*>& fields) {
  return std::ranges::all_of(std::views::zip(fields, row), [](const auto& both) {
    const auto& [field, label] = both;
    return is_null(label) || (field->is_date() ? std::ranges::binary_search(field->stock_dates, label, is_less)
                                               : std::ranges::binary_search(field->labels, to_text(label)));
  });
}

std::optional<Expr> period_of(const sql::Select& scan, const catalog::Model& model) {
  std::vector<Expr> tests = sql::conjuncts(scan.where);
  std::erase_if(tests, [&](const Expr& test) {
    return !sql::reads_only(test, [&](const sql::ColumnRef& ref) {
      const Field* field = model.find_field(ref.table + '.' + ref.name);
      return ref.table == scan.from.alias && field != nullptr && field->is_date();
    });
  });
  return junction_if_any(Op::all_of, std::move(tests));
}

}  // namespace

std::map<std::string, Expr> periods_read(std::span<const sql::Query> asked, std::span<const sql::Query> stored,
                                         const catalog::Model& model) {
  std::map<std::string, int> undated_reads;
  for (const sql::Query& query : stored)
    sql::with_sources(query, [&](const std::string& name, const auto&) { return ++undated_reads[name], name; });
  std::map<std::string, std::vector<Expr>> periods;
  const auto note = [&](const sql::Select& scan) {
    const auto period =
        scan.from.rows == decltype(scan.from.rows)(scan.from.alias) ? period_of(scan, model) : std::nullopt;
    if (!period) return;
    --undated_reads[scan.from.alias];
    if (!std::ranges::contains(periods[scan.from.alias], *period)) periods[scan.from.alias].push_back(*period);
  };
  for (const sql::Query& query : asked) {
    for (const sql::Step& step : query.steps) std::ranges::for_each(step.selects, note);
    note(query.select);
  }
  std::map<std::string, Expr> narrowed;
  for (auto& [table, tests] : periods) {
    if (undated_reads[table] == 0) narrowed[table] = junction(Op::any_of, std::move(tests));
  }
  return narrowed;
}

std::vector<Premise> census_of(const catalog::Entity& entity, const std::set<std::string>& columns,
                               const std::optional<Expr>& period, const catalog::Model& model) {
  const bool is_recounted = entity.rows <= most_rows_recounted;
  std::vector<Pass> passes(1);
  std::vector<Expr> surprises;
  for (const Field& field : model.fields) {
    // A role's view has no profile of a hidden column.
    if (field.entity != entity.id || field.expression || field.is_sampled || !columns.contains(field.column) ||
        (field.hidden && catalog::is_filtered(model, entity.id)))
      continue;
    surprises.append_range(surprises_in(field));
    if (field.labels.empty() && field.stock_dates.empty()) continue;
    const std::size_t values = field.labels.size() + field.stock_dates.size() + 1;
    if (!passes.back().fields.empty() && passes.back().combinations * values > most_combinations) passes.emplace_back();
    passes.back().fields.push_back(&field);
    passes.back().combinations *= values;
  }
  std::vector<Premise> premises;
  for (const auto& [fields, combinations] : passes) {
    if (fields.empty() && surprises.empty() && !is_recounted) continue;
    Outputs outputs;
    for (const Field* field : fields) outputs.add(sql::column(entity.id, field->column), "label");
    const std::size_t counts = outputs.add(sql::folded(sql::Fold::count_rows), "rows");
    outputs.add(surprises.empty()
                    ? sql::constant(0)
                    : sql::folded(sql::Fold::count_rows, {}, junction(Op::any_of, std::exchange(surprises, {}))),
                "surprises");
    const sql::Select select{.outputs = outputs.all(),
                             .from = {entity.id, entity.id},
                             .where = is_recounted ? std::nullopt : period,
                             .group_by_first = fields.size(),
                             .limit = static_cast<std::int64_t>(combinations) + 1};
    premises.push_back({entity.id, {{}, select}, [&entity, is_recounted, fields, counts](const Table& groups) {
                          std::int64_t rows = 0;
                          for (const Row& group : groups) {
                            if (as_count(group[counts + 1]) > 0 || !has_known_labels(group, fields)) return false;
                            rows += as_count(group[counts]);
                          }
                          return !is_recounted || rows == entity.rows;
                        }});
  }
  return premises;
}

}  // namespace crossfoot::gateway
