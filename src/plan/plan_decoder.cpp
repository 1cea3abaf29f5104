#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/enums.h"
#include "core/text.h"
#include "plan/plan_json.h"
#include "plan/plan_members.h"

namespace crossfoot::plan {
namespace {

// Nodes are used once each, so this bounds the depth of the decoder's recursion too.
constexpr std::size_t max_listed_nodes = 200;

// A place in the JSON.
struct Spot {
  const Json* json;
  std::string pointer;

  [[nodiscard]] Spot item(std::size_t index) const { return {&(*json)[index], fmt("{}/{}", pointer, index)}; }
  // Unwinds to from_json, which turns it into a value.
  [[noreturn]] void reject(const std::string& problem, Strings allowed = {}) const {
    throw Error{ErrorCode::malformed_plan, fmt("{} {}", pointer.empty() ? "The plan" : pointer, problem), pointer,
                std::move(allowed)};
  }
  void expect(bool holds, std::string_view what) const {
    if (!holds) reject(fmt("must be {}.", what));
  }
};

// The listed nodes that have not been used yet, by list and id.
using Unused = std::map<std::pair<std::string, std::string>, Spot>;

class Decoder {
 public:
  Decoder(Unused& unused, Spot spot) : unused_(unused), spot_(std::move(spot)) {
    spot_.expect(spot_.json->is_object(), "an object");
  }

  Spot take(const char* key) {
    if (!spot_.json->contains(key)) spot_.reject(fmt("lacks \"{}\".", key));
    known_.emplace_back(key);
    return {&spot_.json->at(key), fmt("{}/{}", spot_.pointer, key)};
  }
  void operator()(const char* key, auto& member) { decode(take(key), member); }
  void optional(const char* key, auto& member) {
    if (spot_.json->contains(key)) return (*this)(key, member);
    known_.emplace_back(key);
  }
  template <class... Kinds>
  void variant(std::variant<Kinds...>& alternatives) {
    const std::size_t wanted = position_in(kind_names(alternatives), take("kind"));
    std::size_t position = 0;
    ((position++ == wanted ? members(*this, alternatives.template emplace<Kinds>()) : void()), ...);
  }
  void finish() const {
    for (const auto& item : spot_.json->items()) {
      if (!std::ranges::contains(known_, item.key())) spot_.reject(fmt("has no key \"{}\".", item.key()), known_);
    }
  }

 private:
  static std::size_t position_in(std::span<const std::string_view> names, const Spot& spot) {
    const auto found = std::ranges::find(names, text_at(spot));
    if (found == names.end()) spot.reject("is not one of the allowed words.", {names.begin(), names.end()});
    return static_cast<std::size_t>(found - names.begin());
  }
  static std::string text_at(const Spot& spot) {
    spot.expect(spot.json->is_string(), "a string");
    return spot.json->get<std::string>();
  }

  static void decode(const Spot& spot, std::string& text) { text = text_at(spot); }
  static void decode(const Spot& spot, bool& flag) {
    spot.expect(spot.json->is_boolean(), "true or false");
    flag = spot.json->get<bool>();
  }
  static void decode(const Spot& spot, std::int64_t& number) {
    spot.expect(spot.json->is_number_integer() && *spot.json >= 0 && *spot.json <= INT32_MAX,
                "a whole number from 0 to 2147483647");
    number = spot.json->get<std::int64_t>();
  }
  static void decode(const Spot& spot, Date& date) {
    const auto parsed = Date::parse_iso(text_at(spot));
    spot.expect(parsed.has_value(), "a date such as 2025-03-31");
    date = *parsed;
  }
  void decode(const Spot& spot, Value& value) {
    constexpr auto types = std::to_array<std::string_view>({"text", "number", "boolean"});
    Decoder literal(unused_, spot);
    const std::string_view type = types.at(position_in(types, literal.take("type")));
    const Spot written = literal.take("value");
    literal.finish();
    if (type == "text") value = text_at(written);
    if (type == "boolean") value = position_in(std::to_array<std::string_view>({"false", "true"}), written) == 1;
    if (type == "number") {
      const auto number = Decimal::parse(text_at(written));
      written.expect(number.has_value(), "a plain number such as \"-12.5\"");
      value = *number;
    }
  }
  template <class T>
  void decode(const Spot& spot, std::optional<T>& present) {
    decode(spot, present.emplace());
  }
  template <class T>
  void decode(const Spot& spot, Box<T>& child) {
    T node;
    decode(spot, node);
    child = std::move(node);
  }
  template <class T>
  void decode(const Spot& spot, std::vector<T>& items) {
    spot.expect(spot.json->is_array(), "an array");
    for (std::size_t i = 0; i < spot.json->size(); ++i) decode(spot.item(i), items.emplace_back());
  }
  template <class T>
  void decode(const Spot& spot, T& node) {
    if constexpr (std::is_enum_v<T>) {
      node = static_cast<T>(position_in(enum_names(node), spot));
    } else if constexpr (Listed<T>) {
      const auto listed = unused_.extract({list_name(node), text_at(spot)});
      spot.expect(!listed.empty(), fmt("the id of one of the {} that nothing else refers to", list_name(node)));
      Decoder object(unused_, listed.mapped());
      object.take("id");
      members(object, node);
      object.finish();
    } else {
      Decoder object(unused_, spot);
      members(object, node);
      object.finish();
    }
  }

  Unused& unused_;
  Spot spot_;
  Strings known_;
};

void index_list(Decoder& root, const char* name, Unused& unused) {
  const Spot list = root.take(name);
  list.expect(list.json->is_array() && list.json->size() <= max_listed_nodes,
              fmt("an array of at most {} nodes", max_listed_nodes));
  for (std::size_t i = 0; i < list.json->size(); ++i) {
    std::string id;
    Decoder(unused, list.item(i))("id", id);
    if (!unused.emplace(std::pair(name, id), list.item(i)).second) list.item(i).reject("repeats an id.");
  }
}

}  // namespace

Result<Plan> from_json(const Json& json) try {
  Unused unused;
  Decoder root(unused, {&json, ""});
  const Spot version = root.take("version");
  version.expect(*version.json == format_version, std::to_string(format_version));
  index_list(root, "measures", unused);
  index_list(root, "conditions", unused);
  Plan plan;
  members(root, plan);
  root.finish();
  if (!unused.empty()) unused.begin()->second.reject("is never used.");
  return plan;
} catch (Error& error) {
  return std::unexpected(std::move(error));
}

}  // namespace crossfoot::plan
