// The rows of one entity in one SELECT, and how its fields and conditions are written there.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "plan/binding.h"
#include "sql/tree.h"

namespace crossfoot::gateway {

// Where the result of an earlier call is: a step with a row for each group that it keeps.
struct CallStep {
  std::string name;
  bool is_computed = false;  // its figure is subject to rounding error
};
using CallSteps = std::map<std::string, CallStep>;

class Scope {
 public:
  // How other entities are reached. The answer joins them. The control total only looks them up, which cannot repeat
  // a row, so the two disagree if a join ever does.
  enum class Reach { joins, look_ups };

  // Every reference that is passed in must bind from `entity`.
  Scope(const catalog::Model& model, std::string entity, Reach reach, CallSteps calls = {});
  // For a subquery of `outer`.
  Scope(const Scope& outer, std::string entity);

  [[nodiscard]] const catalog::Model& model() const { return model_; }
  // A column of the entity's own table.
  [[nodiscard]] sql::Expr own(const std::string& column) const;
  sql::Expr value_at(const catalog::Route& route, const catalog::Field& field);
  // Joins a select whose output "key" is unique, on that key, and gives its alias.
  std::string attach(const sql::Select& keyed, const std::string& name, const sql::Expr& key);

  sql::Expr value(const plan::FieldRef& ref);
  sql::Expr label(const plan::Breakdown& breakdown);
  // True for the rows that meet the condition; false or null for the others.
  sql::Expr test(const plan::Condition& condition);
  // Call last: it has the joins that the expressions above asked for.
  sql::Select select(std::vector<sql::Output> outputs, const plan::Condition& where);

 private:
  using Test = std::function<sql::Expr(const std::string& alias)>;

  std::string fresh_alias(const std::string& table);
  std::string alias_at(const catalog::Route& route);
  [[nodiscard]] sql::Expr column(const std::string& alias, const std::string& field_id) const;
  sql::Expr looked_up(catalog::Route route, const catalog::Field& field);
  sql::Expr test_at(const catalog::Route& route, const Test& test);
  sql::Expr test_through(const std::string& alias, std::span<const catalog::Join* const> route, const Test& test);
  sql::Expr test_field(const plan::FieldRef& ref, const std::function<sql::Expr(const sql::Expr&)>& test);
  sql::Expr test_related(const plan::HasRelated& related);
  sql::Expr test_against(const plan::CompareToCall& test);
  sql::Expr pseudonym(const plan::FieldRef& ref);

  const catalog::Model& model_;
  std::string entity_;
  Reach reach_;
  CallSteps calls_;
  std::shared_ptr<std::map<std::string, int>> alias_uses_;  // shared with subqueries
  std::map<catalog::Route, std::string> aliases_;
  std::map<std::pair<catalog::Route, std::string>, sql::Expr> look_ups_;
  std::vector<sql::Join> joins_;
};

sql::Op op_for(plan::Comparator comparator);
// Whether its joins may be inner ones, which DuckDB does several times as fast. The control total would show a loss.
bool loses_no_row(const catalog::Route& route, const catalog::Model& model);
// Of one or more terms.
sql::Expr junction(sql::Op op, std::vector<sql::Expr> terms);
std::optional<sql::Expr> junction_if_any(sql::Op op, std::vector<sql::Expr> terms);
// Null where it does not hold.
sql::Expr only_if(const sql::Expr& holds, const sql::Expr& value);

}  // namespace crossfoot::gateway
