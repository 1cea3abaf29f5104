#include "catalog/model.h"

#include <algorithm>
#include <stdexcept>

#include "core/enums.h"
#include "core/sha256.h"

namespace crossfoot::catalog {

void Field::keep_stock_dates(const Table& rows) {
  stock_dates.clear();
  for (const Row& row : rows) stock_dates.push_back(row.at(0));
  std::ranges::sort(stock_dates, is_less);
}

bool may_date_stocks(const Field& time, std::span<const Field> others) {
  return time.is_date() && time.distinct > 1 && time.distinct <= max_indexed_labels &&
         std::ranges::any_of(others, [&](const Field& other) { return other.is_level && other.entity == time.entity; });
}

void Model::seal() {
  field_positions.clear();
  Sha256 meaning;
  // What is inferred of a hidden table must not show, even as a change of version.
  for (const Entity& e : entities) {
    if (!e.barred) meaning.add(fmt("entity {} {} {} {}\n", e.id, e.key, e.event_time, e.dates_children));
  }
  for (const Field& f : fields) {
    field_positions.emplace(f.id, &f - fields.data());
    if (f.barred) continue;
    meaning.add(fmt("field {} {} {} {} {} {}\n", f.id, name_of(f.type), name_of(f.role), name_of(f.personal),
                    name_of(f.unit), f.currency_field));
  }
  for (const Join& j : joins) meaning.add(fmt("join {} {} {}\n", j.from, j.to, j.sums_up_detours));
  for (const auto& [subject, choice] : settings) meaning.add(fmt("setting {} {}\n", subject, choice));
  if (!declarations.empty()) meaning.add(fmt("declared {} for {}\n", declarations, viewer.name));
  version = meaning.finish();
}

const Entity* Model::find_entity(std::string_view id) const {
  // The first letter spares most of the comparisons.
  const auto found = std::ranges::find_if(
      entities, [&](const Entity& entity) { return !id.empty() && entity.id[0] == id[0] && entity.id == id; });
  return found == entities.end() ? nullptr : &*found;
}

const Field* Model::find_field(std::string_view id) const {
  const auto found = field_positions.find(id);
  return found == field_positions.end() ? nullptr : &fields[found->second];
}

const Metric* Model::find_metric(std::string_view id) const {
  const auto found = std::ranges::find(metrics, id, &Metric::id);
  return found == metrics.end() ? nullptr : &*found;
}

const Join& Model::join(std::string_view id) const {
  const auto found = std::ranges::find(joins, id, &Join::from);
  if (found == joins.end()) throw std::logic_error("an id that is not in the model");
  return *found;
}

const Entity& Model::entity(std::string_view id) const {
  const Entity* found = find_entity(id);
  if (found == nullptr) throw std::logic_error("an id that is not in the model");
  return *found;
}

const Field& Model::field(std::string_view id) const {
  const Field* found = find_field(id);
  if (found == nullptr) throw std::logic_error("an id that is not in the model");
  return *found;
}

std::vector<const Field*> Model::fields_of(std::string_view entity_id) const {
  std::vector<const Field*> own;
  const std::string prefix = std::string(entity_id) + '.';
  for (auto at = field_positions.lower_bound(prefix); at != field_positions.end() && at->first.starts_with(prefix);
       ++at) {
    if (!fields[at->second].hidden) own.push_back(&fields[at->second]);
  }
  std::ranges::sort(own);
  return own;
}

}  // namespace crossfoot::catalog
