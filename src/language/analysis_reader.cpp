#include "language/analysis_reader.h"

#include <algorithm>
#include <ranges>

#include "language/candidates.h"
#include "language/english.h"
#include "plan/analyses.h"
#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

struct Wrapping {
  bool is_test = false;
  std::optional<plan::Method> method;
};

// Gives the templates that the tokens fit.
std::vector<Filled> gather(Candidates& candidates, std::string_view question, Tokens tokens, const plan::Plan* previous,
                           Wrapping wrapping = {}) {
  std::vector<Filled> fillings = fill_templates(tokens);
  for (const Filled& filled : fillings) {
    const auto method = filled.meaning<plan::Method>().or_else([&] { return wrapping.method; });
    if (filled.kind == "wrapper" || filled.kind == "saving") {
      if (wrapping.is_test) continue;
      gather(candidates, question, filled.slot("a"), previous, {filled.kind == "wrapper", method});
      for (Reading& reading : filled.kind == "saving" ? std::span(candidates.readings) : std::span<Reading>())
        reading.assumptions.emplace_back("nothing is saved unless --output names a file");
      continue;
    }
    const bool is_test = filled.kind.ends_with("groups") || filled.kind.ends_with("sides") || filled.kind == "habit" ||
                         filled.kind == "rates" || filled.kind == "variables";
    if (wrapping.is_test ? !is_test : filled.kind.starts_with("stated")) continue;
    const Cues cues{question, filled, method, filled.meaning<plan::Direction>(), previous};
    for (const auto add : {add_comparisons, add_variables, add_times}) add(candidates, cues);
  }
  return fillings;
}

// The same analysis, of what a follow-up made of its subject.
void lift_again(Candidates& candidates, const plan::Plan& previous, const Reading& edited) {
  plan::Plan plan = previous;
  plan::Call call = edited.plan->calls.back();
  if (edited.plan->calls.size() > 1) return;
  if (plan::Contrast* contrast = plan::contrast_of(plan)) {
    const auto is_kept = [&](const plan::Condition& part) {
      return std::ranges::contains(plan::conjuncts(call.where), part);
    };
    std::optional<Sides> sides = sides_compared(call, candidates.model, candidates.today, true);
    if (!sides && std::ranges::all_of(plan::conjuncts(contrast->subject), is_kept)) {
      plan::AllOf others{{std::from_range, plan::conjuncts(call.where)}};
      std::erase_if(others.parts, [&](const plan::Condition& part) {
        return std::ranges::contains(plan::conjuncts(contrast->subject), part);
      });
      call.where = {others};
      sides = {call, *contrast};
    }
    if (!sides && plan::only_period(contrast->subject) != nullptr)
      sides = against_previous(call, candidates.model, candidates.today);
    if (!sides) return;
    call = sides->call, *contrast = sides->contrast;
    match(plan.analysis->node, [](auto& node) {
      if constexpr (requires { node.premise; }) node.premise.reset();
    });
  }
  candidates.add(call, *plan.analysis, edited);
}

bool is_plain_question(const Parse& parse) {
  return parse.readings && std::ranges::any_of(parse.readings->rivals, [](const Reading& rival) {
           return rival.plan && !rival.has_suggestion() && rival.plan->calls.back().shape != plan::Shape::yes_no;
         });
}

// The words of the template that fits best are known, so only those in its slots can be at fault. False if
// none fits.
bool blame_slots(const std::vector<Filled>& fillings, Parse& parse) {
  std::optional<std::vector<std::size_t>> fewest;
  for (const Filled& filled : fillings) {
    std::vector<std::size_t> unknown = parse.unknown;
    std::erase_if(unknown, [&](std::size_t at) {
      return std::ranges::none_of(filled.slots | std::views::values | std::views::join,
                                  [&](const Token& token) { return token.begin == parse.tokens[at].begin; });
    });
    if (!filled.kind.starts_with("stated") && (!fewest || unknown.size() < fewest->size())) fewest = unknown;
  }
  if (fewest) parse.unknown = *fewest;
  return fewest.has_value();
}

// The unknown words before "test".
std::optional<std::string> unknown_test(std::string_view question, const std::vector<Filled>& fillings,
                                        const Parse& parse) {
  std::optional<Tokens> shortest;
  for (const Filled& filled : fillings) {
    const Tokens name = without_articles(filled.slot("a"));
    const auto is_in_name = [&](std::size_t at) {
      return std::ranges::contains(name, parse.tokens[at].begin, &Token::begin);
    };
    if (filled.kind == "other_test" && std::ranges::any_of(parse.unknown, is_in_name) &&
        (!shortest || name.size() < shortest->size()))
      shortest = name;
  }
  return shortest && shortest->size() <= 4 ? std::optional(text_of(question, *shortest)) : std::nullopt;
}

}  // namespace

plan::Plan subject_of(const plan::Plan& plan) {
  plan::Plan subject = plan;
  subject.analysis.reset();
  if (const plan::Contrast* contrast = plan::contrast_of(plan))
    subject.calls[0].where = plan::normal_form(plan::all_of(plan.calls[0].where, contrast->subject));
  return subject;
}

void read_analysis(std::string_view question, const Parser& parser, Date today, const plan::Plan* previous,
                   Parse& parse) {
  Candidates candidates(parser, today);
  const bool edits_analysis =
      previous != nullptr && previous->analysis && parse.goes_on && parse.readings && !parse.readings->rivals.empty();
  if (edits_analysis) {
    for (const Reading& edited : parse.readings->rivals) {
      if (edited.plan) lift_again(candidates, *previous, edited);
      if (!edited.plan) candidates.readings.push_back(edited);
    }
    parse.readings = {std::move(candidates.readings),
                      candidates.refusal.value_or(Error{
                          ErrorCode::unsupported, "That does not fit the last analysis. Ask it as a whole question."})};
    return;
  }
  // A column may well be called "forecast".
  const auto asks_for_drivers = [](const Token& token) {
    return token.kind == Token::Kind::word && english()["drove_word"].contains(token.text);
  };
  const bool is_plain = is_plain_question(parse);
  if (!parse.readings || (is_plain && std::ranges::none_of(parse.tokens, asks_for_drivers))) return;
  const std::vector<Token> tokens = tokenise_question(question);
  const std::vector<Filled> fillings = gather(candidates, question, tokens, previous);
  if (const std::string turned = candidates.readings.empty() ? with_opening_last(question, tokens) : "";
      !turned.empty())
    gather(candidates, turned, tokenise_question(turned), previous);
  if (std::ranges::any_of(candidates.readings, &Reading::is_sure))
    std::erase_if(candidates.readings, [](const Reading& reading) { return reading.plan && reading.rests_on_guess(); });
  if (!candidates.readings.empty()) {
    parse.readings = {std::move(candidates.readings)};
    parse.unknown.clear();
    parse.corrections.clear();
  } else {
    const bool is_yes_or_no = std::ranges::any_of(
        parse.readings->rivals, [](const Reading& rival) { return rival.plan && !rival.has_suggestion(); });
    if (is_yes_or_no || is_plain) return;
    const bool fits_template = blame_slots(fillings, parse);
    if (const auto name = unknown_test(question, fillings, parse))
      candidates.refusal =
          Error{ErrorCode::unsupported, fmt("This version of Crossfoot has no test called \"{}\".", *name)};
    if (candidates.refusal)
      parse.readings = {{{std::unexpected(*candidates.refusal)}}};
    else if (fits_template)
      parse.readings->failure.reset();
  }
}

}  // namespace crossfoot::language
