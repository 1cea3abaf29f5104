// The only way to an ApprovedPlan, which is the only thing that the gateway runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "catalog/model.h"
#include "core/error.h"
#include "plan/expansion.h"

namespace crossfoot::plan {

class ApprovedPlan;

// Checks ids, types, grain, policy and budget, and puts the plan in normal form. No database work. `now` is local time.
// An error's pointer goes through the plan's nodes as if they were nested.
Result<ApprovedPlan> approve(const Plan& plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy,
                             Timestamp now);
// The same checks but the budget, for a caller that only wants the normal form.
Result<Plan> check(const Plan& plan, const catalog::Model& model, catalog::Policy policy);

class ApprovedPlan {
 public:
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Call& call() const { return plan_.calls.back(); }
  [[nodiscard]] const Expansion& expansion() const { return expansion_; }
  [[nodiscard]] const catalog::Model& model() const { return *model_; }
  [[nodiscard]] catalog::Policy policy() const { return policy_; }
  [[nodiscard]] std::string digest() const;
  // What was cut to fit the caller's budget, and what follows from that.
  [[nodiscard]] const Strings& narrowings() const { return narrowings_; }

  // With another last call, made from this one's parts in order to explain it.
  [[nodiscard]] Result<ApprovedPlan> sibling(const Call& call) const;
  // The plans whose results this one's are checked against, which are never shown: one for each support of the
  // expansion, then the earlier calls.
  [[nodiscard]] std::vector<ApprovedPlan> supports() const;

 private:
  friend Result<ApprovedPlan> approve(const Plan&, std::shared_ptr<const catalog::Model>, catalog::Policy, Timestamp);
  ApprovedPlan(Plan plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy);

  Plan plan_;
  std::shared_ptr<const catalog::Model> model_;
  catalog::Policy policy_;
  Expansion expansion_;
  Strings narrowings_;
  bool checks_earlier_calls_ = false;
};

}  // namespace crossfoot::plan
