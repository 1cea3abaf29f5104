// What one question or plan came to. Each outcome holds only what it can have: figures exist only as a Published.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "answer/verifier.h"
#include "language/interpreter.h"

namespace crossfoot::workflow {

// A question that resolves exactly, or, where wording cannot settle it, settings.
struct Option {
  std::string label;
  std::string question;
  catalog::Settings settings;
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

enum class Status { answered, planned, clarify, declined, degraded };

constexpr auto enum_names(Status /*tag*/) {
  return std::to_array<std::string_view>({"answered", "planned", "clarify", "declined", "degraded"});
}

struct Turn {
  std::variant<Stopped, Planned, Answered, Degraded> outcome;
  std::vector<Option> options;
  Date today;
  Timing timing;
  std::string correlation_id;

  [[nodiscard]] Status status() const;
  [[nodiscard]] language::State state() const;
  // Null where it stopped.
  [[nodiscard]] const Planned* planned() const;
  [[nodiscard]] std::string text() const;
};

}  // namespace crossfoot::workflow
