#include "catalog/routes.h"

#include <algorithm>

namespace crossfoot::catalog {
namespace {

constexpr std::size_t max_route_length = 6;
constexpr std::size_t max_routes = 16;

std::string_view entity_of(std::string_view field_id) { return field_id.substr(0, field_id.find('.')); }

bool is_in(std::string_view field_id, std::string_view entity) {
  return field_id.size() > entity.size() && field_id[entity.size()] == '.' && field_id.starts_with(entity);
}

// Whether `route`, followed by `next`, would revisit an entity or go round a join that sums up the way round.
bool is_needless(const Model& model, const Route& route, const Join& next) {
  const std::string_view arrival = entity_of(next.to);
  return entity_of(next.from) == arrival || std::ranges::any_of(route, [&](const Join* step) {
           const std::string_view passed = entity_of(step->from);
           return passed == arrival || std::ranges::any_of(model.joins, [&](const Join& direct) {
                    return direct.sums_up_detours && is_in(direct.from, passed) && is_in(direct.to, arrival);
                  });
         });
}

void extend(const Model& model, Route& route, std::string_view at, std::string_view to, std::vector<Route>& found) {
  if (at == to) return found.push_back(route);
  if (route.size() == max_route_length) return;
  for (const Join& join : model.joins) {
    if (!is_in(join.from, at) || is_needless(model, route, join)) continue;
    route.push_back(&join);
    extend(model, route, entity_of(join.to), to, found);
    route.pop_back();
    if (found.size() == max_routes) return;
  }
}

void wander(const Model& model, Route& route, std::string_view at, std::vector<std::string_view>& reached) {
  reached.push_back(at);
  if (route.size() == max_route_length) return;
  for (const Join& join : model.joins) {
    if (!is_in(join.from, at) || is_needless(model, route, join)) continue;
    route.push_back(&join);
    wander(model, route, entity_of(join.to), reached);
    route.pop_back();
  }
}

}  // namespace

std::vector<Route> routes(const Model& model, std::string_view from, std::string_view to) {
  std::vector<Route> found;
  Route route;
  extend(model, route, from, to, found);
  if (found.size() > 1) std::ranges::stable_sort(found, {}, &Route::size);
  return found;
}

std::vector<std::string_view> reached_from(const Model& model, std::string_view from) {
  std::vector<std::string_view> reached;
  Route route;
  wander(model, route, from, reached);
  return reached;
}

Strings nearest_children(const Model& model, Strings others, const std::string& owner) {
  others.push_back(owner);
  // Going down from the owner once is cheaper than going up from every entity.
  std::vector<std::string_view> below{owner};
  for (std::size_t at = 0; at < below.size(); ++at) {
    for (const Join& join : model.joins) {
      if (is_in(join.to, below[at]) && !std::ranges::contains(below, entity_of(join.from)))
        below.push_back(entity_of(join.from));
    }
  }
  Strings children;
  for (const Entity& child : model.entities) {
    if (std::ranges::contains(below, child.id) &&
        std::ranges::all_of(others, [&](const std::string& other) { return reaches(model, child.id, other); }))
      children.push_back(child.id);
  }
  const Strings all = children;
  std::erase_if(children, [&](const std::string& child) {
    return std::ranges::any_of(
        all, [&](const std::string& other) { return other != child && reaches(model, child, other); });
  });
  return children;
}

const Field* event_time(const Model& model, std::string_view entity) {
  if (const Field* own = model.find_field(model.entity(entity).event_time)) return own;
  if (std::ranges::any_of(model.fields_of(entity), &Field::is_date)) return nullptr;
  const Field* inherited = nullptr;
  std::size_t nearest = max_route_length + 1;
  const auto reached = reached_from(model, entity);
  for (const Entity& parent : model.entities) {
    if (!parent.dates_children || !std::ranges::contains(reached, parent.id)) continue;
    const auto ways = routes(model, entity, parent.id);
    if (ways.empty() || ways.front().size() > nearest) continue;
    inherited = ways.front().size() < nearest && ways.size() == 1 ? model.find_field(parent.event_time) : nullptr;
    nearest = ways.front().size();
  }
  return inherited;
}

}  // namespace crossfoot::catalog
