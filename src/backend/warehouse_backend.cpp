#include "backend/warehouse_backend.h"

#include <mutex>
#include <ranges>

#include "backend/tab.h"
#include "backend/workbench.h"

namespace crossfoot::backend {
namespace {

sql::Dialect dialect_of(Engine engine, const Catalog& catalog) {
  if (engine == Engine::postgresql) return sql::postgresql_dialect(catalog.case_collation);
  return engine == Engine::trino ? sql::trino_dialect() : sql::bigquery_dialect();
}

class WarehouseBackend final : public Backend {
 public:
  WarehouseBackend(std::shared_ptr<const Warehouse> warehouse, const Catalog& catalog, sql::Schema schema)
      : warehouse_(std::move(warehouse)),
        dialect_(dialect_of(warehouse_->engine(), catalog)),
        schema_(std::move(schema)) {}

  // A model file's expressions are in DuckDB's SQL wherever the data is.
  [[nodiscard]] Result<std::string> parse(std::string_view text) const override {
    static const auto empty = Workbench::open("").and_then([](Workbench bench) { return std::move(bench).seal(); });
    if (!empty) return std::unexpected(empty.error());
    return (*empty)->parse(text);
  }

  [[nodiscard]] bool fuses() const override { return warehouse_->engine() != Engine::postgresql; }

  [[nodiscard]] Result<Batch> prepare(std::span<const sql::Query> queries,
                                      const sql::TableNames& /*tables*/) const override {
    Batch batch;
    for (const auto together : queries | std::views::chunk(fuses() ? queries.size() : 1)) {
      const sql::WarehouseQuery& layout = batch.layouts.emplace_back(TRY(sql::for_warehouse(together, schema_)));
      batch.statements.push_back(TRY(sql::guard(sql::render(layout.query, dialect_), dialect_, schema_)));
    }
    return batch;
  }

  [[nodiscard]] Result<std::vector<Table>> run(const Batch& batch, std::chrono::milliseconds time_limit,
                                               const Cancellation& cancellation) const override {
    std::vector<sql::Statement> statements;
    for (const sql::GuardedStatement& statement : batch.statements) statements.push_back(*statement);
    Meter own;
    const Tab* tab = Tab::current();
    const Cancellation either(
        [&] { return cancellation.requested() || (tab != nullptr && tab->cancellation.requested()); });
    const std::vector<Table> results = TRY(warehouse_->run(
        statements, {std::chrono::steady_clock::now() + time_limit, either, tab != nullptr ? tab->meter : own}));
    std::vector<Table> tables;
    for (const auto& [layout, rows] : std::views::zip(batch.layouts, results))
      tables.append_range(std::views::as_rvalue(TRY(layout.divide(rows))));
    return tables;
  }

 private:
  std::shared_ptr<const Warehouse> warehouse_;
  sql::Dialect dialect_;
  sql::Schema schema_;
};

}  // namespace

std::shared_ptr<const Backend> warehouse_backend(std::shared_ptr<const Warehouse> warehouse, const Catalog& catalog,
                                                 sql::Schema schema) {
  return std::make_shared<WarehouseBackend>(std::move(warehouse), catalog, std::move(schema));
}

}  // namespace crossfoot::backend
