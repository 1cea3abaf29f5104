#include "language/readings.h"

#include <algorithm>

#include "catalog/routes.h"
#include "language/draft.h"
#include "plan/normal_form.h"
#include "plan/validator.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_readings = 1500;

void take_route(Draft& draft, const std::string& entity, const std::string& via) {
  const auto change = [&](plan::FieldRef& ref) {
    const catalog::Field* field = draft.model().find_field(ref.id);
    if (field != nullptr && field->entity == entity && ref.via.empty()) ref.via = via;
  };
  for (plan::Breakdown& breakdown : draft.call.breakdowns) change(breakdown.field);
  draft.call.where = plan::with_fields(draft.call.where, change);
}

void split_by_currency(Draft& draft, const std::string& currency) {
  auto& breakdowns = draft.call.breakdowns;
  const plan::Breakdown split{{currency}};
  if (!std::ranges::contains(breakdowns, split)) breakdowns.push_back(split);
  if (draft.call.top) draft.call.top->per.push_back(std::ranges::find(breakdowns, split) - breakdowns.begin());
  draft.assume("amounts in different currencies are kept apart");
}

// The validator knows where a route is open or currencies would be mixed; each is settled here and tried again.
Result<plan::Plan> bind_request(Draft& draft) {
  TRY(bind_measures(draft));
  TRY(bind_groups(draft));
  TRY(bind_filters(draft));
  Strings settled;
  while (true) {
    draft.call.shape = plan::shape_of(draft.call);
    const plan::Plan plan{{draft.call}};
    auto checked = plan::check(plan, draft.model(), draft.context.policy);
    if (checked) return checked;
    const Error& error = checked.error();
    if (std::ranges::contains(settled, error.subject)) return std::unexpected(error);
    settled.push_back(error.subject);
    if (error.code == ErrorCode::ambiguous_route && !error.allowed.empty()) {
      take_route(draft, error.subject, draft.one_of(error.allowed));
    } else if (error.code == ErrorCode::mixed_currencies) {
      split_by_currency(draft, error.subject);
    } else {
      return std::unexpected(error);
    }
  }
}

bool is_inside(const Leaf& inner, const Leaf& outer) { return inner.begin >= outer.begin && inner.end <= outer.end; }

// Longest match: "unit price" beats the "unit" and "price" inside it. Not where spans cross, and not where the long
// name swallows an operator, as "total cost" does beside "cost".
bool has_longer_match(const Reading& a, const Reading& b) {
  return std::ranges::any_of(a.leaves, [&](const Leaf& longer) {
    if (longer.end - longer.begin < 2 || longer.match == Leaf::Match::suggested) return false;
    bool has_exact_name = false;
    bool has_operator = false;
    bool has_part = false;
    for (const Leaf& other : b.leaves) {
      if (other.end <= longer.begin || other.begin >= longer.end) continue;
      if (!is_inside(other, longer) || is_inside(longer, other)) return false;
      has_part = true;
      has_exact_name |= other.kind == Leaf::Kind::name && other.match == Leaf::Match::exact && other.field != nullptr &&
                        longer.metric == nullptr;
      has_operator |= other.kind <= Leaf::Kind::literal;
    }
    // Nor do function words outvote a name or a value of the data.
    return (has_part || longer.kind > Leaf::Kind::literal) &&
           !(has_exact_name && (has_operator || longer.kind == Leaf::Kind::function_word));
  });
}

// Nearest table: of two columns with one name, the measure's own beats a neighbour's, and that beats the next beyond
// it.
bool has_nearer_field(const Reading& a, const Reading& b, const catalog::Model& model) {
  for (const Leaf& near : a.leaves) {
    for (const Leaf& far : b.leaves) {
      if (near.field == nullptr || far.field == nullptr || near.field == far.field || near.begin != far.begin ||
          near.end != far.end || near.field->name != far.field->name)
        continue;
      const auto own = a.distances.find(near.field->id);
      const auto other = b.distances.find(far.field->id);
      if (own == a.distances.end() || other == b.distances.end() || own->second >= other->second) continue;
      if (own->second == 0 || other->second == across_many ||
          catalog::reaches(model, near.field->entity, far.field->entity))
        return true;
    }
  }
  return false;
}

bool overrides_metric(const Draft& draft) {
  std::set<std::string> tested;
  const auto note = [&](this const auto& self, const std::string& id) -> void {
    const catalog::Field& field = draft.model().field(id);
    if (field.role == catalog::Role::dimension || field.role == catalog::Role::flag) tested.insert(field.name);
    for (const std::string& read : field.expression ? catalog::fields_read(*field.expression) : Strings()) self(read);
  };
  for (const plan::Term& term : draft.terms()) {
    for (const auto* fold : term.metric != nullptr ? catalog::folds_of(term.metric->formula)
                                                   : std::vector<const catalog::Formula::Fold*>())
      std::ranges::for_each(fold->filters, note);
  }
  const auto is_tested = [&](const plan::FieldRef* ref) {
    return ref != nullptr && ref->id != plan::event_time_id && tested.contains(draft.model().field(ref->id).name);
  };
  bool found = std::ranges::any_of(draft.call.breakdowns,
                                   [&](const plan::Breakdown& breakdown) { return is_tested(&breakdown.field); });
  plan::Condition all = draft.call.where;
  for (const plan::Term& term : draft.terms()) all = plan::all_of(all, term.aggregate.where);
  plan::for_each_test(all, [&](const plan::Condition& test) {
    const plan::FieldRef* ref = plan::tested_field(test);
    found |= is_tested(ref) && !draft.model().field(ref->id).hidden;
  });
  return found;
}

// Declared before inferred: a metric beats the column or the table of the same name. But "cancelled orders" may mean
// rows that the metric "orders" leaves out.
bool has_metric_instead(const Reading& a, const Reading& b) {
  return !a.overrides_metric && std::ranges::any_of(a.leaves, [&](const Leaf& metric) {
    return metric.metric != nullptr && metric.match == Leaf::Match::exact &&
           std::ranges::any_of(b.leaves, [&](const Leaf& other) {
             return other.kind == Leaf::Kind::name && other.metric == nullptr && is_inside(other, metric) &&
                    is_inside(metric, other);
           });
  });
}

template <class Prefers>
void keep_unbeaten(std::vector<Reading>& readings, Prefers prefers) {
  std::vector<Reading> kept;
  for (const Reading& reading : readings) {
    if (std::ranges::none_of(readings,
                             [&](const Reading& other) { return prefers(other, reading) && !prefers(reading, other); }))
      kept.push_back(reading);
  }
  if (!kept.empty()) readings = std::move(kept);
}

// A refusal stands as a rival, so that a weaker reading is never answered in its place.
bool is_rival(const Reading& reading) {
  return reading.plan || reading.plan.error().code == ErrorCode::personal_data ||
         reading.plan.error().code == ErrorCode::denied || reading.plan.error().code == ErrorCode::not_allowed ||
         reading.plan.error().code == ErrorCode::unsettled || reading.plan.error().code == ErrorCode::unsupported;
}

bool say_the_same(const Reading& a, const Reading& b) {
  return a.plan && b.plan ? *a.plan == *b.plan : !a.plan && !b.plan && a.plan.error().message == b.plan.error().message;
}

}  // namespace

std::optional<Readings> weigh_readings(const std::vector<Cover>& covers, const Context& context) {
  Readings result;
  std::vector<Reading> all;
  std::size_t tried = 0;
  for (const Cover& cover : covers) {
    const auto request = assemble(cover);
    if (!request) continue;
    std::vector<Leaf> leaves;
    for (const Clause& clause : cover) leaves.append_range(clause.item->leaves);
    const bool has_suggestion = std::ranges::contains(leaves, Leaf::Match::suggested, &Leaf::match);
    Choices choices;
    do {
      if (++tried > max_readings) return std::nullopt;
      Draft draft{.request = *request, .context = context, .choices = choices, .is_guess = request->unsure};
      Reading reading{bind_request(draft), std::move(draft.assumptions), draft.is_guess || has_suggestion, leaves,
                      std::move(draft.distances)};
      const bool has_metric = std::ranges::any_of(leaves, [](const Leaf& leaf) { return leaf.metric != nullptr; });
      reading.overrides_metric = has_metric && overrides_metric(draft);
      // Where a metric cannot be split as asked, its namesake must not stand in for it.
      const bool stands_in_the_way = has_metric && !reading.plan && reading.plan.error().code == ErrorCode::no_route;
      if ((is_rival(reading) || stands_in_the_way) && (reading.plan || !has_suggestion)) {
        all.push_back(std::move(reading));
      } else if (!has_suggestion && !reading.plan.error().message.empty() &&
                 (!result.failure || request->measures.size() == 1)) {
        result.failure = reading.plan.error();
      }
    } while (choices.advance());
  }
  if (all.size() > 1) keep_unbeaten(all, has_longer_match);
  if (all.size() > 1) keep_unbeaten(all, has_metric_instead);
  if (all.size() > 1)
    keep_unbeaten(all, [&](const Reading& a, const Reading& b) { return has_nearer_field(a, b, context.model); });
  for (Reading& reading : all) {
    const auto same =
        std::ranges::find_if(result.rivals, [&](const Reading& other) { return say_the_same(reading, other); });
    if (same == result.rivals.end()) {
      result.rivals.push_back(std::move(reading));
    } else if (same->is_guess && !reading.is_guess) {
      *same = std::move(reading);
    }
  }
  return result;
}

}  // namespace crossfoot::language
