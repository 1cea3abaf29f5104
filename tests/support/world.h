// Seven random tables with nulls, orphans and duplicate rows, three of them facts, and two routes to one table.
// They are held in memory too, so that the reference evaluator needs nothing from ingest or the catalog.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.h"
#include "support/dice.h"
#include "support/fixtures.h"

namespace crossfoot::test {

using Record = std::map<std::string, Value>;  // by field id

struct Link {
  std::string from;
  std::string to;
};

struct World {
  explicit World(Dice& dice);

  std::map<std::string, std::vector<Record>> tables;

  [[nodiscard]] Files files() const;
  // Every chain of many-to-one links.
  static std::vector<std::vector<Link>> chains(const std::string& from, const std::string& to);
  // The field that a reference means, seen from a table.
  static std::string field_meant(const std::string& table, const plan::FieldRef& ref);
  static std::optional<std::vector<Link>> chain_for(const std::string& from, const std::string& to,
                                                    const std::string& via);
};

inline std::string table_of(const std::string& field) { return field.substr(0, field.find('.')); }

// Not always valid: the caller asks the validator.
plan::Plan random_plan(Dice& dice, const World& world);

}  // namespace crossfoot::test
