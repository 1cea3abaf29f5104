// The servers that `./dev test all` starts, and tables put into them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "backend/warehouse.h"

namespace crossfoot::test {

struct TypedTable {
  std::vector<std::pair<std::string, sql::Type>> columns;
  Table rows;  // an instant is a Timestamp in UTC
};

using TypedTables = std::map<std::string, TypedTable>;

// A test of an engine that is not running must skip.
bool is_running(backend::Engine engine);

// A schema or dataset of its own, which is dropped again. Failures throw.
class TestSchema {
 public:
  explicit TestSchema(backend::Engine engine, const TypedTables& tables = {});
  TestSchema(const TestSchema&) = delete;
  ~TestSchema();

  [[nodiscard]] const std::string& name() const { return name_; }
  // For --data.
  [[nodiscard]] std::string url() const;
  // Any statement, with this schema as the default.
  void execute(const std::string& sql) const;

 private:
  backend::Engine engine_;
  std::string name_;
};

}  // namespace crossfoot::test
