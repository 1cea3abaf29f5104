#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/enums.h"
#include "modelfile/model_file.h"
#include "sql/render.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Entity;
using catalog::Field;
using catalog::Model;

// Bare where every YAML reader takes it for the same text. JSON's quoting is YAML's too.
std::string scalar(const std::string& text) {
  static const std::set<std::string> not_text = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"};
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || c == '_' || c == '.'; };
  const bool is_bare =
      !text.empty() && is_lower(text.front()) && std::ranges::all_of(text, is_plain) && !not_text.contains(text);
  return is_bare ? text : json_text(text);
}

std::string column_of(const std::string& id) { return id.substr(id.find('.') + 1); }

// Within an expression, where any name might be a keyword.
std::string in_sql(const Field& field) {
  return sql::quoted_name(field.entity) + "." + sql::quoted_name(column_of(field.id));
}

std::string block(const char* key, const std::string& lines) {
  return lines.empty() ? "" : fmt("    {}:\n{}", key, lines);
}

std::string entity_text(const Model& model, const Entity& entity) {
  std::string text = fmt("  {}:\n", scalar(entity.id));
  if (!entity.key.empty()) text += fmt("    key: {}\n", scalar(column_of(entity.key)));
  if (!entity.event_time.empty()) text += fmt("    time: {}\n", scalar(column_of(entity.event_time)));
  std::string joins;
  for (const catalog::Join& join : model.joins) {
    if (model.field(join.from).entity == entity.id)
      joins += fmt("      {}: {}\n", scalar(column_of(join.from)), scalar(join.to));
  }
  std::string fields;
  for (const Field* field : model.fields_of(entity.id)) {
    const std::string name = scalar(column_of(field->id));
    if (field->personal != catalog::Personal::no) {
      fields += fmt("      {}: {{personal: {}}}\n", name, name_of(field->personal));
    } else if (field->role_is_guess) {
      fields += fmt("      # {}: {{role: {}}}\n", name, name_of(field->role));
    }
  }
  return text + block("joins", joins) + block("fields", fields);
}

// Of the largest table that has one that fits.
const Field* example_field(const Model& model, bool (*fits)(const Field&)) {
  const Field* best = nullptr;
  for (const Field& field : model.fields) {
    if (field.hidden || field.personal != catalog::Personal::no || !fits(field)) continue;
    if (best == nullptr || model.entity(field.entity).rows > model.entity(best->entity).rows) best = &field;
  }
  return best;
}

std::string example_metric(const Model& model) {
  const Field* amount = example_field(model, [](const Field& field) { return field.role == catalog::Role::additive; });
  const std::string& table = model.entities.front().id;
  return fmt("\n# metrics:\n#   {}:\n#     expression: {}\n",
             scalar(amount != nullptr ? "total_" + column_of(amount->id) : table + "_count"),
             amount != nullptr ? fmt("sum({})", in_sql(*amount)) : fmt("count({})", sql::quoted_name(table)));
}

std::string example_role(const Model& model) {
  const Field* kind = example_field(model, [](const Field& field) {
    return field.role == catalog::Role::dimension && field.type == catalog::Type::text;
  });
  // The file is shared more widely than the data, so it holds none of its values.
  const std::string rule = kind == nullptr ? "max_rows: 1000"
                                           : fmt("rows:\n#         {}: ({} = 'a value')", scalar(kind->entity),
                                                 sql::quoted_name(column_of(kind->id)));
  return fmt("\n# policy:\n#   version: \"1\"\n#   roles:\n#     manager:\n#       {}\n", rule);
}

}  // namespace

std::string starter_text(const Model& inferred, std::string_view source) {
  std::string text =
      "# What Crossfoot inferred about this data. Correct it, then run `crossfoot check`.\n"
      "# Whatever is left out is inferred again.\n";
  if (std::ranges::any_of(inferred.fields, &Field::role_is_guess))
    text +=
        "# A role in a comment is a guess. To settle it, take out the # and say additive, non_additive or dimension.\n";
  text += "version: 1\n";
  if (!source.empty()) text += fmt("source: {}\n", scalar(std::string(source)));
  if (!inferred.settings.empty()) text += "settings:\n";
  for (const auto& [subject, choice] : inferred.settings) text += fmt("  {}: {}\n", scalar(subject), scalar(choice));
  text += "entities:\n";
  for (const Entity& entity : inferred.entities) text += entity_text(inferred, entity);
  return inferred.entities.empty() ? text : text + example_metric(inferred) + example_role(inferred);
}

}  // namespace crossfoot::modelfile
