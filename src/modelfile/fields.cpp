#include <algorithm>
#include <map>

#include "catalog/routes.h"
#include "core/enums.h"
#include "modelfile/lineage.h"
#include "modelfile/names.h"
#include "modelfile/rows.h"
#include "modelfile/sections.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Role;

constexpr std::size_t max_merged_values = 150;

// The texts that a CASE can give, if it gives nothing else.
bool gather_outcomes(const Expression& expression, Strings& texts) {
  if (const Value* value = literal_in(expression)) {
    if (const auto* text = std::get_if<std::string>(value)) texts.push_back(*text);
    return true;
  }
  const auto* choice = std::get_if<Expression::Operation>(&expression.node);
  return choice != nullptr && choice->op == RowOp::if_else && gather_outcomes(choice->operands[1], texts) &&
         gather_outcomes(choice->operands[2], texts);
}

// Finishes one declared field. It works on a copy, since hidden fields may be added meanwhile.
class FieldDefinition {
 public:
  FieldDefinition(Builder& builder, const Node& node, const std::string& id)
      : builder_(builder), node_(node), field_(builder.field(id)) {}

  Checked<> define() && {
    if (node_["expression"]) TRY(apply_expression(node_["expression"]));
    for (const char* key : {"aliases", "order", "void"}) {
      if (node_[key] && field_.type != Type::text)
        return refuse(node_[key], fmt("{} is for text, and {} is {}.", cited(key), field_.id, spoken(field_.type)));
    }
    for (const std::string& value : known_values()) spellings_.emplace(fold(value), value);
    if (node_["aliases"]) TRY(apply_aliases(node_["aliases"]));
    field_.label_order = as_in_data(node_["order"] ? node_["order"].texts() : field_.label_order);
    field_.void_labels = as_in_data(node_["void"] ? node_["void"].texts() : field_.void_labels);
    if (node_["void"]) field_.may_void = false;
    apply_names();
    if (node_["personal"]) field_.personal = *enum_named<catalog::Personal>(node_["personal"].text);
    if (node_["sensitive"].is_true()) field_.sensitive_for = field_.entity;
    if (node_["about"]) builder_.note(apply_subject(node_["about"]));
    if (node_["hidden"]) field_.hidden = node_["hidden"].is_true();
    builder_.note(apply_role(node_["role"]));
    builder_.note(apply_number_keys());
    if (builder_.stored_as.contains(field_.id) && field_.personal != catalog::Personal::no)
      builder_.field(builder_.stored_as.at(field_.id)).personal = field_.personal;
    builder_.field(field_.id) = field_;
    return {};
  }

 private:
  [[nodiscard]] Strings known_values() const {
    return builder_.values.contains(field_.id) ? builder_.values.at(field_.id) : Strings();
  }

  Checked<> apply_expression(const Node& text) {
    const Expression expression = TRY(row_expression({builder_, text, field_.entity, field_.id}));
    if (is_null_literal(expression)) return refuse(text, "The expression is always missing.");
    TRY(builder_.check_size(expression, text, field_.id));
    const Field replaced = field_;
    field_.open.reset();
    field_.currency_field.clear();
    copy_unit(Field{}, field_);
    derive(field_, expression, builder_.model);
    if (builder_.stored_as.contains(field_.id) && are_alike(replaced.type, field_.type)) {
      field_.role = replaced.role;
      field_.role_is_guess = replaced.role_is_guess;
    } else {
      field_.is_level = false;
      field_.label_order.clear();
      field_.void_labels.clear();
    }
    builder_.values.erase(field_.id);
    if (Strings texts; gather_outcomes(expression, texts) && !texts.empty()) builder_.values[field_.id] = texts;
    return node_["currency"] || node_["currency_column"] ? Checked<>() : inherit_currency(field_, builder_.model, text);
  }

  // The value that a spelling stands for.
  [[nodiscard]] std::string as_in_data(const std::string& text) const {
    const auto found = spellings_.find(fold(text));
    return found == spellings_.end() ? text : found->second;
  }

  [[nodiscard]] Strings as_in_data(const Strings& texts) const {
    Strings values;
    std::set<std::string> seen;
    for (const std::string& text : texts) {
      if (seen.insert(as_in_data(text)).second) values.push_back(as_in_data(text));
    }
    return values;
  }

  // For each value, the texts in the data that are to become it. They are in lower case if the data's are not known.
  Checked<std::map<std::string, Strings>> read_aliases(const Node& aliases) {
    std::map<std::string, std::string> declared;
    std::map<std::string, Strings> merged;
    const Strings known = known_values();
    for (const Node* entry : aliases.entries()) {
      const std::string value = as_in_data(entry->key);
      Strings texts = entry->texts();
      texts.push_back(entry->key);
      for (const std::string& text : texts) {
        if (const auto [other, is_new] = declared.emplace(fold(text), value); !is_new && other->second != value)
          return refuse(*entry,
                        fmt("A spelling here also stands for the value on line {}.", line_of(aliases, other->second)));
        if (fold(text) != fold(value)) field_.value_aliases[text] = value;
        if (known.empty()) merged[value].push_back(lowercase(text));
      }
    }
    for (const std::string& label : known) {
      const auto found = declared.find(fold(label));
      if (found != declared.end() && found->second != label) merged[found->second].push_back(label);
    }
    for (const auto& [spelling, value] : declared) spellings_[spelling] = value;
    if (merged.size() > max_merged_values)
      return refuse(aliases, fmt("At most {} values can be merged.", max_merged_values), "Join a table of spellings.");
    return merged;
  }

  static int line_of(const Node& aliases, const std::string& value) {
    const auto is_it = [&](const Node& entry) { return fold(entry.key) == fold(value); };
    return std::ranges::find_if(aliases.children, is_it)->line;
  }

  Checked<> apply_aliases(const Node& aliases) {
    const Expression written =
        field_.expression ? *field_.expression : column_of(builder_, builder_.stored_as.at(field_.id));
    const Strings known = known_values();
    const Expression tested = known.empty() ? operation(RowOp::lowercase, Type::text, {written}) : written;
    Expression merging = written;
    const auto merged = TRY(read_aliases(aliases));
    for (const auto& [value, texts] : merged) {
      std::vector operands{tested};
      for (const std::string& text : texts) operands.push_back(literal(text));
      merging = operation(RowOp::if_else, Type::text,
                          {operation(RowOp::in_list, Type::boolean, operands), literal(value), merging});
      TRY(builder_.check_size(merging, aliases, field_.id));
    }
    field_.expression = std::move(merging);
    if (!known.empty()) builder_.values[field_.id] = as_in_data(known);
    return {};
  }

  void apply_names() {
    field_.is_declared = node_["name"] || node_["synonyms"] || node_["expression"];
    if (const std::string name = spoken_form(node_["name"].text); !name.empty() && name != field_.name)
      field_.aliases.push_back(std::exchange(field_.name, name));
    field_.aliases.append_range(spoken_forms(node_["synonyms"]));
    if (node_["description"]) field_.description = trim(node_["description"].text);
  }

  Checked<> apply_subject(const Node& about) {
    const std::string people = TRY(table_named(builder_, about, about.text));
    if (catalog::routes(builder_.model, field_.entity, people).size() != 1)
      return refuse(about, fmt("Each row of {} does not belong to one row of {}.", field_.entity, people),
                    "Declare the join that leads there.");
    field_.sensitive_for = people;
    return {};
  }

  Checked<> apply_role(const Node& role) {
    if (!role) return {};
    field_.role = *enum_named<Role>(role.text);
    field_.role_is_guess = field_.is_level = false;
    const bool fits = field_.is_measure()              ? field_.is_number()
                      : field_.role == Role::time      ? field_.is_date() || field_.type == Type::integer
                      : field_.role == Role::free_text ? field_.type == Type::text
                                                       : true;
    if (fits) return {};
    return refuse(role, fmt("{} is {}, and cannot have the role {}.", field_.id, spoken(field_.type), role.text));
  }

  Checked<> apply_number_keys() {
    for (const char* key : {"unit", "currency", "decimals", "currency_column"}) {
      if (node_[key] && !field_.is_number())
        return refuse(node_[key], fmt("{} is for numbers, and {} is {}.", cited(key), field_.id, spoken(field_.type)));
    }
    if (const Node& column = node_["currency_column"]) {
      field_.currency_field = column.text == "none" ? "" : TRY(plain_column(builder_, column, field_.entity, false));
      if (!field_.currency_field.empty()) field_.currency_sign.clear();
    }
    return apply_format(node_, field_);
  }

  Builder& builder_;
  const Node& node_;
  Field field_;
  std::map<std::string, std::string> spellings_;  // folded: the value
};

// The stored column lives on under another id, and the old id is left for a derived field.
void set_aside(Builder& builder, const std::string& id, const char* suffix) {
  Field stored = builder.field(id);
  Field& derived = builder.field(id);
  derived.column = builder.unused_name(stored.entity, stored.column + suffix);
  derived.finest_grain.reset();
  derived.is_empty = derived.unique = false;
  derived.nulls = derived.distinct = 0;
  derived.min = derived.max = {};
  derived.labels.clear();
  derived.stock_dates.clear();

  stored.id = stored.entity + "." + builder.unused_name(stored.entity, stored.column + "_as_stored");
  stored.hidden = true;
  builder.stored_as[id] = stored.id;
  builder.unnameable.insert(stored.id);
  if (!stored.labels.empty()) builder.values[stored.id] = stored.labels;
  builder.add(std::move(stored));
}

Checked<> add_derived(Builder& builder, const std::string& entity, const Node& node) {
  TRY(check_id(node));
  Field field{.id = entity + "." + node.key, .entity = entity, .heading = node.key};
  field.column = builder.unused_name(entity, node.key);
  field.name = spoken_form(replaced(node.key, "_", " "));
  builder.add(std::move(field));
  return {};
}

}  // namespace

void declare_fields(Builder& builder, const std::string& entity, const Node& fields) {
  std::vector<const Node*> replacing;
  for (const Node* node : fields.entries()) {
    const std::string id = entity + "." + node->key;
    if (builder.model.find_field(id) != nullptr) {
      if ((*node)["expression"] || (*node)["aliases"]) replacing.push_back(node);
    } else if (builder.is_full() ||
               !builder.note(
                   (*node)["expression"]
                       ? add_derived(builder, entity, *node)
                       : field_named(builder, *node, entity, node->key).transform([](const std::string&) {}))) {
      builder.lost_columns.insert(fold(node->key));
      continue;
    }
    builder.definitions[id] = [&builder, node, id] { return FieldDefinition(builder, *node, id).define(); };
  }
  // Last, so that the names made up here cannot take a declared one.
  for (const Node* node : replacing)
    set_aside(builder, entity + "." + node->key, (*node)["expression"] ? "_derived" : "_merged");
}

}  // namespace crossfoot::modelfile
