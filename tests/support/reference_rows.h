// The rows of a world as a plan sees them: joined to their parents, with derived fields, tested by conditions.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/world.h"

namespace crossfoot::test {

// Negative, 0 or positive. Numbers that differ only by rounding are equal.
int order_of(double a, double b);
int order_of(const Value& a, const Value& b);
bool satisfies(const Value& value, plan::Comparator comparator, const Value& bound);
// Those that must all hold.
std::vector<plan::Condition> parts_of(const plan::Condition& condition);

// The table that an aggregate ranges over, and what `event_time` means to it.
struct Subject {
  std::string table;
  std::string event_time = World::event_time_of(table);

  [[nodiscard]] plan::FieldRef meant(const plan::FieldRef& ref) const {
    return ref.id == plan::event_time_id ? plan::FieldRef{event_time} : ref;
  }
};

// Each answer is a vector with one element for each row of a table.
class Rows {
 public:
  explicit Rows(const World& source) : world(source) {}

  const World& world;
  std::map<std::string, Table> earlier_calls;

  [[nodiscard]] std::size_t count(const std::string& table) const { return world.tables.at(table).size(); }
  // A field's own table's values.
  const Row& column(const std::string& field);
  // Adds a field that a metric needs for itself.
  void define(const std::string& field, const Row& values) { columns_.try_emplace(field, values); }
  Row values(const Subject& subject, const plan::FieldRef& ref);
  std::vector<bool> meet(const Subject& subject, const plan::Condition& condition);
  Row labels(const Subject& subject, const plan::Breakdown& breakdown);
  Days range_of(const std::string& field);

 private:
  using Positions = std::vector<std::optional<std::size_t>>;

  const Positions& parents(const std::string& table, const std::string& wanted, const std::string& via = "");
  Row work_out(const std::string& field);

  std::map<std::string, Row> columns_;
  std::map<std::string, Positions> parents_;
};

}  // namespace crossfoot::test
