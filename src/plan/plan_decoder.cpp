// Two passes. The first checks the form of the whole document, as the schema does, and only notes the references;
// the second follows them.
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "core/text.h"
#include "plan/json_places.h"
#include "plan/plan_json.h"
#include "plan/plan_members.h"

namespace crossfoot::plan {
namespace {

using Words = std::span<const std::string_view>;

// A place in the JSON.
struct Spot {
  const Json* json;  // null for an absent key
  std::string pointer;

  [[nodiscard]] Spot item(std::size_t index) const { return {&(*json)[index], pointer + '/' + std::to_string(index)}; }
  [[nodiscard]] Spot member(const std::string& key) const {
    const auto found = json->find(key);
    return {found == json->end() ? nullptr : &*found, pointer_to(pointer, key)};
  }
  [[nodiscard]] Error fault(std::string_view problem, Strings allowed = {},
                            ErrorCode code = ErrorCode::malformed_plan) const {
    return {code, fmt("{} {}.", pointer.empty() ? "The plan" : printable(pointer), problem), "", std::move(allowed),
            pointer};
  }
  // Errors unwind to the entry points, which turn them into values.
  void expect(bool holds, std::string_view what) const {
    if (!holds) throw fault(fmt("must be {}", what));
  }
  [[nodiscard]] const std::string& text() const {
    expect(json->is_string(), "a string");
    return json->get_ref<const std::string&>();
  }
  [[nodiscard]] std::size_t position_in(Words words) const {
    const auto found = json->is_string() ? std::ranges::find(words, text()) : words.end();
    if (found == words.end()) throw fault("is not one of the allowed words", {words.begin(), words.end()});
    return static_cast<std::size_t>(found - words.begin());
  }
};

using NodeName = std::pair<std::string, std::string>;  // its list and its id

struct Links {
  std::vector<std::pair<NodeName, Spot>> nodes;
  std::map<std::string, NodeName> references;  // by pointer
  bool following = false;
  std::set<NodeName> used;

  [[nodiscard]] const Spot* find(const NodeName& name) const {
    const auto found = std::ranges::find_if(nodes, [&](const auto& node) { return node.first == name; });
    return found == nodes.end() ? nullptr : &found->second;
  }
  [[nodiscard]] bool is_referred_to(const NodeName& name) const {
    return std::ranges::any_of(references, [&](const auto& reference) { return reference.second == name; });
  }

  const Spot& follow(const Spot& reference, const NodeName& name) {
    const Spot* node = find(name);
    if (node != nullptr && used.insert(name).second) return *node;
    Strings spare;
    for (const auto& [other, spot] : nodes) {
      if (other.first == name.first && !is_referred_to(other)) spare.push_back(other.second);
    }
    throw reference.fault(node == nullptr ? "is the id of none of the " + name.first : "refers to a node already used",
                          spare, ErrorCode::broken_link);
  }
  void check_unique() const {
    for (const auto& [name, spot] : nodes) {
      if (find(name) == &spot) continue;
      std::set<std::string> wanted;
      for (const auto& [pointer, other] : references) {
        if (other.first == name.first && find(other) == nullptr) wanted.insert(other.second);
      }
      throw spot.member("id").fault("repeats an id", {wanted.begin(), wanted.end()}, ErrorCode::broken_link);
    }
  }
  // The top of a loose tree is named before its parts, and before a ring of nodes that use each other.
  void check_all_used() const {
    for (const bool in_ring : {false, true}) {
      for (const auto& [name, spot] : nodes) {
        if (!used.contains(name) && is_referred_to(name) == in_ring)
          throw spot.fault("is never used", {}, ErrorCode::broken_link);
      }
    }
  }
};

struct KeyList {
  Strings keys;

  void add(const char* key) {
    if (!std::ranges::contains(keys, key)) keys.emplace_back(key);
  }
  void operator()(const char* key, auto& /*member*/) { add(key); }
  void optional(const char* key, auto& /*member*/) { add(key); }
};

// Reads one object.
class Decoder {
 public:
  Decoder(Links& links, Spot spot) : links_(links), spot_(std::move(spot)) {
    spot_.expect(spot_.json->is_object(), "an object");
  }

  std::optional<Spot> take(const char* key, Words allowed = {}) {
    known_.add(key);
    Spot spot = spot_.member(key);
    if (spot.json != nullptr) return spot;
    if (!missing_) missing_ = spot.fault("is missing", {allowed.begin(), allowed.end()});
    return std::nullopt;
  }
  template <class T>
  void operator()(const char* key, T& member) {
    if constexpr (std::is_enum_v<T>) {
      const auto words = enum_names(member);
      if (const auto spot = take(key, words)) member = static_cast<T>(spot->position_in(words));
    } else {
      if (const auto spot = take(key)) decode(*spot, member);
    }
  }
  void optional(const char* key, auto& member) {
    known_.add(key);
    if (spot_.json->contains(key)) (*this)(key, member);
  }
  template <class... Kinds>
  void variant(std::variant<Kinds...>& alternatives) {
    const auto kinds = kind_names(alternatives);
    const auto kind = take("kind", kinds);
    if (!kind) return (members(known_, alternatives.template emplace<Kinds>()), ...);
    const std::size_t wanted = kind->position_in(kinds);
    std::size_t position = 0;
    ((position++ == wanted ? members(*this, alternatives.template emplace<Kinds>()) : void()), ...);
  }
  // An unknown key is reported before a missing one, which it may be a misspelling of.
  void read(auto& node) {
    members(*this, node);
    for (const auto& item : spot_.json->items()) {
      if (!std::ranges::contains(known_.keys, item.key()))
        throw spot_.member(item.key()).fault("is not one of the allowed keys", known_.keys);
    }
    if (missing_) throw Error(*missing_);
  }
  // Gives its id.
  std::string read_listed(Listed auto& node) {
    std::string id;
    (*this)("id", id);
    read(node);
    return id;
  }

 private:
  static void decode(const Spot& spot, std::string& text) { text = spot.text(); }
  static void decode(const Spot& spot, bool& flag) {
    spot.expect(spot.json->is_boolean(), "true or false");
    flag = spot.json->get<bool>();
  }
  // To JSON Schema, 1.0 is an integer.
  static void decode(const Spot& spot, std::int64_t& number) {
    const double written = spot.json->is_number() ? spot.json->get<double>() : -1;
    if (!(written >= 0 && written <= max_whole_number && written == std::floor(written)))
      throw spot.fault(fmt("must be a whole number from 0 to {}", max_whole_number));
    number = static_cast<std::int64_t>(written);
  }
  static void decode(const Spot& spot, Date& date) {
    const auto parsed = Date::parse_iso(spot.text());
    spot.expect(parsed.has_value(), "a date such as 2025-03-31");
    date = *parsed;
  }
  void decode(const Spot& spot, Value& value) {
    WrittenLiteral literal;
    decode(spot, literal);
    const Spot written = spot.member("value");
    switch (literal.type) {
      case WrittenLiteral::Type::text: value = literal.value; break;
      case WrittenLiteral::Type::boolean: value = written.position_in(boolean_words) == 1; break;
      case WrittenLiteral::Type::number:
        const auto number = Decimal::parse(literal.value);
        if (!number)
          throw written.fault(
              fmt("must be a plain number such as \"-12.5\", of at most {} digits", max_decimal_digits));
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
      node = static_cast<T>(spot.position_in(enum_names(node)));
    } else if constexpr (Listed<T>) {
      const NodeName name(list_name(node), spot.text());
      links_.references.emplace(spot.pointer, name);
      if (links_.following) Decoder(links_, links_.follow(spot, name)).read_listed(node);
    } else {
      Decoder(links_, spot).read(node);
    }
  }

  Links& links_;
  Spot spot_;
  KeyList known_;
  std::optional<Error> missing_;
};

Plan read_root(const Json& json, Links& links) {
  Decoder root(links, {&json, ""});
  const std::string current = std::to_string(format_version);
  const auto version = root.take("version", std::to_array<std::string_view>({current}));
  if (version && *version->json != format_version) throw version->fault("must be " + current, {current});
  root.take(list_name(Measure{}));
  root.take(list_name(Condition{}));
  Plan plan;
  root.read(plan);
  return plan;
}

template <Listed Node>
void check_list(const Spot& root, Links& links) {
  const Spot list = root.member(list_name(Node{}));
  list.expect(list.json->is_array() && list.json->size() <= max_listed_nodes,
              fmt("an array of at most {} nodes", max_listed_nodes));
  for (std::size_t i = 0; i < list.json->size(); ++i) {
    Node node;
    const std::string id = Decoder(links, list.item(i)).read_listed(node);
    links.nodes.emplace_back(NodeName(list_name(node), id), list.item(i));
  }
}

Links check_form(const Json& json) {
  Links links;
  read_root(json, links);
  check_list<Measure>({&json, ""}, links);
  check_list<Condition>({&json, ""}, links);
  return links;
}

}  // namespace

Result<Plan> from_json(const Json& json) try {
  Links links = check_form(json);
  links.check_unique();
  links.following = true;
  Plan plan = read_root(json, links);
  links.check_all_used();
  return plan;
} catch (Error& error) {
  return std::unexpected(std::move(error));
}

std::string locate(const Json& plan_json, std::string_view path) try {
  const Links links = check_form(plan_json);
  std::string pointer;
  for (const std::string_view step : split(path.substr(path.empty() ? 0 : 1), '/')) {
    pointer.append("/").append(step);
    if (find_at(plan_json, pointer) == nullptr) break;
    const auto reference = links.references.find(pointer);
    if (reference == links.references.end()) continue;
    if (const Spot* node = links.find(reference->second)) pointer = node->pointer;
  }
  return pointer;
} catch (const Error&) {
  return std::string(path);  // there is no tree for the path to be in
}

}  // namespace crossfoot::plan
