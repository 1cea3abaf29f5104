#include "modelfile/names.h"

#include <algorithm>
#include <ranges>

#include "catalog/routes.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Join;
using catalog::Model;
using catalog::Route;

constexpr std::size_t longest_id = 100;

std::string entity_of(const std::string& field_id) { return field_id.substr(0, field_id.find('.')); }

std::string role_word(const Join& join) { return replaced(fold(join.role), " ", "_"); }

Strings table_ids(const Model& model) {
  Strings ids;
  for (const catalog::Entity& entity : model.entities) ids.push_back(entity.id);
  return ids;
}

Strings path_of(const std::string& name) {
  Strings path;
  for (const std::string_view part : split(name, '.')) path.push_back(fold(trim(part)));
  return path.empty() ? Strings{""} : path;
}

// Through a join with that role, or else to the table of that name.
std::vector<Route> routes_to(const Model& model, const std::string& from, const std::string& qualifier) {
  std::vector<Route> ways;
  for (const Join& join : model.joins) {
    if (join.role.empty() || role_word(join) != qualifier) continue;
    for (Route& way : catalog::routes(model, from, entity_of(join.from)))
      ways.emplace_back(std::move(way)).push_back(&join);
  }
  return ways.empty() || qualifier == from ? catalog::routes(model, from, qualifier) : ways;
}

Checked<> check_qualifier(const Builder& builder, const Node& at, const std::string& qualifier) {
  Strings known = table_ids(builder.model);
  for (const Join& join : builder.model.joins) {
    if (!join.role.empty()) known.push_back(role_word(join));
  }
  if (std::ranges::contains(known, qualifier)) return {};
  if (builder.lost_join) return already_reported();
  return refuse(at, fmt("There is no table or join role {}.", cited(qualifier)), hint_among(qualifier, known));
}

Checked<Strings> choose_route(Builder& builder, const Node& at, const std::vector<Route>& ways, const std::string& from,
                              const std::string& to) {
  if (ways.size() != 1 && builder.lost_join) return already_reported();
  if (ways.empty()) {
    return refuse(at, fmt("No join leads from {} to {}.", from, to),
                  catalog::reaches(builder.model, to, from)
                      ? fmt("A row of {} has many of {}: aggregate them, as in count({}).", from, to, to)
                      : "Declare one under \"joins\".");
  }
  if (ways.size() > 1) {
    std::set<std::string> roles;
    for (const Join* step : std::views::join(ways)) roles.insert(role_word(*step));
    roles.erase("");
    return refuse(at, fmt("More than one route leads from {} to {}.", from, to),
                  roles.empty()
                      ? "Give the joins roles, or drop one with \"none\"."
                      : fmt("In an expression, go by a role: {}.", listed({roles.begin(), roles.end()}, "or")));
  }
  Strings ids;
  for (const Join* step : ways.front()) {
    for (const std::string& end : {step->from, step->to}) TRY(builder.settle(end, at));
    ids.push_back(step->from);
  }
  return ids;
}

}  // namespace

Checked<> check_id(const Node& entry) {
  const std::string& id = entry.key;
  bool is_plain = !name_words(id).empty() && id.size() <= longest_id && id == fold(id);
  for (std::size_t at = 0; is_plain && at < id.size();) {
    const char first = id[at];
    is_plain = is_letter(next_character(id, at)) || is_digit(first) || first == '_';
  }
  if (is_plain) return {};
  return refuse(entry, fmt("{} cannot be an id.", cited(id)),
                "Use lower-case letters, digits and _, and put the wording under \"name\".");
}

Checked<std::string> table_named(const Builder& builder, const Node& at, const std::string& name) {
  if (builder.model.find_entity(name) != nullptr) return name;
  return refuse(at, fmt("There is no table {}.", cited(name)), hint_among(name, table_ids(builder.model)));
}

Checked<std::string> field_named(const Builder& builder, const Node& at, const std::string& entity,
                                 const std::string& column) {
  if (const Field* field = builder.nameable_field(entity + "." + column)) return field->id;
  if (builder.lost_columns.contains(column) || builder.is_full()) return already_reported();
  Strings columns;
  std::string hint;
  for (const Field& field : builder.model.fields) {
    if (builder.unnameable.contains(field.id)) continue;
    if (field.entity == entity) columns.push_back(field.id.substr(entity.size() + 1));
    if (field.id == field.entity + "." + column && catalog::reaches(builder.model, entity, field.entity))
      hint = fmt("Did you mean {}?", cited(field.id));
  }
  return refuse(at, fmt("{} has no column {}.", entity, cited(column)),
                hint.empty() ? hint_among(column, columns) : hint);
}

Checked<Strings> only_route(Builder& builder, const Node& at, const std::string& from, const std::string& to) {
  return choose_route(builder, at, catalog::routes(builder.model, from, to), from, to);
}

Checked<Expression> column_at(const Scope& scope, const Strings& path) {
  constexpr std::size_t longest_path = 6;
  Builder& builder = scope.builder;
  if (path.empty() || path.size() > longest_path) return refuse(scope.at, "A name has too many parts.");
  std::string entity = scope.entity;
  Strings route;
  for (const std::string& qualifier : path | std::views::take(path.size() - 1)) {
    TRY(check_qualifier(builder, scope.at, qualifier));
    route.append_range(
        TRY(choose_route(builder, scope.at, routes_to(builder.model, entity, qualifier), entity, qualifier)));
    if (!route.empty()) entity = entity_of(builder.model.join(route.back()).to);
  }
  std::string id = TRY(field_named(builder, scope.at, entity, path.back()));
  if (id == scope.defining && builder.stored_as.contains(id)) id = builder.stored_as.at(id);
  TRY(builder.settle(id, scope.at));
  return Expression{Expression::Column{id, route}, builder.field(id).type};
}

Checked<Expression> column_named(Builder& builder, const Node& name, const std::string& entity) {
  return column_at({builder, name, entity}, path_of(name.text));
}

Checked<std::string> plain_column(Builder& builder, const Node& name, const std::string& entity, bool own) {
  const auto column = std::get<Expression::Column>(TRY(column_named(builder, name, entity)).node);
  if (own && !column.route.empty()) return refuse(name, fmt("{} is not a column of {} itself.", column.field, entity));
  TRY(only_route(builder, name, entity, entity_of(column.field)));
  return column.field;
}

Checked<std::string> table_reaching(const Builder& builder, const Node& at, const std::vector<Strings>& paths) {
  const Model& model = builder.model;
  std::set<std::string> qualifiers;
  for (const Strings& path : paths) {
    if (path.size() > 1 && qualifiers.insert(path.front()).second) TRY(check_qualifier(builder, at, path.front()));
  }
  if (qualifiers.empty()) return "";
  Strings tables = table_ids(model);
  const auto narrow = [&](const auto& fits) {
    if (std::ranges::any_of(tables, fits)) std::erase_if(tables, std::not_fn(fits));
  };
  for (const std::string& qualifier : qualifiers)
    std::erase_if(tables, [&](const std::string& table) { return routes_to(model, table, qualifier).empty(); });
  narrow([&](const std::string& table) {
    return std::ranges::all_of(paths, [&](const Strings& path) {
      return path.size() != 1 || builder.nameable_field(table + "." + path.front()) != nullptr;
    });
  });
  narrow([&](const std::string& table) { return qualifiers.contains(table); });
  narrow([&, all = tables](const std::string& table) {
    return std::ranges::none_of(
        all, [&](const std::string& other) { return other != table && catalog::reaches(model, table, other); });
  });
  if (tables.size() == 1) return tables.front();
  if (builder.lost_join) return already_reported();
  if (!tables.empty())
    return refuse(at, fmt("This could range over {}.", listed(tables, "or")), "Write each column with its table.");
  return refuse(at, fmt("No table reaches {}.", listed({qualifiers.begin(), qualifiers.end()})),
                "Aggregate each on its own, or declare a join.");
}

Checked<std::set<std::string>> dimensions_named(Builder& builder, const Node& list, const std::string& entity) {
  std::set<std::string> ids;
  const auto add = [&](const Node& item) -> Checked<> {
    const Strings path = path_of(item.text);
    if (path.size() > 2) return refuse(item, fmt("{} is not a table or table.column.", cited(item.text)));
    if (path.size() == 1 && !entity.empty() && builder.model.find_entity(path[0]) == nullptr) {
      ids.insert(TRY(field_named(builder, item, entity, path[0])));
      return {};
    }
    const std::string table = TRY(table_named(builder, item, path[0]));
    if (path.size() == 2) ids.insert(TRY(field_named(builder, item, table, path[1])));
    for (const Field* field : path.size() == 1 ? builder.model.fields_of(table) : std::vector<const Field*>())
      ids.insert(field->id);
    return {};
  };
  bool are_known = true;
  for (const Node* item : list.items()) are_known &= builder.note(add(*item));
  if (!are_known) return already_reported();
  return ids;
}

}  // namespace crossfoot::modelfile
