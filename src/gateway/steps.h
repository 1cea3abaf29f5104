// The named steps of one statement while it is being compiled.
#pragma once

#include <string>
#include <vector>

#include "gateway/scope.h"
#include "plan/validator.h"

namespace crossfoot::gateway {

class Steps {
 public:
  // Starts with a step for each call before the plan's last.
  explicit Steps(const plan::ApprovedPlan& plan);

  [[nodiscard]] const catalog::Model& model() const { return plan_.model(); }
  [[nodiscard]] plan::Expansion expand(const plan::Call& call) const;
  [[nodiscard]] Scope scope(const std::string& entity, Scope::Reach reach) const {
    return {model(), entity, reach, calls_};
  }
  // Gives its name, which is `name` unless that is taken.
  std::string add(const std::string& name, std::vector<sql::Select> selects);
  // It is still written as if every field were a column.
  sql::Query finish(sql::Select select) && { return {std::move(steps_), std::move(select)}; }

 private:
  const plan::ApprovedPlan& plan_;
  std::vector<sql::Step> steps_;
  CallSteps calls_;
};

}  // namespace crossfoot::gateway
