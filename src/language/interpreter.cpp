#include "language/interpreter.h"

#include <algorithm>
#include <ranges>

#include "language/doubts.h"
#include "language/drawing.h"
#include "language/examples.h"
#include "language/explanations.h"
#include "language/memory.h"
#include "language/mentions.h"
#include "language/parser.h"
#include "language/refusal.h"
#include "language/wording.h"
#include "plan/normal_form.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_options = 4;

const Reading* sure_reading(const Parse& parse) {
  if (!parse.readings || parse.readings->rivals.size() != 1) return nullptr;
  const Reading& only = parse.readings->rivals.front();
  return only.is_sure() ? &only : nullptr;
}

// Names alone may not tell a user which of two metrics is which.
std::string metrics_meaning(const Reading& reading, const std::vector<Reading>& rivals) {
  Strings meanings;
  for (const Leaf& leaf : reading.leaves) {
    const auto has_it = [&](const Reading& rival) {
      return std::ranges::contains(rival.leaves, leaf.metric, &Leaf::metric);
    };
    if (leaf.metric != nullptr && !leaf.metric->description.empty() &&
        (rivals.size() == 1 || !std::ranges::all_of(rivals, has_it)))
      meanings.push_back(leaf.metric->description);
  }
  return join(meanings, " ");
}

Resolution exact(std::string_view question, const Parse& parse, const Reading& reading) {
  Resolution resolution{State::exact, *reading.plan, reading.assumptions};
  resolution.assumptions.append_range(word_notes(question, parse, reading));
  resolution.drawing = drawing_asked(parse.tokens, reading.leaves);
  return resolution;
}

std::span<const Reading> rivals_of(const Parse& parse) {
  return parse.readings ? std::span(parse.readings->rivals) : std::span<const Reading>();
}

}  // namespace

struct Interpreter::Parts {
  Parser parser;

  [[nodiscard]] std::optional<std::string> reading(const plan::Plan& plan) const;
  [[nodiscard]] std::vector<Offer> offers(std::string_view question, const Parse& parse) const;
};

Interpreter::Interpreter(const catalog::Model& model, catalog::Policy policy, const plan::ValueLookup& lookup)
    : parts_(std::make_unique<Parts>(Parser({model, policy, lookup}))) {}

Interpreter::~Interpreter() = default;

std::optional<std::string> Interpreter::reading(const plan::Plan& plan) const { return parts_->reading(plan); }

std::vector<Offer> Interpreter::Parts::offers(std::string_view question, const Parse& parse) const {
  std::vector<Offer> options;
  for (const Reading& rival : rivals_of(parse)) {
    if (const auto text = rival.plan && options.size() < max_options ? reading(*rival.plan) : std::nullopt)
      options.push_back({*text, metrics_meaning(rival, parse.readings->rivals), telling_senses(parse, rival),
                         *rival.plan, exact(question, parse, rival).assumptions});
  }
  return options;
}

std::optional<std::string> Interpreter::Parts::reading(const plan::Plan& plan) const {
  for (const Style style : {Style::natural, Style::qualified, Style::exact}) {
    std::string text = word_plan(plan, parser.context().model, style);
    // A reading has no relative period, so any day will do as today.
    const Parse parse = parser.parse(text, {});
    const Reading* again = sure_reading(parse);
    if (again != nullptr && again->plan->calls == plan.calls && again->plan->analysis == plan.analysis) return text;
  }
  return std::nullopt;
}

Strings Interpreter::examples() const {
  const Context& context = parts_->parser.context();
  Strings questions;
  for (plan::Call& call : example_calls(context.model, context.policy)) {
    call.shape = plan::shape_of(call);
    const auto normal = plan::check({{call}}, context.model, context.policy);
    if (const auto text = normal ? reading(*normal) : std::nullopt) questions.push_back(*text);
  }
  return questions;
}

bool Interpreter::goes_on(std::string_view question, const Memory& memory) const {
  return question.size() <= max_question_bytes &&
         parts_->parser.goes_on(with_taught_words(question, parts_->parser.lexicon(), memory).text);
}

std::optional<Explanation> Interpreter::explain(std::string_view question, const Memory& memory) const {
  auto text = question.size() > max_question_bytes ? std::nullopt : explanation(question, parts_->parser, memory);
  if (text && text->questions.empty()) text->questions = examples();
  return text;
}

std::optional<Result<Lesson>> Interpreter::lesson(std::string_view line, const Memory& memory) const {
  return line.size() > max_question_bytes ? std::nullopt : read_lesson(line, parts_->parser, memory);
}

Hints Interpreter::hints(Date today) const { return {parts_->parser, today}; }

plan::Mentions Interpreter::mentions(std::string_view question, Date today, const Memory& memory,
                                     const plan::ValueLookup& everything) const {
  if (question.size() > max_question_bytes) return {.is_off_topic = true};
  return mentions_in(with_taught_words(question, parts_->parser.lexicon(), memory).text, today, parts_->parser,
                     everything);
}

Resolution Interpreter::resolve(std::string_view question, Date today, const plan::Plan* previous,
                                const Memory& memory) const {
  if (question.size() > max_question_bytes)
    return {.state = State::unsupported,
            .message = fmt("A question may have at most {}.", counted(max_question_bytes, "byte"))};
  const Rewritten rewritten = with_taught_words(question, parts_->parser.lexicon(), memory);
  Resolution resolution = resolve_as_written(rewritten.text, today, previous, memory);
  for (Span& span : resolution.spans) span = rewritten.original(span);
  if (resolution.plan) resolution.assumptions.append_range(rewritten.notes);
  return resolution;
}

Resolution Interpreter::resolve_as_written(std::string_view question, Date today, const plan::Plan* previous,
                                           const Memory& memory) const {
  const Parse parse = parts_->parser.parse(question, today, previous);
  if (const Reading* sure = sure_reading(parse)) return exact(question, parse, *sure);
  if (auto unsafe = refuse_unsafe(parse, parts_->parser.context().policy)) return std::move(*unsafe);

  const auto rivals = rivals_of(parse);
  const auto unsettled = std::ranges::find_if(
      rivals, [](const Reading& rival) { return !rival.plan && rival.plan.error().code == ErrorCode::unsettled; });
  if (unsettled != rivals.end()) return refusal_for(unsettled->plan.error());
  if (const Reading* chosen =
          chosen_before(question, parse, memory, [&](const plan::Plan& plan) { return reading(plan); })) {
    Resolution resolution = exact(question, parse, *chosen);
    resolution.assumptions.emplace_back("this is the reading that you chose before (--forget clears that)");
    return resolution;
  }
  if (auto options = parts_->offers(question, parse); !options.empty()) {
    const auto doubt =
        options.size() == rivals.size() ? doubt_between(rivals, parts_->parser.context().model) : std::nullopt;
    return {.state = State::ambiguous,
            .message = options.size() > 1 ? "The question can be read in more than one way. Which did you mean?"
                                          : "Crossfoot is not sure of this reading. Is it what you meant?",
            .options = std::move(options),
            .spans = parse.unknown.empty() ? std::vector<Span>() : refuse(question, parse).spans,
            .drawing = rivals.front().plan ? drawing_asked(parse.tokens, rivals.front().leaves) : plan::Drawing::any,
            .doubt = doubt};
  }

  if (const auto wording = rivals.empty() ? with_percent_signs(question, parse) : std::nullopt) {
    if (auto options = parts_->offers(*wording, parts_->parser.parse(*wording, today, previous)); !options.empty()) {
      for (Offer& option : options) option.senses.clear();
      return {.state = State::ambiguous,
              .message = "With no % sign, a number up to 1 may be a percentage or a fraction. Is this what you meant?",
              .options = std::move(options)};
    }
  }

  Resolution refusal =
      !rivals.empty() && !rivals.front().plan ? refusal_for(rivals.front().plan.error()) : refuse(question, parse);
  if (refusal.state == State::unsafe) return refusal;
  for (const std::string& shorter : nearest_wordings(question, parse)) {
    if (refusal.options.empty())
      refusal.options = parts_->offers(shorter, parts_->parser.parse(shorter, today, previous));
  }
  for (Offer& option : refusal.options) option.senses.clear();
  for (const std::string& example : refusal.options.empty() ? examples() : Strings())
    refusal.options.push_back({example});
  return refusal;
}

}  // namespace crossfoot::language
