#include "catalog/view.h"

#include <algorithm>
#include <ranges>

namespace crossfoot::catalog {
namespace {

bool needs_hidden_table(const Model& model, const std::string& id) {
  const Field& field = model.field(id);
  return model.entity(field.entity).barred ||
         (field.expression && std::ranges::any_of(fields_read(*field.expression), [&](const std::string& read) {
            return needs_hidden_table(model, read);
          }));
}

bool needs_hidden_table(const Model& model, const Formula::Fold& fold) {
  Strings read = fold.filters;
  read.insert(read.end(), {fold.field, fold.time});
  return model.entity(fold.entity).barred ||
         std::ranges::any_of(read, [&](const std::string& id) { return !id.empty() && needs_hidden_table(model, id); });
}

bool is_withheld(const Model& model, const Field& field) {
  const AccessRole& role = model.viewer;
  if ((role.dimensions && role.dimensions->contains(field.id)) ||
      std::ranges::contains(model.entities, field.id, &Entity::event_time))
    return false;
  return field.is_measure() ? role.metrics.has_value() : role.dimensions.has_value();
}

// Its question and its examples may quote any row.
void make_general(std::optional<OpenChoice>& open, std::string_view name) {
  if (open) open = {open->subject, open->kind, fmt("The data's owner has yet to say how \"{}\" is read.", name)};
}

void forget_rows(Field& field) {
  field.is_empty = true;
  field.nulls = field.distinct = 0;
  field.unique = false;
  field.min = field.max = {};
  field.labels.clear();
  field.stock_dates.clear();
  field.misfits = {};
  make_general(field.open, field.name);
}

}  // namespace

bool is_filtered(const Model& model, std::string_view entity) {
  // Not `reaches`, which gives up on long routes.
  Strings reached{std::string(entity)};
  for (std::size_t i = 0; i < reached.size() && !model.viewer.rows.empty(); ++i) {
    if (model.viewer.rows.contains(reached[i])) return true;
    for (const Join& join : model.joins) {
      const std::string& parent = model.field(join.to).entity;
      if (model.field(join.from).entity == reached[i] && !std::ranges::contains(reached, parent))
        reached.push_back(parent);
    }
  }
  return false;
}

Model as_seen_by(Model model, const AccessRole& role) {
  model.viewer = role;
  for (Entity& entity : model.entities) {
    entity.barred = !role.rows.empty() && !is_filtered(model, entity.id) && !role.unfiltered.contains(entity.id);
    if (!entity.barred && !is_filtered(model, entity.id)) continue;
    entity.rows = 0;
    entity.changes = entity.caveats = {};
    make_general(entity.open, entity.name);
  }
  for (Field& field : model.fields) {
    const bool is_out_of_reach = needs_hidden_table(model, field.id);
    field.barred = is_out_of_reach || is_withheld(model, field);
    if (is_out_of_reach || is_filtered(model, field.entity)) forget_rows(field);
  }
  for (Metric& metric : model.metrics) {
    metric.barred = (role.metrics && !role.metrics->contains(metric.id)) ||
                    std::ranges::any_of(folds_of(metric.formula),
                                        [&](const Formula::Fold* fold) { return needs_hidden_table(model, *fold); });
  }
  if (!role.rows.empty()) model.fingerprint.clear();
  model.skipped.clear();
  model.seal();
  return model;
}

}  // namespace crossfoot::catalog
