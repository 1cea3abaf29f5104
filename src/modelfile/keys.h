// The keys of a model file and the shapes of their values, written once. The reader checks against them, and the
// JSON Schema is made from them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/calendar.h"
#include "modelfile/document.h"

namespace crossfoot::modelfile {

struct Key;

struct Shape {
  enum class Kind {
    text,
    remark,  // text that carries no meaning: a description or a path
    expression,
    flag,
    number,  // whole, from `least` to `most`
    choice,  // of `words`
    length,
    time_unit,
    list,    // of `inner`, or a single one
    map,     // from names to `inner`
    record,  // of `keys`, with at most one of `words`
  };

  Kind kind;
  std::vector<Shape> inner;
  std::vector<Key> keys;
  Strings words;
  std::int64_t least = 0;  // of a list, its items; of a record, its `words`
  std::int64_t most = 0;
  bool has_short_form = false;  // a record that may be written as one text
};

struct Key {
  std::string name;
  Shape shape;
  std::string description;
  bool is_required = false;
  std::string needs;  // another key beside it
};

const Shape& file_shape();

// "day", "fiscal quarter".
Strings time_unit_words();
std::optional<catalog::TimeUnit> time_unit_named(std::string_view text);
std::optional<catalog::Length> length_named(std::string_view text);

// Every way in which the document departs from `file_shape`. What reads a document that passes may trust its shape.
void check_keys(const Node& root, std::vector<Mistake>& mistakes);

}  // namespace crossfoot::modelfile
