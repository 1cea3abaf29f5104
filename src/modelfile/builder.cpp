#include "modelfile/builder.h"

#include <algorithm>

#include "core/trees.h"
#include "modelfile/lineage.h"

namespace crossfoot::modelfile {
namespace {

constexpr std::size_t longest_chain = 40;  // of definitions that wait for each other
constexpr std::size_t max_nodes = 10'000;
constexpr std::size_t max_height = 200;

std::string meaning_of(const Expression& expression) {
  const std::string inside = match(
      expression.node, [](const Expression::Literal& literal) { return literal_text(literal.value); },
      [](const Expression::Column& column) { return column.field + " " + join(column.route, " "); },
      [](const Expression::Operation& operation) {
        std::string text = fmt("{} {} ", std::to_underlying(operation.op), std::to_underlying(operation.unit));
        for (const Expression& operand : operation.operands) text += meaning_of(operand);
        return text;
      },
      [](const Expression::Rollup& rollup) {
        const auto& [function, entity, route, field, filter, percentile] = rollup;
        return fmt("{},{},{},{},{},{}", std::to_underlying(function), entity, join(route, " "), field, filter,
                   percentile.value_or(0));
      },
      [](const Expression::Latest& latest) { return latest.field; },
      [](const Expression::Position&) { return std::string("position"); },
      [](const Expression::Sequels& sequels) {
        const auto& [entity, same, time, their_time, their_filter, within, credits_latest, own_filter] = sequels;
        std::string text = fmt("{},{},{},{},{},{}", entity, time, their_time, their_filter, credits_latest, own_filter);
        if (within) text += fmt(",{} {}", within->count, std::to_underlying(within->unit.grain));
        for (const auto& [ours, theirs] : same) text += fmt(",{}={}", ours, theirs);
        return text;
      });
  return fmt("{}:{}({})", expression.node.index(), std::to_underlying(expression.type), inside);
}

}  // namespace

Builder::Builder(catalog::Model inferred, const sql::Parser& parser) : model(std::move(inferred)), parser_(parser) {
  for (const Field& stored : model.fields) {
    taken_names_.insert({stored.id, stored.entity + "." + stored.column, stored.entity + ".rowid"});
    if (!stored.labels.empty()) values[stored.id] = stored.labels;
  }
}

void Builder::warn(const Node& at, std::string message, std::string hint) {
  if (mistakes.size() >= max_mistakes) return;
  mistakes.emplace_back(at.mistake(std::move(message), std::move(hint))).is_warning = true;
}

void Builder::expect(Expectation::Kind kind, Strings fields, const Node& at) {
  const auto is_same = [&](const Expectation& other) { return other.kind == kind && other.fields == fields; };
  if (std::ranges::none_of(expectations, is_same)) expectations.push_back({kind, std::move(fields), at.mistake("")});
}

Checked<const Syntax*> Builder::syntax_of(const Node& text) {
  if (!parsed_.contains(text.text)) parsed_.emplace(text.text, TRY(parse_expression(text, parser_)));
  return &parsed_.at(text.text);
}

Checked<> Builder::once(const std::string& id, const Node& at, const std::function<Checked<>()>& define) {
  if (const auto start = std::ranges::find(under_way_, id); start != under_way_.end()) {
    return refuse(at, fmt("{} is defined in terms of itself.", id),
                  fmt("The circle is {} → {}.", join({start, under_way_.end()}, " → "), id));
  }
  if (!succeeded_.contains(id)) {
    if (is_full()) return already_reported();
    if (under_way_.size() == longest_chain)
      return refuse(at, fmt("This ends a chain of more than {} definitions.", longest_chain));
    under_way_.push_back(id);
    const bool succeeded = note(define());
    under_way_.pop_back();
    succeeded_[id] = succeeded;
  }
  return succeeded_.at(id) ? Checked<>() : already_reported();
}

Checked<> Builder::settle(const std::string& id, const Node& at) {
  const auto found = definitions.find(id);
  return found == definitions.end() ? Checked<>() : once(id, at, found->second);
}

catalog::Entity& Builder::entity(const std::string& id) {
  return *std::ranges::find(model.entities, id, &catalog::Entity::id);
}

void Builder::add(Field field) {
  taken_names_.insert(field.id);
  model.field_positions.emplace(field.id, model.fields.size());
  model.fields.push_back(std::move(field));
}

std::string Builder::unused_name(const std::string& entity, const std::string& wanted) {
  std::string name = wanted;
  for (int repeat = 2; !taken_names_.insert(entity + "." + name).second; ++repeat) name = fmt("{}_{}", wanted, repeat);
  return name;
}

Checked<std::string> Builder::hidden_field(const std::string& entity, const Expression& expression,
                                           const std::string& name, const Node& at) {
  const std::string meaning = entity + " " + meaning_of(expression);
  if (const auto found = hidden_by_meaning_.find(meaning); found != hidden_by_meaning_.end()) return found->second;
  const std::string column = unused_name(entity, name);
  Field made{.id = entity + "." + column, .entity = entity, .column = column, .heading = column};
  made.name = replaced(column, "_", " ");
  made.hidden = true;
  TRY(check_size(expression, at, made.id));
  derive(made, expression, model);
  TRY(inherit_currency(made, model, at));
  add(made);
  unnameable.insert(made.id);
  return hidden_by_meaning_[meaning] = made.id;
}

const Field* Builder::nameable_field(const std::string& id) const {
  return unnameable.contains(id) ? nullptr : model.find_field(id);
}

Builder::Size Builder::size_of(const Expression& expression) const {
  Size size;
  const auto add_part = [&](Size part) { size = {size.nodes + part.nodes, std::max(size.height, part.height + 1)}; };
  if (const auto* operation = std::get_if<Expression::Operation>(&expression.node)) {
    for (const Expression& operand : operation->operands) add_part(size_of(operand));
    return size;
  }
  for (const std::string& id : catalog::fields_read(expression)) {
    if (const auto found = sizes_.find(id); found != sizes_.end()) add_part(found->second);
  }
  return size;
}

Checked<> Builder::check_size(const Expression& expression, const Node& at, const std::string& id) {
  const Size size = size_of(expression);
  if (size.nodes > max_nodes || size.height > max_height)
    return refuse(at, "The expression is too large, with the fields that it uses written out.");
  if (!id.empty()) sizes_[id] = size;
  return {};
}

}  // namespace crossfoot::modelfile
