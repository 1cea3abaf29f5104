#include "workflow/session.h"

#include <algorithm>

#include "gateway/gateway.h"
#include "ingest/load.h"
#include "store/choices.h"
#include "workflow/steps.h"

namespace crossfoot::workflow {
namespace {

Result<catalog::Settings> settings_for(const SessionOptions& options) {
  const store::Choices choices(options.folders.state, options.source);
  if (options.forgets_choices) TRY(choices.forget());
  catalog::Settings settings = options.settings;
  if (!options.recalls_choices) return settings;
  for (const auto& [subject, kind, value] : TRY(choices.recall())) {
    if (!options.settings.contains(kind)) settings.emplace(subject, value);
  }
  return settings;
}

// A misspelt setting must not pass for one that took effect.
Result<> check_settings(const catalog::Settings& settings, const catalog::Model& model) {
  const Strings kinds{"dates", "decimal", "totals", "blanks", "encoding"};
  for (const auto& [key, value] : settings) {
    if (std::ranges::contains(kinds, key) || model.settings.contains(key) || model.find_field(key) != nullptr ||
        model.find_entity(key) != nullptr)
      continue;
    return fail(ErrorCode::bad_call,
                fmt("There is no setting \"{}\". Give {}, or the id of a column or table.", key, join(kinds, ", ")));
  }
  return {};
}

}  // namespace

struct Session::Parts {
  Parts(SessionOptions given, const ingest::Source& source)
      : options(std::move(given)),
        model(source.model),
        gateway(source.backend, model, options.policy, options.time_limit),
        interpreter(*model, options.policy, gateway) {}

  [[nodiscard]] Steps steps(const Cancellation& cancellation) const {
    return {model, options.policy, interpreter, gateway, cancellation, options.today.value_or(Date::local_today())};
  }

  SessionOptions options;
  std::shared_ptr<const catalog::Model> model;
  gateway::Gateway gateway;
  language::Interpreter interpreter;
};

Session::Session(std::unique_ptr<const Parts> parts) : parts_(std::move(parts)) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Result<Session> Session::open(SessionOptions options) {
  const catalog::Settings settings = TRY(settings_for(options));
  const ingest::Source source =
      TRY(ingest::load(options.source, {options.folders.cache, settings, options.memory_limit, options.progress}));
  if (options.recalls_choices) TRY(check_settings(options.settings, *source.model));
  return Session(std::make_unique<Parts>(std::move(options), source));
}

Turn Session::ask(std::string_view question, Depth depth, const Cancellation& cancellation) const {
  return parts_->steps(cancellation).ask(question, depth);
}

Result<Turn> Session::run(const plan::Plan& plan, const Cancellation& cancellation) const {
  return parts_->steps(cancellation).run(plan);
}

Result<Session> Session::with_choice(const Option& option) const {
  SessionOptions next = options();
  next.forgets_choices = false;
  for (const auto& [subject, value] : option.settings) {
    const catalog::OpenChoice* choice = open_choice_about(model(), subject);
    if (choice != nullptr)
      TRY(store::Choices(next.folders.state, next.source).remember({subject, choice->kind, value}));
  }
  return open(std::move(next));
}

const catalog::Model& Session::model() const { return *parts_->model; }
const SessionOptions& Session::options() const { return parts_->options; }
Strings Session::examples() const { return parts_->interpreter.examples(); }

}  // namespace crossfoot::workflow
