// The language stage: English to a plan, a choice of plans, or a refusal; and a plan back to English.
// Safe to use from several threads. The model and the look-up must outlive it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <map>
#include "language/hints.h"
#include "plan/drawing.h"
#include "plan/evidence.h"
#include "plan/mentions.h"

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

// What a word, a bare measure or a table's date was taken to be: "rating" and the id of a field, or an id in brackets
// and "sum".
using Senses = std::map<std::string, std::string>;

// What a user has said before, about one source.
struct Memory {
  std::map<std::string, std::string> words;      // taught: what each stands for
  Senses senses;                                 // chosen
  std::map<std::string, std::string> questions;  // the option that was chosen for each
};

// A question that resolves exactly.
struct Offer {
  std::string question;
  std::string meaning;  // of the metrics that tell it from the other offers
  Senses senses;        // all that tells it from them, if that is only what words mean
  std::optional<plan::Plan> plan;
  Strings assumptions;
};

// The ambiguities that a language model may settle.
enum class Doubt { role, measure, dimension, filter };

constexpr auto enum_names(Doubt /*tag*/) {
  return std::to_array<std::string_view>(
      {"column role", "competing measures", "competing dimensions", "unbound filter"});
}

struct Resolution {
  State state;
  std::optional<plan::Plan> plan;  // where it is exact
  Strings assumptions;
  std::string message;
  std::vector<Offer> options;  // likeliest first
  std::string unsettled;       // the field or entity whose open choice stands in the way
  std::vector<Span> spans;
  plan::Drawing drawing = plan::Drawing::any;
  std::optional<Doubt> doubt;  // between the options, which are then all of its readings
  bool is_personal = false;    // refused for that
};

struct Explanation {
  std::string text;
  Strings questions;  // to try
};

struct Lesson {
  std::string word;
  std::string meaning;  // empty to forget it
};

// One spelling for a question, a reply or a taught word.
std::string plain_key(std::string_view text);

constexpr std::size_t max_question_bytes = 2000;

class Interpreter {
 public:
  Interpreter(const catalog::Model& model, catalog::Policy policy, const plan::ValueLookup& lookup);
  ~Interpreter();

  // A follow-up edits the previous plan; a whole question takes no notice of it.
  [[nodiscard]] Resolution resolve(std::string_view question, Date today, const plan::Plan* previous = nullptr,
                                   const Memory& memory = {}) const;
  // Whether it would be taken as a follow-up, if there were a plan before it.
  [[nodiscard]] bool goes_on(std::string_view question, const Memory& memory) const;
  // For a question about the data itself: "what can I ask?", "what does margin mean?", "describe the data".
  [[nodiscard]] std::optional<Explanation> explain(std::string_view question, const Memory& memory) const;
  // For "turnover means revenue": the word, and the words to put in its place.
  [[nodiscard]] std::optional<Result<Lesson>> lesson(std::string_view line, const Memory& memory) const;
  // The plainest wording that resolves to this plan again. Empty if none does, as for a value that no row has.
  [[nodiscard]] std::optional<std::string> reading(const plan::Plan& plan) const;
  // `everything` finds personal values too, which are then hidden.
  [[nodiscard]] plan::Mentions mentions(std::string_view question, Date today, const Memory& memory,
                                        const plan::ValueLookup& everything) const;
  // It lasts as long as the interpreter.
  [[nodiscard]] Hints hints(Date today) const;
  // A few questions that this data can answer.
  [[nodiscard]] Strings examples() const;

 private:
  struct Parts;
  [[nodiscard]] Resolution resolve_as_written(std::string_view question, Date today, const plan::Plan* previous,
                                              const Memory& memory) const;

  std::unique_ptr<const Parts> parts_;
};

// For a plan that the validator refused.
Resolution refusal_for(const Error& error);

}  // namespace crossfoot::language
