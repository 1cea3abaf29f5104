#include "plan/repair.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "plan/json_places.h"
#include "plan/plan_members.h"
#include "plan/repair_rules.h"

namespace crossfoot::plan {
namespace {

std::unexpected<Error> refuse(const std::string& pointer, std::string_view reason) {
  const std::string message =
      fmt("The repair is refused at {}: {}.", pointer.empty() ? "the top of the plan" : printable(pointer), reason);
  return std::unexpected(Error{.code = ErrorCode::bad_repair, .message = message, .pointer = pointer});
}

// The plan may be malformed, so any text in a node, but for its field and literals, is taken for a reference.
void add_reachable(const Json& conditions, const Json& reference, std::set<std::string>& places) {
  if (reference.is_array()) {
    for (const Json& item : reference) add_reachable(conditions, item, places);
  }
  if (!reference.is_string()) return;
  for (const auto& item : conditions.items()) {
    const Json& node = item.value();
    if (!node.contains("id") || node.at("id") != reference) continue;
    if (!places.insert(pointer_to("/conditions", item.key())).second) continue;
    for (const Json& member : node) add_reachable(conditions, member, places);
  }
}

// Before and after, so that nothing joins the scope either.
std::set<std::string> places_of_scope(const RepairAttempt& attempt) {
  const Json* scope = find_at(attempt.original, "/scope");
  if (scope == nullptr || scope->is_null()) return {};
  std::set<std::string> all{"/scope"};
  for (const Json* plan : {&attempt.original, &attempt.proposal}) {
    const Json* conditions = find_at(*plan, "/conditions");
    std::set<std::string> places;
    if (conditions != nullptr && conditions->is_array() && conditions->size() <= max_listed_nodes)
      add_reachable(*conditions, *scope, places);
    all.merge(places);
  }
  return all;
}

std::string_view promise_at(std::string_view pointer) {
  if (is_at_or_under(pointer, "/limits")) return "a limit may only go down";
  return pointer.contains("/measures") ? "it may change what is measured" : "it may change what was asked";
}

std::string noun_for(const std::string& pointer) {
  const std::string key = last_step(pointer);
  const std::string parent = parent_of(pointer);
  if (all_digits(key) || (key == "id" && last_step(parent) == "field")) return noun_for(parent);
  if (parent == "/limits") return "limit on " + key;
  return key == "via" ? "route" : key == "type" ? "type of a value" : key;
}

std::string in_words(const Difference& change) {
  const auto& [pointer, before, after] = change;
  const std::string noun = noun_for(pointer);
  if (before != nullptr && after != nullptr)
    return fmt("Changed the {} from {} to {}", noun, json_text(*before), json_text(*after));
  const bool is_item = all_digits(last_step(pointer));
  if (after != nullptr && is_item) return fmt("Added {} to the {}", json_text(*after), noun);
  if (after != nullptr) return fmt("Set \"{}\" to {}", noun, json_text(*after));
  return is_item ? fmt("Removed {} from the {}", json_text(*before), noun)
                 : fmt("Removed \"{}\", which was {}", noun, json_text(*before));
}

}  // namespace

Result<Strings> check_repair(const Json& original, const Error& error, const Json& proposal) {
  const RepairAttempt attempt{original, error, proposal};
  const std::vector<Difference> changes = differences(original, proposal);
  if (changes.empty()) return refuse(error.pointer, "it changes nothing");
  const std::set<std::string> scope = places_of_scope(attempt);
  const auto renamed =
      std::ranges::find_if(changes, [&](const Difference& change) { return is_renamed_key(attempt, change); });
  const bool is_renaming = renamed != changes.end();

  for (const Difference& change : changes) {
    if (std::ranges::any_of(scope, [&](const std::string& place) { return is_at_or_under(change.pointer, place); }))
      return refuse(change.pointer, "the scope may not change");
  }
  for (const Difference& change : changes) {
    if (is_at_or_under(change.pointer, error.pointer) || is_forced_shape(attempt, change)) continue;
    if (!is_renaming || &change != &*renamed)
      return refuse(change.pointer, fmt("the error names only {}", printable(error.pointer)));
  }
  if (is_renaming) {
    return Strings{printable(fmt("Renamed \"{}\" to \"{}\" ({}).", last_step(error.pointer),
                                 last_step(renamed->pointer), renamed->pointer))};
  }
  Strings said;
  for (const Difference& change : changes) {
    if (!is_forced_shape(attempt, change) && !keeps_meaning(attempt, change))
      return refuse(change.pointer, promise_at(change.pointer));
    said.push_back(printable(fmt("{} ({}).", in_words(change), change.pointer)));
  }
  return said;
}

}  // namespace crossfoot::plan
