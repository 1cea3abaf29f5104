// Semantic models as the entities, fields and joins of an outline, and the ways that MetricFlow finds through them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "importer/dbt_project.h"

namespace crossfoot::importer::dbt {

// 0 for a day to 4 for a year; negative for a finer or a custom grain.
int rank_of(std::string_view grain);
std::string grain_ranked(int rank);

// An entity or a dimension in the outline.
struct Field {
  const Element* element;
  Result<std::string> id;
};

struct Table {
  struct Link {
    std::string entity;
    const Table* from;
    const Table* to;
    Result<std::string> field;  // that carries the join; empty where both are the same rows of one table
  };
  const SemanticModel* model;
  std::string id;
  std::map<std::string, Field> entities;
  std::map<std::string, Field> dimensions;
  std::vector<Link> links;

  [[nodiscard]] Result<Field> entity(const std::string& name) const;
  [[nodiscard]] Result<Field> dimension(const std::string& name) const;
  // Whether each of its rows is one of these.
  [[nodiscard]] bool is_identified_by(const std::string& entity) const;
};

// What a filter calls an entity or a dimension: listing__user__state is {{"listing", "user"}, "state"}.
struct Path {
  Strings entities;
  std::string name;
  bool is_entity = false;
};

struct Reached {
  std::string sql;  // in the table that the path starts from, by one route
  const Element* element;
};

// It points into the project.
class Tables {
 public:
  Tables(const Project& project, Outline& outline);

  [[nodiscard]] Result<const Table*> of(const std::string& model) const;
  Result<Reached> reach(const Table& from, const Path& path);
  // What goes before a column to read it through this join: "customer.".
  Result<std::string> prefix(const Table::Link& link);
  // A field of the start of each day, month or the like that a time falls in.
  std::string truncated(const Table& table, const std::string& field, int rank);

 private:
  void add_fields(Table& table);
  void add_links(Table& table, bool has_measures);
  Result<std::string> add_join(const Table& from, const std::string& entity, const Table& to);

  std::string role_of(const Table::Link& link);

  Outline& outline_;
  std::map<std::string, Table> tables_;  // by semantic model
};

}  // namespace crossfoot::importer::dbt
