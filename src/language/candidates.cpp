#include "language/candidates.h"

#include <algorithm>

#include "language/events.h"
#include "language/wording.h"
#include "plan/analyses.h"
#include "plan/normal_form.h"
#include "plan/validator.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

std::optional<Reading> paired(const Reading& first, const Reading& second) {
  if (!first.plan || !second.plan || first.plan->calls.size() + second.plan->calls.size() > 2) return std::nullopt;
  const plan::Call& a = first.plan->calls[0];
  const plan::Call& b = second.plan->calls[0];
  const auto is_plain = [](const plan::Call& call) {
    return call.shape <= plan::Shape::breakdown && !call.top && call.having.empty();
  };
  if (!is_plain(a) || b.shape != plan::Shape::scalar || a.measures != b.measures || a.measures.size() != 1)
    return std::nullopt;
  Reading both = first;
  both.plan->calls[0].where = {};
  both.plan->analysis = {plan::Drivers{plan::Contrast{a.where, b.where}}};
  both.is_guess |= second.is_guess || second.dates != first.dates;
  return both;
}

// A measure that the grammar would read otherwise, or not at all. The question is read with a count in its place.
struct StandIn {
  plan::Measure measure;
  plan::Measure count;
  std::size_t length;  // in tokens
  std::string note;
};

std::optional<StandIn> stand_in_for(Candidates& candidates, std::string_view question, Tokens tokens) {
  constexpr std::size_t longest = 5;
  for (std::size_t length = std::min(tokens.size(), longest); length > 0; --length) {
    if (length < tokens.size() && !opens_filter(tokens.subspan(length))) continue;
    const std::string said = text_of(question, tokens.first(length));
    const std::vector<Variable> named = candidates.slots.named(said);
    const catalog::Field* field = named.size() == 1 ? named[0].field : nullptr;
    const auto count_of = [](const catalog::Field& of) {
      return plan::Measure{plan::Aggregate{plan::Function::count, of.entity}};
    };
    // A score from 1 to 5 is a category to the grammar.
    if (field != nullptr && field->role == catalog::Role::dimension && named[0].measure)
      return StandIn{*named[0].measure, count_of(*field), length, fmt("{} is averaged", field->name)};
    // In a table of tips, "tip" is the column.
    if (field != nullptr && field->is_measure() && singular(fold(said)) == fold(said) &&
        !candidates.slots.tables(question, tokens.first(length)).empty())
      return StandIn{
          *named[0].measure, count_of(*field), length,
          fmt("{} is {}", field->name, plan::adds_up(*named[0].measure, candidates.model) ? "summed" : "averaged")};
    if (!named.empty() && (field == nullptr || field->role != catalog::Role::flag)) return std::nullopt;
    if (const auto event = event_named(tokens.first(length), candidates.slots.context())) {
      const plan::Plan alone{{{.measures = {count_of(*event->field)}}}};
      return StandIn{measure_of(*event), count_of(*event->field), length,
                     fmt("\"{}\" is the {} of rows {}", said, event->is_rate ? "share" : "number",
                         word_filter(alone, event->happened, candidates.model))};
    }
  }
  return std::nullopt;
}

// False if the reading did not take the count as its measure.
bool put_back(const StandIn& stand_in, Reading& reading, const Candidates& candidates, bool needs_order) {
  if (reading.plan->calls.size() > 1) return false;
  plan::Call& call = reading.plan->calls[0];
  if (const auto sides = reading.plan->analysis
                             ? std::nullopt
                             : sides_compared(call, candidates.model, candidates.today, needs_order)) {
    call = sides->call;
    call.shape = plan::shape_of(call);
    reading.plan->analysis = {plan::Drivers{sides->contrast}};
  }
  if (call.measures != std::vector{stand_in.count}) return false;
  call.measures = {stand_in.measure};
  reading.assumptions.push_back(stand_in.note);
  return true;
}

// "The churn rate" comes with the two counts that it is made of.
void drop_operands(plan::Call& call) {
  const auto* ratio = call.measures.size() == 3 && call.having.empty() && !call.top
                          ? std::get_if<plan::Arithmetic>(&call.measures[0].node)
                          : nullptr;
  if (ratio != nullptr && *ratio->left == call.measures[1] && *ratio->right == call.measures[2])
    call.measures.resize(1);
}

}  // namespace

bool Candidates::add(plan::Call call, plan::Analysis analysis, Reading from) {
  // The grammar keeps currencies apart by a breakdown, which would hide the reason why this cannot be done.
  if (std::erase(from.assumptions, "amounts in different currencies are kept apart") > 0) call.breakdowns.pop_back();
  // An analysis cuts both periods to what the data has.
  std::erase_if(from.assumptions,
                [](const std::string& assumption) { return assumption.starts_with("both periods are taken whole"); });
  call.shape = plan::shape_of(call);
  from.plan = plan::check({.calls = {std::move(call)}, .analysis = std::move(analysis)}, model, policy);
  if (!from.plan) {
    if (!refusal && from.plan.error().code != ErrorCode::malformed_plan) refusal = from.plan.error();
    return false;
  }
  const auto same =
      std::ranges::find_if(readings, [&](const Reading& other) { return other.plan && *other.plan == *from.plan; });
  if (same == readings.end())
    readings.push_back(std::move(from));
  else if (same->rests_on_guess() && !from.rests_on_guess())
    *same = std::move(from);
  return true;
}

void for_each_reading(Candidates& candidates, const Cues& cues,
                      const std::function<bool(const plan::Call&, const Reading&)>& lift) {
  const Tokens measured = without_articles(cues.filled.slot("a"));
  const auto stand_in =
      cues.filled.kind.starts_with("habit") ? std::nullopt : stand_in_for(candidates, cues.question, measured);
  std::map<std::string_view, std::string> texts;
  for (const auto& [slot, tokens] : cues.filled.slots) texts[slot] = text_of(cues.question, tokens);
  if (stand_in)
    texts["a"] = fmt("{} {}", word_plan({{{.measures = {stand_in->count}}}}, candidates.model, Style::exact),
                     text_of(cues.question, measured.subspan(stand_in->length)));
  for (const std::string_view rewriting : cues.filled.rewritings) {
    const auto noted = split(rewriting, '~');
    const auto questions = split(noted.front(), ';');
    const auto read = [&](std::size_t i) -> const std::vector<Reading>& {
      return candidates.slots.readings(rewritten(trim(questions[i]), texts));
    };
    std::vector<Reading> all = questions.size() == 1 ? read(0) : std::vector<Reading>();
    for (const Reading& first : questions.size() == 2 ? read(0) : std::vector<Reading>()) {
      for (const Reading& second : read(1)) {
        if (auto both = paired(first, second)) all.push_back(std::move(*both));
      }
    }
    // A word that was put in is no word of the user's to make a suggestion for.
    if (cues.filled.rewritings.size() > 2)
      std::erase_if(all, [](const Reading& reading) { return reading.fallbacks > 0; });
    bool found = false;
    for (Reading& reading : all) {
      if (!reading.plan && !candidates.refusal) candidates.refusal = reading.plan.error();
      if (!reading.plan || reading.plan->calls.size() > 1) continue;
      if (stand_in && !put_back(*stand_in, reading, candidates, cues.premise.has_value())) continue;
      drop_operands(reading.plan->calls[0]);
      found |=
          lift(reading.plan->calls[0], noted.size() > 1 ? assuming(reading, std::string(trim(noted[1]))) : reading);
    }
    if (!found) continue;
    // A reading that is refused still counts as a rival.
    std::ranges::copy_if(all, std::back_inserter(candidates.readings),
                         [](const Reading& reading) { return !reading.plan; });
    return;
  }
}

Reading assuming(Reading reading, std::string assumption) {
  reading.assumptions.push_back(std::move(assumption));
  return reading;
}

Reading as_guess(Reading reading) {
  reading.is_guess = true;
  return reading;
}

}  // namespace crossfoot::language
