#include "gateway/scope.h"

#include <algorithm>

#include "gateway/time_sql.h"
#include "plan/frames.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Op;

template <class Enum>
Op op_from(Op first, Enum offset) {
  return static_cast<Op>(static_cast<int>(first) + static_cast<int>(offset));
}

static_assert(static_cast<int>(Op::greater) - static_cast<int>(Op::less) ==
              static_cast<int>(plan::Comparator::greater));
static_assert(static_cast<int>(Op::ends_with) - static_cast<int>(Op::contains) ==
              static_cast<int>(plan::TextTest::ends_with));
static_assert(static_cast<int>(Op::quarter_of_year) - static_cast<int>(Op::hour) ==
              static_cast<int>(plan::DatePart::quarter_of_year));

Expr in_set(const Expr& value, const Row& members) {
  std::vector<Expr> operands{value};
  for (const Value& member : members) operands.push_back(sql::parameter(member));
  return sql::apply(members.size() == 1 ? Op::equal : Op::in_list, std::move(operands));
}

Expr step_column(const std::string& step, const std::string& column) {
  return {sql::Subquery{sql::Select{.outputs = {{sql::column(step, column), column}}, .from = {step, step}}}};
}

// The multiple of the width at or below the value.
Expr bin_of(const Expr& value, bool is_real, const Value& width) {
  const Expr step = sql::parameter(width);
  if (is_real) {
    // 0.3 / 0.1 falls just short of 3.
    const Expr steps = sql::apply(Op::round, {sql::apply(Op::ratio, {value, step}), sql::constant(9)});
    return sql::apply(Op::times, {sql::apply(Op::to_integer, {sql::apply(Op::floor, {steps})}), step});
  }
  const Expr past = sql::apply(Op::plus, {sql::apply(Op::remainder, {value, step}), step});
  return sql::apply(Op::minus, {value, sql::apply(Op::remainder, {past, step})});
}

}  // namespace

Op op_for(plan::Comparator comparator) { return op_from(Op::less, comparator); }

bool loses_no_row(const catalog::Route& route, const catalog::Model& model) {
  return !model.is_live && model.viewer.rows.empty() && std::ranges::all_of(route, [&](const catalog::Join* join) {
    return join->is_complete && !model.field(join->from).expression && !model.field(join->to).expression;
  });
}

Expr junction(Op op, std::vector<Expr> terms) {
  return terms.size() == 1 ? terms.front() : sql::apply(op, std::move(terms));
}

std::optional<Expr> junction_if_any(Op op, std::vector<Expr> terms) {
  return terms.empty() ? std::nullopt : std::optional(junction(op, std::move(terms)));
}

Expr only_if(const Expr& holds, const Expr& value) {
  return sql::apply(Op::if_else, {holds, value, sql::apply(Op::null)});
}

Scope::Scope(const catalog::Model& model, std::string entity, Reach reach, CallSteps calls)
    : model_(model),
      entity_(std::move(entity)),
      reach_(reach),
      calls_(std::move(calls)),
      alias_uses_(std::make_shared<std::map<std::string, int>>()) {
  aliases_[{}] = fresh_alias(entity_);
}

Scope::Scope(const Scope& outer, std::string entity)
    : model_(outer.model_),
      entity_(std::move(entity)),
      reach_(outer.reach_),
      calls_(outer.calls_),
      alias_uses_(outer.alias_uses_) {
  aliases_[{}] = fresh_alias(entity_);
}

std::string Scope::fresh_alias(const std::string& table) {
  const int use = ++(*alias_uses_)[table];
  return use == 1 ? table : fmt("{}__{}", table, use);
}

Expr Scope::column(const std::string& alias, const std::string& field_id) const {
  return sql::column(alias, model_.field(field_id).column);
}

std::string Scope::alias_at(const catalog::Route& route) {
  if (const auto known = aliases_.find(route); known != aliases_.end()) return known->second;
  const catalog::Join& last = *route.back();
  const std::string child = alias_at({route.begin(), route.end() - 1});
  const std::string& table = model_.field(last.to).entity;
  const std::string alias = aliases_[route] = fresh_alias(table);
  joins_.push_back({{table, alias},
                    sql::apply(Op::equal, {column(child, last.from), column(alias, last.to)}),
                    loses_no_row(route, model_)});
  return alias;
}

// Grouped by its key, a parent has one row for it whatever the data holds.
Expr Scope::looked_up(catalog::Route route, const catalog::Field& field) {
  if (route.empty()) return own(field.column);
  const std::pair wanted(route, field.column);
  if (const auto known = look_ups_.find(wanted); known != look_ups_.end()) return known->second;
  const catalog::Join& last = *route.back();
  route.pop_back();
  const Expr reference = looked_up(route, model_.field(last.from));
  const std::string parent = fresh_alias(field.entity);
  const sql::Select by_key{.outputs = {{column(parent, last.to), "key"},
                                       {sql::folded(sql::Fold::max, {sql::column(parent, field.column)}), "value"}},
                           .from = {field.entity, parent},
                           .group_by_first = 1};
  return look_ups_[wanted] = sql::column(attach(by_key, "_" + field.entity, reference), "value");
}

Expr Scope::own(const std::string& column) const { return sql::column(aliases_.at({}), column); }

Expr Scope::value_at(const catalog::Route& route, const catalog::Field& field) {
  return reach_ == Reach::joins ? sql::column(alias_at(route), field.column) : looked_up(route, field);
}

Expr Scope::value(const plan::FieldRef& ref) {
  const auto [field, route] = plan::bind_field(model_, entity_, ref).value();
  return value_at(route, *field);
}

std::string Scope::attach(const sql::Select& keyed, const std::string& name, const Expr& key) {
  std::string alias = fresh_alias(name);
  joins_.push_back({{sql::Subquery{keyed}, alias}, sql::apply(Op::equal, {key, sql::column(alias, "key")})});
  return alias;
}

// The number of the first row that has the name: it says nothing about the person, and survives appending rows.
Expr Scope::pseudonym(const plan::FieldRef& ref) {
  const catalog::Field& field = model_.field(ref.id);
  const Expr name = value(ref);
  const std::string rows = fresh_alias(field.entity);
  const std::string people = fresh_alias("_people");
  const sql::Select first_rows{.outputs = {{sql::column(rows, field.column), "name"},
                                           {sql::folded(sql::Fold::min, {sql::column(rows, "rowid")}), "number"}},
                               .from = {field.entity, rows},
                               .group_by_first = 1};
  joins_.push_back({{sql::Subquery{first_rows}, people}, sql::apply(Op::equal, {name, sql::column(people, "name")})});
  return sql::column(people, "number");
}

Expr Scope::label(const plan::Breakdown& breakdown) {
  const auto& [ref, by] = breakdown;
  const catalog::Field& field = *plan::bind_field(model_, entity_, ref)->field;
  const auto time = [&] { return Time(model_, value(ref), field); };
  return match(
      by, [&](const plan::ByValue& kind) { return kind.pseudonymous ? pseudonym(ref) : value(ref); },
      [&](const plan::ByGrain& kind) { return time().start_of(plan::unit_of(kind)); },
      [&](const plan::ByPart& kind) { return sql::apply(op_from(Op::hour, kind.part), {time().local()}); },
      [&](const plan::ByBin& kind) { return bin_of(value(ref), field.type == catalog::Type::real, kind.width); });
}

Expr Scope::test_through(const std::string& alias, std::span<const catalog::Join* const> route, const Test& test) {
  if (route.empty()) return test(alias);
  const catalog::Field& key = model_.field(route.front()->to);
  const std::string parent = fresh_alias(key.entity);
  const sql::Select matching{.outputs = {{sql::column(parent, key.column), key.column}},
                             .from = {key.entity, parent},
                             .where = test_through(parent, route.subspan(1), test)};
  return sql::apply(Op::in_query, {column(alias, route.front()->from), {sql::Subquery{matching}}});
}

// `test` must be false where the row at the end of the route is absent.
Expr Scope::test_at(const catalog::Route& route, const Test& test) {
  return reach_ == Reach::joins ? test(alias_at(route)) : test_through(alias_at({}), route, test);
}

Expr Scope::test_field(const plan::FieldRef& ref, const std::function<Expr(const Expr&)>& test) {
  const auto [field, route] = plan::bind_field(model_, entity_, ref).value();
  return test_at(route, [&](const std::string& alias) { return test(sql::column(alias, field->column)); });
}

Expr Scope::test_related(const plan::HasRelated& related) {
  catalog::Route to_reference = plan::bind_route(model_, related.rows, related.owner).value();
  const catalog::Join& last = *to_reference.back();
  const catalog::Field& reference = model_.field(last.from);
  to_reference.pop_back();
  Scope rows(*this, related.rows);
  const Expr owner = rows.value_at(to_reference, reference);
  const sql::Select owners = rows.select({{owner, reference.column}}, *related.where);
  return test_at(plan::bind_route(model_, entity_, related.owner).value(), [&](const std::string& alias) {
    return sql::apply(Op::in_query, {column(alias, last.to), {sql::Subquery{owners}}});
  });
}

Expr Scope::test_against(const plan::CompareToCall& test) {
  const CallStep& call = calls_.at(test.call);
  const bool is_real = plan::bind_field(model_, entity_, test.field)->field->type == catalog::Type::real;
  const auto rounded = [&](const Expr& number, bool floats) {
    return call.is_computed && floats ? sql::apply(Op::significant, {number}) : number;
  };
  return test_field(test.field, [&](const Expr& value) {
    return sql::apply(op_for(test.comparator),
                      {rounded(value, is_real), rounded(step_column(call.name, "measure_1"), true)});
  });
}

Expr Scope::test(const plan::Condition& condition) {
  const auto combined = [&](Op op, const std::vector<plan::Condition>& parts) {
    std::vector<Expr> terms;
    for (const plan::Condition& part : parts) terms.push_back(test(part));
    return terms.empty() ? sql::apply(Op::always) : junction(op, std::move(terms));
  };
  const auto on_field = [&](const std::function<Expr(const Expr&)>& of_value) {
    return test_field(*plan::tested_field(condition), of_value);
  };
  return match(
      condition.node, [&](const plan::AllOf& all) { return combined(Op::all_of, all.parts); },
      [&](const plan::AnyOf& any) { return combined(Op::any_of, any.parts); },
      [&](const plan::Not& negation) { return sql::apply(Op::not_true, {test(*negation.part)}); },
      [&](const plan::Compare& compare) {
        return on_field([&](const Expr& value) {
          return sql::apply(op_for(compare.comparator), {value, sql::parameter(compare.value)});
        });
      },
      [&](const plan::InSet& set) {
        // A metric's filter is a condition already.
        const bool is_filter = plan::bind_field(model_, entity_, set.field)->field->hidden && set.values == Row{true};
        return on_field([&](const Expr& value) { return is_filter ? value : in_set(value, set.values); });
      },
      [&](const plan::InPeriod& period) {
        const catalog::Field& field = *plan::bind_field(model_, entity_, period.field)->field;
        return on_field(
            [&](const Expr& value) { return Time(model_, value, field).is_within(period.from, period.until); });
      },
      [&](const plan::TextMatch& text) {
        return on_field([&](const Expr& value) {
          return sql::apply(op_from(Op::contains, text.test),
                            {sql::apply(Op::lowercase, {value}), sql::parameter(text.text)});
        });
      },
      [&](const plan::IsMissing& missing) {
        if (reach_ == Reach::joins) return sql::apply(Op::is_null, {value(missing.field)});
        return sql::apply(Op::not_true,
                          {on_field([](const Expr& value) { return sql::apply(Op::is_not_null, {value}); })});
      },
      [&](const plan::HasRelated& related) { return test_related(related); },
      [&](const plan::CompareToCall& compare) { return test_against(compare); },
      [&](const plan::InCall& among) {
        const sql::Expr labels = step_column(calls_.at(among.call).name, "label_1");
        return on_field([&](const Expr& value) { return sql::apply(Op::in_query, {value, labels}); });
      });
}

sql::Select Scope::select(std::vector<sql::Output> outputs, const plan::Condition& where) {
  sql::Select select{.outputs = std::move(outputs), .from = {entity_, alias_at({})}};
  if (!plan::is_always(where)) select.where = test(where);
  select.joins = joins_;
  return select;
}

}  // namespace crossfoot::gateway
