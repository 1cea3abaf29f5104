#include <nlohmann/json.hpp>

#include "core/enums.h"
#include "core/text.h"
#include "plan/plan_json.h"
#include "plan/plan_members.h"

namespace crossfoot::plan {
namespace {

class Encoder {
 public:
  Encoder(Json& lists, Json object) : lists_(lists), object_(std::move(object)) {}

  template <class T>
  void operator()(const char* key, const T& member) {
    object_[key] = encode(member);
  }
  template <class T>
  void optional(const char* key, const T& member) {
    if (member != T{}) (*this)(key, member);
  }
  void variant(const auto& alternatives) {
    object_["kind"] = kind_names(alternatives).at(alternatives.index());
    std::visit([this](const auto& node) { members(*this, node); }, alternatives);
  }
  Json object_of(const auto& node) && {
    members(*this, node);
    return std::move(object_);
  }

 private:
  static Json encode(bool flag) { return flag; }
  static Json encode(std::int64_t number) { return number; }
  static Json encode(const std::string& text) { return text; }
  static Json encode(Date date) { return date.iso(); }
  Json encode(const Value& value) {
    using enum WrittenLiteral::Type;
    const auto type = as_double(value) ? number : std::holds_alternative<bool>(value) ? boolean : text;
    return encode(WrittenLiteral{type, to_text(value)});
  }
  template <class T>
  Json encode(const std::optional<T>& present) {
    return encode(*present);
  }
  template <class T>
  Json encode(const Box<T>& child) {
    return encode(*child);
  }
  template <class T>
  Json encode(const std::vector<T>& items) {
    Json array = Json::array();
    for (const T& item : items) array.push_back(encode(item));
    return array;
  }
  template <class T>
  Json encode(const T& node) {
    if constexpr (std::is_enum_v<T>) {
      return name_of(node);
    } else if constexpr (Listed<T>) {
      Json object = Encoder(lists_, {{"id", ""}}).object_of(node);
      Json& list = lists_[list_name(node)];
      object["id"] = fmt("{}{}", list_name(node)[0], list.size() + 1);
      list.push_back(std::move(object));
      return list.back()["id"];
    } else {
      return Encoder(lists_, Json::object()).object_of(node);
    }
  }

  Json& lists_;
  Json object_;
};

Json flattened(const auto& root) {
  Json lists = {{"measures", Json::array()}, {"conditions", Json::array()}};
  Json json = Encoder(lists, {{"version", format_version}}).object_of(root);
  json.update(lists);
  return json;
}

}  // namespace

Json to_json(const Plan& plan) { return flattened(plan); }

std::string canonical_text(const Condition& condition) { return json_text(flattened(condition)); }

}  // namespace crossfoot::plan
