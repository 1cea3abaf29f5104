#include "workflow/turn.h"

namespace crossfoot::workflow {

Status Turn::status() const {
  return match(
      outcome,
      [](const Stopped& stopped) {
        if (stopped.is_outage) return Status::degraded;
        return stopped.state == language::State::ambiguous ? Status::clarify : Status::declined;
      },
      [](const Planned&) { return Status::planned; }, [](const Answered&) { return Status::answered; },
      [](const Degraded&) { return Status::degraded; }, [](const Told&) { return Status::told; });
}

Status Turn::reported_status() const {
  return consultation.failure || (rival && rival->consultation.failure) ? Status::degraded : status();
}

language::State Turn::state() const {
  const auto* stopped = std::get_if<Stopped>(&outcome);
  return stopped != nullptr ? stopped->state : language::State::exact;
}

const Planned* Turn::planned() const {
  return match(
      outcome, [](const Stopped&) -> const Planned* { return nullptr; },
      [](const Told&) -> const Planned* { return nullptr; }, [](const Planned& planned) { return &planned; },
      [](const auto& later) { return &later.planned; });
}

const Error* Turn::error() const {
  if (const auto* degraded = std::get_if<Degraded>(&outcome)) return &degraded->error;
  const auto* stopped = std::get_if<Stopped>(&outcome);
  return stopped != nullptr && stopped->error ? &*stopped->error : nullptr;
}

std::string Turn::text() const {
  return match(
      outcome, [](const Stopped& stopped) { return stopped.message; }, [](const Told& told) { return told.text; },
      [](const Planned&) { return std::string("Planned, and not run."); },
      [](const Answered& answered) { return answered.answer.text(); },
      [](const Degraded& degraded) {
        const Error& error = degraded.error;
        if (error.code == ErrorCode::withheld)
          return fmt("The answer is withheld, because it failed the {} check: {}.", error.subject, error.message);
        // DuckDB's messages can quote values from the data.
        return error.code == ErrorCode::query_failed
                   ? fmt("The database could not run the query ({}).", error.message.substr(0, error.message.find(':')))
                   : error.message;
      });
}

}  // namespace crossfoot::workflow
