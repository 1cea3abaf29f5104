// What one question or plan came to. Each outcome holds only what it can have: figures exist only as a Published.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <memory>
#include "answer/verifier.h"
#include "language/interpreter.h"
#include "workflow/consultation.h"
#include "workflow/recipe.h"
#include "workflow/voice.h"

namespace crossfoot::workflow {

// A question that resolves exactly, or, where wording cannot settle it, settings.
struct Option {
  std::string label;
  std::string question;
  catalog::Settings settings;
  language::Senses senses;  // to remember, if it is chosen
};

struct Planned {
  plan::ApprovedPlan plan;
  std::string reading;
  Strings assumptions;
  std::vector<plan::Query> queries;
};

struct Answered {
  Planned planned;
  answer::Published answer;
};

// Asked back or declined, before any query.
struct Stopped {
  language::State state;
  std::string message;
  std::vector<language::Span> spans;
  std::optional<Error> error;  // where it was a plan that was refused
  bool is_personal = false;
  bool is_outage = false;  // that error is the database's, and left the question unread
};

// From the catalog, or about the conversation: it has no plan and no figure.
struct Told {
  std::string text;
  bool is_set = false;  // in lines that must not be broken
};

// The database failed, or a gate withheld the answer.
struct Degraded {
  Planned planned;
  Error error;
};

struct Timing {
  std::int64_t resolve_us = 0;
  std::int64_t compile_us = 0;
  std::int64_t execute_us = 0;
  std::int64_t verify_us = 0;
  std::int64_t total_us = 0;
};

// What a warehouse charged.
struct Bill {
  std::int64_t bytes = 0;
  double usd = 0;
};

// What is only told is an answer too, to a caller.
enum class Status { answered, planned, clarify, declined, degraded, told };

constexpr auto enum_names(Status /*tag*/) {
  return std::to_array<std::string_view>({"answered", "planned", "clarify", "declined", "degraded", "answered"});
}

struct Turn {
  std::variant<Stopped, Planned, Answered, Degraded, Told> outcome;
  std::vector<Option> options;
  Date today;
  Timing timing;
  std::string correlation_id;
  Strings notices;  // about the turn, and not about its figures
  Consultation consultation;
  std::shared_ptr<const Turn> rival;  // in a comparison, the AI mode's turn
  std::string question;
  bool goes_on = false;  // from an earlier one
  Recipe recipe;         // of its plan
  Voice voice;
  std::optional<Bill> bill;
  bool is_from_cache = false;  // its queries ran for an earlier turn

  // Of its outcome.
  [[nodiscard]] Status status() const;
  // Degraded too where a model was needed and could not be had, though the rules may have an answer.
  [[nodiscard]] Status reported_status() const;
  [[nodiscard]] language::State state() const;
  // Null where it stopped, or only told of something.
  [[nodiscard]] const Planned* planned() const;
  // Null where it has none.
  [[nodiscard]] const Error* error() const;
  [[nodiscard]] std::string text() const;
};

}  // namespace crossfoot::workflow
