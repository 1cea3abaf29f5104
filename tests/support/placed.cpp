#include "support/placed.h"

#include "core/enums.h"
#include "gateway/gateway.h"
#include "workflow/source.h"

namespace crossfoot::test {

void InEachPlace::SetUp() {
  if (GetParam() && !is_running(*GetParam()))
    GTEST_SKIP() << name_of(*GetParam()) << " is not running: use ./dev test all";
}

int InEachPlace::share_of(int rounds) {
  if (!GetParam()) return rounds;
  return std::max(1, rounds / (GetParam() == backend::Engine::postgresql ? 2
                               : GetParam() == backend::Engine::bigquery ? 40
                                                                         : 25));
}

std::string place_name(const testing::TestParamInfo<Place>& place) {
  return std::string(place.param ? name_of(*place.param) : "duckdb");
}

Placed::Placed(workflow::SessionOptions files, Place place, sql::Type timestamps) : options(std::move(files)) {
  if (!place) return;
  const ingest::Source source = must(ingest::load(options.source, {options.folders.cache, options.settings}));
  const gateway::Gateway gateway(source.backend, source.model, {}, options.time_limit);
  TypedTables tables;
  for (const catalog::Entity& entity : source.model->entities) {
    sql::Select all{.from = {entity.id, entity.id}};
    all.order.emplace_back(sql::column(entity.id, "rowid"));
    for (const catalog::Field* field : source.model->fields_of(entity.id)) {
      const auto type = static_cast<sql::Type>(static_cast<int>(field->type) + 1);
      tables[entity.id].columns.emplace_back(field->column, type == sql::Type::timestamp ? timestamps : type);
      all.outputs.push_back({sql::column(entity.id, field->column), field->column});
    }
    tables[entity.id].rows = must(gateway.fetch(all));
  }
  options.model_file = workflow::model_file_of(options);
  options.source = schema.emplace(*place, tables).url();
}

std::string all_that_is_said(const workflow::Turn& turn) {
  return fmt("{}: {}\n{}\n{}", name_of(turn.status()), turn.planned() != nullptr ? turn.planned()->reading : "",
             outcome(turn), turn.text());
}

}  // namespace crossfoot::test
