#include "gateway/scans.h"

#include <algorithm>

#include "gateway/groups_query.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

using plan::Function;
using sql::Expr;
using sql::Fold;
using sql::Op;

class Scanner {
 public:
  Scanner(Steps& steps, const plan::Call& call, const plan::Expansion& expansion, Scope::Reach reach,
          std::size_t label_count)
      : steps_(steps), call_(call), expansion_(expansion), reach_(reach), label_count_(label_count) {}

  Grouping plain(const std::vector<std::size_t>& inputs) {
    const plan::Term& first = expansion_.inputs[inputs.front()].term;
    Scope scope = steps_.scope(first.aggregate.entity, reach_);
    Grouping grouping;
    for (std::size_t i = 0; i < label_count_; ++i) grouping.labels.push_back(label(scope, first, i));
    for (const std::size_t input : inputs)
      grouping.parts.emplace(input, parts_of(expansion_.inputs[input].term.aggregate, scope));
    grouping.select = scope.select({}, first.dated(call_.where));
    if (call_.shape == plan::Shape::rows && label_count_ > 0)
      grouping.select.also_group_by = steps_.model().is_live ? sql::apply(Op::fresh_id) : scope.own("rowid");
    return grouping;
  }

  Grouping nested(std::size_t position) {
    const plan::Input& input = expansion_.inputs[position];
    const plan::Call& inner = expansion_.supports[*input.inner].call;
    const std::string step = steps_.add("_inner", {compile_groups(steps_, inner, steps_.expand(inner), 0).select});
    Grouping grouping{{.from = {step, step}}};
    for (std::size_t i = 0; i < label_count_; ++i) grouping.labels.push_back(sql::column(step, label_name(i)));
    std::vector<Expr> labelled;
    for (std::size_t i = call_.breakdowns.size(); i < inner.breakdowns.size(); ++i)
      labelled.push_back(sql::apply(Op::is_not_null, {sql::column(step, label_name(i))}));
    grouping.parts.emplace(
        position, parts_of(input.function(), {}, sql::column(step, "measure_1"), junction(Op::any_of, labelled)));
    return grouping;
  }

  // Rows are first added up by day where that loses nothing, so that few are joined to the slots.
  Grouping moved(std::size_t position) {
    const plan::Input& input = expansion_.inputs[position];
    const plan::Frame& frame = *input.frame;
    plan::Aggregate aggregate = input.term.aggregate;
    aggregate.where = frame.own_where;
    if (aggregate.function == Function::count_distinct && !input.term.snapshot && frame.slots.size() > 1 &&
        frame.slots.front().from == frame.slots.back().from)
      return by_first_sighting(position, aggregate);
    Scope scope = steps_.scope(aggregate.entity, reach_);
    Outputs outputs = labels_and_day(scope, input);
    const bool is_by_day = plan::is_made_of_parts(aggregate.function) && !input.term.snapshot;
    const std::size_t keys = outputs.all().size();
    PartsOf<std::size_t> daily{};
    if (is_by_day) daily = add_parts(parts_of(aggregate, scope), outputs);
    if (!is_by_day) outputs.add(scope.test(aggregate.where), "counts");
    if (!is_by_day && aggregate.field) outputs.add(scope.value(*aggregate.field), "value");
    if (input.term.snapshot) add_snapshot_columns(input, scope, outputs);
    sql::Select days = scope.select(
        outputs.all(), plan::all_of(input.term.snapshot ? plan::Condition{} : frame.where, {frame.hull()}));
    days.group_by_first = is_by_day ? keys : 0;

    std::string step = steps_.add("_days", {days});
    Grouping grouping{{.from = {step, step}}};
    Expr bucket = join_slots(grouping.select, sql::column(step, "day_1"), frame.slots);
    if (input.term.snapshot) {
      grouping.select.outputs = select_all(step, days).outputs;
      step = steps_.add("_edges", {with_edges(grouping.select, *input.term.snapshot, bucket)});
      grouping.select = {.from = {step, step}, .where = sql::column(step, "wanted_1")};
      bucket = sql::column(step, "bucket");
    }
    grouping.labels = slot_labels(step, frame, bucket);
    const auto column = [&](std::size_t at, std::string_view /*part*/) {
      return sql::column(step, outputs.all()[at].name);
    };
    grouping.parts.emplace(position,
                           is_by_day ? added_up(aggregate.function, daily.map(column)) : of_rows(input, step));
    return grouping;
  }

 private:
  Expr label(Scope& scope, const plan::Term& term, std::size_t position) const {
    return scope.label({term.dated(call_.breakdowns[position].field), call_.breakdowns[position].by});
  }

  // The bucket's place among the labels is kept for it.
  Outputs labels_and_day(Scope& scope, const plan::Input& input) const {
    Outputs outputs;
    for (std::size_t i = 0; i < label_count_; ++i)
      outputs.add(i == input.frame->breakdown ? sql::apply(Op::always) : label(scope, input.term, i), "label");
    outputs.add(scope.label({input.frame->axis, plan::ByGrain{Grain::day}}), "day");
    return outputs;
  }

  [[nodiscard]] std::vector<Expr> slot_labels(const std::string& step, const plan::Frame& frame,
                                              const Expr& bucket) const {
    std::vector<Expr> labels;
    for (std::size_t i = 0; i < label_count_; ++i)
      labels.push_back(i == frame.breakdown ? bucket : sql::column(step, label_name(i)));
    return labels;
  }

  // Where all slots start together, a distinct count is the sum of the values that each day is the first to have.
  Grouping by_first_sighting(std::size_t position, const plan::Aggregate& aggregate) {
    const plan::Input& input = expansion_.inputs[position];
    const plan::Condition where = plan::all_of(input.frame->where, {input.frame->hull()});
    const auto with_parts = [](sql::Select select, const PartsOf<Expr>& parts) {
      select.group_by_first = select.outputs.size();
      select.outputs.insert(select.outputs.end(),
                            {{parts.figure, "figure_1"}, {parts.rows, "rows_1"}, {parts.values, "values_1"}});
      return select;
    };
    Scope rows = steps_.scope(aggregate.entity, reach_);
    PartsOf<Expr> counts = parts_of(aggregate, rows);
    counts.figure = sql::constant(0);
    const sql::Select daily = rows.select(labels_and_day(rows, input).all(), where);

    Scope values = steps_.scope(aggregate.entity, reach_);
    std::vector<sql::Output> outputs = labels_and_day(values, input).all();
    outputs.back().expr = sql::folded(Fold::min, {outputs.back().expr});
    const Expr value = values.value(*aggregate.field);
    sql::Select firsts =
        values.select(outputs, plan::all_of(plan::all_of(where, aggregate.where), plan::is_present(*aggregate.field)));
    firsts.group_by_first = label_count_;
    firsts.also_group_by = value;
    const sql::Select sightings = select_all(steps_.add("_firsts", {firsts}), firsts);

    const std::string step = steps_.add(
        "_days", {with_parts(daily, counts),
                  with_parts(sightings, {sql::folded(Fold::count_rows), sql::constant(0), sql::constant(0)})});
    Grouping grouping{{.from = {step, step}}};
    grouping.labels =
        slot_labels(step, *input.frame, join_slots(grouping.select, sql::column(step, "day_1"), input.frame->slots));
    grouping.parts.emplace(position,
                           added_up(Function::count, {sql::column(step, "figure_1"), sql::column(step, "rows_1"),
                                                      sql::column(step, "values_1")}));
    return grouping;
  }

  // The time of a snapshot is picked among all rows, so that groups and filters agree on it.
  static void add_snapshot_columns(const plan::Input& input, Scope& scope, Outputs& outputs) {
    outputs.add(scope.test(input.frame->where), "wanted");
    outputs.add(scope.value(input.frame->axis), "time");
    for (const std::string& field : input.term.snapshot->per) outputs.add(scope.value({field}), "per");
  }

  static sql::Select with_edges(sql::Select slotted, const catalog::Snapshot& snapshot, const Expr& bucket) {
    const std::string& step = slotted.from.alias;
    std::vector<Expr> partition{bucket};
    while (partition.size() <= snapshot.per.size())
      partition.push_back(sql::column(step, fmt("per_{}", partition.size())));
    slotted.outputs.push_back({bucket, "bucket"});
    slotted.outputs.push_back(
        {{sql::Aggregation{snapshot.takes_last ? Fold::max : Fold::min, {sql::column(step, "time_1")}, {}, partition}},
         "edge"});
    return slotted;
  }

  static PartsOf<Expr> of_rows(const plan::Input& input, const std::string& step) {
    const plan::Aggregate& aggregate = input.term.aggregate;
    Expr counts = sql::column(step, "counts_1");
    if (input.term.snapshot)
      counts = sql::apply(Op::all_of,
                          {counts, sql::apply(Op::equal, {sql::column(step, "time_1"), sql::column(step, "edge")})});
    return parts_of(aggregate.function, aggregate.percentile,
                    aggregate.field ? std::optional(sql::column(step, "value_1")) : std::nullopt, counts);
  }

  static PartsOf<Expr> added_up(Function function, const PartsOf<Expr>& daily) {
    PartsOf<Expr> parts = daily.map([](const Expr& part, std::string_view) { return sql::folded(Fold::sum, {part}); });
    if (function == Function::mean) parts.figure = sql::apply(Op::ratio, {*parts.total, parts.values});
    if (function == Function::min || function == Function::max)
      parts.figure = sql::folded(fold_for(function), {daily.figure});
    return parts;
  }

  Steps& steps_;
  const plan::Call& call_;
  const plan::Expansion& expansion_;
  Scope::Reach reach_;
  std::size_t label_count_;
};

}  // namespace

std::vector<std::vector<std::size_t>> scans_of(const plan::Expansion& expansion) {
  std::vector<std::vector<std::size_t>> scans;
  for (const plan::Input& input : expansion.inputs) {
    auto shared = std::ranges::find_if(scans, [&](const std::vector<std::size_t>& inputs) {
      const plan::Input& other = expansion.inputs[inputs.front()];
      return input.is_plain() && other.is_plain() && other.term.aggregate.entity == input.term.aggregate.entity &&
             other.term.time == input.term.time;
    });
    (shared != scans.end() ? *shared : scans.emplace_back()).push_back(&input - expansion.inputs.data());
  }
  return scans;
}

Grouping scan(Steps& steps, const plan::Call& call, const plan::Expansion& expansion,
              const std::vector<std::size_t>& inputs, Scope::Reach reach, std::size_t label_count) {
  Scanner scanner(steps, call, expansion, reach, label_count);
  const plan::Input& first = expansion.inputs[inputs.front()];
  Grouping grouping = first.inner   ? scanner.nested(inputs.front())
                      : first.frame ? scanner.moved(inputs.front())
                                    : scanner.plain(inputs);
  grouping.select.group_by_first = grouping.labels.size();
  return grouping;
}

Expr join_slots(sql::Select& select, const Expr& day, const std::vector<plan::Slot>& slots) {
  sql::Literals table;
  for (const auto& [bucket, from, until] : slots.empty() ? std::vector<plan::Slot>(1) : slots)
    table.rows.push_back({bucket, from, until});
  const Expr is_in = sql::apply(Op::all_of, {sql::apply(Op::at_least, {day, sql::column("slots", "value_2")}),
                                             sql::apply(Op::less, {day, sql::column("slots", "value_3")})});
  select.joins.push_back({{table, "slots"}, is_in, true});
  return sql::column("slots", "value_1");
}

Outputs label_outputs(const std::vector<Expr>& labels) {
  Outputs outputs;
  for (const Expr& label : labels) outputs.add(label, "label");
  return outputs;
}

std::string label_name(std::size_t position) { return fmt("label_{}", position + 1); }

}  // namespace crossfoot::gateway
