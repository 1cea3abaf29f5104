#include "gateway/steps.h"

#include <algorithm>

#include "gateway/answer_query.h"

namespace crossfoot::gateway {

Steps::Steps(const plan::ApprovedPlan& plan) : plan_(plan) {
  for (const plan::Call& call : std::span(plan.plan().calls).first(plan.plan().calls.size() - 1)) {
    const plan::Expansion expansion = expand(call);
    const auto* only = std::get_if<plan::Figure::Of>(&expansion.figures.front().node);
    const bool is_extreme = only != nullptr && !expansion.inputs[only->input].inner &&
                            std::ranges::contains(std::array{plan::Function::min, plan::Function::max},
                                                  expansion.inputs[only->input].function());
    const sql::Select kept = kept_groups(*this, call, expansion);
    calls_[call.id] = {add("_" + call.id, {kept}), expansion.floats(expansion.figures.front()) && !is_extreme};
  }
}

plan::Expansion Steps::expand(const plan::Call& call) const {
  return plan::expand(call, model(), plan_.plan().as_of).value();
}

std::string Steps::add(const std::string& name, std::vector<sql::Select> selects) {
  std::string unused = name;
  for (int repeat = 2; std::ranges::contains(steps_, unused, &sql::Step::name); ++repeat)
    unused = fmt("{}_{}", name, repeat);
  steps_.push_back({unused, std::move(selects)});
  return unused;
}

}  // namespace crossfoot::gateway
