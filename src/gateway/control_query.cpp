#include "gateway/control_query.h"

#include "plan/walk.h"

namespace crossfoot::gateway {

ControlQuery compile_control(const plan::ApprovedPlan& plan, const std::string& entity) {
  Scope scope(plan.model(), entity, Scope::Reach::look_ups);
  Outputs outputs;
  ControlQuery control;
  const auto aggregates = plan::aggregates_of(plan.call());
  for (std::size_t i = 0; i < aggregates.size(); ++i) {
    if (aggregates[i]->entity != entity) continue;
    auto parts = parts_of(*aggregates[i], scope);
    const auto figure = std::get<sql::Aggregation>(parts.figure.node);
    const bool is_costly = figure.fold == sql::Fold::quantile || figure.fold >= sql::Fold::stddev;
    if (is_costly) parts.figure = sql::apply(sql::Op::null);
    // The range bounds figures that do not add up, and the rounding error of those that do in floating point.
    const bool needs_range =
        is_costly || (parts.total && plan.model().field(aggregates[i]->field->id).type == catalog::Type::real);
    const auto extreme = [&](sql::Fold fold) {
      return outputs.share({sql::Aggregation{fold, {figure.operands.front()}, figure.filter}}, "extreme");
    };
    control.columns[i] = {add_parts(parts, outputs)};
    if (needs_range) control.columns[i].range = {extreme(sql::Fold::min), extreme(sql::Fold::max)};
  }
  control.query.select = scope.select(outputs.all(), plan.call().where);
  return control;
}

void read_control(const ControlQuery& query, const Row& row, plan::Evidence& evidence) {
  for (const auto& [position, columns] : query.columns) {
    plan::Control& control = evidence.controls.at(position);
    control.parts = read_parts(columns.parts, row);
    if (columns.range)
      std::tie(control.least, control.greatest) = std::tie(row[columns.range->first], row[columns.range->second]);
  }
}

}  // namespace crossfoot::gateway
