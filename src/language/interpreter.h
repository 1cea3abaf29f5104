// The language stage: English to a plan, a choice of plans, or a refusal; and a plan back to English.
// Safe to use from several threads. The model and the look-up must outlive it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/evidence.h"

namespace crossfoot::language {

enum class State { exact, ambiguous, unresolved, unsupported, unsafe };

constexpr auto enum_names(State /*tag*/) {
  return std::to_array<std::string_view>({"EXACT", "AMBIGUOUS", "UNRESOLVED", "UNSUPPORTED", "UNSAFE"});
}

// The words at fault, as byte offsets into the question.
struct Span {
  std::size_t begin;
  std::size_t end;
};

// A question that resolves exactly.
struct Offer {
  std::string question;
  std::string meaning;  // of the metrics that tell it from the other offers
};

struct Resolution {
  State state;
  std::optional<plan::Plan> plan;  // where it is exact
  Strings assumptions;
  std::string message;
  std::vector<Offer> options;  // likeliest first
  std::string unsettled;       // the field or entity whose open choice stands in the way
  std::vector<Span> spans;
};

constexpr std::size_t max_question_bytes = 2000;

class Interpreter {
 public:
  Interpreter(const catalog::Model& model, catalog::Policy policy, const plan::ValueLookup& lookup);
  ~Interpreter();

  [[nodiscard]] Resolution resolve(std::string_view question, Date today) const;
  // The plainest wording that resolves to this plan again. Empty if none does, as for a value that no row has.
  [[nodiscard]] std::optional<std::string> reading(const plan::Plan& plan) const;
  // A few questions that this data can answer.
  [[nodiscard]] Strings examples() const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

// For a plan that the validator refused.
Resolution refusal_for(const Error& error);

}  // namespace crossfoot::language
