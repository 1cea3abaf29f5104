// One walk over a scan both finds what it needs and writes it over a rollup, so the two cannot disagree.
#include <algorithm>
#include <map>
#include <ranges>

#include "gateway/rollup.h"
#include "gateway/time_sql.h"

namespace crossfoot::gateway {
namespace {

using catalog::Field;
using sql::Expr;
using sql::Fold;
using sql::Op;
using Key = Rollup::Key;

// The coarsest that a time can be cut to before this operation.
std::optional<Grain> grain_for(Op op) {
  if (op == Op::start_of_day || op == Op::start_of_week || op == Op::weekday || op == Op::day_of_month)
    return Grain::day;
  const bool is_monthly = op == Op::start_of_month || op == Op::start_of_quarter || op == Op::start_of_year ||
                          op == Op::year || op == Op::month_of_year || op == Op::quarter_of_year;
  return is_monthly ? std::optional(Grain::month) : std::nullopt;
}

// Whether n times the sum of its squares is sure to be exact in 38 digits. In floating point, it would cancel.
bool has_exact_squares(const Field& field, const catalog::Entity& entity) {
  const auto* least = std::get_if<Decimal>(&field.min);
  const auto* greatest = std::get_if<Decimal>(&field.max);
  return least != nullptr && greatest != nullptr &&
         std::max({least->digits(), greatest->digits(), least->scale}) + Decimal{entity.rows}.digits() <= 18;
}

class Rewriter {
 public:
  // With `grows`, whatever is needed is added to the rollup.
  Rewriter(const catalog::Model& model, Rollup& rollup, bool grows, Parents parents)
      : model_(model), rollup_(rollup), grows_(grows), parents_(parents) {}

  std::optional<sql::Select> of(sql::Select scan, const std::string& table) && {
    root_ = scan.from.alias;
    routes_[root_] = {};
    for (const sql::Join& join : scan.joins) note_route(join);
    for (sql::Output& output : scan.outputs) output.expr = of(output.expr);
    if (scan.where) scan.where = of(*scan.where);
    if (scan.also_group_by) scan.also_group_by = of(*scan.also_group_by);
    for (sql::Ordering& key : scan.order) key.by = of(*key.by);
    // Last first, since a join may need the one before. To leave out a parent loses no row.
    std::vector<sql::Join> kept;
    for (sql::Join& join : std::views::reverse(scan.joins)) {
      const bool is_parent = routes_.contains(join.source.alias);
      if (is_parent && !joined_.contains(join.source.alias)) continue;
      fits_ &= join.on && (!is_parent || parents_ == Parents::joined);
      if (join.on) join.on = of(*join.on, join.source.alias);
      kept.insert(kept.begin(), std::move(join));
    }
    scan.joins = std::move(kept);
    scan.from.rows = table;
    return fits_ && (aggregates_ || scan.group_by_first > 0) ? std::optional(std::move(scan)) : std::nullopt;
  }

 private:
  [[nodiscard]] const Field* field_at(const catalog::Route& route, const std::string& column) const {
    const std::string& entity = route.empty() ? rollup_.entity->id : model_.field(route.back()->to).entity;
    const auto found = std::ranges::find_if(
        model_.fields, [&](const Field& field) { return field.column == column && field.entity == entity; });
    return found == model_.fields.end() ? nullptr : &*found;
  }

  void note_route(const sql::Join& join) {
    const auto* table = std::get_if<std::string>(&join.source.rows);
    const auto* on = join.on ? std::get_if<sql::Operation>(&join.on->node) : nullptr;
    const auto from = on != nullptr && on->op == Op::equal ? key_of(on->operands[0]) : std::nullopt;
    if (table == nullptr || !from) return;
    const auto known = std::ranges::find(model_.joins, from->field->id, &catalog::Join::from);
    if (known == model_.joins.end()) return;
    const Field& to = model_.field(known->to);
    if (to.entity != *table || on->operands[1] != sql::column(join.source.alias, to.column)) return;
    catalog::Route route = from->route;
    route.push_back(&*known);
    if (!join.is_inner || loses_no_row(route, model_)) routes_[join.source.alias] = std::move(route);
  }

  // Empty unless it is a field of the table or of a parent.
  [[nodiscard]] std::optional<Key> key_of(const Expr& expr) const {
    const auto* ref = std::get_if<sql::ColumnRef>(&expr.node);
    const auto route = ref != nullptr ? routes_.find(ref->table) : routes_.end();
    const Field* field = route != routes_.end() ? field_at(route->second, ref->name) : nullptr;
    if (field == nullptr) return std::nullopt;
    return Key{route->second, field, field->type == catalog::Type::date ? std::optional(Grain::day) : std::nullopt};
  }

  // The rollup's column for it.
  std::optional<Expr> held(const Key& key) {
    if (grows_ && (key.route.empty() || parents_ == Parents::absorbed)) rollup_.add(key);
    auto found = rollup_.keys.find(key);
    if (found == rollup_.keys.end() && key.grain == Grain::month)
      found = rollup_.keys.find({key.route, key.field, Grain::day});
    if (found == rollup_.keys.end()) return std::nullopt;
    return sql::column(root_, fmt("key_{}", std::distance(rollup_.keys.begin(), found) + 1));
  }

  std::optional<Expr> held_time(const Expr& stored, Grain grain) {
    const auto key = key_of(stored);
    return key && key->field->is_date() ? held({key->route, key->field, grain}) : std::nullopt;
  }

  // The local day that a bound is the start of.
  [[nodiscard]] std::optional<Date> day_started_by(const Expr& bound, const Expr& time) const {
    const auto* given = std::get_if<sql::Parameter>(&bound.node);
    const auto key = key_of(time);
    if (given == nullptr || !key || !as_date(given->value)) return std::nullopt;
    const auto* moment = std::get_if<Timestamp>(&given->value);
    const Date day = moment != nullptr ? model_.calendar.to_local(*moment).date() : *as_date(given->value);
    const bool is_its_start =
        Time(model_, time, *key->field).is_within(day, {}) == sql::apply(Op::at_least, {time, bound});
    return is_its_start ? std::optional(day) : std::nullopt;
  }

  // Empty unless it asks no more of a time than its day or month.
  std::optional<Expr> of_time(const sql::Operation& operation) {
    const auto& [op, operands] = operation;
    const auto with = [&](const std::optional<Expr>& time, std::vector<Expr> others = {}) {
      return time.transform(
          [&](const Expr& first) { return others.insert(others.begin(), first), sql::apply(op, std::move(others)); });
    };
    if (op == Op::is_null || op == Op::is_not_null) return with(held_time(operands[0], Grain::month));
    if (op == Op::less || op == Op::at_least) {
      const auto day = day_started_by(operands[1], operands[0]);
      if (!day) return std::nullopt;
      return with(held_time(operands[0], day->civil().day == 1 ? Grain::month : Grain::day), {sql::parameter(*day)});
    }
    if (!grain_for(op)) return std::nullopt;
    const auto* shifted = std::get_if<sql::Operation>(&operands[0].node);
    const Expr& stored = shifted != nullptr && shifted->op == Op::add_seconds ? shifted->operands[0] : operands[0];
    const auto key = key_of(stored);
    if (!key || Time(model_, stored, *key->field).local() != operands[0]) return std::nullopt;
    return with(held_time(stored, *grain_for(op)));
  }

  Expr of_aggregate(const sql::Aggregation& aggregation) {
    const auto& [fold, operands, filter, over] = aggregation;
    aggregates_ = true;
    const auto counts = filter.transform([&](const auto& test) { return of(*test); });
    const auto key = operands.empty() ? std::nullopt : key_of(operands[0]);
    const Field* field = key && key->route.empty() ? key->field : nullptr;
    const bool is_extreme = fold == Fold::min || fold == Fold::max;
    // These do not ask how often a value occurs.
    if (!over && (fold == Fold::count_distinct || (is_extreme && field == nullptr)))
      return sql::folded(fold, {of(operands[0])}, counts);
    if (over || fold == Fold::quantile || (field == nullptr && fold != Fold::count_rows)) return misfit();
    const auto part = [&](Fold which) {
      const bool is_always_there = which == Fold::count && field->nulls == 0 && !field->hidden && !field->expression;
      const Rollup::Part wanted =
          is_always_there || which == Fold::count_rows ? Rollup::Part{Fold::count_rows} : Rollup::Part{which, field};
      const auto found = grows_ ? rollup_.parts.insert(wanted).first : rollup_.parts.find(wanted);
      fits_ &= found != rollup_.parts.end();
      return sql::folded(is_extreme ? fold : Fold::sum,
                         {sql::column(root_, fmt("part_{}", std::distance(rollup_.parts.begin(), found) + 1))}, counts);
    };
    const auto times = [](const Expr& a, const Expr& b) { return sql::apply(Op::times, {a, b}); };
    if (fold == Fold::count_rows || fold == Fold::count)
      return sql::apply(Op::to_integer, {sql::apply(Op::coalesce, {part(fold), sql::constant(0)})});
    if (fold == Fold::sum || is_extreme) return part(fold);
    if (fold == Fold::mean) return sql::apply(Op::ratio, {part(Fold::sum), part(Fold::count)});
    if (!has_exact_squares(*field, *rollup_.entity)) return misfit();
    const Expr count = sql::apply(Op::to_integer, {part(Fold::count)});
    const Expr variance = sql::apply(
        Op::ratio,
        {sql::apply(Op::minus, {times(count, part(Fold::variance)), times(part(Fold::sum), part(Fold::sum))}),
         times(sql::apply(Op::to_real, {count}), sql::apply(Op::minus, {count, sql::constant(1)}))});
    return fold == Fold::variance ? variance : sql::apply(Op::square_root, {variance});
  }

  Expr misfit() { return fits_ = false, sql::apply(Op::null); }

  // The columns of `joining` stay as they are.
  Expr of(const Expr& expr, const std::string& joining = "") {
    return match(
        expr.node,
        [&](const sql::ColumnRef& ref) {
          if (ref.table == joining || !routes_.contains(ref.table)) return expr;
          if (auto column = key_of(expr).and_then([&](const Key& key) { return held(key); })) return *column;
          if (ref.table == root_) return misfit();
          return joined_.insert(ref.table), expr;
        },
        [&](const sql::Operation& operation) {
          if (auto time = joining.empty() ? of_time(operation) : std::nullopt) return *time;
          std::vector<Expr> operands;
          for (const Expr& operand : operation.operands) operands.push_back(of(operand, joining));
          return sql::apply(operation.op, std::move(operands));
        },
        [&](const sql::Aggregation& aggregation) { return of_aggregate(aggregation); },
        [&](const sql::Ranking&) { return misfit(); }, [&](const auto&) { return expr; });
  }

  const catalog::Model& model_;
  Rollup& rollup_;
  bool grows_;
  Parents parents_;
  std::string root_;                              // the table's alias, which the rollup takes over
  std::map<std::string, catalog::Route> routes_;  // by alias
  std::set<std::string> joined_;                  // the parents that are still read
  bool fits_ = true;
  bool aggregates_ = false;
};

}  // namespace

std::optional<Rollup> rollup_for(const sql::Select& scan, const catalog::Model& model, Parents parents) {
  const auto* table = std::get_if<std::string>(&scan.from.rows);
  Rollup needs{table != nullptr ? model.find_entity(*table) : nullptr};
  if (needs.entity == nullptr || !Rewriter(model, needs, true, parents).of(scan, "")) return std::nullopt;
  return needs;
}

std::optional<sql::Select> over_rollup(const sql::Select& scan, const catalog::Model& model, const Rollup& rollup,
                                       const std::string& table, bool may_join) {
  if (scan.from.rows != decltype(scan.from.rows)(rollup.entity->id)) return std::nullopt;
  Rollup held = rollup;
  return Rewriter(model, held, false, may_join ? Parents::joined : Parents::absorbed).of(scan, table);
}

}  // namespace crossfoot::gateway
