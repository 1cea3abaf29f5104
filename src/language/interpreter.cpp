#include "language/interpreter.h"

#include <algorithm>
#include <ranges>

#include "catalog/routes.h"
#include "language/parser.h"
#include "language/refusal.h"
#include "language/wording.h"
#include "plan/normal_form.h"
#include "plan/terms.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;

constexpr std::size_t max_options = 4;

const Reading* sure_reading(const Parse& parse) {
  if (!parse.readings || parse.readings->rivals.size() != 1 || asks_yes_or_no(parse)) return nullptr;
  const Reading& only = parse.readings->rivals.front();
  return only.is_guess && only.plan ? nullptr : &only;
}

Strings partial_matches(std::string_view question, const Parse& parse, const Reading& reading) {
  Strings notes;
  for (const Leaf& leaf : reading.leaves) {
    if (leaf.match != Leaf::Match::partial || leaf.field == nullptr) continue;
    const std::size_t begin = parse.tokens[leaf.begin].begin;
    notes.push_back(
        fmt("\"{}\" is read as {}", question.substr(begin, parse.tokens[leaf.end - 1].end - begin), leaf.field->name));
  }
  return notes;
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

// The question without its unknown words, and without `also` tokens before each run of them.
std::string without_unknown(std::string_view question, const Parse& parse, std::size_t also) {
  std::string rest(question);
  for (const std::size_t at : parse.unknown) {
    const std::size_t begin = parse.tokens[at - std::min(at, also)].begin;
    rest.replace(begin, parse.tokens[at].end - begin, parse.tokens[at].end - begin, ' ');
  }
  return rest;
}

std::vector<plan::Call> example_calls(const catalog::Model& model, catalog::Policy policy) {
  const auto merit = [&](const Field& field) {
    return std::tuple(!field.hidden && !policy.denies(field), field.role == Role::additive && !field.role_is_guess,
                      field.is_measure(), model.entity(field.entity).rows, field.type != catalog::Type::integer);
  };
  if (model.fields.empty()) return {};
  const Field& best = *std::ranges::max_element(model.fields, {}, merit);
  plan::Measure count{plan::Aggregate{plan::Function::count, best.entity}};
  const plan::Function function =
      best.role == Role::additive && !best.role_is_guess ? plan::Function::sum : plan::Function::mean;
  plan::Measure measure =
      best.is_measure() ? plan::Measure{plan::Aggregate{function, best.entity, plan::FieldRef{best.id}}} : count;
  auto metrics = model.metrics | std::views::filter(std::not_fn(&catalog::Metric::barred));
  if (!metrics.empty()) {
    measure = count = {plan::Metric{metrics.front().id}};
    if (const auto second = std::next(metrics.begin()); second != metrics.end()) count = {plan::Metric{second->id}};
  }
  const plan::Term term = plan::terms_of(measure, model).front();
  std::vector<plan::Call> calls;
  for (const Field& field : model.fields) {
    const bool is_category = field.role == Role::dimension && field.distinct > 1 && field.distinct <= 50 &&
                             !policy.denies(field) && !field.hidden && (metrics.empty() || field.void_labels.empty());
    if (is_category && calls.size() < 2 && catalog::reaches(model, term.aggregate.entity, field.entity))
      calls.push_back({.measures = {calls.empty() ? measure : count}, .breakdowns = {{{field.id}}}});
  }
  if (const Field* time = plan::event_time(model, term))
    calls.push_back({.measures = {measure}, .breakdowns = {{{time->id}, plan::ByGrain{Grain::month}}}});
  calls.push_back({.measures = {measure}});
  return calls;
}

}  // namespace

struct Interpreter::Parts {
  Parser parser;
};

Interpreter::Interpreter(const catalog::Model& model, catalog::Policy policy, const plan::ValueLookup& lookup)
    : parts_(std::make_unique<Parts>(Parser({model, policy, lookup}))) {}

Interpreter::~Interpreter() = default;

std::optional<std::string> Interpreter::reading(const plan::Plan& plan) const {
  for (const Style style : {Style::natural, Style::qualified, Style::exact}) {
    std::string text = word_plan(plan, parts_->parser.context().model, style);
    // A reading has no relative period, so any day will do as today.
    const Parse parse = parts_->parser.parse(text, {});
    const Reading* again = sure_reading(parse);
    if (again != nullptr && again->plan && again->plan->calls == plan.calls) return text;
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

Resolution Interpreter::resolve(std::string_view question, Date today) const {
  if (question.size() > max_question_bytes)
    return {.state = State::unsupported,
            .message = fmt("A question may have at most {}.", counted(max_question_bytes, "byte"))};
  const Parse parse = parts_->parser.parse(question, today);
  const Reading* sure = sure_reading(parse);
  if (sure != nullptr && sure->plan) {
    Resolution exact{State::exact, *sure->plan, sure->assumptions};
    exact.assumptions.append_range(partial_matches(question, parse, *sure));
    return exact;
  }
  if (auto unsafe = refuse_unsafe(parse, parts_->parser.context().policy)) return std::move(*unsafe);

  const auto options_from = [&](const Parse& source) {
    std::vector<Offer> options;
    for (const Reading& rival : source.readings ? std::span(source.readings->rivals) : std::span<const Reading>()) {
      if (const auto text = rival.plan && options.size() < max_options ? reading(*rival.plan) : std::nullopt)
        options.push_back({*text, metrics_meaning(rival, source.readings->rivals)});
    }
    return options;
  };
  const auto rivals =
      parse.readings && !asks_yes_or_no(parse) ? std::span(parse.readings->rivals) : std::span<const Reading>();
  const auto unsettled = std::ranges::find_if(
      rivals, [](const Reading& rival) { return !rival.plan && rival.plan.error().code == ErrorCode::unsettled; });
  if (unsettled != rivals.end()) return refusal_for(unsettled->plan.error());
  if (auto options = rivals.empty() ? std::vector<Offer>() : options_from(parse); !options.empty()) {
    Resolution ask{.state = State::ambiguous,
                   .message = options.size() > 1 ? "The question can be read in more than one way. Which did you mean?"
                                                 : "Crossfoot is not sure of this reading. Is it what you meant?"};
    if (!parse.unknown.empty()) {
      const Resolution unknown = refuse(question, parse);
      ask.spans = unknown.spans;
    }
    ask.options = std::move(options);
    return ask;
  }

  Resolution refusal =
      !rivals.empty() && !rivals.front().plan ? refusal_for(rivals.front().plan.error()) : refuse(question, parse);
  if (refusal.state == State::unsafe) return refusal;
  for (std::size_t also = 0; also < 3 && refusal.options.empty() && !parse.unknown.empty(); ++also) {
    refusal.options = options_from(parts_->parser.parse(without_unknown(question, parse, also), today));
  }
  for (const std::string& example : refusal.options.empty() ? examples() : Strings())
    refusal.options.push_back({example});
  return refusal;
}

}  // namespace crossfoot::language
