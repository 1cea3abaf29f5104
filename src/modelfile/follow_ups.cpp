// Conversion and retention: metrics about what follows a row, written out as hidden fields and plain counts.
#include "core/enums.h"
#include "modelfile/keys.h"
#include "modelfile/rows.h"
#include "modelfile/sections.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Formula;
using catalog::Function;
using Fold = Formula::Fold;

Formula ratio(Fold part, Fold all) {
  return {Formula::Operation{catalog::Operator::ratio, {{std::move(part)}, {std::move(all)}}}};
}

Expression exceeds(Expression value, int limit) {
  return operation(RowOp::greater, Type::boolean, {std::move(value), literal(whole(limit))});
}

Checked<std::pair<std::string, std::string>> shared_column(const Node& same, const Scope& from, const Scope& to) {
  const bool is_pair = same.kind == Node::Kind::map;
  const Expression ours = TRY(column_named(from.builder, is_pair ? same["from"] : same, from.entity));
  const Expression theirs = TRY(column_named(to.builder, is_pair ? same["to"] : same, to.entity));
  if (!are_alike(ours.type, theirs.type))
    return refuse(
        same, fmt("In {} this is {}, and in {} {}.", from.entity, spoken(ours.type), to.entity, spoken(theirs.type)));
  const std::string our_field = TRY(own_field(from, ours));
  return std::pair(our_field, TRY(own_field(to, theirs)));
}

}  // namespace

Checked<Formula> conversion_formula(Builder& builder, const Node& metric) {
  const Node& node = metric["conversion"];
  const Scope from{builder, node, TRY(table_named(builder, node["from"], node["from"].text))};
  const Scope to{builder, node, TRY(table_named(builder, node["to"], node["to"].text))};
  const Expression time = TRY(time_of(builder, from.entity, metric["time"], node["from"]));
  const std::string from_filter = TRY(filter_field(builder, node["from_filter"], from.entity));

  Expression::Sequels sequels{.entity = to.entity};
  for (const Node* same : node["same"].items()) sequels.same.push_back(TRY(shared_column(*same, from, to)));
  sequels.time = TRY(own_field(from, time));
  sequels.their_time = TRY(own_field(to, TRY(time_of(builder, to.entity, node["to_time"], node["to"]))));
  sequels.their_filter = TRY(filter_field(builder, node["to_filter"], to.entity));
  sequels.within = length_named(node["within"].text);
  if (sequels.within && sequels.within->unit.fiscal) return refuse(node["within"], "\"within\" cannot be fiscal.");
  sequels.credits_latest = node["count"].text == "outcomes";
  if (sequels.credits_latest) sequels.own_filter = from_filter;
  const std::string followers =
      TRY(builder.hidden_field(from.entity, {sequels, Type::integer}, "later_" + to.entity, node));

  Fold all{.function = Function::count, .entity = from.entity};
  all.time = TRY(fold_time(from, time));
  if (!from_filter.empty()) all.filters.push_back(from_filter);
  if (node["count"].text == "people") all.function = Function::count_distinct, all.field = sequels.same.front().first;
  Fold converted = all;
  if (sequels.credits_latest) {
    converted.function = Function::sum;
    converted.field = followers;
  } else {
    converted.filters.push_back(
        TRY(builder.hidden_field(from.entity, exceeds(column_of(builder, followers), 0), "converted", node)));
  }
  return node["result"].text == "number" ? Formula{converted} : ratio(converted, all);
}

Checked<Formula> retention_formula(Builder& builder, const Node& metric) {
  const Node& node = metric["retention"];
  const std::string members = TRY(table_named(builder, node["of"], node["of"].text));
  const std::string activity = TRY(table_named(builder, node["activity"], node["activity"].text));
  if (activity == members)
    return refuse(node["activity"], fmt("The activity must be a table that points at {}.", members));
  const Strings route = TRY(only_route(builder, node["activity"], activity, members));
  const std::string time =
      TRY(own_field({builder, node, activity}, TRY(time_of(builder, activity, metric["time"], node["activity"]))));
  const std::string filter = TRY(filter_field(builder, metric["filter"], activity));
  const Grain every = *enum_named<Grain>(node["every"].text);
  const int after = std::stoi(node["after"].text);
  const Type time_type = builder.field(time).type;

  const Expression first{Expression::Rollup{Function::min, activity, route, time, filter}, time_type};
  const std::string cohort =
      TRY(builder.hidden_field(members, operation(RowOp::start_of, Type::date, {first}, every), "cohort", node));
  const auto age_at = [&](Expression moment, Strings way) {
    return operation(RowOp::units_between, Type::integer,
                     {column_of(builder, cohort, std::move(way)), std::move(moment)}, every);
  };

  Expression is_return =
      operation(RowOp::equal, Type::boolean, {age_at(column_of(builder, time), route), literal(whole(after))});
  if (!filter.empty()) is_return = operation(RowOp::all_of, Type::boolean, {column_of(builder, filter), is_return});
  const std::string returning =
      TRY(builder.hidden_field(activity, is_return, fmt("in_{}_{}", name_of(every), after), node));
  const Expression returns{Expression::Rollup{Function::count, activity, route, "", returning}, Type::integer};

  const Expression last_day = operation(RowOp::start_of, Type::date, {{Expression::Latest{time}, time_type}});
  const Expression first_uncovered = operation(RowOp::add_days, Type::date, {last_day, literal(whole(1))});

  Fold all{.function = Function::count, .entity = members, .time = cohort};
  all.filters.push_back(
      TRY(builder.hidden_field(members, exceeds(age_at(first_uncovered, {}), after), "old_enough", node)));
  Fold retained = all;
  retained.filters.push_back(TRY(builder.hidden_field(members, exceeds(returns, 0), "retained", node)));
  return ratio(retained, all);
}

}  // namespace crossfoot::modelfile
