#include "gateway/rollup.h"

#include <algorithm>
#include <map>

#include "core/enums.h"
#include "gateway/outputs.h"
#include "gateway/time_sql.h"

namespace crossfoot::gateway {
namespace {

using sql::Fold;
using sql::Op;

double values_of(const Rollup::Key& key, const catalog::Model& model) {
  const catalog::Field& field = *key.field;
  const auto rows = static_cast<double>(model.entity(field.entity).rows);
  const double missing = field.nulls > 0 || !key.route.empty() || field.hidden ? 1 : 0;
  if (field.type == catalog::Type::boolean) return 2 + missing;
  if (key.grain && as_date(field.min))
    return (as_date(field.max)->days - as_date(field.min)->days) / (key.grain == Grain::month ? 30.0 : 1.0) + 1 +
           missing;
  // A hidden field that is derived has not been counted.
  return (field.distinct > 0 || field.is_empty ? static_cast<double>(field.distinct) : rows) + missing;
}

}  // namespace

void Rollup::add(const Key& key) {
  if (key.grain == Grain::day) keys.erase({key.route, key.field, Grain::month});
  if (key.grain != Grain::month || !keys.contains({key.route, key.field, Grain::day})) keys.insert(key);
}

void Rollup::take_in(const Rollup& other) {
  for (const Key& key : other.keys) add(key);
  parts.insert_range(other.parts);
}

bool Rollup::covers(const Rollup& other) const {
  Rollup both = *this;
  both.take_in(other);
  return entity == other.entity && both.keys == keys && both.parts == parts;
}

double Rollup::rows(const catalog::Model& model) const {
  // The columns that come through one join have no more combinations than its parent has rows.
  std::map<const catalog::Join*, double> by_join;
  for (const Key& key : keys)
    by_join.try_emplace(key.route.empty() ? nullptr : key.route.front(), 1).first->second *= values_of(key, model);
  double all = 1;
  for (const auto& [join, values] : by_join)
    all *= join == nullptr ? values
                           : std::min(values, static_cast<double>(model.entity(model.field(join->to).entity).rows + 1));
  return std::min(all, static_cast<double>(entity->rows));
}

sql::Select Rollup::select(const catalog::Model& model, Scope::Reach reach) const {
  Scope scope(model, entity->id, reach);
  Outputs outputs;
  for (const auto& [route, field, grain] : keys) {
    const sql::Expr value = scope.value_at(route, *field);
    outputs.add(grain ? Time(model, value, *field).start_of({*grain}) : value, "key");
  }
  for (const auto& [fold, field] : parts) {
    std::vector<sql::Expr> operands;
    if (field != nullptr) operands.push_back(scope.own(field->column));
    // A bound fraction is a wide decimal, and makes the product one.
    if (fold == Fold::variance)
      operands = {
          sql::apply(Op::times, {sql::apply(Op::times, {operands[0], sql::parameter(Decimal{10, 1})}), operands[0]})};
    const sql::Expr part = sql::folded(fold == Fold::variance ? Fold::sum : fold, std::move(operands));
    outputs.add(part, "part");
  }
  sql::Select grouped = scope.select(outputs.all(), {});
  grouped.group_by_first = keys.size();
  return grouped;
}

std::string Rollup::words() const {
  Strings names;
  for (const auto& [route, field, grain] : keys)
    names.push_back(grain ? fmt("the {} of {}", name_of(*grain), field->name) : field->name);
  std::ranges::sort(names);
  return names.empty() ? entity->id : fmt("{} by {}", entity->id, listed(names));
}

}  // namespace crossfoot::gateway
