// The stages below the workflow, wired up, for tests that step between them.
#pragma once

#include "gateway/gateway.h"
#include "ingest/load.h"
#include "language/interpreter.h"
#include "support/fixtures.h"

namespace crossfoot::test {

struct Engine {
  explicit Engine(const Files& files, catalog::Policy caller = {})
      : sandbox(files),
        source(must(ingest::load(sandbox.data(), {sandbox.home(), {{"blanks", "missing"}}}))),
        policy(caller),
        gateway(source.backend, source.model, policy, std::chrono::seconds(60)),
        interpreter(*source.model, policy, gateway) {}

  [[nodiscard]] Result<plan::ApprovedPlan> approve(const plan::Plan& plan) const {
    return plan::approve(plan, source.model, policy);
  }
  [[nodiscard]] plan::ApprovedPlan plan_for(std::string_view question) const {
    return must(approve(interpreter.resolve(question, today).plan.value()));
  }

  Sandbox sandbox;
  ingest::Source source;
  catalog::Policy policy;
  gateway::Gateway gateway;
  language::Interpreter interpreter;
};

}  // namespace crossfoot::test
