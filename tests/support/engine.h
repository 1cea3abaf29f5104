// The stages below the workflow, wired up, for tests that step between them.
#pragma once

#include "gateway/gateway.h"
#include "language/interpreter.h"
#include "support/fixtures.h"
#include "workflow/source.h"

namespace crossfoot::test {

struct Engine {
  explicit Engine(const Files& files, catalog::Policy caller = {}, const std::string& role = "")
      : sandbox(files),
        source(opened(sandbox, role)),
        policy(caller),
        gateway(source.backend, source.model, policy, std::chrono::seconds(60)),
        interpreter(*source.model, policy, gateway) {}

  [[nodiscard]] Result<plan::ApprovedPlan> approve(const plan::Plan& plan) const {
    return plan::approve(plan, source.model, policy, now);
  }
  [[nodiscard]] plan::ApprovedPlan plan_for(std::string_view question) const {
    return must(approve(interpreter.resolve(question, today).plan.value()));
  }

  Sandbox sandbox;
  ingest::Source source;
  catalog::Policy policy;
  gateway::Gateway gateway;
  language::Interpreter interpreter;

 private:
  static ingest::Source opened(const Sandbox& sandbox, const std::string& role) {
    workflow::SessionOptions options = sandbox.options();
    options.settings = {{"blanks", "missing"}};
    options.role = role;
    return must(workflow::open_source(options));
  }
};

}  // namespace crossfoot::test
