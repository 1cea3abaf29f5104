#include "modelfile/rows.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "catalog/routes.h"
#include "modelfile/functions.h"
#include "modelfile/lineage.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Function;
using Fold = catalog::Formula::Fold;

const std::map<std::string, Function> aggregates = {
    {"count", Function::count},   {"sum", Function::sum},           {"avg", Function::mean},
    {"median", Function::median}, {"min", Function::min},           {"max", Function::max},
    {"stddev", Function::stddev}, {"variance", Function::variance}, {"percentile", Function::percentile}};

Checked<Expression> lower(const Scope& scope, const Syntax& syntax);

// The first columns that it reads: "price_cost".
std::string name_from_columns(const Expression& expression) {
  Strings columns;
  for (const std::string& id : sources_of(expression)) {
    const std::string column = id.substr(id.find('.') + 1);
    const bool has_room = columns.empty() || join(columns, "_").size() + column.size() < 30;
    if (has_room && !std::ranges::contains(columns, column)) columns.push_back(column);
  }
  return columns.empty() ? "row" : join(columns, "_");
}

Checked<std::string> condition_field(const Scope& scope, const Syntax& syntax) {
  const Expression condition = TRY(lower(scope, syntax));
  if (condition.type != Type::boolean)
    return refuse(scope.at, fmt("A filter must be a condition, not {}.", spoken(condition.type)),
                  "Compare it with a value.");
  return scope.builder.hidden_field(scope.entity, condition, "where_" + name_from_columns(condition), scope.at);
}

// A misspelt value is a condition that never holds.
void warn_of_absent_values(const Scope& scope, const std::vector<Expression>& compared) {
  Builder& builder = scope.builder;
  const Expression& subject = literal_in(compared.front()) != nullptr ? compared.back() : compared.front();
  const auto* column = std::get_if<Expression::Column>(&subject.node);
  if (column == nullptr || !builder.values.contains(column->field)) return;
  const Field& field = builder.field(column->field);
  const Strings& values = builder.values.at(field.id);
  for (const Expression& operand : compared) {
    const auto* text = std::get_if<std::string>(literal_in(operand));
    if (text == nullptr || std::ranges::contains(values, *text) || builder.mistakes.size() >= max_mistakes) continue;
    const auto merged = field.value_aliases.find(*text);
    if (field.personal != catalog::Personal::no) {
      builder.warn(scope.at, fmt("{} is compared with a value that it does not have.", field.id), "");
    } else {
      builder.warn(scope.at, fmt("{} has no value {}.", field.id, cited(*text)),
                   merged == field.value_aliases.end() ? did_you_mean(*text, values)
                                                       : fmt("It is merged into {}.", cited(merged->second)));
    }
  }
}

Checked<Expression> rollup(const Scope& scope, const Syntax& aggregate) {
  Builder& builder = scope.builder;
  const std::string table = TRY(table_of_aggregate(builder, scope.at, aggregate));
  if (table.empty() || table == scope.entity) {
    return refuse(scope.at,
                  fmt("Here {} must range over a table that points at {}.", cited(aggregate.function), scope.entity),
                  "Write its column with that table. For a total, define a metric.");
  }
  Strings route = TRY(only_route(builder, scope.at, table, scope.entity));
  const Fold fold = TRY(fold_of({builder, scope.at, table, scope.defining}, aggregate));
  const Function function = fold.function;
  const bool keeps_type = function == Function::sum || function == Function::min || function == Function::max;
  const bool counts = function == Function::count || function == Function::count_distinct;
  return Expression{
      Expression::Rollup{function, table, std::move(route), fold.field, join(fold.filters, ""), fold.percentile},
      keeps_type ? builder.field(fold.field).type
      : counts   ? Type::integer
                 : Type::real};
}

Checked<Expression> lower_call(const Scope& scope, const Syntax& syntax) {
  static const Strings functions = function_names();
  if (is_aggregate(syntax)) return rollup(scope, syntax);
  if (!std::ranges::contains(functions, syntax.function)) {
    Strings known = functions;
    known.append_range(aggregate_names());
    const std::string hint = did_you_mean(syntax.function, known);
    return refuse(scope.at, fmt("There is no function {}.", cited(syntax.function)),
                  hint.empty() ? "docs/model.md lists those that there are." : hint);
  }
  if (syntax.is_distinct || !syntax.filter.empty())
    return refuse(scope.at, fmt("{} takes no DISTINCT or FILTER.", cited(syntax.function)));
  std::vector<Expression> operands;
  for (const Syntax& argument : syntax.arguments) operands.push_back(TRY(lower(scope, argument)));
  // Checked before the call too, which copies its operands.
  TRY(scope.builder.check_size(operation(RowOp::in_list, Type::boolean, operands), scope.at));
  Expression made = TRY(call(scope.at, syntax.function, operands));
  if (syntax.function == "=" || syntax.function == "in" || syntax.function == "is")
    warn_of_absent_values(scope, operands);
  return made;
}

Checked<Expression> lower(const Scope& scope, const Syntax& syntax) {
  if (syntax.kind == Syntax::Kind::literal) return literal(syntax.value);
  if (syntax.kind == Syntax::Kind::name) return column_at(scope, syntax.path);
  return scope.builder.nested(scope.at, [&] { return lower_call(scope, syntax); });
}

// Those of an aggregate within it belong to that aggregate.
void gather_names(const Syntax& syntax, std::vector<Strings>& paths) {
  if (syntax.kind == Syntax::Kind::name) paths.push_back(syntax.path);
  if (is_aggregate(syntax)) return;
  for (const Syntax& argument : syntax.arguments) gather_names(argument, paths);
}

// Of count(table), or empty.
std::string table_counted(const Builder& builder, const Syntax& aggregate) {
  if (aggregate.function != "count" || aggregate.is_distinct || aggregate.arguments.size() != 1) return "";
  const Strings& path = aggregate.arguments.front().path;
  return path.size() == 1 && builder.model.find_entity(path.front()) != nullptr ? path.front() : "";
}

bool counts_rows(const Builder& builder, const Syntax& aggregate) {
  if (aggregate.is_distinct || aggregate.arguments.size() > 1) return false;
  if (aggregate.arguments.empty()) return aggregate.function == "count";
  const bool is_one = whole_in(&aggregate.arguments.front().value, 1, 1).has_value();
  return is_one ? aggregate.function == "count" || aggregate.function == "sum"
                : !table_counted(builder, aggregate).empty();
}

}  // namespace

Checked<Expression> row_expression(const Scope& scope) { return lower(scope, *TRY(scope.builder.syntax_of(scope.at))); }

Checked<std::string> filter_field(Builder& builder, const Node& condition, const std::string& entity) {
  if (!condition) return "";
  return condition_field({builder, condition, entity}, *TRY(builder.syntax_of(condition)));
}

Checked<std::string> own_field(const Scope& scope, const Expression& value) {
  const auto* column = std::get_if<Expression::Column>(&value.node);
  if (column != nullptr && column->route.empty()) return column->field;
  const std::string name = column != nullptr ? replaced(column->field, ".", "_") : "from_" + name_from_columns(value);
  return scope.builder.hidden_field(scope.entity, value, name, scope.at);
}

Expression column_of(Builder& builder, const std::string& id, Strings route) {
  return {Expression::Column{id, std::move(route)}, builder.field(id).type};
}

Checked<Expression> time_of(Builder& builder, const std::string& entity, const Node& name, const Node& at) {
  if (name) {
    Expression column = TRY(column_named(builder, name, entity));
    if (is_time(column.type)) return column;
    return refuse(name, fmt("{} is {}, not a date.", cited(name.text), spoken(column.type)));
  }
  if (const Field* time = catalog::event_time(builder.model, entity)) {
    const Field found = *time;
    return column_of(builder, found.id, TRY(only_route(builder, at, entity, found.entity)));
  }
  if (builder.lost_time || builder.lost_join) return already_reported();
  return refuse(at, fmt("This needs a date, and {} has no evident one.", entity), "Name one with \"time\".");
}

Checked<std::string> fold_time(const Scope& scope, const Expression& time) {
  const std::string& id = std::get<Expression::Column>(time.node).field;
  const catalog::Model& model = scope.builder.model;
  return catalog::routes(model, scope.entity, model.field(id).entity).size() == 1 ? id : own_field(scope, time);
}

Strings aggregate_names() { return {std::from_range, std::views::keys(aggregates)}; }

bool is_aggregate(const Syntax& syntax) { return aggregates.contains(syntax.function); }

Checked<std::string> table_of_aggregate(const Builder& builder, const Node& at, const Syntax& aggregate) {
  if (std::string table = table_counted(builder, aggregate); !table.empty()) return table;
  std::vector<Strings> paths;
  for (const Syntax& argument : aggregate.arguments) gather_names(argument, paths);
  if (std::string table = TRY(table_reaching(builder, at, paths)); !table.empty()) return table;
  for (const Syntax& filter : aggregate.filter) gather_names(filter, paths);
  return table_reaching(builder, at, paths);
}

Checked<Fold> fold_of(const Scope& scope, const Syntax& aggregate) {
  const std::string name = cited(aggregate.function);
  Fold fold{aggregates.at(aggregate.function), scope.entity};
  for (const Syntax& filter : aggregate.filter) fold.filters.push_back(TRY(condition_field(scope, filter)));
  if (counts_rows(scope.builder, aggregate)) return fold.function = Function::count, fold;
  if (aggregate.is_distinct && fold.function != Function::count)
    return refuse(scope.at, fmt("{} takes no DISTINCT.", name));
  if (fold.function == Function::percentile) {
    fold.percentile = aggregate.arguments.size() == 2 ? whole_in(&aggregate.arguments[1].value, 1, 99) : std::nullopt;
    if (!fold.percentile)
      return refuse(scope.at, fmt("{} takes a value and a whole number from 1 to 99.", name),
                    "Write percentile(x, 90).");
  } else if (aggregate.arguments.size() != 1) {
    return refuse(scope.at, fmt("{} takes 1 argument.", name));
  }
  Expression value = TRY(lower(scope, aggregate.arguments.front()));
  const bool takes_any =
      fold.function == Function::count || fold.function == Function::min || fold.function == Function::max;
  if (value.type == Type::boolean && (fold.function == Function::sum || fold.function == Function::mean))
    value = TRY(call(scope.at, "cast integer", {value}));
  if (!takes_any && !is_number(value.type))
    return refuse(scope.at, fmt("{} takes a number, not {}.", name, spoken(value.type)));
  if (aggregate.is_distinct) fold.function = Function::count_distinct;
  fold.field = TRY(own_field(scope, value));
  return fold;
}

}  // namespace crossfoot::modelfile
