// A loaded source as one role and policy see it: all of a session that callers can share.
#pragma once

#include "gateway/gateway.h"
#include "ingest/load.h"
#include "provider/settings.h"
#include "workflow/answers.h"
#include "workflow/recipe.h"

namespace crossfoot::workflow {

struct Vantage {
  Vantage(const ingest::Source& source, catalog::Policy policy, std::chrono::milliseconds time_limit,
          std::optional<provider::Settings> settings, int load)
      : provider(std::move(settings)),
        model(source.model),
        gateway(source.backend, model, policy, time_limit, {.keeps_rollups = true}, source.never_repeating),
        direct(source.backend, model, policy, time_limit, {}, source.never_repeating),
        unmasked(source.backend, model, {.show_personal = true}, time_limit),
        interpreter(*model, policy, gateway),
        reader{*model, policy, interpreter, unmasked, load} {}

  std::optional<provider::Settings> provider;
  std::shared_ptr<const catalog::Model> model;
  gateway::Gateway gateway;
  gateway::Gateway direct;    // with no rollups
  gateway::Gateway unmasked;  // only ever a ValueLookup
  language::Interpreter interpreter;
  Reader reader;
  mutable Answers answers;
};

}  // namespace crossfoot::workflow
