#include "gateway/answer_query.h"

#include <algorithm>

#include "gateway/figures_sql.h"
#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using sql::Expr;
using sql::Fold;
using sql::Op;

// The columns of the groups query, as a step that holds them (or its own ORDER BY) names them.
class GroupRow {
 public:
  GroupRow(const catalog::Model& model, const plan::Call& call, const plan::Expansion& expansion,
           const GroupsQuery& groups, std::string step)
      : model_(model), call_(call), expansion_(expansion), groups_(groups), step_(std::move(step)) {}

  [[nodiscard]] GroupRow in(std::string step) const { return {model_, call_, expansion_, groups_, std::move(step)}; }
  [[nodiscard]] Expr at(std::size_t position) const {
    return sql::column(step_, groups_.select.outputs[position].name);
  }
  [[nodiscard]] Expr figure(std::size_t measure) const { return at(groups_.columns.figures[measure]); }

  [[nodiscard]] Expr comparable(std::size_t measure) const {
    return expansion_.floats(expansion_.figures[measure]) ? sql::apply(Op::significant, {figure(measure)})
                                                          : figure(measure);
  }
  [[nodiscard]] sql::Select select() const { return select_all(step_, groups_.select); }

  [[nodiscard]] std::vector<sql::Ordering> order() const {
    auto sorts = call_.order.empty() ? plan::default_order(call_, model_) : call_.order;
    for (std::int64_t i = 0; i < std::ssize(call_.breakdowns); ++i) {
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

  [[nodiscard]] Expr is_labelled() const {
    // A row is a thing of its own, whatever its columns lack.
    if (call_.shape == plan::Shape::rows) return sql::apply(Op::always);
    return has_label(labels(), call_.top ? call_.top->per : std::vector<std::int64_t>());
  }

  // Empty where no group can be.
  [[nodiscard]] std::optional<Expr> is_too_small() const {
    std::vector<Expr> tests;
    for (const std::size_t input : expansion_.head_counts) {
      const Expr heads = at(groups_.columns.parts[input].figure);
      tests.push_back(sql::apply(
          Op::not_true, {sql::apply(Op::at_least, {heads, sql::parameter(whole(model_.viewer.min_group_size))})}));
    }
    return junction_if_any(Op::any_of, std::move(tests));
  }

  // Whether the top groups are found by the figure of the last of them, which spares sorting them all. The groups are
  // then read more than once, and so must come out the same each time.
  [[nodiscard]] bool has_cut_off() const {
    const auto floats = [&](const plan::Figure& figure) { return expansion_.floats(figure); };
    return call_.top && call_.top->per.empty() && call_.shape != plan::Shape::rows && !model_.is_live &&
           std::ranges::none_of(expansion_.figures, floats);
  }

  // True for the groups that the call asks for, and may be shown.
  [[nodiscard]] Expr wanted() const {
    std::vector<Expr> terms;
    for (const auto& [measure, comparator, value] :
         call_.shape == plan::Shape::yes_no ? std::span<const plan::Threshold>() : std::span(call_.having))
      terms.push_back(sql::apply(op_for(comparator), {comparable(measure), sql::parameter(value)}));
    if (const auto too_small = is_too_small()) terms.push_back(sql::apply(Op::not_true, {*too_small}));
    if (!call_.top) return terms.empty() ? sql::apply(Op::always) : junction(Op::all_of, std::move(terms));

    const auto& [count, measure, direction, per] = *call_.top;
    terms.push_back(is_labelled());
    terms.push_back(sql::apply(Op::is_not_null, {figure(measure)}));
    const Expr competes = sql::apply(Op::all_of, std::move(terms));
    const bool descending = direction == plan::Direction::descending;
    if (has_cut_off())
      return sql::apply(Op::all_of, {competes, sql::apply(descending ? Op::at_least : Op::at_most,
                                                          {figure(measure), cut_off(competes)})});
    const Expr rank = rank_by(comparable(measure), competes, descending, labels(), per);
    return sql::apply(Op::all_of, {competes, sql::apply(Op::at_most, {rank, sql::parameter(whole(count))})});
  }

  // The same rows in a further step, with a column "wanted".
  [[nodiscard]] GroupRow judged(Steps& steps) const {
    const GroupRow group = in(steps.add("_groups", {groups_.select}));
    sql::Select marked = group.select();
    marked.outputs.push_back({group.wanted(), "wanted"});
    return in(steps.add("_judged", {marked}));
  }
  [[nodiscard]] Expr column(const std::string& name) const { return sql::column(step_, name); }

 private:
  [[nodiscard]] std::vector<Expr> labels() const {
    std::vector<Expr> all;
    while (all.size() < groups_.columns.labels) all.push_back(at(all.size()));
    return all;
  }

  [[nodiscard]] Expr cut_off(const Expr& competes) const {
    const bool descending = call_.top->direction == plan::Direction::descending;
    const sql::Select first{.outputs = {{figure(call_.top->measure), "figure"}},
                            .from = {step_, step_},
                            .where = competes,
                            .order = {{figure(call_.top->measure), descending}},
                            .limit = call_.top->count};
    const Expr last = sql::folded(descending ? Fold::min : Fold::max, {sql::column("_first", "figure")});
    return {sql::Subquery{sql::Select{.outputs = {{last, "figure"}}, .from = {sql::Subquery{first}, "_first"}}}};
  }

  [[nodiscard]] Expr sortable_label(std::size_t index) const {
    std::vector<Expr> operands{at(index)};
    for (const std::string& label : plan::field_of(model_, call_, call_.breakdowns[index].field).label_order)
      operands.push_back(sql::parameter(label));
    return operands.size() == 1 ? at(index) : sql::apply(Op::position_in, std::move(operands));
  }

  const catalog::Model& model_;
  const plan::Call& call_;
  const plan::Expansion& expansion_;
  const GroupsQuery& groups_;
  std::string step_;
};

// Adds the remainder's columns to `outputs`. They mean nothing in the rows of the groups that are kept. Their positions
// leave out its first column, the place, which goes last in the end.
RemainderColumns add_remainder(const plan::ApprovedPlan& plan, const GroupsQuery& groups, const GroupRow& row,
                               const Expr& wanted, Outputs& outputs) {
  const auto rest = [&](Fold fold, std::vector<Expr> operands, const std::optional<Expr>& filter = {}) {
    return outputs.share(sql::folded(fold, std::move(operands), filter), "rest") - 1;
  };
  RemainderColumns columns{rest(Fold::count_rows, {}), rest(Fold::count_rows, {}, wanted)};
  if (const auto too_small = row.is_too_small()) columns.too_small = rest(Fold::count_rows, {}, too_small);
  for (std::size_t i = 0; i < plan.expansion().inputs.size(); ++i) {
    const Fold of_figures = fold_across_groups(plan.expansion().inputs[i].function());
    columns.parts.push_back(groups.columns.parts[i].map([&](std::size_t position, std::string_view name) {
      return rest(name == "figure" ? of_figures : Fold::sum, {row.at(position)});
    }));
  }
  for (std::size_t measure = 0; measure < groups.columns.figures.size(); ++measure) {
    columns.least.push_back(rest(Fold::min, {row.figure(measure)}, row.is_labelled()));
    columns.greatest.push_back(rest(Fold::max, {row.figure(measure)}, row.is_labelled()));
  }
  return columns;
}

AnswerQuery with_remainder(Steps steps, const plan::ApprovedPlan& plan, const GroupsQuery& groups) {
  const GroupRow judged = GroupRow(plan.model(), plan.call(), plan.expansion(), groups, "").judged(steps);
  sql::Select placed = judged.select();
  placed.outputs.push_back({judged.column("wanted"), "wanted"});
  std::vector<sql::Select> halves;
  if (judged.has_cut_off()) {
    sql::Select& rest = halves.emplace_back(placed);
    rest.where = sql::apply(Op::not_true, {judged.column("wanted")});
    rest.outputs.push_back({sql::constant(0), "place"});
    placed.where = judged.column("wanted");
  }
  placed.outputs.push_back({{sql::Ranking{false, {judged.column("wanted")}, judged.order()}}, "place"});
  halves.push_back(std::move(placed));

  const GroupRow row = judged.in(steps.add("_placed", std::move(halves)));
  const Expr wanted = row.column("wanted");
  const Expr place = row.column("place");
  const Expr is_kept =
      sql::apply(Op::all_of, {wanted, sql::apply(Op::at_most, {place, sql::constant(plan.plan().limits.rows)})});
  // One pass: a group that is kept stays by itself, and the others fall together.
  Outputs outputs;
  outputs.add(only_if(is_kept, place), "place");
  for (std::size_t i = 0; i < groups.select.outputs.size(); ++i) {
    const std::string& name = groups.select.outputs[i].name;
    outputs.add(sql::folded(Fold::max, {row.at(i)}), name.substr(0, name.find('_')));
  }
  const RemainderColumns remainder = add_remainder(plan, groups, row, wanted, outputs);
  const sql::Select result{.outputs = outputs.all(), .from = row.select().from, .group_by_first = 1};
  sql::Select all = select_all(steps.add("_result", {result}), result);
  all.order = {{all.outputs.front().expr}};
  std::ranges::rotate(all.outputs, all.outputs.begin() + 1);
  return {std::move(steps).finish(std::move(all)), groups.columns, remainder};
}

}  // namespace

Value shown_label(const plan::Breakdown& breakdown, const Value& label) {
  if (is_null(label)) return label;
  if (breakdown.by == decltype(breakdown.by)(plan::ByValue{.pseudonymous = true}))
    return fmt("person-{}", as_count(label) + 1);
  // The column's decimal places come from all its rows, which the caller may not see.
  if (const auto* bound = std::get_if<Decimal>(&label); bound != nullptr && plan::is_by<plan::ByBin>(breakdown))
    return bound->without_trailing_zeros();
  const auto* by = std::get_if<plan::ByPart>(&breakdown.by);
  if (by == nullptr) return label;
  if (by->part == plan::DatePart::weekday) return std::string(weekday_names.at(as_count(label) - 1));
  if (by->part == plan::DatePart::month_of_year) return std::string(month_names.at(as_count(label) - 1));
  return by->part == plan::DatePart::quarter_of_year ? fmt("Q{}", as_count(label)) : label;
}

AnswerQuery compile_answer(const plan::ApprovedPlan& plan) {
  const plan::Call& call = plan.call();
  const std::int64_t limit = plan.plan().limits.rows;
  Steps steps(plan);
  GroupsQuery groups = compile_groups(steps, call, plan.expansion(), limit);
  const bool has_groups = !call.breakdowns.empty();
  if (!plan.expansion().head_counts.empty() ||
      (has_groups &&
       (call.top || !call.having.empty() || plan::max_groups(plan.model(), call) > static_cast<double>(limit))))
    return with_remainder(std::move(steps), plan, groups);
  if (has_groups) {
    const GroupRow row(plan.model(), call, plan.expansion(), groups, "");
    const auto is_bare = [](const sql::Ordering& key) { return std::holds_alternative<sql::ColumnRef>(key.by->node); };
    // Inside an expression, a name means a table's column before it means an output.
    const GroupRow sorted =
        row.in(std::ranges::all_of(row.order(), is_bare) ? "" : steps.add("_groups", {groups.select}));
    const auto order = sorted.order();
    if (!std::ranges::all_of(order, is_bare)) groups.select = sorted.select();
    groups.select.order = order;
    groups.select.limit = limit;
  }
  return {std::move(steps).finish(std::move(groups.select)), std::move(groups.columns)};
}

sql::Select kept_groups(Steps& steps, const plan::Call& call, const plan::Expansion& expansion) {
  const GroupsQuery groups = compile_groups(steps, call, expansion, 0);
  if (!call.top && call.having.empty() && expansion.head_counts.empty()) return groups.select;
  const GroupRow judged = GroupRow(steps.model(), call, expansion, groups, "").judged(steps);
  sql::Select kept = judged.select();
  kept.where = judged.column("wanted");
  return kept;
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
    if (const auto& rest = query.remainder; rest && is_null(row.back())) {
      evidence.remainder = {as_count(row[rest->groups]),
                            as_count(row[rest->over_limit]),
                            rest->too_small ? as_count(row[*rest->too_small]) : 0,
                            parts(rest->parts),
                            cells(rest->least),
                            cells(rest->greatest)};
      continue;
    }
    plan::Group group{{}, cells(query.columns.figures), parts(query.columns.parts), cells(query.columns.ranks)};
    for (std::size_t i = 0; i < query.columns.labels; ++i)
      group.labels.push_back(shown_label(plan.call().breakdowns[i], row[i]));
    evidence.groups.push_back(std::move(group));
  }
}

}  // namespace crossfoot::gateway
