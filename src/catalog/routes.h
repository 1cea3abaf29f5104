// Ways from one entity to another along many-to-one joins, which never multiply a row.
#pragma once

#include <string_view>
#include <vector>

#include "catalog/model.h"

namespace crossfoot::catalog {

// Points into the model. Empty from an entity to itself.
using Route = std::vector<const Join*>;

// Shortest first, without the detours that a direct join sums up. The search is bounded, at more than one route.
std::vector<Route> routes(const Model& model, std::string_view from, std::string_view to);

inline bool reaches(const Model& model, std::string_view from, std::string_view to) {
  return !routes(model, from, to).empty();
}

// All that `from` reaches, itself included, some more than once.
std::vector<std::string_view> reached_from(const Model& model, std::string_view from);

// The entities that reach `owner` and all of `others`, without those that do so only through another such.
Strings nearest_children(const Model& model, Strings others, const std::string& owner);

// When the rows of an entity happened: its own event time, else the one that it inherits. Null if none is evident.
const Field* event_time(const Model& model, std::string_view entity);

}  // namespace crossfoot::catalog
