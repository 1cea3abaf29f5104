#include "gateway/groups_query.h"

#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Op;

// A grouped SELECT that still lacks its outputs, and the expressions that can go there.
struct Grouping {
  sql::Query query;
  std::vector<Expr> labels;
  std::vector<PartsOf<Expr>> parts;
};

// The groups of one entity. Aggregates of other entities are null in it.
Grouping group_entity(const plan::ApprovedPlan& plan, const std::string& entity) {
  Scope scope(plan.model(), entity, Scope::Reach::joins);
  Grouping grouping;
  for (const plan::Breakdown& breakdown : plan.call().breakdowns) grouping.labels.push_back(scope.label(breakdown));
  for (const plan::Aggregate* aggregate : plan::aggregates_of(plan.call())) {
    const Expr null = sql::apply(Op::null);
    grouping.parts.push_back(aggregate->entity == entity ? parts_of(*aggregate, scope)
                                                         : PartsOf<Expr>{null, null, null});
  }
  grouping.query.select = scope.select({}, plan.call().where);
  grouping.query.select.group_by_first = grouping.labels.size();
  return grouping;
}

Outputs label_outputs(const std::vector<Expr>& labels) {
  Outputs outputs;
  for (const Expr& label : labels) outputs.add(label, "label");
  return outputs;
}

sql::Select roster_select(const plan::ApprovedPlan& plan, const plan::Roster& roster) {
  Scope scope(plan.model(), roster.entity, Scope::Reach::joins);
  std::vector<Expr> labels;
  for (const plan::Breakdown& breakdown : plan.call().breakdowns) labels.push_back(scope.value({breakdown.field.id}));
  return scope.select(label_outputs(labels).all(), roster.where);
}

// Each bucket, for each combination of the other labels that some entity's rows have.
sql::Select buckets_select(const plan::Buckets& buckets, const std::string& step, std::size_t label_count) {
  std::vector<Expr> labels;
  for (std::size_t i = 0; i < label_count; ++i) {
    labels.push_back(i == buckets.breakdown ? sql::column("buckets", "bucket")
                                            : sql::column(step, fmt("label_{}", i + 1)));
  }
  std::vector<sql::Output> others = label_outputs(labels).all();
  others[buckets.breakdown].expr = sql::apply(Op::always);
  const sql::Select series{.outputs = others, .from = {step, step}, .group_by_first = label_count};
  return {.outputs = label_outputs(labels).all(),
          .from = {sql::Subquery{series}, step},
          .joins = {{{sql::BucketSeries{buckets.first, buckets.last, buckets.grain}, "buckets"}}}};
}

// A UNION ALL regrouped by its labels, where a full join would lose the null group.
Grouping line_up(const plan::ApprovedPlan& plan, const std::optional<plan::Roster>& roster,
                 const std::optional<plan::Buckets>& buckets) {
  const auto aggregates = plan::aggregates_of(plan.call());
  const std::size_t label_count = plan.call().breakdowns.size();
  std::string step = "_measured";
  std::vector<sql::Select> selects;
  Outputs shared;  // the columns after the labels, of which each select fills its own
  std::vector<PartsOf<std::size_t>> positions(aggregates.size());
  std::vector<std::pair<std::size_t, std::size_t>> own_ranges;
  for (const std::string& entity : plan::entities_of(plan.call())) {
    Grouping own = group_entity(plan, entity);
    Outputs own_parts;
    const std::size_t first = shared.all().size();
    for (std::size_t i = 0; i < aggregates.size(); ++i) {
      if (aggregates[i]->entity != entity) continue;
      positions[i] = add_parts(own.parts[i], own_parts).map([&](std::size_t position, std::string_view) {
        return first + position;
      });
    }
    for (const sql::Output& part : own_parts.all()) shared.add(part.expr, part.name.substr(0, part.name.find('_')));
    own_ranges.emplace_back(first, shared.all().size());
    own.query.select.outputs = label_outputs(own.labels).all();
    selects.push_back(std::move(own.query.select));
  }
  if (roster) selects.push_back(roster_select(plan, *roster));
  own_ranges.resize(selects.size() + 1);
  const auto widen = [&](sql::Select& select, std::pair<std::size_t, std::size_t> own) {
    for (std::size_t i = 0; i < shared.all().size(); ++i) {
      select.outputs.push_back(
          {i >= own.first && i < own.second ? shared.all()[i].expr : sql::apply(Op::null), shared.all()[i].name});
    }
  };
  for (std::size_t i = 0; i < selects.size(); ++i) widen(selects[i], own_ranges[i]);

  Grouping grouping;
  grouping.query.steps.push_back({step, selects});
  if (buckets) {
    sql::Select measured{.from = {step, step}};
    for (const sql::Output& output : selects.front().outputs)
      measured.outputs.push_back({sql::column(step, output.name), output.name});
    sql::Select empty = buckets_select(*buckets, step, label_count);
    widen(empty, own_ranges.back());
    step = "_filled";
    grouping.query.steps.push_back({step, {measured, empty}});
  }
  for (std::size_t i = 0; i < label_count; ++i) grouping.labels.push_back(sql::column(step, fmt("label_{}", i + 1)));
  for (const auto& position : positions) {
    grouping.parts.push_back(position.map([&](std::size_t i, std::string_view) {
      return sql::folded(sql::Fold::max, {sql::column(step, shared.all()[i].name)});
    }));
  }
  grouping.query.select = {.from = {step, step}, .group_by_first = label_count};
  return grouping;
}

// `next` walks through the parts as the measure's aggregates are met.
Expr figure_of(const plan::Measure& measure, std::vector<PartsOf<Expr>>::const_iterator& next, bool groups_have_rows) {
  if (const auto* arithmetic = std::get_if<plan::Arithmetic>(&measure.node)) {
    const Expr left = figure_of(*arithmetic->left, next, groups_have_rows);
    const Expr right = figure_of(*arithmetic->right, next, groups_have_rows);
    return sql::apply(arithmetic->op == plan::Operator::ratio ? Op::ratio : Op::minus, {left, right});
  }
  const auto& aggregate = std::get<plan::Aggregate>(measure.node);
  const PartsOf<Expr>& parts = *next++;
  if (!plan::starts_at_zero(aggregate.function) || (groups_have_rows && plan::is_always(aggregate.where)))
    return parts.figure;
  if (plan::is_count(aggregate.function)) return sql::apply(Op::coalesce, {parts.figure, sql::constant(0)});
  // No rows add up to 0, but rows whose values are all missing add up to an unknown.
  return sql::apply(Op::if_else,
                    {sql::apply(Op::greater, {parts.rows, sql::constant(0)}), parts.figure, sql::constant(0)});
}

}  // namespace

GroupsQuery compile_groups(const plan::ApprovedPlan& plan) {
  const plan::Call& call = plan.call();
  const Strings entities = plan::entities_of(call);
  const auto roster = plan::roster_of(plan.model(), call);
  const auto buckets = plan::buckets_to_fill(plan.model(), call, plan.plan().limits);
  const bool stands_alone = entities.size() == 1 && !roster && !buckets;
  Grouping grouping = stands_alone ? group_entity(plan, entities.front()) : line_up(plan, roster, buckets);

  Outputs outputs = label_outputs(grouping.labels);
  GroupColumns columns{.labels = grouping.labels.size()};
  auto next = grouping.parts.cbegin();
  for (const plan::Measure& measure : call.measures) {
    columns.figures.push_back(outputs.add(figure_of(measure, next, stands_alone && columns.labels > 0), "measure"));
  }
  for (const auto& parts : grouping.parts) columns.parts.push_back(add_parts(parts, outputs));
  grouping.query.select.outputs = outputs.all();
  return {std::move(grouping.query), std::move(columns)};
}

}  // namespace crossfoot::gateway
