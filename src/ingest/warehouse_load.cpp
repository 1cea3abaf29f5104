#include "ingest/warehouse_load.h"

#include <algorithm>
#include <future>
#include <ranges>

#include "backend/tab.h"
#include "backend/warehouse_backend.h"
#include "core/sha256.h"
#include "ingest/inference.h"
#include "ingest/personal.h"
#include "ingest/repeats.h"
#include "ingest/roles.h"
#include "ingest/stock_dates.h"
#include "ingest/vocabulary.h"
#include "ingest/warehouse_profile.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;

constexpr std::size_t tables_at_once = 4;

catalog::Type model_type(sql::Type type) {
  static_assert(static_cast<int>(sql::Type::timestamp) - 1 == static_cast<int>(catalog::Type::timestamp));
  return static_cast<catalog::Type>(static_cast<int>(std::min(type, sql::Type::timestamp)) - 1);
}

bool has_fixed_width(const backend::WarehouseColumn& column) {
  return column.declared.starts_with("char(") || column.declared.starts_with("character(");
}

// A database ignores such a key's padding on both sides of a join.
bool is_padded(const backend::WarehouseColumn& column, const backend::WarehouseTable& table,
               const backend::Catalog& catalog) {
  for (const auto& [from, parent, key] : table.foreign_keys) {
    const auto other = std::ranges::find(catalog.tables, parent, [](const auto& each) { return each.path.back(); });
    if (from != column.path.back() || other == catalog.tables.end()) continue;
    const auto target = std::ranges::find(other->columns, Strings{key}, &backend::WarehouseColumn::path);
    if (target != other->columns.end() && has_fixed_width(*target)) return column.type == sql::Type::text;
  }
  return has_fixed_width(column);
}

Draft draft_of(const backend::WarehouseTable& table, const backend::Catalog& catalog, const std::string& id,
               sql::StoredTable& stored) {
  const std::string& name = table.path.back();
  Draft draft{.entity = {.id = id, .name = id == slug(name, "table") ? singular(spoken_name(name)) : spoken_name(id)},
              .source_name = name,
              .primary_key = table.primary_key};
  for (const auto& [column, parent, key] : table.foreign_keys) draft.joins.push_back({column, parent, key});
  stored.path = table.path;
  for (const backend::WarehouseColumn& column : table.columns) {
    const std::string heading = join(column.path, " ");
    if (column.type == sql::Type::unknown) {
      draft.entity.changes.push_back(fmt("{}: left out, because its type is {}.", heading, column.declared));
      continue;
    }
    stored.columns[draft.add_field(heading, model_type(column.type)).column] = {
        column.path, column.type, is_padded(column, table, catalog) ? sql::Reading::unpadded : column.reading};
    if (column.type == sql::Type::instant) draft.entity.changes.push_back(fmt("{}: times are in UTC.", heading));
  }
  return draft;
}

// The other tables may yet be of use.
bool concerns_one_table(const Error& error) {
  return is_too_costly(error) || error.code == ErrorCode::query_failed || error.code == ErrorCode::warehouse_refused ||
         error.code == ErrorCode::guard_refused;
}

std::string fingerprint_of(const catalog::Model& model) {
  Sha256 profile;
  for (const catalog::Entity& entity : model.entities) profile.add(fmt("{} {}\n", entity.id, entity.rows));
  for (const Field& field : model.fields)
    profile.add(fmt("{} {} {} {}\n", field.id, field.nulls, field.is_date() ? to_text(field.min) : "",
                    field.is_date() ? to_text(field.max) : ""));
  return profile.finish();
}

class Loader {
 public:
  Loader(const std::shared_ptr<const backend::Warehouse>& warehouse, const WarehouseOptions& options,
         backend::Meter& meter)
      : warehouse_(warehouse), options_(options), meter_(meter) {}

  Result<WarehouseModel> load() && {
    const backend::Tab tab(meter_, never_);
    const auto model = std::make_shared<catalog::Model>();
    catalog_ = TRY(
        warehouse_->catalog(options_.tables, {std::chrono::steady_clock::now() + options_.time_limit, never_, meter_}));
    for (const backend::WarehouseTable& table : catalog_.tables) {
      const std::string id = unused_id(table.path.back(), drafts_);
      sql::StoredTable stored;
      Draft draft = draft_of(table, catalog_, id, stored);
      if (draft.fields.empty()) {
        model->skipped.push_back(fmt("{} has no column that can be read.", draft.source_name));
        continue;
      }
      drafts_.push_back(std::move(draft));
      schema_[id] = std::move(stored);
    }
    if (drafts_.empty()) return fail(ErrorCode::bad_input, "The warehouse has no table there that can be read.");
    TRY(profile_all());
    sql::Schema with_samples = schema_;
    for (const Draft& draft : drafts_) add_sample(draft, with_samples);
    TRY(infer_model(std::move(drafts_), probe_of(fetch_from(std::move(with_samples))), *model));
    model->is_live = true;
    model->fingerprint = fingerprint_of(*model);
    return WarehouseModel{model, std::move(catalog_), std::move(schema_)};
  }

 private:
  [[nodiscard]] Fetch fetch_from(sql::Schema schema) const {
    return [this, backend = backend::warehouse_backend(warehouse_, catalog_, std::move(schema))](
               const std::vector<sql::Select>& selects) -> Result<std::vector<Table>> {
      std::vector<sql::Query> queries;
      for (const sql::Select& select : selects) queries.push_back({{}, select});
      return backend->run(TRY(backend->prepare(queries, {})), options_.time_limit, never_);
    };
  }

  static Probe probe_of(Fetch fetch) {
    return
        [fetch = std::move(fetch)](const sql::Select& select) -> Result<Table> { return TRY(fetch({select})).front(); };
  }

  // A limit alone does not lessen what BigQuery reads.
  [[nodiscard]] bool& can_sample(const sql::StoredTable& table) {
    return std::ranges::find(catalog_.tables, table.path, &backend::WarehouseTable::path)->can_sample;
  }

  void add_sample(const Draft& draft, sql::Schema& schema) {
    if (draft.sample.empty()) return;
    sql::StoredTable& sample = schema[draft.sample] = schema.at(draft.entity.id);
    sample.row_limit = sampled_rows;
    if (can_sample(sample))
      sample.sample_percent = std::max(0.000001, 100.0 * sampled_rows / static_cast<double>(draft.entity.rows));
  }

  Result<> profile(Draft& draft, sql::StoredTable& table) {
    const std::string& id = draft.entity.id;
    sql::Schema own{{id, table}};
    draft.entity.rows = as_count(
        TRY(probe_of(fetch_from(own))({.outputs = {{sql::folded(sql::Fold::count_rows), "rows"}}, .from = {id, id}}))
            .at(0)
            .at(0));
    if (draft.entity.rows > sampled_rows) draft.sample = "_some_" + id;
    add_sample(draft, own);
    const Fetch fetch = fetch_from(own);
    const auto done = profile_in_place(draft, table, fetch);
    // Nothing in the catalog tells of row-level security, under which BigQuery takes no sample.
    if (!done && done.error().code == ErrorCode::query_failed && !draft.sample.empty() &&
        std::exchange(can_sample(table), false))
      return profile(draft, table);
    TRY(done);
    assign_roles(draft);
    if (!draft.entity.key.empty()) table.key = std::ranges::find(draft.fields, draft.entity.key, &Field::id)->column;
    TRY(list_stock_dates(draft, probe_of(fetch)));
    return mark_repeated_amounts(draft, probe_of(fetch));
  }

  Result<> profile_all() {
    const std::vector<Draft> unmeasured = drafts_;
    std::vector<Result<>> outcomes(drafts_.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](bool reports) {
      const backend::Tab tab(meter_, never_);
      for (std::size_t at = next++; at < drafts_.size(); at = next++) {
        if (reports && options_.progress)
          options_.progress("Profiling " + drafts_[at].source_name,
                            static_cast<double>(at) / static_cast<double>(drafts_.size()));
        outcomes[at] = profile(drafts_[at], schema_.at(drafts_[at].entity.id));
        if (!outcomes[at] && !concerns_one_table(outcomes[at].error())) next = drafts_.size();
      }
    };
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min(tables_at_once, drafts_.size()))
      others.push_back(std::async(std::launch::async, work, false));
    work(true);
    for (auto& other : others) other.get();
    const bool has_any = std::ranges::any_of(outcomes, &Result<>::has_value);
    for (auto&& [draft, bare, outcome] : std::views::zip(drafts_, unmeasured, outcomes)) {
      if (outcome) continue;
      if (!has_any || !concerns_one_table(outcome.error())) return outcome;
      draft = bare;
      draft.entity.open = {draft.entity.id, std::string(unprofiled_kind),
                           fmt("The table {} could not be profiled. {}", draft.source_name, outcome.error().message)};
      for (Field& field : draft.fields) field.is_empty = true, field.personal = personal_kind(field, draft, {});
      assign_roles(draft);
    }
    return {};
  }

  const std::shared_ptr<const backend::Warehouse>& warehouse_;
  const WarehouseOptions& options_;
  backend::Meter& meter_;
  const Cancellation never_;
  backend::Catalog catalog_;
  sql::Schema schema_;
  std::vector<Draft> drafts_;
};

}  // namespace

Result<WarehouseModel> load_warehouse(const std::shared_ptr<const backend::Warehouse>& warehouse,
                                      const WarehouseOptions& options, backend::Meter& meter) {
  return Loader(warehouse, options, meter).load();
}

}  // namespace crossfoot::ingest
