#include "catalog/conveniences.h"

#include <algorithm>
#include <utility>

namespace crossfoot::catalog {
namespace {

bool has_namesake(const Model& model, const Field& field) {
  return std::ranges::any_of(model.fields, [&](const Field& other) {
    return other.entity == field.entity &&
           (other.id == field.id || other.column == field.column || other.name == field.name);
  });
}

void reseal(Model& model) {
  std::string version = model.version;
  model.seal();
  model.version = std::move(version);
}

bool is_extension(const Model& model, const Join& join) {
  const Field& from = model.field(join.from);
  const Field& to = model.field(join.to);
  const auto stem = [&](const Field& field) { return singular(split(model.entity(field.entity).name, ' ').front()); };
  const auto points_here = [&](const Join& other) { return model.field(other.to).entity == from.entity; };
  return from.id == model.entity(from.entity).key && !from.hidden && stem(from) == stem(to) &&
         model.entity(from.entity).rows <= model.entity(to.entity).rows && !model.entity(from.entity).open &&
         std::ranges::none_of(model.joins, points_here);
}

void fold(Model& model, const Join& link) {
  const Entity& extension = model.entity(model.field(link.from).entity);
  Entity& whole = *std::ranges::find(model.entities, model.field(link.to).entity, &Entity::id);
  for (std::size_t at = 0, count = model.fields.size(); at < count; ++at) {
    if (model.fields[at].entity != extension.id || model.fields[at].hidden) continue;
    const std::string id = model.fields[at].id;
    Field copy = model.fields[at];
    copy.entity = whole.id;
    copy.id = whole.id + id.substr(extension.id.size());
    model.fields[at].has_copy = id == link.from;
    if (id == link.from || copy.open || !copy.currency_field.empty() || has_namesake(model, copy)) continue;
    model.fields[at].has_copy = true;
    copy.expression = {Expression::Rollup{Function::max, extension.id, {link.from}, id}, copy.type};
    copy.nulls += whole.rows - extension.rows;
    if (whole.event_time.empty() && extension.event_time == id) whole.event_time = copy.id;
    if (const auto join = std::ranges::find(model.joins, id, &Join::from); join != model.joins.end()) {
      join->sums_up_detours = true;
      model.joins.push_back({copy.id, join->to, join->declared});
    }
    model.fields.push_back(std::move(copy));
  }
}

}  // namespace

void number_rows(Model& model) {
  for (const Entity& entity : model.entities) {
    Field number{.id = entity.id + ".row_number",
                 .entity = entity.id,
                 .column = "row_number",
                 .name = "row number",
                 .expression = Expression{Expression::Position{}, Type::integer},
                 .type = Type::integer,
                 .role = Role::non_additive,
                 .hidden = true,
                 .distinct = entity.rows,
                 .unique = true,
                 .min = whole(1),
                 .max = whole(entity.rows)};
    if (!has_namesake(model, number)) model.fields.push_back(std::move(number));
  }
  reseal(model);
}

const Field* row_number_of(const Model& model, std::string_view entity_id) {
  const Field* field = model.find_field(std::string(entity_id) + ".row_number");
  return field != nullptr && field->is_row_number() && !model.is_live ? field : nullptr;
}

void fold_extensions(Model& model) {
  for (const Join& join : std::vector(model.joins)) {
    if (!is_extension(model, join)) continue;
    fold(model, join);
    reseal(model);
  }
}

}  // namespace crossfoot::catalog
