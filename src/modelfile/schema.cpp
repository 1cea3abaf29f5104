#include <nlohmann/json.hpp>
#include <utility>

#include "modelfile/keys.h"
#include "modelfile/model_file.h"

namespace crossfoot::modelfile {
namespace {

using Kind = Shape::Kind;

Json schema_of(const Shape& shape);

Json any_of(const Json& one, const Json& other) { return {{"anyOf", Json::array({one, other})}}; }

// A key with nothing under it is an empty map, unless something has to be there.
Json object(bool may_be_empty) { return {{"type", may_be_empty ? Json::array({"object", "null"}) : Json("object")}}; }

Json record_schema(const Shape& shape) {
  Json schema = object(true);
  for (const Key& key : shape.keys) {
    Json& property = schema["properties"][key.name] = {{"description", key.description}};
    property.update(schema_of(key.shape));
    if (key.is_required) schema["required"].push_back(key.name);
    if (!key.needs.empty()) schema["dependentRequired"][key.name].push_back(key.needs);
  }
  schema["additionalProperties"] = false;
  if (schema.contains("required") || shape.least > 0) schema.update(object(false));
  for (const std::string& rival : shape.words) {
    if (shape.least > 0)
      schema["oneOf"].push_back({{"properties", {{rival, true}}}, {"required", Json::array({rival})}});
    for (const std::string& other : shape.words) {
      if (shape.least == 0 && other != rival) schema["dependentSchemas"][rival]["properties"][other] = false;
    }
  }
  return shape.has_short_form ? any_of(schema_of({Kind::text}), schema) : schema;
}

Json schema_of(const Shape& shape) {
  // YAML reads a bare 2026 or true as something other than text, and Crossfoot takes it as written.
  const auto scalar = [](const Json& text) {
    return Json{{"anyOf", Json::array({text, {{"type", "number"}}, {{"type", "boolean"}}})}};
  };
  switch (shape.kind) {
    case Kind::text:
    case Kind::expression: return scalar({{"type", "string"}, {"pattern", "\\S"}});
    case Kind::remark: return scalar({{"type", "string"}});
    case Kind::flag: return {{"type", "boolean"}};
    case Kind::number: return {{"type", "integer"}, {"minimum", shape.least}, {"maximum", shape.most}};
    case Kind::choice: return {{"enum", shape.words}};
    case Kind::time_unit: return {{"enum", time_unit_words()}};
    case Kind::length:
      return {{"type", "string"}, {"pattern", fmt("^[1-9][0-9]* ({})s?$", join(time_unit_words(), "|"))}};
    case Kind::list: {
      const Json item = schema_of(shape.inner.front());
      return any_of({{"type", "array"}, {"items", item}, {"minItems", shape.least}}, item);
    }
    case Kind::map: {
      Json schema = object(true);
      schema["additionalProperties"] = schema_of(shape.inner.front());
      return schema;
    }
    case Kind::record: return record_schema(shape);
  }
  std::unreachable();
}

}  // namespace

Json model_schema() {
  Json schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "Crossfoot model file"}};
  schema.update(schema_of(file_shape()));
  return schema;
}

}  // namespace crossfoot::modelfile
