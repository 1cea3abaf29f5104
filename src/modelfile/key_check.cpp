#include <algorithm>

#include "modelfile/keys.h"

namespace crossfoot::modelfile {
namespace {

using Kind = Shape::Kind;

class Checker {
 public:
  Checker(const Node& root, std::vector<Mistake>& mistakes)
      : has_fiscal_year_(root["calendar"]["fiscal"]), mistakes_(mistakes) {}

  void check(const Node& node, const Shape& shape, const std::string& name) {
    if (mistakes_.size() >= max_mistakes) return;
    if (auto checked = check_value(node, shape, name); !checked) mistakes_.push_back(std::move(checked).error());
  }

 private:
  Checked<> check_value(const Node& node, const Shape& shape, const std::string& name) {
    const bool is_scalar = node.kind == Node::Kind::scalar;
    if (shape.kind == Kind::list) {
      if (std::ssize(node.items()) < shape.least) return refuse(node, fmt("{} cannot be an empty list.", name));
      for (const Node* item : node.items()) check(*item, shape.inner.front(), name);
    } else if (shape.kind == Kind::map || (shape.kind == Kind::record && !(is_scalar && shape.has_short_form))) {
      if (is_scalar || node.kind == Node::Kind::list) {
        return refuse(node, fmt("{} must be a map of keys.", name),
                      shape.keys.empty() ? "" : fmt("It takes {}.", listed(names_of(shape))));
      }
      if (shape.kind == Kind::record) return check_record(node, shape, name);
      for (const Node& child : node.children) check(child, shape.inner.front(), cited(child.key));
    } else if (node.kind == Node::Kind::null || (is_scalar && shape.kind != Kind::remark && trim(node.text).empty())) {
      return refuse(node, fmt("{} has no value.", name));
    } else if (!is_scalar) {
      return refuse(node, fmt("{} must be a single value.", name), "Put text that starts with [ or { in quotes.");
    } else {
      return check_scalar(node, shape, name);
    }
    return {};
  }

  [[nodiscard]] Checked<> check_scalar(const Node& node, const Shape& shape, const std::string& name) const {
    const std::string& text = node.text;
    const auto wrong = [&](std::string hint) {
      return refuse(node, fmt("{} cannot be {}.", name, cited(text)), std::move(hint));
    };
    if (shape.kind == Kind::flag && (node.is_quoted || (text != "true" && text != "false")))
      return wrong("Use true or false.");
    if (shape.kind == Kind::number) {
      const std::int64_t number = !node.is_quoted && all_digits(text) && text.size() < 10 ? std::stoll(text) : -1;
      if (number < shape.least || number > shape.most) {
        return wrong(shape.least == shape.most ? fmt("Use {}.", shape.least)
                                               : fmt("Use a whole number from {} to {}.", shape.least, shape.most));
      }
    }
    if (shape.kind == Kind::choice && !std::ranges::contains(shape.words, text))
      return wrong(hint_among(text, shape.words));
    if (shape.kind == Kind::time_unit && !time_unit_named(text)) return wrong(hint_among(text, time_unit_words()));
    if (shape.kind == Kind::length && !length_named(text))
      return wrong("Write days, weeks, months, quarters or years, up to a century: 7 days, 1 fiscal quarter.");
    if ((shape.kind == Kind::time_unit || shape.kind == Kind::length) && text.contains("fiscal") && !has_fiscal_year_)
      return refuse(node, "There is no fiscal year.", "Add \"fiscal\" to \"calendar\".");
    return {};
  }

  Checked<> check_record(const Node& node, const Shape& shape, const std::string& name) {
    bool has_stranger = false;
    for (const Node& child : node.children) {
      const auto key = std::ranges::find(shape.keys, child.key, &Key::name);
      has_stranger |= key == shape.keys.end();
      if (key != shape.keys.end()) {
        check(child, key->shape, cited(child.key));
      } else if (mistakes_.size() < max_mistakes) {
        // In braces, a comma ends the value, and the rest of an expression is read as a key.
        const bool is_rest = child.kind == Node::Kind::null && child.key.contains(')');
        mistakes_.push_back(child.mistake(fmt("{} is not a key of {}.", cited(child.key), name),
                                          is_rest ? "Inside braces, put text that holds a comma in quotes."
                                                  : hint_among(child.key, names_of(shape))));
      }
    }
    // An unknown key may be the missing one, misspelt.
    if (has_stranger) return {};
    for (const Key& key : shape.keys) {
      const auto missing = std::ranges::find(shape.keys, node[key.name] ? key.needs : key.name, &Key::name);
      if (missing == shape.keys.end() || node[missing->name] || (!node[key.name] && !key.is_required)) continue;
      const Node& at = node[key.name] ? node[key.name] : node;
      mistakes_.push_back(at.mistake(
          fmt("{} needs {}.", node[key.name] ? cited(key.name) : name, cited(missing->name)),
          missing->shape.kind == Kind::choice ? hint_among("", missing->shape.words) : missing->description));
    }
    const auto given = std::ranges::count_if(shape.words, [&](const std::string& key) { return bool(node[key]); });
    if (given < shape.least) return refuse(node, fmt("{} needs one of {}.", name, listed(shape.words)));
    if (given > 1) return refuse(node, fmt("{} can have only one of {}.", name, listed(shape.words)));
    return {};
  }

  static Strings names_of(const Shape& record) {
    Strings names;
    for (const Key& key : record.keys) names.push_back(key.name);
    return names;
  }

  bool has_fiscal_year_;
  std::vector<Mistake>& mistakes_;
};

}  // namespace

void check_keys(const Node& root, std::vector<Mistake>& mistakes) {
  Checker(root, mistakes).check(root, file_shape(), "a model file");
}

}  // namespace crossfoot::modelfile
