// The only way to an ApprovedPlan, which is the only thing that the gateway runs.
#pragma once

#include <memory>
#include <string>

#include "catalog/model.h"
#include "core/error.h"
#include "plan/plan.h"

namespace crossfoot::plan {

class ApprovedPlan;

// Checks ids, types, grain, policy and size, then puts the plan in normal form. No database work.
Result<ApprovedPlan> approve(const Plan& plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy);

// The same checks, for a caller that only wants to know.
Result<> check(const Plan& plan, const catalog::Model& model, catalog::Policy policy);

class ApprovedPlan {
 public:
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Call& call() const { return plan_.calls.back(); }
  [[nodiscard]] const catalog::Model& model() const { return *model_; }
  [[nodiscard]] catalog::Policy policy() const { return policy_; }
  [[nodiscard]] std::string digest() const;
  // Another plan under the same model and policy.
  [[nodiscard]] Result<ApprovedPlan> sibling(const Call& call) const;

 private:
  friend Result<ApprovedPlan> approve(const Plan&, std::shared_ptr<const catalog::Model>, catalog::Policy);
  ApprovedPlan(Plan plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy)
      : plan_(std::move(plan)), model_(std::move(model)), policy_(policy) {}

  Plan plan_;
  std::shared_ptr<const catalog::Model> model_;
  catalog::Policy policy_;
};

}  // namespace crossfoot::plan
