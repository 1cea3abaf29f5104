#include "sql/typed_operations.h"

#include <algorithm>
#include <ranges>

namespace crossfoot::sql {
namespace {

bool is_time(Type type) { return type >= Type::date; }
bool is_parameter(const Typed& value) { return std::holds_alternative<Parameter>(value.expr.node); }
Typed cast(Expr value, Type type) { return {{Cast{std::move(value), type}}, type}; }

Typed made(Op op, std::vector<Typed> operands, Type type) {
  return {apply(op, {std::from_range, operands | std::views::as_rvalue | std::views::transform(&Typed::expr)}), type};
}

Type unify(std::span<Typed> values) {
  const Type type = std::ranges::fold_left(values | std::views::transform(&Typed::type), Type::unknown, common_type);
  for (Typed& value : values) value = coerced(std::move(value), type);
  return type;
}

// The bounds are converted, and not the column, so that indexes and partitions still serve.
void unify_for_comparison(std::vector<Typed>& values) {
  const auto is_instant = [](const Typed& value) { return value.type == Type::instant; };
  if (std::ranges::any_of(values, is_instant)) {
    for (Typed& value : values | std::views::filter(is_parameter))
      value = made(Op::to_instant, {coerced(value, Type::timestamp)}, Type::instant);
  }
  unify(values);
}

Typed arithmetic(Op op, std::vector<Typed> operands) {
  const bool are_decimals = operands[0].type == Type::decimal && operands[1].type == Type::decimal;
  const Type type = unify(operands);
  // Two columns of 32 bits would give a result of 32 bits.
  if (type == Type::integer) operands[0] = cast(operands[0].expr, type);
  return made(op == Op::times && are_decimals ? Op::exact_product : op, std::move(operands), type);
}

Typed to_integer(Typed value) {
  if (value.type == Type::integer) return value;
  if (value.type == Type::text) value = made(Op::parse_decimal, {value}, Type::decimal);
  const auto* made_by = std::get_if<Operation>(&value.expr.node);
  const bool is_whole = made_by != nullptr && (made_by->op == Op::floor || made_by->op == Op::ceil);
  return cast(value.type == Type::real && !is_whole ? apply(Op::nearest_even, {value.expr}) : value.expr,
              Type::integer);
}

Result<Typed> to_text(const Typed& value) {
  if (value.type == Type::decimal || value.type == Type::real || value.type > Type::date)
    return fail(ErrorCode::not_expressible,
                "The model makes text of a fraction or a timestamp, which each warehouse spells in its own way.");
  return cast(value.expr, Type::text);
}

Typed position_in(std::vector<Typed> operands) {
  std::vector<Expr> choices{operands[0].expr, apply(Op::null)};
  for (std::int64_t at = 1; at < std::ssize(operands); ++at)
    choices.insert(choices.end(), {operands[at].expr, constant(at)});
  return {apply(Op::choose, std::move(choices)), Type::integer};
}

}  // namespace

Type type_of(const Value& value) {
  return match(
      value, [](Null) { return Type::unknown; }, [](bool) { return Type::boolean; },
      [](const Decimal& number) { return number.scale == 0 && number.digits() <= 18 ? Type::integer : Type::decimal; },
      [](double) { return Type::real; }, [](const std::string&) { return Type::text; }, [](Date) { return Type::date; },
      [](Timestamp) { return Type::timestamp; });
}

Type common_type(Type a, Type b) { return a != b && is_time(a) && is_time(b) ? Type::timestamp : std::max(a, b); }

Typed coerced(Typed value, Type type) {
  // Every warehouse widens a whole number to a decimal by itself.
  if (value.type == type || (value.type == Type::integer && type == Type::decimal))
    return {std::move(value.expr), type};
  if (value.type == Type::instant) return coerced(made(Op::in_utc, {value}, Type::timestamp), type);
  if (const auto* bound = std::get_if<Parameter>(&value.expr.node)) {
    if (type == Type::real) return {parameter(as_double(bound->value).value()), type};
    if (type == Type::timestamp) return {parameter(Timestamp{as_date(bound->value)->days * micros_per_day}), type};
  }
  return cast(std::move(value.expr), type);
}

Expr sortable(const Typed& value) { return value.type == Type::text ? apply(Op::bytewise, {value.expr}) : value.expr; }

Result<Typed> typed_operation(Op op, std::vector<Typed> operands) {
  const auto first = [&](Type type) { operands[0] = coerced(operands[0], type); };
  const auto all = [&](Type type) {
    for (Typed& operand : operands) operand = coerced(std::move(operand), type);
  };
  const auto in_order = [&] {
    for (Typed& operand : operands) operand.expr = sortable(operand);
  };
  const auto giving = [&](Type type) { return made(op, std::move(operands), type); };
  const Type own = operands.empty() ? Type::unknown : operands[0].type;
  switch (op) {
    case Op::always:
    case Op::is_null:
    case Op::is_not_null:
    case Op::in_query: return giving(Type::boolean);
    case Op::null: return giving(Type::unknown);
    case Op::all_of:
    case Op::any_of:
    case Op::not_true:
    case Op::negation: return all(Type::boolean), giving(Type::boolean);
    case Op::not_distinct:
      // PostgreSQL compares only arrays of the very same type.
      if (const Type type = unify(operands); type == Type::integer || type == Type::text) {
        for (Typed& operand : operands) operand = cast(operand.expr, type);
      }
      return giving(Type::boolean);
    case Op::equal:
    case Op::in_list: return unify_for_comparison(operands), giving(Type::boolean);
    case Op::less:
    case Op::at_most:
    case Op::at_least:
    case Op::greater: return unify_for_comparison(operands), in_order(), giving(Type::boolean);
    case Op::minus:
    case Op::plus:
    case Op::times:
    case Op::remainder: return arithmetic(op, std::move(operands));
    case Op::ratio: return giving(Type::real);
    case Op::significant: return first(Type::real), giving(Type::real);
    case Op::coalesce:
    case Op::nullif: return giving(unify(operands));
    case Op::least:
    case Op::greatest: {
      const Type type = unify(operands);
      return in_order(), giving(type);
    }
    case Op::if_else: return first(Type::boolean), giving(unify(std::span(operands).subspan(1)));
    case Op::floor:
    case Op::ceil: return own == Type::integer ? operands[0] : giving(own);
    case Op::round: return made(own == Type::real ? Op::round_real : op, std::move(operands), own);
    case Op::to_integer: return to_integer(operands[0]);
    case Op::to_real:
      return own == Type::text ? made(Op::parse_real, std::move(operands), Type::real)
                               : coerced(operands[0], Type::real);
    case Op::to_text: return to_text(operands[0]);
    case Op::concat:
    case Op::uppercase:
    case Op::lowercase: return all(Type::text), giving(Type::text);
    case Op::contains:
    case Op::starts_with:
    case Op::ends_with: return all(Type::text), giving(Type::boolean);
    case Op::position_in: return position_in(std::move(operands));
    case Op::add_days: return first(Type::date), giving(Type::date);
    case Op::add_months:
    case Op::add_seconds: return first(Type::timestamp), giving(Type::timestamp);
    case Op::micros_between:
    case Op::hour: return all(Type::timestamp), giving(Type::integer);
    case Op::days_between: return all(Type::date), giving(Type::integer);
    case Op::start_of_day: return coerced(operands[0], Type::date);
    case Op::start_of_week:
    case Op::start_of_month:
    case Op::start_of_quarter:
    case Op::start_of_year: return first(own == Type::date ? own : Type::timestamp), giving(Type::date);
    case Op::year:
    case Op::weekday:
    case Op::day_of_month:
    case Op::month_of_year:
    case Op::quarter_of_year: return first(own == Type::date ? own : Type::timestamp), giving(Type::integer);
    default: return giving(own);
  }
}

Typed typed_aggregate(Fold fold, std::vector<Typed> operands, const std::optional<Expr>& filter) {
  if (fold == Fold::count_rows && !filter) return {folded(fold), Type::integer};
  if (fold == Fold::count_rows) return typed_aggregate(Fold::count, {{constant(1), Type::integer}}, filter);
  Typed value = operands[0];
  const auto of = [&](Fold which, Type type) {
    std::vector<Expr> all{filter ? apply(Op::if_else, {*filter, value.expr, apply(Op::null)}) : value.expr};
    if (which == Fold::quantile) all.push_back(operands[1].expr);
    return Typed{folded(which, std::move(all)), type};
  };
  switch (fold) {
    case Fold::count:
    case Fold::count_distinct: return of(fold, Type::integer);
    case Fold::sum: return of(fold, value.type);
    case Fold::min:
    case Fold::max:
      if (value.type == Type::boolean) return of(fold == Fold::min ? Fold::all_true : Fold::any_true, value.type);
      return value.expr = sortable(value), of(fold, value.type);
    default:
      // A mean of decimals would be rounded to their scale.
      if (fold == Fold::mean && value.type != Type::real)
        return made(Op::ratio, {of(Fold::sum, value.type), of(Fold::count, Type::integer)}, Type::real);
      return value = coerced(value, Type::real), of(fold, Type::real);
  }
}

}  // namespace crossfoot::sql
