#include "gateway/figures_sql.h"

#include <algorithm>
#include <ranges>

#include "gateway/groups_query.h"
#include "plan/walk.h"

namespace crossfoot::gateway {

using plan::Figure;
using plan::Operator;
using sql::Expr;
using sql::Op;

Expr has_label(const std::vector<Expr>& labels, const std::vector<std::int64_t>& per) {
  std::vector<Expr> present;
  for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
    if (!std::ranges::contains(per, i)) present.push_back(sql::apply(Op::is_not_null, {labels[i]}));
  }
  return present.empty() ? sql::apply(Op::always) : junction(Op::any_of, std::move(present));
}

Expr rank_by(const Expr& figure, const Expr& competes, bool descending, const std::vector<Expr>& labels,
             const std::vector<std::int64_t>& per) {
  sql::Ranking rank{.order = {{only_if(competes, figure), descending}}};
  for (const std::int64_t label : per) rank.partition.push_back(labels[label]);
  return {rank};
}

Expr FigureWriter::of(const Figure& figure) {
  return match(
      figure.node, [](const Decimal& number) { return sql::parameter(number); },
      [&](const Figure::Of& of) { return of_input(of.input); },
      [&](const Figure::Operation& operation) { return of_operation(operation); },
      [&](const Figure::Share& share) {
        return sql::apply(Op::ratio, {of(*share.part), of_support(share.support, share.per, nullptr)});
      },
      [&](const Figure::Moving& moving) { return of_moving(moving); },
      [&](const Figure::Ranked& ranked) { return of_ranking(expansion_.rankings[ranked.ranking]); },
      [&](const Figure::Verdict&) { return verdict(); });
}

Expr FigureWriter::comparable(const Figure& figure) {
  return expansion_.floats(figure) ? sql::apply(Op::significant, {of(figure)}) : of(figure);
}

Expr FigureWriter::of_input(std::size_t position) const {
  const plan::Input& input = expansion_.inputs[position];
  const PartsOf<Expr>& parts = grouping_.parts.at(position);
  const Expr has_rows = sql::apply(Op::greater, {parts.rows, sql::constant(0)});
  Expr figure = parts.figure;
  if (input.term.snapshot || input.takes_stock) {
    figure = only_if(has_rows, figure);
  } else if (input.starts_at_zero() &&
             !(groups_have_rows_ && input.is_plain() && plan::is_always(input.term.aggregate.where))) {
    // No rows add up to 0, but rows whose values are all missing add up to an unknown.
    figure = plan::is_count(input.function()) ? sql::apply(Op::coalesce, {figure, sql::constant(0)})
                                              : sql::apply(Op::if_else, {has_rows, figure, sql::constant(0)});
  }
  if (!input.frame) return figure;
  if (input.frame->breakdown)
    return only_if(
        sql::apply(Op::at_least, {grouping_.labels[*input.frame->breakdown], sql::parameter(input.frame->known_from)}),
        figure);
  return input.frame->is_known({}) ? figure : only_if(sql::apply(Op::null), figure);
}

Expr FigureWriter::of_operation(const Figure::Operation& operation) {
  const Expr left = of(operation.operands[0]);
  const Expr right = of(operation.operands[1]);
  switch (operation.op) {
    case Operator::ratio: return sql::apply(Op::ratio, {left, right});
    case Operator::difference: return sql::apply(Op::minus, {left, right});
    case Operator::sum: return sql::apply(Op::plus, {left, right});
    // An exact product of two totals could need more than 38 digits.
    case Operator::product: return sql::apply(Op::times, {sql::apply(Op::to_real, {left}), right});
    case Operator::change:
      return sql::apply(Op::ratio, {sql::apply(Op::minus, {left, right}), sql::apply(Op::abs, {right})});
    case Operator::fallback: return sql::apply(Op::coalesce, {left, right});
  }
  std::unreachable();
}

// `labels` are ours, for each of the support's.
Expr FigureWriter::of_support(std::size_t support, const std::vector<std::int64_t>& labels,
                              const Figure::Moving* moving) {
  if (const auto known = joined_.find(support); known != joined_.end()) return sql::column(known->second, "measure_1");
  const plan::Call& call = expansion_.supports[support].call;
  std::string step = steps_.add(moving != nullptr ? "_series" : "_whole",
                                {compile_groups(steps_, call, steps_.expand(call), catalog::max_result_rows).select});
  if (moving != nullptr) {
    sql::Select means{.from = {step, step}, .group_by_first = labels.size()};
    const Expr bucket = join_slots(means, sql::column(step, label_name(moving->breakdown)), moving->slots);
    for (std::size_t i = 0; i < labels.size(); ++i)
      means.outputs.push_back({i == moving->breakdown ? bucket : sql::column(step, label_name(i)), label_name(i)});
    means.outputs.push_back({sql::folded(sql::Fold::mean, {sql::column(step, "measure_1")}), "measure_1"});
    step = steps_.add("_moving", {means});
  }
  std::vector<Expr> same;
  for (std::size_t i = 0; i < labels.size(); ++i)
    same.push_back(sql::apply(Op::not_distinct, {grouping_.labels[labels[i]], sql::column(step, label_name(i))}));
  grouping_.select.joins.push_back({{step, step}, junction_if_any(Op::all_of, same)});
  return sql::column(joined_[support] = step, "measure_1");
}

Expr FigureWriter::of_moving(const Figure::Moving& moving) {
  Expr mean = of_support(moving.support,
                         {std::from_range, std::views::iota(std::int64_t{0}, std::ssize(call_.breakdowns))}, &moving);
  if (moving.slots.empty()) return mean;
  const auto is = [&](Op op, const plan::Slot& slot) {
    return sql::apply(op, {grouping_.labels[moving.breakdown], sql::parameter(slot.bucket)});
  };
  const Expr is_missing =
      sql::apply(Op::is_null, {sql::column(joined_.at(moving.support), label_name(moving.breakdown))});
  return sql::apply(Op::if_else, {sql::apply(Op::all_of, {is_missing, is(Op::at_least, moving.slots.front()),
                                                          is(Op::at_most, moving.slots.back())}),
                                  of(*moving.of_no_rows), mean});
}

Expr FigureWriter::of_ranking(const plan::Ranking& ranking) {
  const Expr competes =
      sql::apply(Op::all_of, {has_label(grouping_.labels, ranking.per), sql::apply(Op::is_not_null, {of(ranking.of)})});
  return only_if(competes, rank_by(comparable(ranking.of), competes, true, grouping_.labels, ranking.per));
}

Expr FigureWriter::verdict() {
  std::vector<Expr> known;
  std::vector<Expr> holds;
  for (const auto& [measure, comparator, value] : call_.having) {
    known.push_back(sql::apply(Op::is_not_null, {of(expansion_.figures[measure])}));
    holds.push_back(sql::apply(op_for(comparator), {comparable(expansion_.figures[measure]), sql::parameter(value)}));
  }
  return only_if(junction(Op::all_of, known), junction(Op::all_of, holds));
}

}  // namespace crossfoot::gateway
