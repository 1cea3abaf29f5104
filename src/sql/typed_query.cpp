#include "sql/typed_query.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "sql/typed_operations.h"

namespace crossfoot::sql {
namespace {

using Columns = std::map<std::string, Type>;

struct TypedSelect {
  Select select;
  std::vector<Type> types;

  void coerce(std::size_t position, Type type) {
    Expr& expr = select.outputs[position].expr;
    expr = coerced({expr, std::exchange(types[position], type)}, type).expr;
  }

  // Each warehouse would give a column of bare nulls a type of its own choosing.
  Columns settle() {
    Columns columns;
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i] == Type::unknown) coerce(i, Type::integer);
      columns[select.outputs[i].name] = types[i];
    }
    return columns;
  }
};

struct Steps {
  std::map<std::string, Columns> columns;
  std::string suffix;
};

// For one select.
class Typer {
 public:
  explicit Typer(const Steps& steps) : steps_(steps) {}

  Result<TypedSelect> of(const Select& select) && {
    const auto& [outputs, from, joins, where, group_by_first, order, limit, also_group_by] = select;
    TypedSelect typed{
        {.from = TRY(of(from)), .group_by_first = group_by_first, .limit = limit, .also_group_by = also_group_by}};
    for (const auto& [source, on, is_inner] : joins) {
      Join& join = joins_.emplace_back(TRY(of(source)), std::nullopt, is_inner);
      if (on) join.on = TRY(of(*on)).expr;
    }
    if (where) typed.select.where = TRY(of_filter(*where));
    for (const auto& [expr, name] : outputs) {
      Typed output = TRY(of(expr));
      typed.select.outputs.push_back({std::move(output.expr), name});
      typed.types.push_back(output.type);
    }
    typed.select.order = TRY(of(order));
    typed.select.joins = std::move(joins_);
    return typed;
  }

 private:
  Result<Source> of(Source source) {
    Columns& columns = sources_[source.alias];
    if (auto* step = std::get_if<std::string>(&source.rows)) {
      columns = steps_.columns.at(*step);
      *step += steps_.suffix;
    } else if (auto* subquery = std::get_if<Subquery>(&source.rows)) {
      TypedSelect inner = TRY(Typer(steps_).of(*subquery->select));
      columns = inner.settle();
      subquery->select = std::move(inner.select);
    } else if (const auto* literals = std::get_if<Literals>(&source.rows)) {
      for (const Value& value : literals->rows.front())
        columns.emplace(fmt("value_{}", columns.size() + 1), type_of(value));
    } else if (std::holds_alternative<BucketSeries>(source.rows)) {
      columns["bucket"] = Type::date;
    }
    return source;
  }

  Result<std::vector<Ordering>> of(const std::vector<Ordering>& order) {
    std::vector<Ordering> keys;
    for (const auto& [by, descending] : order) keys.push_back({sortable(TRY(of(*by))), descending});
    return keys;
  }

  Result<std::vector<Typed>> of(const std::vector<Expr>& operands) {
    std::vector<Typed> all;
    for (const Expr& operand : operands) all.push_back(TRY(of(operand)));
    return all;
  }

  Result<std::vector<Expr>> of_partition(const std::vector<Expr>& partition) {
    std::vector<Expr> keys;
    for (const auto& [key, type] : TRY(of(partition)))
      keys.push_back(type == Type::real ? apply(Op::partition_key, {key}) : key);
    return keys;
  }

  // The value, and a subquery of the same type.
  Result<std::pair<Expr, Select>> of_membership(const Operation& test) {
    const Typed value = TRY(of(test.operands[0]));
    TypedSelect members = TRY(Typer(steps_).of(*std::get<Subquery>(test.operands[1].node).select));
    members.coerce(0, common_type(value.type, members.types[0]));
    return std::pair(coerced(value, members.types[0]).expr, std::move(members.select));
  }

  // Here a database makes a join of IN by itself.
  Result<Expr> of_filter(const Expr& filter) {
    const auto* test = std::get_if<Operation>(&filter.node);
    if (test != nullptr && test->op == Op::in_query) {
      auto [value, members] = TRY(of_membership(*test));
      return apply(Op::in_query, {std::move(value), {Subquery{std::move(members)}}});
    }
    if (test == nullptr || test->op != Op::all_of) return coerced(TRY(of(filter)), Type::boolean).expr;
    std::vector<Expr> terms;
    for (const Expr& term : test->operands) terms.push_back(TRY(of_filter(term)));
    return apply(Op::all_of, std::move(terms));
  }

  // Elsewhere, PostgreSQL would read a large subquery again for each row. It gives false where IN gives null.
  Result<Typed> joined_membership(const Operation& test) {
    const auto known = std::ranges::find(memberships_, test);
    const std::string alias = fmt("_among_{}", known - memberships_.begin() + 1);
    if (known == memberships_.end()) {
      memberships_.push_back(test);
      auto [value, members] = TRY(of_membership(test));
      const Expr member = column(alias, members.outputs.front().name);
      const Select distinct{
          .outputs = {{member, "key"}}, .from = {Subquery{std::move(members)}, alias}, .group_by_first = 1};
      joins_.push_back({{Subquery{distinct}, alias}, apply(Op::equal, {std::move(value), column(alias, "key")})});
    }
    return Typed{apply(Op::is_not_null, {column(alias, "key")}), Type::boolean};
  }

  Result<Typed> of(const Expr& expr) {
    using Made = Result<Typed>;
    return match(
        expr.node, [&](const ColumnRef& ref) -> Made { return Typed{expr, sources_.at(ref.table).at(ref.name)}; },
        [&](const StoredRef& ref) -> Made { return Typed{expr, ref.type}; },
        [&](const Parameter& bound) -> Made {
          return Typed{is_null(bound.value) ? apply(Op::null) : expr, type_of(bound.value)};
        },
        [&](const Constant&) -> Made { return Typed{expr, Type::integer}; },
        [&](const Cast& cast) -> Made { return Typed{expr, cast.type}; },
        [&](const Operation& operation) -> Made {
          if (operation.op == Op::in_query) return joined_membership(operation);
          return typed_operation(operation.op, TRY(of(operation.operands)));
        },
        [&](const Aggregation& aggregation) -> Made {
          const auto& [fold, operands, filter, over] = aggregation;
          std::optional<Expr> counts;
          if (filter) counts = coerced(TRY(of(**filter)), Type::boolean).expr;
          Typed call = typed_aggregate(fold, TRY(of(operands)), counts);
          if (over) std::get<Aggregation>(call.expr.node).over = TRY(of_partition(*over));
          return call;
        },
        [&](const Ranking& ranking) -> Made {
          Ranking place{ranking.ties_share, TRY(of_partition(ranking.partition))};
          place.order = TRY(of(ranking.order));
          return Typed{{std::move(place)}, Type::integer};
        },
        [&](const Subquery& subquery) -> Made {
          TypedSelect inner = TRY(Typer(steps_).of(*subquery.select));
          inner.settle();
          return Typed{{Subquery{std::move(inner.select)}}, inner.types.front()};
        });
  }

  const Steps& steps_;
  std::map<std::string, Columns> sources_;  // by alias
  std::vector<Join> joins_;
  std::vector<Operation> memberships_;
};

}  // namespace

Result<TypedQuery> typed(const Query& query, const std::string& suffix) {
  Steps steps{.suffix = suffix};
  TypedQuery made;
  for (const auto& [name, selects] : query.steps) {
    std::vector<TypedSelect> branches;
    for (const Select& select : selects) branches.push_back(TRY(Typer(steps).of(select)));
    for (std::size_t i = 0; i < branches.front().types.size(); ++i) {
      Type type = Type::unknown;
      for (const TypedSelect& branch : branches) type = common_type(type, branch.types[i]);
      for (TypedSelect& branch : branches) branch.coerce(i, type == Type::unknown ? Type::integer : type);
    }
    steps.columns[name] = branches.front().settle();
    made.query.steps.push_back(
        {name + suffix,
         {std::from_range, branches | std::views::as_rvalue | std::views::transform(&TypedSelect::select)}});
  }
  TypedSelect last = TRY(Typer(steps).of(query.select));
  last.settle();
  for (std::size_t i = 0; i < last.types.size(); ++i) {
    if (last.types[i] == Type::instant) last.coerce(i, Type::timestamp);
  }
  made.query.select = std::move(last.select);
  made.types = std::move(last.types);
  return made;
}

}  // namespace crossfoot::sql
