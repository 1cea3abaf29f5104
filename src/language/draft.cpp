#include "language/draft.h"

#include <algorithm>

#include "catalog/routes.h"
#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::language {

std::size_t Choices::choose(std::size_t count) {
  if (count < 2) return 0;
  if (next_ == made_.size()) made_.push_back({0, count});
  return made_[next_++].taken;
}

bool Choices::advance() {
  next_ = 0;
  while (!made_.empty() && ++made_.back().taken == made_.back().count) made_.pop_back();
  return !made_.empty();
}

void Draft::assume(std::string assumption) const {
  if (!std::ranges::contains(attempt.assumptions, assumption)) attempt.assumptions.push_back(std::move(assumption));
}

std::string Draft::add_earlier(plan::Call other) const {
  other.id = fmt("q{}", attempt.earlier.size() + 1);
  other.shape = plan::shape_of(other);
  return attempt.earlier.emplace_back(std::move(other)).id;
}

Strings Draft::entities() const { return plan::entities_of(call, model()); }

std::vector<plan::Term> Draft::terms() const { return plan::terms_of(call, model()); }

bool reaches_all(const catalog::Model& model, const Strings& from, const Strings& to) {
  return std::ranges::all_of(from, [&](const std::string& child) {
    return std::ranges::all_of(to, [&](const std::string& parent) { return catalog::reaches(model, child, parent); });
  });
}

plan::Condition* own_filter(plan::Measure& measure) {
  return match(measure.node, [](auto& node) -> plan::Condition* {
    if constexpr (requires { node.where; }) return &node.where;
    return nullptr;
  });
}

plan::Measure filtered(const plan::Measure& measure, const plan::Condition& condition) {
  plan::Measure copy = plan::with_parts(measure, [&](const plan::Measure& part) { return filtered(part, condition); });
  if (plan::Condition* own = own_filter(copy)) *own = plan::all_of(*own, condition);
  return copy;
}

bool picks_one_row(const Request& request, const catalog::Model& model, const std::string& entity) {
  return std::ranges::any_of(request.steps, [&](const Step& step) {
    // A first name and a last name together name one person as well as either does.
    const auto tests = plan::conjuncts(step.predicate.condition);
    const auto* set = tests.empty() ? nullptr : std::get_if<plan::InSet>(&tests.front().node);
    if (set == nullptr || set->values.size() != 1 || step.link.value_or(Link{}).negated) return false;
    const catalog::Field& field = model.field(set->field.id);
    return field.entity == entity && rows_of({.attribute = Attribute{&field}}, model) == &model.entity(entity);
  });
}

bool ranks_rows(const Request& request, const catalog::Model& model) {
  const auto& ranking = request.ranking;
  if (!ranking || !ranking->measure || ranking->measure->form != Measure::Term::Form::bare ||
      !request.thresholds.empty())
    return false;
  if (request.judged.empty()) return true;
  const Key& things = request.judged.back();
  // "Top ports by fare" ranks totals, even where no port has a second row.
  const bool is_category = things.attribute && things.attribute->field->unique && request.outputs.size() == 1 &&
                           model.field(ranking->measure->aggregate.field->id).is_measure() &&
                           model.entity(things.attribute->field->entity).key.empty() &&
                           things.attribute->field->role == catalog::Role::dimension;
  const catalog::Entity* rows = is_category ? nullptr : rows_of(things, model);
  return rows != nullptr && catalog::reaches(model, rows->id, ranking->measure->aggregate.entity);
}

}  // namespace crossfoot::language
