#include "importer/dbt_tables.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace crossfoot::importer::dbt {
namespace {

constexpr auto grains = std::to_array<std::string_view>({"day", "week", "month", "quarter", "year"});
constexpr std::size_t max_hops = 2;  // as in MetricFlow

Result<Field> usable(const Table& table, const std::map<std::string, Field>& fields, const std::string& name) {
  const auto found = fields.find(name);
  if (found == fields.end()) return cannot(fmt("it needs \"{}\", which {} does not have", name, table.model->name));
  if (!found->second.id) return cannot(fmt("it needs {}.{}, which is left out", table.model->name, name));
  return found->second;
}

bool has(const Table& table, const Path& path) {
  return (path.is_entity ? table.entities : table.dimensions).contains(path.name);
}

// The joins that a path stands for; more than one list if it is ambiguous.
using Way = std::vector<const Table::Link*>;
std::vector<Way> ways(const Table& from, const Path& path, std::size_t step = 0) {
  if (step == path.entities.size()) return has(from, path) ? std::vector<Way>(1) : std::vector<Way>();
  if (step + 1 == path.entities.size() && from.is_identified_by(path.entities[step]) && has(from, path))
    return std::vector<Way>(1);
  std::vector<Way> found;
  for (const Table::Link& link : from.links) {
    for (Way& way : link.entity == path.entities[step] ? ways(*link.to, path, step + 1) : std::vector<Way>()) {
      way.insert(way.begin(), &link);
      found.push_back(std::move(way));
    }
  }
  return found;
}

}  // namespace

int rank_of(std::string_view grain) {
  const auto* const found = std::ranges::find(grains, grain);
  return found == grains.end() ? -1 : static_cast<int>(found - grains.begin());
}

std::string grain_ranked(int rank) { return std::string(grains.at(rank)); }

Result<Field> Table::entity(const std::string& name) const { return usable(*this, entities, name); }

Result<Field> Table::dimension(const std::string& name) const { return usable(*this, dimensions, name); }

bool Table::is_identified_by(const std::string& entity) const {
  return entity == model->primary_entity ||
         (entities.contains(entity) && entities.at(entity).element->type != "foreign");
}

Tables::Tables(const Project& project, Outline& outline) : outline_(outline) {
  for (const SemanticModel& model : project.models) {
    const auto id = tables_.contains(model.name) ? cannot("another has its name") : outline.add_table(model.path);
    if (!id) {
      outline.leave_out("semantic model " + model.name, id.error().message);
      continue;
    }
    tables_[model.name] = {&model, *id};
    for (const Element& entity : model.entities) outline.expect_sql(*id, entity.sql);
    for (const Element& dimension : model.dimensions) outline.expect_sql(*id, dimension.sql);
  }
  std::set<std::string> measured;
  const auto expect = [&](const Measure& measure) {
    measured.insert(measure.model);
    if (tables_.contains(measure.model)) outline.expect_sql(tables_.at(measure.model).id, measure.sql);
  };
  for (const Measure& measure : project.measures | std::views::values) expect(measure);
  for (const Metric& metric : project.metrics) {
    if (metric.measure) expect(*metric.measure);
  }
  for (Table& table : tables_ | std::views::values) add_fields(table);
  for (auto& [name, table] : tables_) add_links(table, measured.contains(name));
}

void Tables::add_fields(Table& table) {
  const SemanticModel& model = *table.model;
  Json& keys = outline_.entity(table.id);
  describe(keys, table.id, {slug(model.description) == slug(model.name) ? "" : model.description, {model.name}});
  const auto add = [&](const Element& element, const std::string& name, std::string_view noun) {
    Field field{&element, outline_.add_field(table.id, model.name, name, element.sql, element.words)};
    if (!field.id) outline_.leave_out(fmt("{} {}.{}", noun, model.name, element.name), field.id.error().message);
    return field;
  };
  for (const Element& dimension : model.dimensions)
    table.dimensions.emplace(dimension.name, add(dimension, dimension.name, "dimension"));
  for (const Element& entity : model.entities) {
    // "user" is a word for the table of users, not for each column that holds one.
    const bool is_column = fold(entity.sql) == slug(entity.sql);
    const Field field = add(entity, is_column ? entity.sql : entity.name + "_key", "entity");
    table.entities.emplace(entity.name, field);
    if (entity.type == "primary" && field.id) keys.emplace("key", *field.id);
  }
  if (const auto time = table.dimension(model.time)) keys.emplace("time", *time->id);
}

void Tables::add_links(Table& table, bool has_measures) {
  for (const Element& entity : table.model->entities) {
    // With no measures, a model is only ever passed through; going on by the entity that led to it is a detour.
    const auto is_another_way_in = [&](const Element& other) {
      return &other != &entity && other.identifies() && std::ranges::any_of(tables_, [&](const auto& entry) {
        return &entry.second != &table && entry.second.entities.contains(other.name);
      });
    };

    std::vector<const Table*> parents;
    for (const Table& other : tables_ | std::views::values) {
      if (&other != &table && other.entities.contains(entity.name) && other.is_identified_by(entity.name))
        parents.push_back(&other);
    }
    // One inferred from the column's name would be a route that MetricFlow does not have.
    if (const auto field = table.entity(entity.name); field && (!entity.identifies() || !parents.empty()))
      outline_.rule_out_inferred_join(table.id, *field->id);
    if (entity.identifies() && !has_measures && std::ranges::none_of(table.model->entities, is_another_way_in))
      continue;
    // The first gets the column itself, and the others a copy.
    std::ranges::stable_partition(
        parents, [&](const Table* parent) { return parent->entities.at(entity.name).element->type == "primary"; });
    for (const Table* parent : parents) {
      const Result<std::string> field = add_join(table, entity.name, *parent);
      if (!field)
        outline_.leave_out(fmt("join from {} to {}", table.model->name, parent->model->name), field.error().message);
      table.links.push_back({entity.name, &table, parent, field});
    }
  }
  // A question needs a word for each of two joins to one table.
  for (const Table::Link& link : table.links) {
    const auto is_rival = [&](const Table::Link& other) { return &other != &link && other.to->id == link.to->id; };
    if (link.field && !link.field->empty() && std::ranges::any_of(table.links, is_rival)) role_of(link);
  }
}

std::string Tables::role_of(const Table::Link& link) {
  return outline_.name_join(link.from->id, *link.field,
                            {link.entity, singular(link.from->model->name) + " " + link.entity});
}

Result<std::string> Tables::prefix(const Table::Link& link) {
  if (!link.field) return cannot(fmt("it needs the join to {}, which is left out", link.to->model->name));
  return link.field->empty() ? "" : spelled(role_of(link)) + ".";
}

Result<std::string> Tables::add_join(const Table& from, const std::string& entity, const Table& to) {
  const Field key = TRY(to.entity(entity));
  if (!key.element->identifies() || std::ranges::any_of(to.model->dimensions, &Element::bounds_validity))
    return cannot("it matches rows by when they were valid");
  Strings fields{*TRY(from.entity(entity)).id};
  Strings keys{*key.id};
  if (from.id == to.id && fields == keys) return "";
  // MetricFlow also matches the partitions that both sides have.
  for (const Element& partition : from.model->dimensions) {
    const auto theirs = to.dimensions.find(partition.name);
    if (!partition.is_partition || theirs == to.dimensions.end() || !theirs->second.element->is_partition) continue;
    for (const auto& [side, ids] : {std::pair{&from, &fields}, std::pair{&to, &keys}}) {
      const Field field = TRY(side->dimension(partition.name));
      const int rank = rank_of(field.element->grain);
      ids->push_back(rank < 0 ? *field.id : truncated(*side, *field.id, rank));
    }
  }
  return outline_.add_join(from.id, fields, to.id, keys);
}

Result<const Table*> Tables::of(const std::string& model) const {
  if (tables_.contains(model)) return &tables_.at(model);
  return cannot(fmt("it needs the semantic model \"{}\", which is missing or left out", model));
}

Result<Reached> Tables::reach(const Table& from, const Path& path) {
  const std::string written = join(path.entities, "__") + (path.entities.empty() ? "" : "__") + path.name;
  const std::vector<Way> found = path.entities.size() > max_hops ? std::vector<Way>() : ways(from, path);
  if (found.size() != 1)
    return cannot(fmt("{} has {} way to {}", from.model->name, found.empty() ? "no" : "more than one", written));
  const Table& owner = found[0].empty() ? from : *found[0].back()->to;
  const Field field = TRY(path.is_entity ? owner.entity(path.name) : owner.dimension(path.name));
  std::string sql = spelled(*field.id);
  for (const Table::Link* link : found[0] | std::views::reverse) {
    const std::string through = TRY(prefix(*link));
    // A role pins one join, so a second needs a field in between.
    if (!through.empty() && sql.contains('.')) sql = spelled(outline_.add_hidden_field(link->to->id, sql, sql));
    sql = through + sql;
  }
  return Reached{sql, field.element};
}

std::string Tables::truncated(const Table& table, const std::string& field, int rank) {
  return outline_.add_hidden_field(table.id, fmt("{}_by_{}", field, grain_ranked(rank)),
                                   fmt("date_trunc('{}', {})", grain_ranked(rank), spelled(field)));
}

}  // namespace crossfoot::importer::dbt
