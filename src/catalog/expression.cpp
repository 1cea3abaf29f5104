#include "catalog/expression.h"

#include "core/trees.h"

namespace crossfoot::catalog {

Strings fields_read(const Expression& expression) {
  Strings fields = match(
      expression.node, [](const Expression::Literal&) { return Strings(); },
      [](const Expression::Column& column) {
        Strings all = column.route;
        all.push_back(column.field);
        return all;
      },
      [](const Expression::Operation& operation) {
        Strings all;
        for (const Expression& operand : operation.operands) all.append_range(fields_read(operand));
        return all;
      },
      [](const Expression::Rollup& rollup) {
        Strings all = rollup.route;
        all.insert(all.end(), {rollup.field, rollup.filter});
        return all;
      },
      [](const Expression::Latest& latest) { return Strings{latest.field}; },
      [](const Expression::Position&) { return Strings(); },
      [](const Expression::Sequels& sequels) {
        Strings all{sequels.time, sequels.their_time, sequels.their_filter, sequels.own_filter};
        for (const auto& [ours, theirs] : sequels.same) all.insert(all.end(), {ours, theirs});
        return all;
      });
  std::erase(fields, "");
  return fields;
}

}  // namespace crossfoot::catalog
