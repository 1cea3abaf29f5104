#include "workflow/conversation.h"

#include <ranges>

#include "language/remarks.h"
#include "workflow/steps.h"

namespace crossfoot::workflow {

std::optional<Option> Conversation::picked(std::string_view line) const {
  auto position = language::pick_by_number(line, offered_.size());
  if (!position && asked_back_)
    position = language::pick_by_words(line, {std::from_range, offered_ | std::views::transform(&Option::label)});
  if (!position) return std::nullopt;
  // "Revenue by region" has the words of "total revenue by region in May", and is a question of its own.
  const bool is_question = split(trim(line), ' ').size() > 2 &&
                           session_.interpreter().resolve(line, {}, nullptr, memory_).plan &&
                           language::plain_key(line) != language::plain_key(offered_[*position].question) &&
                           !language::pick_by_number(line, offered_.size());
  return is_question ? std::nullopt : std::optional(offered_[*position]);
}

Turn Conversation::ask(std::string question, const Cancellation& cancellation) {
  const plan::Plan* previous = previous_ ? &*previous_ : nullptr;
  const bool goes_on = previous != nullptr && session_.interpreter().goes_on(question, memory_);
  Turn turn = session_.steps(cancellation).ask(question, Depth::answer, previous, memory_);
  question_ = std::move(question);
  was_follow_up_ = goes_on;
  offered_ = turn.options;
  asked_back_ = turn.status() == Status::clarify;
  // After a new question that failed, "and in May?" must not quietly go on from an older one.
  if (const Planned* planned = turn.planned()) {
    previous_ = planned->plan.plan();
  } else if (!goes_on && turn.status() != Status::told) {
    previous_.reset();
  }
  return turn;
}

Result<> Conversation::remember(store::Wording kind, const std::string& words, const std::string& meaning) {
  auto& known = kind == store::Wording::word    ? memory_.words
                : kind == store::Wording::sense ? memory_.senses
                                                : memory_.questions;
  known[words] = meaning;
  if (meaning.empty()) known.erase(words);
  const SessionOptions& options = session_.options();
  // With nowhere to keep it, a choice lasts as long as the conversation.
  if (options.folders.state.empty() && kind != store::Wording::word) return {};
  return store::Choices(options.folders.state, options.source).remember(kind, words, meaning);
}

Result<Turn> Conversation::follow(const Option& option, const Cancellation& cancellation) {
  if (!option.settings.empty()) {
    session_ = TRY(session_.with_choice(option));
    return ask(question_, cancellation);
  }
  for (const auto& [words, meaning] : asked_back_ ? option.senses : language::Senses())
    TRY(remember(store::Wording::sense, words, meaning));
  if (asked_back_ && option.senses.empty() && !was_follow_up_)
    TRY(remember(store::Wording::question, language::plain_key(question_), option.question));
  previous_.reset();
  return ask(option.question, cancellation);
}

Result<Turn> Conversation::learn(const language::Lesson& lesson, const Cancellation& cancellation) {
  TRY(remember(store::Wording::word, lesson.word, lesson.meaning));
  return session_.steps(cancellation)
      .tell(lesson.meaning.empty()
                ? fmt("\"{}\" is forgotten.", lesson.word)
                : fmt("From now on, \"{0}\" means {1} in your questions about this data. \"Forget {0}\" undoes that.",
                      lesson.word, lesson.meaning));
}

Result<Turn> Conversation::say(std::string_view line, const Cancellation& cancellation) {
  if (const auto option = picked(line)) return follow(*option, cancellation);
  const auto lesson = session_.interpreter().lesson(line, memory_);
  const bool declines = asked_back_ && language::match_remark(line, "no");
  if (!lesson && !declines) return ask(std::string(line), cancellation);
  offered_.clear();
  asked_back_ = false;
  if (declines) return session_.steps(cancellation).tell("Then say it another way, or ask \"what can I ask?\".");
  return *lesson ? learn(**lesson, cancellation) : session_.steps(cancellation).decline(lesson->error());
}

}  // namespace crossfoot::workflow
