// The same data in DuckDB or in a warehouse, for the tests that every backend must pass.
#pragma once

#include "support/fixtures.h"
#include "support/warehouses.h"

namespace crossfoot::test {

// Empty for DuckDB.
using Place = std::optional<backend::Engine>;

// Skips where its warehouse is not running.
class InEachPlace : public testing::TestWithParam<Place> {
 protected:
  void SetUp() override;
  // So many of the rounds that DuckDB gets, since a warehouse is slower.
  [[nodiscard]] static int share_of(int rounds);
};

std::string place_name(const testing::TestParamInfo<Place>& place);

#define WAREHOUSE_PLACES \
  Place(backend::Engine::postgresql), Place(backend::Engine::trino), Place(backend::Engine::bigquery)
#define RUN_IN_EACH_PLACE(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Place(), WAREHOUSE_PLACES), place_name)
#define RUN_IN_EACH_WAREHOUSE(suite) INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(WAREHOUSE_PLACES), place_name)

// Copies the tables of some files into a warehouse, for as long as it lives.
class Placed {
 public:
  Placed(workflow::SessionOptions files, Place place, sql::Type timestamps = sql::Type::timestamp);

  // With the files' model file, if they have one.
  workflow::SessionOptions options;
  std::optional<TestSchema> schema;
};

// Its status, reading, rows and text, to set against another backend's.
std::string all_that_is_said(const workflow::Turn& turn);

}  // namespace crossfoot::test
