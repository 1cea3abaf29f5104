#include "language/request.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace crossfoot::language {

std::vector<Subject> Request::mentions() const {
  std::vector<Subject> subjects;
  for (const Step& step : steps) {
    if (step.subject && (!step.link || step.is_spent)) subjects.push_back(*step.subject);
  }
  return subjects;
}

const catalog::Entity* entity_of(const Key& key, const catalog::Model& model) {
  return key.attribute ? &model.entity(key.attribute->field->entity) : key.subject ? key.subject->entity : nullptr;
}

const catalog::Entity* rows_of(const Key& key, const catalog::Model& model) {
  if (key.subject) return key.subject->key == nullptr || key.subject->key->unique ? key.subject->entity : nullptr;
  if (!key.attribute || key.grain || key.part || key.binned) return nullptr;
  const catalog::Field& field = *key.attribute->field;
  const auto join = std::ranges::find(model.joins, field.id, &catalog::Join::from);
  if (join != model.joins.end()) return &model.entity(model.field(join->to).entity);
  const catalog::Entity& entity = model.entity(field.entity);
  const bool is_name = std::ranges::contains(entity.label_fields, field.id) &&
                       (!entity.key.empty() || field.distinct * 10 > entity.rows * 9);
  return is_name || (field.unique && !field.is_measure() && field.role != catalog::Role::time) ? &entity : nullptr;
}

bool name_the_same(const Key& a, const Key& b) {
  const auto gist = [](const Key& key) {
    return std::tuple(key.attribute ? key.attribute->field
                      : key.subject ? key.subject->key
                                    : nullptr,
                      key.subject ? key.subject->entity : nullptr, key.subject ? key.subject->via : "", key.grain,
                      key.part, key.binned);
  };
  return gist(a) == gist(b);
}

Strings evoked_among(std::span<const Step> steps, Strings entities) {
  const auto is_evoked = [&](const std::string& entity) {
    return std::ranges::any_of(steps, [&](const Step& step) {
      return step.link && std::ranges::any_of(step.link->hinted, [&](const std::string& id) {
               return id.substr(0, id.find('.')) == entity;
             });
    });
  };
  if (std::ranges::any_of(entities, is_evoked)) std::erase_if(entities, std::not_fn(is_evoked));
  return entities;
}

bool is_quantity(const Key& key) { return key.attribute && key.attribute->field->is_measure() && !key.binned; }

}  // namespace crossfoot::language
