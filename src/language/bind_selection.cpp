// Things that are picked by their totals, and then listed, counted or measured in some other way.
#include <algorithm>
#include <utility>

#include "catalog/routes.h"
#include "language/draft.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using Term = Measure::Term;

// The bounds that a step sets for a column of amounts, if that is all that it does.
std::optional<Having> as_threshold(const Step& step, const catalog::Model& model) {
  const auto tests = plan::conjuncts(step.predicate.condition);
  const auto* first = tests.empty() ? nullptr : std::get_if<plan::Compare>(&tests.front().node);
  if (first == nullptr || step.predicate.is_of_rows || step.says_where || step.subject) return std::nullopt;
  const Field& field = model.field(first->field.id);
  Having having{term_of(plan::Function::sum, {&field, first->field.via}, Term::Form::bare)};
  for (const plan::Condition& test : tests) {
    const auto* compare = std::get_if<plan::Compare>(&test.node);
    if (compare == nullptr || compare->field != first->field) return std::nullopt;
    having.bounds.limits.emplace_back(compare->comparator, Number{{std::get<Decimal>(compare->value)}});
  }
  // A category has no score but the average of its rows.
  const bool is_of_category = step.owner && rows_of(*step.owner, model) == nullptr &&
                              entity_of(*step.owner, model) == &model.entity(field.entity);
  return field.role == catalog::Role::additive || (field.is_measure() && (field.role_is_guess || is_of_category))
             ? std::optional(having)
             : std::nullopt;
}

bool is_object(const Request& request, const Key& things) {
  return std::ranges::any_of(request.steps, [&](const Step& step) {
    return step.link && step.subject && name_the_same({.subject = step.subject}, things);
  });
}

// In "drivers with fares over 100", no driver has a fare: it is their total.
Result<> find_totals(Draft& draft) {
  Request& request = draft.request;
  for (Step& step : request.steps) {
    const auto having = as_threshold(step, draft.model());
    const bool is_overall =
        request.asks_whether && !step.owner && !request.said.has(Joint::any, Joint::there, Joint::all);
    if (!having || (!is_overall && (!step.owner || (!step.link && !step.predicate.is_verbal))) ||
        picks_one_row(request, draft.model(), having->measure.aggregate.entity))
      continue;
    const catalog::Entity* rows = is_overall ? nullptr : rows_of(*step.owner, draft.model());
    if (rows != nullptr && catalog::reaches(draft.model(), rows->id, having->measure.aggregate.entity)) continue;
    // "With a fare over 100" may well mean one trip's.
    const Field& field = draft.model().field(having->measure.aggregate.field->id);
    const bool may_be_one = step.joints.has(Joint::one, Joint::any) || field.role_is_guess ||
                            field.role != catalog::Role::additive ||
                            (is_named(field, "effort_word") && !request.said.has(Joint::overall));
    if (may_be_one && !is_overall && !draft.either()) {
      step.predicate.is_of_rows = true;
      continue;
    }
    if (!is_overall && request.judged.empty()) request.judged = {*step.owner};
    if (step.link.value_or(Link{}).negated || (!is_overall && !name_the_same(request.judged.back(), *step.owner)))
      return misreading();
    request.thresholds.push_back(*having);
    request.thresholds.back().measure.is_amount = true;
    step.predicate = {};
    step.is_spent = true;
  }
  // In "drivers with trips costing over 100 in total", the total is each driver's, and no row's.
  const auto tests_amount = [&](const Step& step) {
    const auto* test = std::get_if<plan::Compare>(&step.predicate.condition.node);
    return test != nullptr && draft.model().field(test->field.id).is_measure() && !step.says_where;
  };
  const bool has_figure = std::ranges::any_of(request.outputs, [](const Output& output) {
    return std::holds_alternative<Term>(output.what) && !std::get<Term>(output.what).counted;
  });
  const bool is_of_related =
      std::ranges::any_of(request.steps, [](const Step& step) { return step.link && step.owner; }) &&
      draft.model().entities.size() > 1;
  return request.said.has(Joint::overall) && !has_figure && is_of_related && request.thresholds.empty() &&
                 !request.ranking && std::ranges::any_of(request.steps, tests_amount)
             ? misreading()
             : Result<>();
}

// A reference to other things stands for those things, which may have no rows here.
void follow_references(Draft& draft) {
  const catalog::Model& model = draft.model();
  Request& request = draft.request;
  for (Output& output : request.outputs) {
    auto* key = std::get_if<Key>(&output.what);
    const auto join = key != nullptr && key->attribute
                          ? std::ranges::find(model.joins, key->attribute->field->id, &catalog::Join::from)
                          : model.joins.end();
    if (join == model.joins.end()) continue;
    const auto owns = [&](const Step& step) { return step.link && step.owner && name_the_same(*step.owner, *key); };
    const bool is_judged = !request.judged.empty() && name_the_same(request.judged.back(), *key);
    if (!is_judged && std::ranges::none_of(request.steps, owns)) continue;
    draft.attempt.roles.push_back(join->from);
    key->attribute = Attribute{&model.field(join->to)};
    if (is_judged) request.judged.back() = *key;
  }
}

// Whether the figure is of the things themselves, all together: their number, or their average age.
bool sums_up(const Term& term, const Key& things, const catalog::Model& model) {
  const catalog::Entity* rows = rows_of(things, model);
  if (term.counted && name_the_same(*term.counted, things)) return true;
  return rows != nullptr && term.form != Term::Form::bare && !term.aggregate.entity.empty() &&
         catalog::reaches(model, rows->id, term.aggregate.entity);
}

struct Asked {
  bool is_of_the_things = false;  // figures of them all together
  bool needs_earlier_call = false;
};

Asked what_is_asked(Draft& draft) {
  const Request& request = draft.request;
  const catalog::Model& model = draft.model();
  const Key& things = request.judged.back();
  const catalog::Entity* rows = rows_of(things, model);
  bool is_shown =
      std::ranges::any_of(request.groups, [&](const Split& group) { return name_the_same(group.key, things); });
  bool shows_others = false;
  bool has_total = false;
  Asked asked;
  for (const Output& output : request.outputs) {
    if (const auto* term = std::get_if<Term>(&output.what)) {
      asked.is_of_the_things |= sums_up(*term, things, model);
      has_total |= term->form == Term::Form::stated && !(request.ranking && request.ranking->measure == *term);
      continue;
    }
    const Key& key = std::get<Key>(output.what);
    const catalog::Entity* entity = entity_of(key, model);
    const bool is_judged =
        std::ranges::any_of(request.judged, [&](const Key& other) { return name_the_same(key, other); });
    const bool is_theirs =
        is_judged || (rows != nullptr && entity != nullptr && catalog::reaches(model, rows->id, entity->id)) ||
        (things.subject && key.attribute &&
         (key.attribute->field == things.subject->key || key.attribute->field == things.subject->label));
    // "Which depot and port has the most trips" ranks the pairs.
    const bool is_paired = !things.subject && request.mentions().empty() &&
                           output.joints.has(Joint::which, Joint::conjunction, Joint::comma) &&
                           !output.joints.has(Joint::theirs) && !output.joints.has(Joint::end);
    is_shown |= is_theirs;
    shows_others |=
        !is_theirs && !is_quantity(key) &&
        !(is_paired && std::ranges::contains(request.outputs, decltype(Output::what)(things), &Output::what));
  }
  const bool is_several = !request.ranking || request.ranking->count.value_or(1) > 1;
  asked.is_of_the_things &= (!is_shown || request.outputs.size() == 1) && !request.is_of_each_ranked;
  asked.is_of_the_things |=
      is_shown && (request.asks_whether ||
                   (request.window && request.window->kind == plan::WindowKind::share && request.outputs.size() == 1));
  // "The total fare of the top 5 depots" may be one figure or five.
  const bool is_one_total =
      !is_shown && !shows_others && is_several && !request.is_of_each_ranked &&
      (!request.ranking || request.window || (has_total && !request.said.has(Joint::list) && draft.either()));
  asked.needs_earlier_call = request.said.has(Joint::alternative) || shows_others || asked.is_of_the_things ||
                             is_one_total || request.asks_whether;
  return asked;
}

}  // namespace

Result<> select_judged(Draft& draft) {
  TRY(find_totals(draft));
  Request& request = draft.request;
  if (!draft.shows_only_keys) follow_references(draft);
  if (request.judged.empty() || draft.shows_only_keys) return {};
  const auto is_of_one_row = [&](const Having& having) {
    return sums_up(having.measure, request.judged.back(), draft.model());
  };
  if (is_object(request, request.judged.back()) && std::ranges::any_of(request.thresholds, is_of_one_row))
    return misreading();
  const Asked asked = what_is_asked(draft);
  const bool is_split_further = std::ranges::any_of(
      request.groups, [&](const Split& group) { return !name_the_same(group.key, request.judged.back()); });
  // "Each of the top 3, by month" follows the same three throughout.
  if (request.is_of_each_ranked && is_split_further) return misreading();
  if (!asked.needs_earlier_call) return {};
  if (request.ranking && request.ranking->is_place) return misreading();
  const Key things = request.judged.back();
  if (request.judged.size() > 1 || entity_of(things, draft.model()) == nullptr)
    return fail(ErrorCode::unsupported,
                "Crossfoot cannot pick periods or pairs of things by their totals, and then ask something else of "
                "them. Ask in two steps.");

  Draft inner{.attempt = draft.attempt, .shows_only_keys = true};
  Request& selection = inner.request;
  selection = {.groups = {{things, false, false, true}},
               .judged = std::exchange(request.judged, {}),
               .ranking = std::exchange(request.ranking, std::nullopt),
               .thresholds = std::exchange(request.thresholds, {}),
               .said = request.said};
  if (selection.ranking && !selection.ranking->measure) {
    const auto* key = request.outputs.empty() ? nullptr : std::get_if<Key>(&request.outputs.front().what);
    if (!request.outputs.empty() && key == nullptr && !asked.is_of_the_things)
      selection.ranking->measure = std::get<Term>(request.outputs.front().what);
    if (key != nullptr && is_quantity(*key))
      selection.ranking->measure = term_of(plan::Function::sum, *key->attribute, Term::Form::bare);
  }
  const catalog::Entity* rows = rows_of(things, draft.model());
  Joints joints;
  const bool counts = std::ranges::any_of(request.outputs, [](const Output& output) {
    return std::holds_alternative<Term>(output.what) && plan::is_count(std::get<Term>(output.what).aggregate.function);
  });
  const std::vector<Step> steps = std::exchange(request.steps, {});
  if (request.asks_whether && selection.ranking &&
      (steps.empty() || steps.back().is_spent || plan::is_always(steps.back().predicate.condition)))
    return misreading();
  if (request.asks_whether && selection.ranking) {
    if ((selection.ranking->count.value_or(1) > 1 || things.plural) && !request.said.has(Joint::any))
      return misreading();
    draft.assume("where several tie, one of them is enough");
  }
  if (request.said.has(Joint::alternative) && (selection.ranking || selection.thresholds.size() > 1))
    return misreading();
  for (const Step& step : steps) {
    // "Is the commonest colour red?"
    const bool is_the_question = request.asks_whether && selection.ranking && &step == &steps.back() && !step.is_spent;
    const bool is_alternative = request.said.has(Joint::alternative) && !step.is_spent;
    const Strings tested = tested_entities(step.predicate.condition, draft.model());
    const bool is_theirs = plan::is_always(step.predicate.condition) ||
                           (rows != nullptr && !tested.empty() && reaches_all(draft.model(), {rows->id}, tested));
    // "How many of the 10 oldest pilots are Danish" picks the ten first.
    const bool is_narrowing = step.is_relative || step.is_modifier || step.is_spent ||
                              (!step.link && step.joints.has(Joint::preposition) && !step.joints.has(Joint::be));
    const bool is_main_verb = counts && selection.ranking && selection.ranking->ranked && step.follows_judged &&
                              !is_narrowing && !step.subject && (&step == &steps.back() || step.joints.has(Joint::be));
    const bool is_inner =
        !is_main_verb && !is_the_question && !is_alternative && (step.follows_judged || asked.is_of_the_things);
    const bool is_whole = request.window && !step.is_spent && is_theirs && !step.link;
    if (step.is_spent) joints.add(step.joints), joints.add(step.is_relative ? Joint::relative : Joint::be);
    if (is_inner) selection.steps.push_back(step);
    if (!is_inner || is_whole ||
        (!asked.is_of_the_things && !is_theirs && !step.link && !step.subject && draft.either()))
      request.steps.push_back(step);
  }
  TRY(bind_measures(inner));
  TRY(bind_groups(inner));
  TRY(bind_filters(inner));
  if (inner.call.breakdowns.size() != 1) return misreading();
  const plan::FieldRef key = inner.call.breakdowns.front().field;
  request.steps.push_back(
      {.predicate = {{plan::InCall{key, draft.add_earlier(std::move(inner.call))}}}, .joints = joints});
  std::erase_if(request.asides, [&](const Key& aside) { return name_the_same(aside, things); });
  if (request.asks_whether) request.said.add(Joint::any);
  return {};
}

}  // namespace crossfoot::language
