#include "ingest/warehouse_profile.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "ingest/personal.h"
#include "ingest/probe.h"
#include "ingest/spellings.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Type;
using sql::Fold;
using Fields = std::vector<Field*>;

// Trino takes a stage or two for each, and allows 150.
constexpr std::size_t columns_at_once = 20;
constexpr std::int64_t values_to_judge = 300;

class Profiler {
 public:
  Profiler(Draft& draft, sql::StoredTable& table, const Fetch& fetch)
      : draft_(draft), table_(table), fetch_(fetch), rows_(draft.entity.rows) {}

  Result<> profile() && {
    const Fields all(std::from_range, draft_.fields | std::views::transform([](Field& field) { return &field; }));
    for (const auto some : all | std::views::chunk(columns_at_once))
      TRY(measure({std::from_range, some}, draft_.some_rows(), [](const Field&) { return true; }));
    if (!draft_.sample.empty()) TRY(measure_in_full(all));
    Fields texts(std::from_range, all | std::views::filter([](const Field* field) {
                                    return field->type == Type::text && !field->is_empty;
                                  }));
    for (const auto some : texts | std::views::chunk(columns_at_once)) TRY(read_texts({std::from_range, some}));
    for (Field* field : all)
      field->personal = personal_kind(*field, draft_, field->labels.empty() ? values_[field] : field->labels);
    mark_whereabouts(draft_);
    const Strings estimated(std::from_range,
                            all | std::views::filter(&Field::is_sampled) | std::views::transform(&Field::heading));
    if (!estimated.empty())
      draft_.entity.changes.push_back(
          fmt("{}: profiled from a sample, since all rows would cost too much. A rare value may be unknown.",
              listed(estimated)));
    return {};
  }

 private:
  // Counts that come from a sample are scaled up to the table.
  Result<> measure(const Fields& fields, const std::string& source,
                   const std::function<bool(const Field&)>& counts_distinct) {
    sql::Select select{.outputs = {{sql::folded(Fold::count_rows), "rows"}}, .from = {source, source}};
    for (const Field* field : fields) {
      for (const Fold fold : {Fold::count, Fold::count_distinct, Fold::min, Fold::max}) {
        const bool is_wanted =
            fold == Fold::count || (fold == Fold::count_distinct ? counts_distinct(*field) : field->type != Type::text);
        select.outputs.push_back(
            {is_wanted ? sql::folded(fold, {sql::column(source, field->column)}) : sql::apply(sql::Op::null),
             fmt("figure_{}", select.outputs.size())});
      }
    }
    const Row row = TRY(fetch_({select})).front().at(0);
    const std::int64_t seen = as_count(row[0]);
    const bool is_whole = source == draft_.entity.id;
    const auto scaled = [&](std::int64_t count) {
      return is_whole ? count
                      : std::llround(static_cast<double>(count) * static_cast<double>(rows_) /
                                     static_cast<double>(std::max<std::int64_t>(seen, 1)));
    };
    for (const auto& [field, cells] : std::views::zip(fields, row | std::views::drop(1) | std::views::chunk(4))) {
      const std::int64_t present = as_count(cells[0]);
      field->nulls = scaled(seen - present);
      field->is_empty = is_whole && present == 0;
      field->min = cells[2], field->max = cells[3];
      if (is_null(cells[1])) {
        field->unique = false;
        continue;
      }
      const std::int64_t distinct = as_count(cells[1]);
      field->distinct = distinct * 2 > present ? scaled(distinct) : distinct;
      field->unique = distinct == present;
    }
    return {};
  }

  Result<> measure_in_full(Fields fields) {
    // A key must be known for one, and a date's cadence goes by its count.
    const auto is_worth_counting = [&](const Field& field) {
      return field.type == Type::date || (field.unique && draft_.may_be_key(field));
    };
    const auto others = std::ranges::stable_partition(fields, &Field::is_date);
    for (Field* date : std::ranges::subrange(fields.begin(), others.begin()))
      TRY(measure({date}, draft_.entity.id, is_worth_counting));
    for (const auto some : others | std::views::chunk(columns_at_once)) {
      const auto done = measure({std::from_range, some}, draft_.entity.id, is_worth_counting);
      if (done) continue;
      if (!is_too_costly(done.error())) return done;
      for (Field* field : some) {
        field->is_sampled = true;
        field->unique &= field->heading == draft_.primary_key;
        if (!field->unique) field->nulls = std::max<std::int64_t>(field->nulls, 1);
      }
    }
    return {};
  }

  static bool is_indexed(const Field& field) { return field.distinct <= catalog::max_indexed_labels; }

  // Its labels with their rows, or else a few of its values.
  [[nodiscard]] sql::Select values_of(const Field& field, bool is_whole) const {
    const std::string& source = is_whole && is_indexed(field) ? draft_.entity.id : draft_.some_rows();
    const sql::Expr value = sql::column(source, field.column);
    sql::Select select{.outputs = {{value, "label"}},
                       .from = {source, source},
                       .where = sql::apply(sql::Op::is_not_null, {value}),
                       .limit = values_to_judge};
    if (!is_indexed(field)) return select;
    select.outputs.push_back({sql::folded(Fold::count_rows), "rows"});
    select.group_by_first = 1;
    select.limit = catalog::max_indexed_labels + 1;
    return select;
  }

  Result<> read_texts(const Fields& fields) {
    if (draft_.sample.empty()) {
      std::vector<sql::Select> selects;
      for (const Field* field : fields) selects.push_back(values_of(*field, true));
      for (const auto& [field, rows] : std::views::zip(fields, TRY(fetch_(selects)))) take(*field, rows);
      return {};
    }
    // BigQuery allows one sample in a statement.
    for (Field* field : fields) {
      auto rows = fetch_({values_of(*field, true)});
      if (!rows && is_too_costly(rows.error())) field->is_sampled = true, rows = fetch_({values_of(*field, false)});
      take(*field, TRY(std::move(rows)).front());
    }
    return {};
  }

  void take(Field& field, const Table& rows) {
    if (is_indexed(field) && std::ssize(rows) > catalog::max_indexed_labels) field.distinct = std::ssize(rows);
    if (!is_indexed(field)) {
      for (const Row& row : rows) values_[&field].push_back(to_text(row[0]));
      return;
    }
    auto& respellings = table_.columns.at(field.column).respellings;
    std::vector<Spelling> spellings;
    for (const Row& row : rows) {
      const Spelling spelling{to_text(row[0]), as_count(row[1])};
      // As in a file, a blank is missing.
      if (trim(spelling.text).empty()) {
        respellings[spelling.text] = {};
        field.nulls += spelling.rows;
      } else {
        spellings.push_back(spelling);
      }
    }
    for (const auto& [from, to] : take_labels(draft_, field, spellings))
      respellings[std::string(from)] = std::string(to);
  }

  Draft& draft_;
  sql::StoredTable& table_;
  const Fetch& fetch_;
  std::int64_t rows_;
  std::map<const Field*, Strings> values_;
};

}  // namespace

Result<> profile_in_place(Draft& draft, sql::StoredTable& table, const Fetch& fetch) {
  return Profiler(draft, table, fetch).profile();
}

}  // namespace crossfoot::ingest
