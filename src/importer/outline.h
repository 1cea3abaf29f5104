// The model file as it grows, whatever it is imported from. Tables and fields go by their ids.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "core/json.h"
#include "importer/foreign_sql.h"
#include "importer/import.h"

namespace crossfoot::importer {

struct Words {
  std::string description;
  Strings synonyms;
};

// Adds them to an entity, a field or a metric, but for any that only repeats its id.
void describe(Json& item, const std::string& id, const Words& words);

class Outline {
 public:
  // The id of the table at this path ("db.schema.Orders" in parts). Two sources may share one, but two tables may not.
  Result<std::string> add_table(const Strings& path);
  Json& entity(const std::string& table) { return tables_.at(table).keys; }

  // Call this for all SQL over a table before adding its fields: one must not replace a column that other SQL reads.
  void expect_sql(const std::string& table, const std::string& sql);
  // For SQL over one table's own columns. `source` is another name that the table may go by in it.
  Names columns_of(const std::string& table, const std::string& source, bool qualified);
  Names no_names();

  // These give the field's id. One that only renames a column is that column, with a synonym.
  Result<std::string> add_field(const std::string& table, const std::string& source, const std::string& name,
                                const std::string& sql, Words words);
  std::string add_hidden_field(const std::string& table, const std::string& wanted, const std::string& expression);
  // A field of one name in several tables, from table to expression.
  std::string add_hidden_fields(const std::string& wanted, const std::map<std::string, std::string>& expressions);

  // Many to one, between fields. Gives the field of `from` that carries it.
  Result<std::string> add_join(const std::string& from, const Strings& fields, const std::string& to,
                               const Strings& keys);
  // Gives the join a role, if it has none: the first of these that is free. Roles are unique, so one pins a route.
  std::string name_join(const std::string& from, const std::string& field, const Strings& wanted);
  // Unless the field gets a join here, none is to be inferred for it.
  void rule_out_inferred_join(const std::string& table, const std::string& field) {
    tables_.at(table).settled.insert(field);
  }
  [[nodiscard]] bool has_one_route(const std::string& from, const std::string& to) const;

  // The same for the same name, and different for different ones.
  std::string metric_id(const std::string& name);
  void add_metric(const std::string& id, Json keys) { metrics_[id] = std::move(keys); }

  void leave_out(std::string subject, std::string reason);
  void differs(Remark remark);

  Result<Imported> finish(const std::string& format) &&;

 private:
  struct Table {
    Strings path;
    Json keys = Json::object();
    Json joins = Json::object();
    Json fields = Json::object();
    std::map<std::string, Strings> readers;  // for each column, each piece of SQL that reads it

    std::set<std::string> settled;  // fields for which no join is to be inferred
    Strings parents;                // one for each join

    [[nodiscard]] bool is_free_for(const std::string& id, const std::string& expression) const;
  };

  std::string combined(const std::string& table, const Strings& fields);

  std::map<std::string, Table> tables_;
  std::map<std::string, std::string> metric_names_;  // by id
  std::set<std::string> roles_;
  Json metrics_ = Json::object();
  Imported imported_;
};

}  // namespace crossfoot::importer
