#include "importer/model_text.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "importer/tokens.h"

namespace crossfoot::importer {
namespace {

constexpr std::size_t max_inline_length = 70;
constexpr int first_inline_depth = 3;  // an entity or a metric always has lines of its own

// The emitter quotes what would break the syntax, but not what a reader would take for a number, a date or a flag.
void emit_text(YAML::Emitter& out, const std::string& text) {
  const bool is_numeric = text.find_first_not_of("0123456789abcdefABCDEFxoTZinIN+-_.: ") == std::string::npos &&
                          text.find_first_of("0123456789+-.") == 0;
  if (is_numeric || is_among(lowercase(text), {"true", "false", "yes", "no", "on", "off", "y", "n", "=", "<<"}))
    out << YAML::DoubleQuoted;
  out << text;
}

void emit(YAML::Emitter& out, const Json& node, int depth) {
  if (node.is_string()) return emit_text(out, node.get<std::string>());
  if (node.is_primitive()) return void(out << node.dump());
  const bool is_flat = std::ranges::all_of(node, &Json::is_primitive) && !node.contains("expression") &&
                       !node.contains("description") && !node.contains("filter");
  if (node.empty() || (is_flat && depth >= first_inline_depth && json_text(node).size() <= max_inline_length))
    out << YAML::Flow;
  out << (node.is_array() ? YAML::BeginSeq : YAML::BeginMap);
  for (const auto& [key, value] : node.items()) {
    if (node.is_object()) emit_text(out, key);
    emit(out, value, depth + 1);
  }
  out << (node.is_array() ? YAML::EndSeq : YAML::EndMap);
}

std::string comment(std::string_view heading, const std::vector<Remark>& remarks) {
  std::string text = remarks.empty() ? "" : fmt("\n# {}\n", heading);
  for (const auto& [subject, reason] : remarks) text += fmt("#   {}: {}\n", subject, reason);
  return text;
}

}  // namespace

std::string model_text(const Json& model, const Imported& imported) {
  YAML::Emitter out;
  emit(out, model, 0);
  return fmt("# Imported from: {}. Test it against the data with `crossfoot check`.\n{}\n{}{}", imported.format,
             out.c_str(), comment("Differences", imported.differences), comment("Left out", imported.left_out));
}

}  // namespace crossfoot::importer
