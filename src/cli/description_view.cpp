#include <nlohmann/json.hpp>

#include "cli/terminal.h"
#include "cli/views.h"

namespace crossfoot::cli {
namespace {

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : json_text(value); }

std::string role_of(const Json& column, const Json& table) {
  std::string role = replaced(replaced(text_of(column["role"]), "non_", "non-"), "_", " ");
  if (role.ends_with("additive")) role = column["role_is_guess"] ? "measure (asks how)" : role + " measure";
  if (column.contains("derived")) role += ", derived";
  if (column["id"] == table["key"]) role += ", key";
  if (column["id"] == table["event_time"]) role += ", default";
  return column["personal"] ? role + ", personal" : role;
}

std::string values_of(const Json& column) {
  constexpr std::size_t room = 44;
  const auto distinct = column["distinct"].get<std::int64_t>();
  Strings values;
  for (const Json& value : column.value("values", Json::array())) {
    if (join(values, ", ").size() + text_of(value).size() > room) break;
    values.push_back(text_of(value));
  }
  std::string text = column.contains("min")
                         ? fmt("{} to {}", text_of(column["min"]).substr(0, column["type"] == "timestamp" ? 10 : room),
                               text_of(column["max"]).substr(0, column["type"] == "timestamp" ? 10 : room))
                     : std::ssize(values) == distinct
                         ? join(values, ", ")
                         : counted(distinct, "value") + (values.empty() ? "" : ": " + join(values, ", ") + ", ...");
  if (column["missing"] > 0)
    text += fmt("{}{} missing", text.empty() ? "" : "; ", with_thousands(text_of(column["missing"])));
  return text;
}

std::string choice_of(const Json& choice) {
  Strings ways;
  for (const Json& option : choice["options"]) {
    const auto setting = option["settings"].begin();
    ways.push_back(fmt("--set {}={} for {}", setting.key(), text_of(setting.value()), text_of(option["label"])));
  }
  return ways.empty() ? text_of(choice["question"])
                      : fmt("{} Pass {}.", text_of(choice["question"]), join(ways, ", or "));
}

std::string table_of(const Json& table) {
  std::vector<Strings> rows{{"column", "role", "type", "values"}};
  auto changes = table["changes"].get<Strings>();
  Strings open;
  if (table.contains("open")) open.push_back(choice_of(table["open"]));
  for (const Json& column : table["columns"]) {
    const std::string unit = column.value("currency", column.value("unit", ""));
    rows.push_back({text_of(column["name"]), role_of(column, table),
                    text_of(column["type"]) + (unit.empty() ? "" : " (" + unit + ")"), values_of(column)});
    if (column.contains("open")) open.push_back(choice_of(column["open"]));
    if (!column.contains("misfits")) continue;
    Strings first;
    for (const Json& misfit : column["misfits"]["first"])
      first.push_back(fmt("\"{}\" at {}", text_of(misfit["text"]), text_of(misfit["place"])));
    changes.push_back(fmt("{}: {} that could not be read, taken as missing ({}).", text_of(column["heading"]),
                          counted(column["misfits"]["count"], "cell"), join(first, ", ")));
  }
  return fmt("{}  {}\n{}{}{}", bold(printable(text_of(table["id"]))), counted(table["rows"], "row"),
             aligned(rows, std::vector<bool>(4)), list_of("In reading it:", changes, "  "),
             list_of("Still open:", open, "  "));
}

}  // namespace

std::string view_description(const Json& description) {
  Strings tables;
  for (const Json& table : description["tables"]) tables.push_back(table_of(table));
  Strings joins;
  for (const Json& link : description["joins"])
    joins.push_back(fmt("{} to {}{}", text_of(link["from"]), text_of(link["to"]),
                        link.contains("role") ? " (" + text_of(link["role"]) + ")"
                        : link["declared"]    ? " (declared)"
                                              : ""));
  Strings metrics;
  for (const Json& metric : description["metrics"])
    metrics.push_back(text_of(metric["name"]) +
                      (metric.contains("description") ? ": " + text_of(metric["description"]) : ""));
  Strings settings;
  for (const auto& [key, value] : description["settings"].items()) settings.push_back(key + "=" + text_of(value));
  return join(tables, "\n") + list_of("Joins, many to one:", joins, "") + list_of("Metrics:", metrics, "") +
         list_of("Settings:", settings, "") + list_of("Not read:", description["skipped"].get<Strings>(), "") +
         list_of("You can ask:", description["examples"].get<Strings>(), "");
}

}  // namespace crossfoot::cli
