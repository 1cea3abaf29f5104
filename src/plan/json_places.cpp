#include "plan/json_places.h"

#include <map>
#include <nlohmann/json.hpp>

#include "core/text.h"

namespace crossfoot::plan {
namespace {

void compare(const Difference& place, std::vector<Difference>& found) {
  const auto& [pointer, before, after] = place;
  if (before == nullptr || after == nullptr) return found.push_back(place);
  if (before->type() != after->type() || before->is_primitive()) {
    // The library takes the largest unsigned number for -1.
    if (*before != *after || (before->is_number() && before->get<double>() != after->get<double>()))
      found.push_back(place);
    return;
  }
  // Shorter keys first, which puts positions in order.
  std::map<std::pair<std::size_t, std::string>, Difference> children;
  for (const auto& item : before->items()) children[{item.key().size(), item.key()}].before = &item.value();
  for (const auto& item : after->items()) children[{item.key().size(), item.key()}].after = &item.value();
  for (const auto& [key, child] : children)
    compare({pointer_to(pointer, key.second), child.before, child.after}, found);
}

}  // namespace

std::string pointer_to(std::string_view parent, std::string_view key) {
  return std::string(parent) + '/' + replaced(replaced(std::string(key), "~", "~0"), "/", "~1");
}

std::string parent_of(std::string_view pointer) { return std::string(pointer.substr(0, pointer.rfind('/'))); }

std::string last_step(std::string_view pointer) {
  return replaced(replaced(std::string(pointer.substr(pointer.rfind('/') + 1)), "~1", "/"), "~0", "~");
}

bool is_at_or_under(std::string_view pointer, std::string_view ancestor) {
  return pointer.starts_with(ancestor) && (pointer.size() == ancestor.size() || pointer[ancestor.size()] == '/');
}

const Json* find_at(const Json& document, const std::string& pointer) try {
  return &document.at(Json::json_pointer(pointer));
} catch (const Json::exception&) {
  return nullptr;
}

std::vector<Difference> differences(const Json& before, const Json& after) {
  std::vector<Difference> found;
  compare({"", &before, &after}, found);
  return found;
}

}  // namespace crossfoot::plan
