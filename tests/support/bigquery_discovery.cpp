#include "support/bigquery_discovery.h"

#include <algorithm>
#include <charconv>

#include "net/lenient_json.h"
#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

using net::text_at;

const fs::path discovery_file = fs::path(SOURCE_FOLDER) / "../shared/specs/bigquery-v2.discovery.json";

const Json& discovery() {
  static const Json document = Json::parse(read_file(discovery_file));
  return document;
}

template <class Integer>
bool is_whole_number(const std::string& text) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

bool fits_format(const std::string& text, const Json& schema) {
  const std::string format = schema.value("format", "");
  if (schema.contains("enum")) return std::ranges::contains(schema.at("enum"), Json(text));
  if (schema.at("type") == "boolean") return text == "true" || text == "false";
  if (format == "int32") return is_whole_number<std::int32_t>(text);
  if (format == "uint32") return is_whole_number<std::uint32_t>(text);
  if (format == "int64") return is_whole_number<std::int64_t>(text);
  return format != "uint64" || is_whole_number<std::uint64_t>(text);
}

void check_value(const Json& value, const Json& schema, const std::string& place, bool is_sent, Strings& departures) {
  if (is_sent && schema.value("readOnly", false)) return departures.push_back(place + " is for output only");
  if (schema.contains("$ref"))
    return check_value(value, discovery().at("schemas").at(text_at(schema, "/$ref")), place, is_sent, departures);
  const std::string type = schema.at("type");
  if (type == "any") return;
  if (type == "integer" ? !value.is_number_integer() : type != value.type_name())
    return departures.push_back(fmt("{} is not of type {}", place, type));
  if (value.is_array()) {
    for (const Json& item : value) check_value(item, schema.at("items"), place + "[]", is_sent, departures);
  } else if (value.is_object()) {
    for (const auto& [name, member] : value.items()) {
      if (schema.contains("additionalProperties")) {
        check_value(member, schema.at("additionalProperties"), place + "." + name, is_sent, departures);
      } else if (schema.at("properties").contains(name)) {
        check_value(member, schema.at("properties").at(name), place + "." + name, is_sent, departures);
      } else {
        departures.push_back(fmt("{}.{} is unknown", place, name));
      }
    }
  } else if (!fits_format(value.is_string() ? value.get<std::string>() : value.dump(), schema)) {
    departures.push_back(place + " is not in its format");
  }
}

const Json* described_method(const Received& request) {
  const auto fits = [](std::string_view part, std::string_view pattern) {
    return pattern.starts_with('{') && pattern.ends_with('}') ? !part.empty() : part == pattern;
  };
  for (const Json& resource : discovery().at("resources")) {
    for (const Json& method : resource.at("methods")) {
      const std::string pattern = "/" + text_at(discovery(), "/servicePath") + text_at(method, "/flatPath");
      if (method.at("httpMethod") == request.method && std::ranges::equal(request.path(), split(pattern, '/'), fits))
        return &method;
    }
  }
  return nullptr;
}

}  // namespace

bool has_discovery_document() { return fs::exists(discovery_file); }

void read_discovery_document() {
  if (has_discovery_document()) discovery();
}

Strings departures_from_discovery(const Received& request, const Json& reply) {
  const Json* method = described_method(request);
  if (method == nullptr) return {"there is no such method"};
  Strings departures;
  for (const auto& [name, value] : request.form) {
    const Json& parameters = (method->at("parameters").contains(name) ? *method : discovery()).at("parameters");
    if (!parameters.contains(name) || parameters.at(name).at("location") != "query") {
      departures.push_back(fmt("?{} is unknown", name));
    } else if (!fits_format(value, parameters.at(name))) {
      departures.push_back(fmt("?{} is not in its format", name));
    }
  }
  if (method->contains("request")) {
    if (request.header("content-type") != "application/json") departures.emplace_back("the body is not marked as JSON");
    check_value(net::json_or_null(request.body), method->at("request"), "body", true, departures);
  } else if (!request.body.empty()) {
    departures.emplace_back("the method takes no body");
  }
  check_value(reply, method->at("response"), "reply", false, departures);
  return departures;
}

}  // namespace crossfoot::test
