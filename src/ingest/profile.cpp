#include "ingest/profile.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "ingest/personal.h"
#include "ingest/spellings.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Type;
using sql::quoted_name;

// Up to this many rows, distinct values are counted exactly.
constexpr std::int64_t small_table = 100'000;
// Up to this many, that is done in a list: to set up the hash tables for one column takes longer.
constexpr std::int64_t tiny_table = 5000;
constexpr std::size_t columns_at_once = 100;
constexpr std::size_t sample_size = 1000;

// By rows from all over the table, which may be sorted.
Result<bool> repeats_often(const Draft& draft, const std::string& column, backend::Workbench& bench) {
  const Row counts = TRY(bench.query(fmt("SELECT count(DISTINCT {0}), count({0}) FROM {1} USING SAMPLE 1% (system, 1)",
                                         column, draft.table())))
                         .at(0);
  return as_count(counts[0]) * 2 < as_count(counts[1]);
}

std::string distinct_count(const Draft& draft, const Field& field) {
  const std::string column = quoted_name(field.column);
  if (draft.entity.rows > small_table) return fmt("approx_count_distinct({})", column);
  // In a list, no NaN equals another.
  if (draft.entity.rows > tiny_table || field.type == Type::real) return fmt("count(DISTINCT {})", column);
  return fmt("coalesce(list_unique(list({})), 0)::BIGINT", column);
}

Result<> measure(const Draft& draft, std::span<Field> fields, backend::Workbench& bench) {
  const bool is_small = draft.entity.rows <= small_table;
  Strings outputs;
  for (const Field& field : fields) {
    const std::string column = quoted_name(field.column);
    const bool is_text = field.type == Type::text;
    outputs.push_back(fmt("count({})", column));
    // Text that repeats is counted exactly later, when its labels are gathered.
    const bool is_counted_later = is_text && (is_small || TRY(repeats_often(draft, column, bench)));
    outputs.push_back(is_counted_later ? "0" : distinct_count(draft, field));
    outputs.push_back(is_text ? "0, 0" : fmt("min({0}), max({0})", column));
  }
  const Row row = TRY(bench.query(fmt("SELECT {} FROM {}", join(outputs, ", "), draft.table()))).at(0);
  for (auto [field, cells] : std::views::zip(fields, row | std::views::chunk(4))) {
    const std::int64_t present = as_count(cells[0]);
    field.nulls = draft.entity.rows - present;
    field.is_empty = present == 0;
    field.distinct = std::min(as_count(cells[1]), present);
    if (field.type != Type::text) field.min = cells[2], field.max = cells[3];
    field.unique = is_small && field.distinct == present;
  }
  return {};
}

Result<> respell(const Draft& draft, const Field& field, const Respellings& pairs, Workspace& workspace) {
  const Part spellings = TRY(workspace.stage(2, [&](const auto& append) -> Result<> {
    for (const auto& pair : pairs) append(pair);
    return {};
  }));
  TRY(workspace.bench.query(fmt("UPDATE {0} AS t SET {1} = s.c1 FROM {2} AS s WHERE t.{1} = s.c0", draft.table(),
                                quoted_name(field.column), spellings.relation)));
  return {};
}

Result<> index_labels(Draft& draft, Field& field, Workspace& workspace) {
  std::vector<Spelling> spellings;
  TRY(workspace.bench.for_each_row(
      fmt("SELECT {0}::VARCHAR, count(*)::VARCHAR FROM {1} WHERE {0} IS NOT NULL GROUP BY {0}",
          quoted_name(field.column), draft.table()),
      [&](backend::Cells cells) {
        spellings.push_back({std::string(cells[0]), std::stoll(std::string(cells[1]))});
        return true;
      }));
  const Respellings changed = take_labels(draft, field, spellings);
  return changed.empty() ? Result<>() : respell(draft, field, changed, workspace);
}

Result<> check_unique(const Draft& draft, Field& field, backend::Workbench& bench) {
  // Ids that lie close together are counted in a bitmap, ten times as fast.
  const double range = field.type == Type::integer ? *as_double(field.max) - *as_double(field.min) : INFINITY;
  const std::string column = quoted_name(field.column);
  const std::string count =
      range < 5e8 ? fmt("bit_count(bitstring_agg({}, {}, {}))::BIGINT", column, to_text(field.min), to_text(field.max))
                  : fmt("count(DISTINCT {})", column);
  field.distinct = as_count(TRY(bench.query(fmt("SELECT {} FROM {}", count, draft.table()))).at(0).at(0));
  field.unique = field.distinct == draft.entity.rows - field.nulls;
  return {};
}

Result<Strings> sample_of(const Draft& draft, const Field& field, backend::Workbench& bench) {
  Strings sample;
  for (const Row& row : TRY(bench.query(fmt("SELECT {0} FROM {1} WHERE {0} IS NOT NULL LIMIT {2}",
                                            quoted_name(field.column), draft.table(), sample_size)))) {
    sample.push_back(to_text(row[0]));
  }
  return sample;
}

}  // namespace

Result<> profile(Draft& draft, Workspace& workspace) {
  workspace.progress("Profiling " + draft.source_name, 0);
  for (auto fields : draft.fields | std::views::chunk(columns_at_once)) TRY(measure(draft, fields, workspace.bench));
  std::erase_if(draft.fields,
                [](const Field& field) { return field.is_empty && field.heading.starts_with("column "); });
  const std::int64_t rows = draft.entity.rows;
  for (Field& field : draft.fields) {
    workspace.progress("Profiling " + draft.source_name, static_cast<double>(&field - draft.fields.data() + 1) /
                                                             static_cast<double>(draft.fields.size() + 1));
    const bool may_be_unique = rows > small_table && field.distinct * 2 > rows - field.nulls;
    if (field.type == Type::text && (!may_be_unique || field.distinct <= small_table)) {
      TRY(index_labels(draft, field, workspace));
    } else if (may_be_unique && (field.hidden || draft.may_be_key(field)) &&
               (field.type == Type::text || field.type == Type::integer)) {
      TRY(check_unique(draft, field, workspace.bench));
    }
    const bool needs_sample = field.type == Type::text && field.labels.empty() && !field.is_empty;
    field.personal =
        personal_kind(field, draft, needs_sample ? TRY(sample_of(draft, field, workspace.bench)) : field.labels);
  }
  mark_whereabouts(draft);
  return {};
}

}  // namespace crossfoot::ingest
