#include "gateway/groups_query.h"

#include <ranges>

#include "gateway/figures_sql.h"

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

// Column "bucket", and "once", which is 1.
sql::Select buckets_select(const catalog::Calendar& calendar, Date first, Date last, catalog::TimeUnit unit) {
  sql::Source all{sql::BucketSeries{first, last, unit.grain}, "buckets"};
  if (unit.fiscal) {
    Table& rows = all.rows.emplace<sql::Literals>().rows;
    for (Date bucket = first; bucket <= last; bucket = calendar.plus(bucket, 1, unit)) rows.push_back({bucket});
  }
  return {
      .outputs = {{sql::column("buckets", unit.fiscal ? "value_1" : "bucket"), "bucket"}, {sql::constant(1), "once"}},
      .from = all};
}

// Adds an empty row for each bucket, for each combination of the other labels. Some warehouses compute a step anew for
// each use, so it is read once: one row of a combination is copied to every bucket, and to a spare one where it stays
// itself.
std::string with_buckets(Steps& steps, const plan::Buckets& buckets, sql::Select measured, std::size_t label_count) {
  const sql::Select columns = measured;
  sql::Ranking place{.ties_share = false};
  for (std::size_t i = 0; i < label_count; ++i) {
    if (i == buckets.breakdown) place.order.emplace_back(measured.outputs[i].expr);
    if (i != buckets.breakdown) place.partition.push_back(measured.outputs[i].expr);
  }
  measured.outputs.push_back({{place}, "place"});
  const std::string step = steps.add("_numbered", {measured});

  const catalog::Calendar& calendar = steps.model().calendar;
  const Expr bucket = sql::column("buckets", "bucket");
  const Expr is_copy = sql::apply(Op::at_most, {bucket, sql::parameter(buckets.last)});
  sql::Select filled = select_all(step, columns);
  filled.joins.push_back({{sql::Subquery{buckets_select(calendar, buckets.first,
                                                        calendar.plus(buckets.last, 1, buckets.unit), buckets.unit)},
                           "buckets"},
                          sql::apply(Op::equal, {sql::column(step, "place"), sql::column("buckets", "once")})});
  for (std::size_t i = 0; i < filled.outputs.size(); ++i) {
    Expr& own = filled.outputs[i].expr;
    if (i == buckets.breakdown || i >= label_count)
      own = sql::apply(Op::if_else, {is_copy, i < label_count ? bucket : sql::apply(Op::null), own});
  }
  return steps.add("_filled", {filled});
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
  own_ranges.resize(selects.size());
  for (const auto& [select, own] : std::views::zip(selects, own_ranges)) {
    for (std::size_t i = 0; i < shared.all().size(); ++i)
      select.outputs.push_back(
          {i >= own.first && i < own.second ? shared.all()[i].expr : sql::apply(Op::null), shared.all()[i].name});
  }

  std::string step = steps.add("_measured", selects);
  if (buckets) step = with_buckets(steps, *buckets, select_all(step, selects.front()), label_count);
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
    scans.push_back(scan(steps, call, expansion, inputs, Scope::Reach::joins, call.breakdowns.size()));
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
