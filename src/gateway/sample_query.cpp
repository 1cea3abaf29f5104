#include "gateway/sample_query.h"

#include <algorithm>
#include <ranges>

#include "gateway/answer_query.h"

namespace crossfoot::gateway {
namespace {

using Of = plan::Sampling::Of;
using sql::Expr;
using sql::Fold;
using sql::Op;

constexpr std::size_t max_groups = 20'000;
constexpr std::size_t keys_before_labels = 2;

Expr over(Fold fold, std::vector<Expr> operands, std::vector<Expr> partition) {
  return {sql::Aggregation{fold, std::move(operands), {}, std::move(partition)}};
}

class SampleWriter {
 public:
  explicit SampleWriter(const plan::Sampling& sampling)
      : sampling_(sampling), expansion_(sampling.sides.front().expansion()), steps_(sampling.sides.front()) {}

  SampleQuery query() && {
    std::vector<sql::Select> sides;
    for (const auto& [position, side] : std::views::enumerate(sampling_.sides))
      sides.push_back(observations(side, position));
    rows_ = select_all(steps_.add("_observations", sides), sides.front());
    if (sampling_.of == Of::ranks) rank();
    // Powers of large values would lose their spread to rounding.
    if (!sampling_.is_rough) centre();
    sum_up();
    made_.query = std::move(steps_).finish(std::move(rows_));
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::size_t keys() const { return keys_before_labels + sampling_.labels; }
  [[nodiscard]] Expr at(std::size_t position) const { return rows_.outputs[position].expr; }

  sql::Select observations(const plan::ApprovedPlan& side, std::int64_t position) {
    const GroupsQuery groups = compile_groups(steps_, side.call(), side.expansion(), 0);
    sql::Select select = select_all(steps_.add("_units", {groups.select}), groups.select);
    const auto column = [&](std::size_t at) { return select.outputs[at].expr; };
    std::vector<Expr> variables;
    std::vector<Expr> tests;
    if (sampling_.of == Of::totals) {
      for (const auto [input, counts_values] : plan::totals_of(side.expansion())) {
        const PartsOf<std::size_t>& parts = groups.columns.parts[input];
        variables.push_back(
            sql::apply(Op::coalesce,
                       {column(counts_values ? parts.values : parts.total.value_or(parts.figure)), sql::constant(0)}));
        tests.push_back(sql::apply(Op::greater, {column(parts.values), sql::constant(0)}));
      }
    } else {
      for (const std::size_t figure : groups.columns.figures) {
        variables.push_back(column(figure));
        tests.push_back(sql::apply(Op::is_not_null, {column(figure)}));
      }
    }
    std::vector<Expr> usable{junction(sampling_.of == Of::totals ? Op::any_of : Op::all_of, std::move(tests))};
    // The rows that belong to no order are not one order.
    for (std::size_t unit = sampling_.labels; unit < groups.columns.labels && !sampling_.is_rough; ++unit)
      usable.push_back(sql::apply(Op::is_not_null, {column(unit)}));

    Outputs outputs;
    outputs.add(sql::constant(position), "side");
    outputs.add(sql::apply(Op::not_true, {junction(Op::all_of, std::move(usable))}), "unusable");
    for (std::size_t label = 0; label < sampling_.labels; ++label) outputs.add(column(label), "label");
    variables_.clear();
    for (const Expr& variable : variables) variables_.push_back(outputs.add(sql::apply(Op::to_real, {variable}), "x"));
    parts_.clear();
    for (const auto& parts : groups.columns.parts)
      parts_.push_back(parts.map([&](std::size_t at, std::string_view name) { return outputs.add(column(at), name); }));
    select.outputs = outputs.all();
    return select;
  }

  void next_step(const std::string& name) { rows_ = select_all(steps_.add(name, {rows_}), rows_); }

  void rank() {
    for (const std::size_t variable : variables_) {
      sql::Ranking first{true, {at(1)}};
      first.order.emplace_back(at(variable));
      const Expr others_tied =
          sql::apply(Op::minus, {over(Fold::count_rows, {}, {at(1), at(variable)}), sql::constant(1)});
      rows_.outputs[variable].expr =
          sql::apply(Op::plus, {Expr{first}, sql::apply(Op::ratio, {others_tied, sql::constant(2)})});
    }
    next_step("_ranked");
  }

  void centre() {
    std::vector<Expr> group;
    while (group.size() < keys()) group.push_back(at(group.size()));
    for (const std::size_t variable : variables_) {
      centres_.push_back(rows_.outputs.size());
      // One of the values themselves, so that a constant has exactly no spread.
      rows_.outputs.push_back({over(Fold::min, {at(variable)}, group), fmt("centre_{}", centres_.size())});
    }
    next_step("_centred");
  }

  void sum_up() {
    Outputs outputs;
    while (outputs.all().size() < keys()) outputs.add(at(outputs.all().size()), "key");
    const auto sum_of = [&](std::initializer_list<Expr> factors) {
      const Expr product = *std::ranges::fold_left_first(
          factors, [](const Expr& a, const Expr& b) { return sql::apply(Op::times, {a, b}); });
      return outputs.add(sql::folded(Fold::sum, {product}), "sum");
    };
    made_.count = outputs.add(sql::folded(Fold::count_rows), "count");
    std::vector<Expr> distances;
    for (const auto& [i, variable] : std::views::enumerate(variables_)) {
      const Expr x = distances.emplace_back(
          sampling_.is_rough ? at(variable) : sql::apply(Op::minus, {at(variable), at(centres_[i])}));
      made_.sums.push_back(sum_of({x}));
      auto& products = made_.products.emplace_back();
      for (const Expr& other : distances) products.push_back(sum_of({x, other}));
      if (sampling_.is_rough) continue;
      made_.centres.push_back(outputs.add(sql::folded(Fold::min, {at(centres_[i])}), "centre"));
      made_.cubes.push_back(sum_of({x, x, x}));
      made_.fourth_powers.push_back(sum_of({x, x, x, x}));
    }
    for (const auto& [input, parts] : std::views::zip(expansion_.inputs, parts_)) {
      made_.parts.push_back(parts.map([&](std::size_t position, std::string_view name) {
        return outputs.add(
            sql::folded(name == "figure" ? fold_across_groups(input.function()) : Fold::sum, {at(position)}), "part");
      }));
    }
    for (std::size_t key = 0; key < keys(); ++key) rows_.order.emplace_back(at(key));
    rows_.outputs = outputs.all();
    rows_.group_by_first = keys();
    rows_.limit = max_groups + 1;
  }

  const plan::Sampling& sampling_;
  const plan::Expansion& expansion_;
  Steps steps_;
  sql::Select rows_;
  std::vector<std::size_t> variables_;  // positions in those rows
  std::vector<std::size_t> centres_;
  std::vector<PartsOf<std::size_t>> parts_;
  SampleQuery made_;
};

void take_in(plan::Parts& all, const plan::Parts& some, plan::Function function) {
  const Fold fold = fold_across_groups(function);
  const bool replaces = is_null(all.figure) || (fold == Fold::min ? compare(some.figure, all.figure) < 0
                                                                  : compare(some.figure, all.figure) > 0);
  all = {fold == Fold::sum ? add(all.figure, some.figure)
         : replaces        ? some.figure
                           : all.figure,
         all.rows + some.rows, all.values + some.values, add(all.total, some.total)};
}

}  // namespace

SampleQuery compile_sample(const plan::Sampling& sampling) { return SampleWriter(sampling).query(); }

Result<plan::Sample> read_sample(const plan::Sampling& sampling, const SampleQuery& query, const Table& rows) {
  if (rows.size() > max_groups) return fail(ErrorCode::over_limit, "There are too many groups to compare.");
  const plan::ApprovedPlan& first = sampling.sides.front();
  const auto& inputs = first.expansion().inputs;
  plan::Evidence none{.remainder = {.parts = std::vector<plan::Parts>(inputs.size())},
                      .controls = std::vector<plan::Control>(inputs.size())};
  plan::Sample sample{.sides = std::vector(sampling.sides.size(), none)};
  for (const Row& row : rows) {
    const auto numbers = [&](const std::vector<std::size_t>& positions) {
      std::vector<double> read;
      for (const std::size_t position : positions) read.push_back(as_double(row[position]).value_or(0));
      return read;
    };
    plan::Summary summary{.side = static_cast<std::size_t>(as_count(row[0])),
                          .count = as_count(row[query.count]),
                          .centres = numbers(query.centres),
                          .sums = numbers(query.sums),
                          .cubes = numbers(query.cubes),
                          .fourth_powers = numbers(query.fourth_powers)};
    summary.centres.resize(summary.sums.size());
    for (const auto& products : query.products) summary.products.push_back(numbers(products));
    for (std::size_t i = 0; i < sampling.labels; ++i)
      summary.labels.push_back(shown_label(first.call().breakdowns[i], row[keys_before_labels + i]));
    plan::Remainder& all = sample.sides.at(summary.side).remainder;
    all.groups += summary.count;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      take_in(all.parts[i], summary.parts.emplace_back(read_parts(query.parts[i], row)), inputs[i].function());
    if (row[1] == Value(false)) sample.groups.push_back(std::move(summary));
  }
  return sample;
}

}  // namespace crossfoot::gateway
