#include "gateway/answer_query.h"

#include <algorithm>

#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using plan::Function;
using sql::Expr;
using sql::Fold;
using sql::Op;

bool is_floating(const plan::Measure& measure, const catalog::Model& model) {
  if (const auto* arithmetic = std::get_if<plan::Arithmetic>(&measure.node)) {
    return arithmetic->op == plan::Operator::ratio || is_floating(*arithmetic->left, model) ||
           is_floating(*arithmetic->right, model);
  }
  const auto& aggregate = std::get<plan::Aggregate>(measure.node);
  if (plan::is_count(aggregate.function)) return false;
  const bool keeps_type =
      aggregate.function == Function::sum || aggregate.function == Function::min || aggregate.function == Function::max;
  return !keeps_type || model.field(aggregate.field->id).type == catalog::Type::real;
}

// The columns of the groups query, as a step that holds them (or its own ORDER BY) names them.
class GroupRow {
 public:
  GroupRow(const plan::ApprovedPlan& plan, const GroupsQuery& groups, std::string step)
      : plan_(plan), columns_(groups.columns), outputs_(groups.query.select.outputs), step_(std::move(step)) {}

  [[nodiscard]] Expr at(std::size_t position) const { return sql::column(step_, outputs_[position].name); }
  [[nodiscard]] Expr figure(std::size_t measure) const { return at(columns_.figures[measure]); }

  [[nodiscard]] Expr comparable(std::size_t measure) const {
    const bool floating = is_floating(plan_.call().measures[measure], plan_.model());
    return floating ? sql::apply(Op::significant, {figure(measure)}) : figure(measure);
  }

  [[nodiscard]] sql::Select select() const {
    sql::Select all{.from = {step_, step_}};
    for (std::size_t i = 0; i < outputs_.size(); ++i) all.outputs.push_back({at(i), outputs_[i].name});
    return all;
  }

  [[nodiscard]] std::vector<sql::Ordering> order() const {
    const plan::Call& call = plan_.call();
    auto sorts = call.order.empty() ? plan::default_order(call, plan_.model()) : call.order;
    for (std::int64_t i = 0; i < std::ssize(call.breakdowns); ++i) {
      const auto is_by_it = [&](const plan::Sort& sort) {
        return sort.target == plan::Target::breakdown && sort.index == i;
      };
      if (std::ranges::none_of(sorts, is_by_it))
        sorts.push_back({plan::Target::breakdown, i, plan::Direction::ascending});
    }
    std::vector<sql::Ordering> order;
    for (const auto& [target, index, direction] : sorts) {
      order.push_back({target == plan::Target::measure ? comparable(index) : sortable_label(index),
                       direction == plan::Direction::descending});
    }
    return order;
  }

  [[nodiscard]] Expr has_label() const {
    const auto& top = plan_.call().top;
    std::vector<Expr> present;
    for (std::int64_t i = 0; i < std::ssize(plan_.call().breakdowns); ++i) {
      if (!top || !std::ranges::contains(top->per, i)) present.push_back(sql::apply(Op::is_not_null, {at(i)}));
    }
    return junction(Op::any_of, std::move(present));
  }

  // True for the groups that the call asks for.
  [[nodiscard]] Expr wanted() const {
    const plan::Call& call = plan_.call();
    std::vector<Expr> terms;
    for (const auto& [measure, comparator, value] : call.having)
      terms.push_back(sql::apply(op_for(comparator), {comparable(measure), sql::parameter(value)}));
    if (!call.top) return terms.empty() ? sql::apply(Op::always) : junction(Op::all_of, std::move(terms));
    const auto& [count, measure, direction, per] = *call.top;
    terms.push_back(has_label());
    terms.push_back(sql::apply(Op::is_not_null, {figure(measure)}));
    const Expr competes = sql::apply(Op::all_of, std::move(terms));
    sql::Ranking rank{.order = {{sql::apply(Op::if_else, {competes, comparable(measure), sql::apply(Op::null)}),
                                 direction == plan::Direction::descending}}};
    for (const std::int64_t label : per) rank.partition.push_back(at(label));
    return sql::apply(Op::all_of, {competes, sql::apply(Op::at_most, {{rank}, sql::parameter(whole(count))})});
  }

 private:
  [[nodiscard]] Expr sortable_label(std::size_t index) const {
    std::vector<Expr> operands{at(index)};
    for (const std::string& label :
         plan::field_of(plan_.model(), plan_.call(), plan_.call().breakdowns[index].field).label_order) {
      operands.push_back(sql::parameter(label));
    }
    return operands.size() == 1 ? at(index) : sql::apply(Op::position_in, std::move(operands));
  }

  const plan::ApprovedPlan& plan_;
  const GroupColumns& columns_;
  const std::vector<sql::Output>& outputs_;
  std::string step_;
};

// Adds the remainder's columns to `outputs`, which so far has a null for each column of the groups.
RemainderColumns add_remainder(const plan::ApprovedPlan& plan, const GroupsQuery& groups, const GroupRow& row,
                               const Expr& wanted, Outputs& outputs) {
  const auto rest = [&](Fold fold, std::vector<Expr> operands, const std::optional<Expr>& filter = {}) {
    return outputs.share(sql::folded(fold, std::move(operands), filter), "rest");
  };
  RemainderColumns columns{rest(Fold::count_rows, {}), rest(Fold::count_rows, {}, wanted)};
  const auto aggregates = plan::aggregates_of(plan.call());
  for (std::size_t i = 0; i < aggregates.size(); ++i) {
    const Function function = aggregates[i]->function;
    const Fold of_figures = function == Function::min        ? Fold::min
                            : plan::starts_at_zero(function) ? Fold::sum
                                                             : Fold::max;
    columns.parts.push_back(groups.columns.parts[i].map([&](std::size_t position, std::string_view name) {
      return rest(name == "figure" ? of_figures : Fold::sum, {row.at(position)});
    }));
  }
  for (std::size_t measure = 0; measure < groups.columns.figures.size(); ++measure) {
    columns.least.push_back(rest(Fold::min, {row.figure(measure)}, row.has_label()));
    columns.greatest.push_back(rest(Fold::max, {row.figure(measure)}, row.has_label()));
  }
  return columns;
}

AnswerQuery with_remainder(const plan::ApprovedPlan& plan, const GroupsQuery& groups) {
  sql::Query query{groups.query.steps};
  query.steps.push_back({"_groups", {groups.query.select}});

  const GroupRow group(plan, groups, "_groups");
  sql::Select judged = group.select();
  judged.outputs.push_back({group.wanted(), "wanted"});
  query.steps.push_back({"_judged", {judged}});

  const GroupRow judged_group(plan, groups, "_judged");
  sql::Select placed = judged_group.select();
  const Expr is_wanted = sql::column("_judged", "wanted");
  placed.outputs.push_back({is_wanted, "wanted"});
  placed.outputs.push_back({{sql::Ranking{false, {is_wanted}, judged_group.order()}}, "place"});
  query.steps.push_back({"_placed", {placed}});

  const GroupRow row(plan, groups, "_placed");
  const Expr wanted = sql::column("_placed", "wanted");
  const Expr place = sql::column("_placed", "place");
  sql::Select kept = row.select();
  kept.outputs.push_back({place, "place"});
  kept.where =
      sql::apply(Op::all_of, {wanted, sql::apply(Op::at_most, {place, sql::constant(plan.plan().limits.rows)})});
  Outputs rest;
  while (rest.all().size() < kept.outputs.size()) rest.add(sql::apply(Op::null), "none");
  const RemainderColumns remainder = add_remainder(plan, groups, row, wanted, rest);
  for (std::size_t i = kept.outputs.size(); i < rest.all().size(); ++i)
    kept.outputs.push_back({sql::apply(Op::null), rest.all()[i].name});
  query.steps.push_back(
      {"_result",
       {kept, {.outputs = rest.all(), .from = kept.from, .where = sql::apply(Op::not_true, {*kept.where})}}});

  query.select = {.from = {"_result", "_result"}, .order = {{sql::column("_result", "place")}}};
  for (const sql::Output& output : kept.outputs)
    query.select.outputs.push_back({sql::column("_result", output.name), output.name});
  return {std::move(query), groups.columns, remainder};
}

Value shown_label(const plan::Breakdown& breakdown, const Value& label) {
  if (is_null(label)) return label;
  if (breakdown.by == decltype(breakdown.by)(plan::ByValue{.pseudonymous = true}))
    return fmt("person-{}", as_count(label) + 1);
  const auto* by = std::get_if<plan::ByPart>(&breakdown.by);
  if (by == nullptr) return label;
  if (by->part == plan::DatePart::weekday) return std::string(weekday_names.at(as_count(label) - 1));
  if (by->part == plan::DatePart::month_of_year) return std::string(month_names.at(as_count(label) - 1));
  return by->part == plan::DatePart::quarter_of_year ? fmt("Q{}", as_count(label)) : label;
}

}  // namespace

AnswerQuery compile_answer(const plan::ApprovedPlan& plan) {
  const plan::Call& call = plan.call();
  GroupsQuery groups = compile_groups(plan);
  if (call.breakdowns.empty()) return {std::move(groups.query), std::move(groups.columns)};
  const std::int64_t limit = plan.plan().limits.rows;
  if (call.top || !call.having.empty() || plan::max_groups(plan.model(), call) > static_cast<double>(limit)) {
    return with_remainder(plan, groups);
  }
  groups.query.select.order = GroupRow(plan, groups, "").order();
  groups.query.select.limit = limit;
  return {std::move(groups.query), std::move(groups.columns)};
}

void read_answer(const plan::ApprovedPlan& plan, const AnswerQuery& query, const Table& rows,
                 plan::Evidence& evidence) {
  for (const Row& row : rows) {
    const auto cells = [&](const std::vector<std::size_t>& positions) {
      Row picked;
      for (const std::size_t position : positions) picked.push_back(row[position]);
      return picked;
    };
    const auto parts = [&](const std::vector<PartsOf<std::size_t>>& positions) {
      std::vector<plan::Parts> read;
      for (const auto& position : positions) read.push_back(read_parts(position, row));
      return read;
    };
    if (const auto& rest = query.remainder; rest && !is_null(row[rest->groups])) {
      evidence.remainder = {as_count(row[rest->groups]), as_count(row[rest->over_limit]), parts(rest->parts),
                            cells(rest->least), cells(rest->greatest)};
      continue;
    }
    plan::Group group{{}, cells(query.columns.figures), parts(query.columns.parts)};
    for (std::size_t i = 0; i < query.columns.labels; ++i)
      group.labels.push_back(shown_label(plan.call().breakdowns[i], row[i]));
    evidence.groups.push_back(std::move(group));
  }
}

}  // namespace crossfoot::gateway
