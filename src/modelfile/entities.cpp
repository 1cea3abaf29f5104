#include <algorithm>
#include <ranges>

#include "catalog/routes.h"
#include "core/enums.h"
#include "modelfile/keys.h"
#include "modelfile/rows.h"
#include "modelfile/sections.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Entity;
using catalog::Join;
using catalog::Role;
using Claim = Expectation::Kind;

class EntitySection {
 public:
  EntitySection(Builder& builder, const Node& entities)
      : builder_(builder), model_(builder.model), entities_(entities), inferred_joins_(model_.joins) {}

  // Fields are derived along joins, and joins may be on derived fields. So all get their ids first, and types later.
  void apply() {
    const std::vector<const Node*> tables = known_tables();
    for (const Node* table : tables) declare_fields(builder_, table->key, (*table)["fields"]);
    for (const Node* table : tables) {
      for (const Node* join : (*table)["joins"].entries())
        builder_.lost_join |= !builder_.note(declare_join(table->key, *join));
    }
    doubt_detours();
    for (const std::string& id : std::views::keys(builder_.definitions))
      builder_.note(builder_.settle(id, declaration_of(id)));
    for (const Join& join : model_.joins) builder_.note(check_join(join));
    for (Entity& entity : model_.entities) keep_inferences_true(entity);
    for (const Node* table : tables) describe(builder_.entity(table->key), *table);
    keep_inherited_times();
    for (const Node* table : tables) builder_.note(apply_freshness(builder_.entity(table->key), *table));
  }

 private:
  std::vector<const Node*> known_tables() {
    std::vector<const Node*> known;
    for (const Node* table : entities_.entries()) {
      if (builder_.note(table_named(builder_, *table, table->key))) {
        known.push_back(table);
        continue;
      }
      for (const Node& field : (*table)["fields"].children) builder_.lost_columns.insert(field.key);
      builder_.lost_join |= bool((*table)["joins"]);
      builder_.lost_time |= bool((*table)["time"]);
    }
    return known;
  }

  // Under `fields`, or `joins`.
  [[nodiscard]] const Node& declaration_of(const std::string& id, const char* section = "fields") const {
    return entities_[id.substr(0, id.find('.'))][section][id.substr(id.find('.') + 1)];
  }

  Checked<> declare_join(const std::string& entity, const Node& node) {
    const std::string from = TRY(field_named(builder_, node, entity, node.key));
    const auto inferred = std::ranges::find(model_.joins, from, &Join::from);
    if (node.text == "none") {
      if (inferred != model_.joins.end()) model_.joins.erase(inferred);
      return {};
    }
    const Node& target = node.kind == Node::Kind::map ? node["to"] : node;
    const std::size_t dot = target.text.find('.');
    const std::string table = TRY(table_named(builder_, target, target.text.substr(0, dot)));
    if (dot == std::string::npos)
      return refuse(target, "A join needs the column that it points at.", fmt("Write {}.column.", table));
    if (table == entity) return refuse(target, "A table cannot be joined to itself.");
    const std::string to = TRY(field_named(builder_, target, table, target.text.substr(dot + 1)));
    Join join{.from = from, .to = to, .declared = true};
    join.role = spoken_form(node["role"].text);
    if (join.role != table && model_.find_entity(replaced(join.role, " ", "_")) != nullptr)
      return refuse(node["role"], fmt("The role {} is the name of another table.", cited(join.role)));
    if (inferred != model_.joins.end() && inferred->to == join.to)
      join.sums_up_detours = inferred->sums_up_detours, join.is_complete = inferred->is_complete;
    (inferred == model_.joins.end() ? model_.joins.emplace_back() : *inferred) = std::move(join);
    return {};
  }

  [[nodiscard]] bool is_as_inferred(const Join& join) const {
    const auto inferred = std::ranges::find(inferred_joins_, join.from, &Join::from);
    return inferred != inferred_joins_.end() && inferred->to == join.to && !builder_.stored_as.contains(join.from) &&
           !builder_.stored_as.contains(join.to);
  }

  // That a join sums up the ways round it was tested only for the joins that were inferred.
  void doubt_detours() {
    catalog::Model unsummed{.joins = model_.joins};
    for (Join& join : unsummed.joins) join.sums_up_detours = false;
    for (Join& join : model_.joins) {
      if (!join.sums_up_detours) continue;
      const auto ways = catalog::routes(unsummed, model_.field(join.from).entity, model_.field(join.to).entity);
      for (const Join* step : std::views::join(ways)) join.sums_up_detours &= is_as_inferred(*step);
    }
  }

  void mark_identifier(const std::string& id) {
    Field& field = builder_.field(id);
    if (field.type != Type::integer || field.role == Role::time || declaration_of(id)["role"]) return;
    field.role = Role::identifier;
    field.role_is_guess = field.is_level = false;
  }

  Checked<> check_join(const Join& join) {
    const Node& declared = declaration_of(join.from, "joins");
    if (!declared && is_as_inferred(join)) return {};
    const Node& at = declared ? declared : declaration_of(builder_.stored_as.contains(join.to) ? join.to : join.from);
    for (const std::string& end : {join.from, join.to}) TRY(builder_.settle(end, at));
    const Type from = model_.field(join.from).type;
    const Type to = model_.field(join.to).type;
    if (from != to) {
      return refuse(at, fmt("{} ({}) cannot be joined to {} ({}).", join.from, name_of(from), join.to, name_of(to)),
                    "Derive a field with CAST, and join on that.");
    }
    for (const std::string& end : {join.from, join.to}) mark_identifier(end);
    builder_.expect(Claim::unique, {join.to}, at);
    builder_.expect(Claim::points_somewhere, {join.from}, at);
    return {};
  }

  void expect_key(const Strings& fields, const Node& at) {
    for (const Claim claim : {Claim::unique, Claim::complete}) builder_.expect(claim, fields, at);
  }

  // What was inferred about a column may not hold for the field that the file makes of it.
  void keep_inferences_true(Entity& entity) {
    if (builder_.stored_as.contains(entity.key) && !entities_[entity.id]["key"])
      expect_key({entity.key}, declaration_of(entity.key));
    if (!entity.event_time.empty() && !model_.field(entity.event_time).is_date()) {
      entity.event_time.clear();
      entity.dates_children = false;
    }
    std::erase_if(entity.label_fields, [&](const std::string& id) {
      const Field& label = model_.field(id);
      return declaration_of(id) && (label.hidden || label.personal == catalog::Personal::detail);
    });
  }

  Checked<Strings> own_columns(const Node& list, const std::string& entity) {
    Strings ids;
    for (const Node* name : list.items()) ids.push_back(TRY(plain_column(builder_, *name, entity, true)));
    return ids;
  }

  Checked<std::string> time_column(const Node& name, const std::string& entity) {
    TRY(time_of(builder_, entity, name, name));
    return plain_column(builder_, name, entity, false);
  }

  void describe(Entity& entity, const Node& node) {
    if (const std::string name = spoken_form(node["name"].text); !name.empty() && name != entity.name)
      entity.synonyms.push_back(std::exchange(entity.name, name));
    entity.synonyms.append_range(spoken_forms(node["synonyms"]));
    if (node["description"]) entity.description = trim(node["description"].text);
    if (const auto key = own_columns(node["key"], entity.id); node["key"] && builder_.note(key)) {
      entity.key = key->size() == 1 ? key->front() : "";
      if (key->size() == 1) mark_identifier(entity.key);
      expect_key(*key, node["key"]);
    }
    if (const auto label = own_columns(node["label"], entity.id); node["label"] && builder_.note(label))
      entity.label_fields = *label;
    if (!node["time"]) return;
    const auto time = time_column(node["time"], entity.id);
    if (time) entity.event_time = *time;
    builder_.lost_time |= !builder_.note(time);
  }

  // A table takes its parent's time only while it has no date of its own. Deriving one must not change that.
  void keep_inherited_times() {
    std::vector<Field*> derived_dates;
    for (Field& field : model_.fields) {
      if (field.is_date() && field.expression && !field.hidden && !builder_.stored_as.contains(field.id))
        derived_dates.push_back(&field);
    }
    for (Field* date : derived_dates) date->hidden = true;
    for (const Field* date : derived_dates) {
      if (const Field* time = catalog::event_time(model_, date->entity))
        builder_.entity(date->entity).event_time = time->id;
    }
    for (Field* date : derived_dates) date->hidden = false;
  }

  Checked<> apply_freshness(Entity& entity, const Node& node) {
    if (node["loaded_at"]) entity.loaded_at = TRY(time_column(node["loaded_at"], entity.id));
    if (const Node& within = node["fresh_within"]) {
      TRY(time_of(builder_, entity.id, node["loaded_at"], within));
      entity.fresh_within = length_named(within.text);
    }
    return {};
  }

  Builder& builder_;
  catalog::Model& model_;
  const Node& entities_;
  std::vector<Join> inferred_joins_;
};

}  // namespace

void apply_entities(Builder& builder, const Node& entities) { EntitySection(builder, entities).apply(); }

}  // namespace crossfoot::modelfile
