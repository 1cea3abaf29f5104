#include "plan/validator.h"

#include <algorithm>
#include <ranges>

#include "plan/analyses.h"
#include "plan/analysis_checks.h"
#include "plan/budget.h"
#include "plan/call_checks.h"
#include "plan/normal_form.h"
#include "plan/pointers.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

constexpr std::size_t max_calls = 4;

bool is_used_later(const std::vector<Call>& calls, std::size_t position) {
  return std::ranges::any_of(calls | std::views::drop(position + 1), [&](const Call& later) {
    return std::ranges::contains(calls_used(later), calls[position].id);
  });
}

Result<Plan> checked(const Plan& plan, const catalog::Model& model, catalog::Policy policy, bool is_trusted) {
  const std::vector<Call>& calls = plan.calls;
  TRY(at("calls", require_form(!calls.empty(), "A plan needs a call.")));
  TRY(at("calls", require(calls.size() <= max_calls, ErrorCode::over_limit, "A plan may have at most 4 calls.")));
  TRY(at("limits/rows", require_form(plan.limits.rows >= 1, "The row limit must be at least 1.")));
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const auto earlier = std::span(calls).first(i);
    TRY(at("calls", i,
           at("id", require(!std::ranges::contains(earlier, calls[i].id, &Call::id), ErrorCode::broken_link,
                            "Two calls have this id."))));
    TRY(at("calls", i, check_call(FieldChecks(model, policy, earlier, is_trusted), calls[i])));
    for (const Term& term : is_always(plan.scope) ? std::vector<Term>() : terms_of(calls[i], model))
      TRY(at("scope", FieldChecks(model, policy, {}, is_trusted).check_condition(term, plan.scope)));
  }
  if (plan.analysis) TRY(at("analysis", check_references(FieldChecks(model, policy, {}, is_trusted), plan)));
  Plan normal = normal_form(plan, model);
  if (plan.analysis) TRY(at("analysis", check_analysis(normal, model)));
  for (std::size_t i = 0; i < calls.size(); ++i) {
    TRY(at("calls", i,
           require(i + 1 == calls.size() || is_used_later(calls, i), ErrorCode::broken_link,
                   "No later call uses this one.")));
    TRY(at("calls", i, check_currencies(model, normal.calls[i], plan.analysis.has_value())));
    TRY(at("calls", i, expand(normal.calls[i], model, plan.as_of)));
  }
  return with_calls_in_order(std::move(normal), model);
}

bool depends_on_the_day(const Call& call, const catalog::Model& model, Date day) {
  const Expansion dated = expand(call, model, day).value();
  const Expansion undated = expand(call, model, {}).value();
  return !std::ranges::equal(dated.inputs, undated.inputs, {}, &Input::frame, &Input::frame) ||
         std::ranges::any_of(dated.supports,
                             [&](const Support& support) { return depends_on_the_day(support.call, model, day); });
}

// The calls before `end`, and then `last`, without those that nothing uses.
Plan ending_in(Plan plan, std::size_t end, Call last) {
  plan.calls.resize(end);
  plan.analysis.reset();
  last.id = fmt("q{}", end + 1);
  plan.calls.push_back(std::move(last));
  for (std::size_t i = end; i-- > 0;) {
    if (!is_used_later(plan.calls, i)) plan.calls.erase(plan.calls.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return plan;
}

}  // namespace

Result<Plan> check(const Plan& plan, const catalog::Model& model, catalog::Policy policy) {
  return checked(plan, model, policy, false);
}

Result<ApprovedPlan> approve(const Plan& plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy,
                             Timestamp now) {
  Plan normal = TRY(check(plan, *model, policy));
  // The day is part of the plan, and so of its digest, only where it matters.
  const Date day = plan.as_of.value_or(now.date());
  const bool is_dated =
      looks_at_the_day(normal, *model, day) ||
      std::ranges::any_of(normal.calls, [&](const Call& call) { return depends_on_the_day(call, *model, day); });
  normal.as_of = is_dated ? std::optional(day) : std::nullopt;
  Strings narrowings = narrow_limits(normal.limits, *model);
  TRY(check_budget(normal, *model, now));
  ApprovedPlan approved(std::move(normal), std::move(model), policy);
  approved.narrowings_ = std::move(narrowings);
  approved.checks_earlier_calls_ = true;
  return approved;
}

ApprovedPlan::ApprovedPlan(Plan plan, std::shared_ptr<const catalog::Model> model, catalog::Policy policy)
    : plan_(std::move(plan)),
      model_(std::move(model)),
      policy_(policy),
      expansion_(expand(call(), *model_, plan_.as_of).value()) {}

std::string ApprovedPlan::digest() const { return plan::digest(plan_, *model_); }

Result<ApprovedPlan> ApprovedPlan::sibling(const Call& call) const {
  return ApprovedPlan(TRY(checked(ending_in(plan_, plan_.calls.size() - 1, call), *model_, policy_, true)), model_,
                      policy_);
}

std::vector<ApprovedPlan> ApprovedPlan::supports() const {
  std::vector<ApprovedPlan> plans;
  // Where only the totals are needed, all but one group go into the remainder.
  const auto add = [&](std::size_t end, const Call& call, bool needs_groups) {
    Plan plan = ending_in(plan_, end, call);
    plan.limits.rows = needs_groups ? catalog::max_result_rows : 1;
    plans.push_back(ApprovedPlan(std::move(plan), model_, policy_));
  };
  const std::size_t last = plan_.calls.size() - 1;
  for (const Support& support : expansion_.supports) {
    add(last, support.call, !support.is_inner);
    plans.back().expansion_.head_counts.clear();
  }
  for (std::size_t i = 0; i < last && checks_earlier_calls_; ++i) add(i, plan_.calls[i], false);
  return plans;
}

}  // namespace crossfoot::plan
