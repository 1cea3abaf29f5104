#include "gateway/groups_query.h"

#include "gateway/figures_sql.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Op;

sql::Select roster_select(const Steps& steps, const plan::Call& call, const plan::Roster& roster) {
  Scope scope = steps.scope(roster.entity, Scope::Reach::joins);
  std::vector<Expr> labels;
  for (const plan::Breakdown& breakdown : call.breakdowns) labels.push_back(scope.value({breakdown.field.id}));
  return scope.select(label_outputs(labels).all(), roster.where);
}

// Each bucket, for each combination of the other labels that some entity's rows have.
sql::Select buckets_select(const catalog::Calendar& calendar, const plan::Buckets& buckets, const std::string& step,
                           std::size_t label_count) {
  sql::Source all{sql::BucketSeries{buckets.first, buckets.last, buckets.unit.grain}, "buckets"};
  if (buckets.unit.fiscal) {
    Table& rows = all.rows.emplace<sql::Literals>().rows;
    for (const Date bucket : plan::buckets_between(calendar, buckets.first, buckets.last, buckets.unit).value())
      rows.push_back({bucket});
  }
  std::vector<Expr> labels;
  for (std::size_t i = 0; i < label_count; ++i)
    labels.push_back(i == buckets.breakdown ? sql::column("buckets", buckets.unit.fiscal ? "value_1" : "bucket")
                                            : sql::column(step, label_name(i)));
  std::vector<sql::Output> others = label_outputs(labels).all();
  others[buckets.breakdown].expr = sql::apply(Op::always);
  const sql::Select series{.outputs = others, .from = {step, step}, .group_by_first = label_count};
  return {.outputs = label_outputs(labels).all(), .from = {sql::Subquery{series}, step}, .joins = {{all}}};
}

// A UNION ALL regrouped by its labels, where a full join would lose the null group.
Grouping line_up(Steps& steps, const plan::Call& call, std::vector<Grouping> scans,
                 const std::optional<plan::Roster>& roster, const std::optional<plan::Buckets>& buckets) {
  const std::size_t label_count = call.breakdowns.size();
  std::vector<sql::Select> selects;
  Outputs shared;  // the columns after the labels, of which each select fills its own
  std::map<std::size_t, PartsOf<std::size_t>> positions;
  std::vector<std::pair<std::size_t, std::size_t>> own_ranges;
  for (Grouping& own : scans) {
    Outputs own_parts;
    const std::size_t first = shared.all().size();
    for (const auto& [input, parts] : own.parts)
      positions[input] =
          add_parts(parts, own_parts).map([&](std::size_t position, std::string_view) { return first + position; });
    for (const sql::Output& part : own_parts.all()) shared.add(part.expr, part.name.substr(0, part.name.find('_')));
    own_ranges.emplace_back(first, shared.all().size());
    own.select.outputs = label_outputs(own.labels).all();
    selects.push_back(std::move(own.select));
  }
  if (roster) selects.push_back(roster_select(steps, call, *roster));
  own_ranges.resize(selects.size() + 1);
  const auto widen = [&](sql::Select& select, std::pair<std::size_t, std::size_t> own) {
    for (std::size_t i = 0; i < shared.all().size(); ++i)
      select.outputs.push_back(
          {i >= own.first && i < own.second ? shared.all()[i].expr : sql::apply(Op::null), shared.all()[i].name});
  };
  for (std::size_t i = 0; i < selects.size(); ++i) widen(selects[i], own_ranges[i]);

  std::string step = steps.add("_measured", selects);
  if (buckets) {
    sql::Select empty = buckets_select(steps.model().calendar, *buckets, step, label_count);
    widen(empty, own_ranges.back());
    step = steps.add("_filled", {select_all(step, selects.front()), empty});
  }
  Grouping grouping{{.from = {step, step}, .group_by_first = label_count}};
  for (std::size_t i = 0; i < label_count; ++i) grouping.labels.push_back(sql::column(step, label_name(i)));
  for (const auto& [input, position] : positions) {
    grouping.parts.emplace(input, position.map([&](std::size_t i, std::string_view) {
      return sql::folded(sql::Fold::max, {sql::column(step, shared.all()[i].name)});
    }));
  }
  return grouping;
}

// As the rows of a step, to which others can be joined.
Grouping as_step(Steps& steps, Grouping grouping) {
  Outputs outputs = label_outputs(grouping.labels);
  std::map<std::size_t, PartsOf<std::size_t>> positions;
  for (const auto& [input, parts] : grouping.parts) positions[input] = add_parts(parts, outputs);
  grouping.select.outputs = outputs.all();
  const std::string step = steps.add("_parts", {grouping.select});
  const auto column = [&](std::size_t position, std::string_view /*part*/) {
    return sql::column(step, outputs.all()[position].name);
  };
  Grouping rows{{.from = {step, step}}};
  for (std::size_t i = 0; i < grouping.labels.size(); ++i) rows.labels.push_back(column(i, ""));
  for (const auto& [input, position] : positions) rows.parts.emplace(input, position.map(column));
  return rows;
}

}  // namespace

GroupsQuery compile_groups(Steps& steps, const plan::Call& call, const plan::Expansion& expansion,
                           std::int64_t row_limit) {
  const auto roster = plan::roster_of(steps.model(), call);
  const auto buckets = plan::buckets_to_fill(steps.model(), call, row_limit);
  std::vector<Grouping> scans;
  for (const auto& inputs : scans_of(expansion))
    scans.push_back(scan(steps, call, expansion, inputs, Scope::Reach::joins));
  const bool stands_alone = scans.size() == 1 && !roster && !buckets;
  Grouping grouping = stands_alone ? std::move(scans.front()) : line_up(steps, call, std::move(scans), roster, buckets);
  if (!expansion.supports.empty() || !expansion.rankings.empty()) grouping = as_step(steps, std::move(grouping));

  FigureWriter writer(steps, call, expansion, grouping, stands_alone && !grouping.labels.empty());
  Outputs outputs = label_outputs(grouping.labels);
  GroupColumns columns{.labels = grouping.labels.size()};
  for (const plan::Figure& figure : expansion.figures)
    columns.figures.push_back(outputs.add(writer.of(figure), "measure"));
  for (const auto& [input, parts] : grouping.parts) columns.parts.push_back(add_parts(parts, outputs));
  for (std::size_t i = 0; i < expansion.rankings.size(); ++i)
    columns.ranks.push_back(outputs.share(writer.of({plan::Figure::Ranked{i}}), "rank"));
  grouping.select.outputs = outputs.all();
  return {std::move(grouping.select), std::move(columns)};
}

}  // namespace crossfoot::gateway
