#include "gateway/derived_sql.h"

#include <algorithm>
#include <ranges>

#include "gateway/outputs.h"
#include "gateway/time_sql.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using catalog::Expression;
using catalog::RowOp;
using catalog::Type;
using sql::Expr;
using sql::Op;

// Empty for those that are more than a change of spelling.
std::optional<Op> plain_op(RowOp op) {
  static const std::map<RowOp, Op> ops = {{RowOp::add, Op::plus},
                                          {RowOp::subtract, Op::minus},
                                          {RowOp::multiply, Op::times},
                                          {RowOp::divide, Op::ratio},
                                          {RowOp::less, Op::less},
                                          {RowOp::at_most, Op::at_most},
                                          {RowOp::equal, Op::equal},
                                          {RowOp::at_least, Op::at_least},
                                          {RowOp::greater, Op::greater},
                                          {RowOp::all_of, Op::all_of},
                                          {RowOp::any_of, Op::any_of},
                                          {RowOp::negation, Op::negation},
                                          {RowOp::is_null, Op::is_null},
                                          {RowOp::in_list, Op::in_list},
                                          {RowOp::if_else, Op::if_else},
                                          {RowOp::coalesce, Op::coalesce},
                                          {RowOp::nullif, Op::nullif},
                                          {RowOp::least, Op::least},
                                          {RowOp::greatest, Op::greatest},
                                          {RowOp::abs, Op::abs},
                                          {RowOp::to_integer, Op::to_integer},
                                          {RowOp::to_real, Op::to_real},
                                          {RowOp::lowercase, Op::lowercase},
                                          {RowOp::uppercase, Op::uppercase},
                                          {RowOp::concat, Op::concat},
                                          {RowOp::contains, Op::contains},
                                          {RowOp::starts_with, Op::starts_with},
                                          {RowOp::ends_with, Op::ends_with},
                                          {RowOp::add_days, Op::add_days}};
  const auto found = ops.find(op);
  return found == ops.end() ? std::nullopt : std::optional(found->second);
}

Expr times(const Expr& value, std::int64_t factor) { return sql::apply(Op::times, {value, sql::constant(factor)}); }

// A number that goes up by one with each month, quarter or year.
Expr ordinal_of(const Expr& time, Grain unit) {
  Expr year = sql::apply(Op::year, {time});
  if (unit == Grain::year) return year;
  const bool is_month = unit == Grain::month;
  return sql::apply(Op::plus, {times(year, is_month ? 12 : 4),
                               sql::apply(is_month ? Op::month_of_year : Op::quarter_of_year, {time})});
}

class Deriver {
 public:
  explicit Deriver(Scope& scope) : scope_(scope), model_(scope.model()) {}

  Expr of(const Expression& expression) {
    return match(
        expression.node, [&](const Expression::Literal& literal) { return of_literal(literal.value); },
        [&](const Expression::Column& column) {
          return scope_.value_at(route_of(column.route), model_.field(column.field));
        },
        [&](const Expression::Operation& operation) { return of_operation(operation); },
        [&](const Expression::Rollup& rollup) { return of_rollup(rollup); },
        [&](const Expression::Latest& latest) {
          Scope table(scope_, model_.field(latest.field).entity);
          return Expr{
              sql::Subquery{table.select({{sql::folded(sql::Fold::max, {own(table, latest.field)}), "latest"}}, {})}};
        },
        [&](const Expression::Position&) { return sql::apply(Op::plus, {scope_.own("rowid"), sql::constant(1)}); },
        [&](const Expression::Sequels& sequels) { return of_sequels(sequels); });
  }

 private:
  [[nodiscard]] catalog::Route route_of(const Strings& joins) const {
    return joins | std::views::transform([&](const std::string& id) { return &model_.join(id); }) |
           std::ranges::to<std::vector>();
  }
  [[nodiscard]] Expr own(const Scope& scope, const std::string& field) const {
    return scope.own(model_.field(field).column);
  }

  [[nodiscard]] Expr of_literal(const Value& value) const {
    const auto* moment = std::get_if<Timestamp>(&value);
    return is_null(value) ? sql::apply(Op::null)
                          : sql::parameter(moment != nullptr ? model_.calendar.to_stored(*moment) : value);
  }

  Time time(const Expression& operand) { return {model_, of(operand), operand.type, catalog::fields_read(operand)}; }

  // A date is compared with the local time; where it is a literal, it is converted instead of the column.
  std::vector<Expr> operands_of(const Expression::Operation& operation) {
    const auto has = [&](Type type) { return std::ranges::contains(operation.operands, type, &Expression::type); };
    const bool mixes = has(Type::date) && has(Type::timestamp);
    const bool has_date_field = std::ranges::any_of(operation.operands, [](const Expression& operand) {
      return operand.type == Type::date && !std::holds_alternative<Expression::Literal>(operand.node);
    });
    std::vector<Expr> operands;
    for (const Expression& operand : operation.operands) {
      const auto* literal = std::get_if<Expression::Literal>(&operand.node);
      if (mixes && has_date_field) {
        operands.push_back(literal != nullptr ? sql::parameter(literal->value) : time(operand).local());
      } else if (mixes && literal != nullptr && std::holds_alternative<Date>(literal->value)) {
        operands.push_back(of_literal(Timestamp{std::get<Date>(literal->value).days * micros_per_day}));
      } else {
        operands.push_back(of(operand));
      }
    }
    return operands;
  }

  Expr of_operation(const Expression::Operation& operation) {
    const auto& [op, operands, unit] = operation;
    if (const auto plain = plain_op(op)) return sql::apply(*plain, operands_of(operation));
    const auto part = [&](Op which) { return sql::apply(which, {time(operands[0]).local()}); };
    switch (op) {
      case RowOp::floor:
      case RowOp::ceil:
        return sql::apply(Op::to_integer, {sql::apply(op == RowOp::floor ? Op::floor : Op::ceil, {of(operands[0])})});
      case RowOp::round:
        return sql::apply(Op::round, {of(operands[0]),
                                      sql::constant(as_count(std::get<Expression::Literal>(operands[1].node).value))});
      case RowOp::to_text: return part(Op::to_text);
      case RowOp::year: return part(Op::year);
      case RowOp::month: return part(Op::month_of_year);
      case RowOp::day: return part(Op::day_of_month);
      case RowOp::weekday: return part(Op::weekday);
      case RowOp::hour: return part(Op::hour);
      case RowOp::start_of: return time(operands[0]).start_of({unit});
      case RowOp::seconds_between:
        return sql::apply(Op::ratio,
                          {sql::apply(Op::micros_between, operands_of(operation)), sql::constant(micros_per_second)});
      case RowOp::units_between: return units_between(time(operands[0]), time(operands[1]), unit);
      default: throw std::logic_error("a row operation has no SQL");
    }
  }

  static Expr units_between(const Time& earlier, const Time& later, Grain unit) {
    if (unit > Grain::week)
      return sql::apply(Op::minus, {ordinal_of(later.local(), unit), ordinal_of(earlier.local(), unit)});
    const Expr days = sql::apply(Op::days_between, {earlier.start_of({unit}), later.start_of({unit})});
    return unit == Grain::day ? days : sql::apply(Op::to_integer, {sql::apply(Op::ratio, {days, sql::constant(7)})});
  }

  Expr of_rollup(const Expression::Rollup& rollup) {
    catalog::Route route = route_of(rollup.route);
    const catalog::Join& last = *route.back();
    route.pop_back();
    Scope rows(scope_, rollup.entity);
    const auto column = [&](const std::string& id) { return id.empty() ? std::nullopt : std::optional(own(rows, id)); };
    const PartsOf<Expr> parts =
        parts_of(rollup.function, rollup.percentile, column(rollup.field), column(rollup.filter));
    sql::Select grouped = rows.select(
        {{rows.value_at(route, model_.field(last.from)), "key"}, {parts.figure, "figure"}, {parts.rows, "rows"}}, {});
    grouped.group_by_first = 1;
    const std::string alias = scope_.attach(grouped, "_" + rollup.entity, own(scope_, last.to));
    Expr figure = sql::column(alias, "figure");
    if (!plan::starts_at_zero(rollup.function)) return figure;
    return sql::apply(Op::if_else, {sql::apply(Op::greater, {sql::column(alias, "rows"), sql::constant(0)}), figure,
                                    sql::constant(0)});
  }

  // `compared` is the other time, whose type says whether this one must be made a day.
  [[nodiscard]] Expr comparable(const Scope& scope, const std::string& id, const std::string& compared) const {
    const catalog::Field& field = model_.field(id);
    return field.type == model_.field(compared).type ? own(scope, id)
                                                     : Time(model_, own(scope, id), field).start_of({Grain::day});
  }

  [[nodiscard]] Expr is_soon_after(const Scope& theirs, const Scope& ours, const Expression::Sequels& sequels) const {
    if (!sequels.within) return sql::apply(Op::always);
    const auto [count, unit] = *sequels.within;
    const Expr start = comparable(ours, sequels.time, sequels.their_time);
    const Expr end = comparable(theirs, sequels.their_time, sequels.time);
    if (unit.grain <= Grain::week)
      return sql::apply(Op::less,
                        {sql::apply(Op::micros_between, {start, end}),
                         sql::parameter(whole(count * micros_per_day * (unit.grain == Grain::week ? 7 : 1)))});
    const int months = count * (unit.grain == Grain::month ? 1 : unit.grain == Grain::quarter ? 3 : 12);
    return sql::apply(Op::less, {end, sql::apply(Op::add_months, {start, sql::constant(months)})});
  }

  // That `later` is a row of theirs which follows `earlier`, a row of ours.
  [[nodiscard]] std::vector<Expr> follows(const Scope& later, const Scope& earlier,
                                          const Expression::Sequels& sequels) const {
    std::vector<Expr> tests{sql::apply(Op::at_least, {comparable(later, sequels.their_time, sequels.time),
                                                      comparable(earlier, sequels.time, sequels.their_time)})};
    for (const auto& [ours, theirs] : sequels.same)
      tests.push_back(sql::apply(Op::equal, {own(later, theirs), own(earlier, ours)}));
    if (sequels.entity == model_.field(sequels.time).entity)
      tests.push_back(sql::apply(Op::not_true, {sql::apply(Op::equal, {later.own("rowid"), earlier.own("rowid")})}));
    return tests;
  }

  // By a join, since warehouses run few correlated subqueries.
  Expr of_sequels(const Expression::Sequels& sequels) {
    Scope ours(scope_, model_.field(sequels.time).entity);
    Scope theirs(scope_, sequels.entity);
    std::vector<Expr> tests = follows(theirs, ours, sequels);
    if (!sequels.their_filter.empty()) tests.push_back(own(theirs, sequels.their_filter));
    if (!sequels.own_filter.empty()) tests.push_back(own(ours, sequels.own_filter));
    Expr counts = is_soon_after(theirs, ours, sequels);
    if (sequels.credits_latest) {
      const sql::Ranking place{
          false, {theirs.own("rowid")}, {{own(ours, sequels.time), true}, {ours.own("rowid"), true}}};
      counts = sql::apply(Op::all_of, {counts, sql::apply(Op::equal, {Expr{place}, sql::constant(1)})});
    }
    sql::Select pairs = ours.select({{ours.own("rowid"), "key"}, {counts, "counts"}}, {});
    pairs.joins.push_back({theirs.select({}, {}).from, junction(Op::all_of, std::move(tests)), true});
    const sql::Select counted{
        .outputs = {{sql::column("_pairs", "key"), "key"}, {sql::folded(sql::Fold::count_rows), "rows"}},
        .from = {sql::Subquery{pairs}, "_pairs"},
        .where = sql::column("_pairs", "counts"),
        .group_by_first = 1};
    const std::string alias = scope_.attach(counted, "_" + sequels.entity, scope_.own("rowid"));
    return sql::apply(Op::coalesce, {sql::column(alias, "rows"), sql::constant(0)});
  }

  Scope& scope_;
  const catalog::Model& model_;
};

}  // namespace

Expr derive(const catalog::Field& field, Scope& scope) { return Deriver(scope).of(field.expression.value()); }

}  // namespace crossfoot::gateway
