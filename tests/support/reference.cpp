#include "support/reference.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <functional>
#include <set>

#include "support/reference_figures.h"

namespace crossfoot::test {
namespace {

using namespace plan;
namespace chrono = std::chrono;

// Which groups a call has, which of them it keeps, and in what order.
class Evaluator {
 public:
  Evaluator(const Plan& plan, const Call& call, Rows& rows)
      : call_(call),
        scene_{rows,
               {AllOf{{plan.scope, call.where}}},
               plan.as_of.value_or(Date::local_today()).days,
               call.shape == Shape::rows} {}

  Table rows() {
    std::set<Row> groups;
    const std::vector<Figure> measures = read_measures(groups);
    if (call_.breakdowns.empty()) groups.emplace();
    if (!scene_.lists_rows) {
      add_roster(groups);
      add_buckets(groups);
    }
    Table passed;
    Table figures;
    for (const Row& group : groups) {
      Row row;
      for (const Figure& measure : measures) row.push_back(measure(group));
      if (call_.shape == Shape::yes_no) {
        row.push_back(verdict(row));
        return {row};
      }
      if (verdict(row) != Value(true)) continue;
      passed.push_back(group);
      figures.push_back(row);
    }
    const std::vector<bool> is_kept = in_top(passed, figures);
    Table kept;
    for (std::size_t i = 0; i < passed.size(); ++i) {
      passed[i].resize(call_.breakdowns.size());
      if (is_kept[i]) kept.emplace_back(passed[i]).append_range(figures[i]);
    }
    sort(kept);
    for (Row& row : kept) name_parts(row);
    return kept;
  }

 private:
  std::vector<Figure> read_measures(std::set<Row>& groups) {
    const Setting setting{&scene_, call_.breakdowns, &groups};
    for (const Measure& measure : call_.measures) figure_of(measure, setting);
    scene_.is_survey = false;
    if (scene_.lists_rows) aggregated(setting, {call_.entity}, {Function::count, call_.entity});
    std::vector<Figure> figures;
    for (const Measure& measure : call_.measures) figures.push_back(figure_of(measure, setting));
    return figures;
  }

  // Calls `visit` on each test, which it may change.
  static void each_test(Condition& condition, const std::function<void(Condition&, FieldRef*)>& visit) {
    match(condition.node, [&](auto& node) {
      if constexpr (requires { node.parts; }) {
        for (Condition& part : node.parts) each_test(part, visit);
      } else if constexpr (requires { node.part; }) {
        Condition part = *node.part;
        each_test(part, visit);
        node.part = part;
      } else if constexpr (requires { node.field; }) {
        visit(condition, &node.field);
      } else {
        visit(condition, nullptr);
      }
    });
  }

  void add_roster(std::set<Row>& groups) const {
    if (call_.breakdowns.empty() || (!call_.top && call_.having.empty())) return;
    const FieldRef& first = call_.breakdowns.front().field;
    const std::string table = table_of(first.id);
    const auto is_its = [&](const Breakdown& b) {
      return std::holds_alternative<ByValue>(b.by) && table_of(b.field.id) == table && b.field.via == first.via;
    };
    if (std::ranges::contains(scene_.subjects, table, &Subject::table) ||
        !std::ranges::all_of(call_.breakdowns, is_its))
      return;
    const auto way = World::chain_for(scene_.subjects.front().table, table, first.via).value();
    AllOf own;
    for (Condition part : parts_of(scene_.where)) {
      bool is_about_it = true;
      each_test(part, [&](Condition& test, FieldRef* ref) {
        if (ref != nullptr && std::ranges::contains(way, ref->via, &Link::from)) ref->via.clear();
        is_about_it &=
            World::chain_for(table, ref != nullptr ? table_of(ref->id) : std::get<HasRelated>(test.node).owner,
                             ref != nullptr ? ref->via : "")
                .has_value();
      });
      if (is_about_it) own.parts.push_back(part);
    }
    const std::vector<bool> listed = scene_.rows.meet({table}, {own});
    for (std::size_t i = 0; i < listed.size(); ++i) {
      Row row;
      for (const Breakdown& breakdown : call_.breakdowns) row.push_back(scene_.rows.column(breakdown.field.id)[i]);
      if (listed[i]) groups.insert(row);
    }
  }

  void add_buckets(std::set<Row>& groups) const {
    const auto is_series = [](const Breakdown& breakdown) { return std::holds_alternative<ByGrain>(breakdown.by); };
    if (std::ranges::count_if(call_.breakdowns, is_series) != 1 ||
        (call_.breakdowns.size() > 1 && (call_.top || !call_.having.empty())))
      return;
    const auto series = std::ranges::find_if(call_.breakdowns, is_series);
    if (std::ranges::count(call_.breakdowns, series->field, &Breakdown::field) > 1) return;
    Days days = scene_.range_of(series->field);
    int periods = 0;
    for (Condition part : parts_of(scene_.where)) {
      bool tests_time = false;
      each_test(part, [&](Condition&, FieldRef* ref) { tests_time |= ref != nullptr && *ref == series->field; });
      if (!tests_time) continue;
      const auto* period = std::get_if<InPeriod>(&part.node);
      if (period == nullptr || ++periods > 1) return;
      days = days.within(days_of(*period));
    }
    const auto position = series - call_.breakdowns.begin();
    std::set<Row> lines;
    for (Row line : groups) {
      line[position] = {};
      lines.insert(line);
    }
    for (const int day : scene_.rows.world.calendar.buckets_in(days, std::get<ByGrain>(series->by))) {
      for (Row row : lines) {
        row[position] = Date{day};
        groups.insert(row);
      }
    }
  }

  // Each row of `figures` belongs to that of `groups`.
  std::vector<bool> in_top(const Table& groups, const Table& figures) const {
    if (!call_.top) return std::vector(groups.size(), true);
    const auto& [count, measure, direction, per] = *call_.top;
    Row ranked;
    for (const Row& row : figures) ranked.push_back(row[measure]);
    std::vector<bool> kept;
    for (const Value& rank : ranks_of(groups, ranked, per, direction))
      kept.push_back(!is_null(rank) && as_count(rank) <= count);
    return kept;
  }

  Value verdict(const Row& figures) const {
    bool all_hold = true;
    for (const auto& [measure, comparator, bound] : call_.having) {
      if (is_null(figures[measure])) return {};
      all_hold &= satisfies(figures[measure], comparator, bound);
    }
    return all_hold;
  }

  void sort(Table& rows) const {
    std::vector<Sort> sorts = call_.order;
    const auto has_own_order = [](const Breakdown& b) {
      return !std::holds_alternative<ByValue>(b.by) || b.field.id == "lines.quantity" || b.field.id == "orders.size";
    };
    if (sorts.empty() && call_.top) {
      for (const std::int64_t per : call_.top->per) sorts.push_back({Target::breakdown, per, Direction::ascending});
      sorts.push_back({Target::measure, call_.top->measure, call_.top->direction});
    }
    if (sorts.empty() && !scene_.lists_rows && std::ranges::none_of(call_.breakdowns, has_own_order))
      sorts.push_back({Target::measure, 0, Direction::descending});
    for (std::int64_t i = 0; i < std::ssize(call_.breakdowns); ++i)
      sorts.push_back({Target::breakdown, i, Direction::ascending});
    std::ranges::stable_sort(rows, [&](const Row& a, const Row& b) {
      for (const auto& [target, index, direction] : sorts) {
        const std::size_t column = index + (target == Target::measure ? call_.breakdowns.size() : 0);
        if (is_null(a[column]) != is_null(b[column])) return is_null(b[column]);
        if (const int order = order_of(a[column], b[column]); order != 0)
          return order == (direction == Direction::ascending ? -1 : 1);
      }
      return false;
    });
  }

  void name_parts(Row& row) const {
    for (std::size_t i = 0; i < call_.breakdowns.size(); ++i) {
      const auto* by = std::get_if<ByPart>(&call_.breakdowns[i].by);
      if (by == nullptr || is_null(row[i])) continue;
      const auto nth = static_cast<unsigned>(as_count(row[i]));
      if (by->part == DatePart::weekday) row[i] = std::format("{:%A}", chrono::weekday(nth));
      if (by->part == DatePart::month_of_year) row[i] = std::format("{:%B}", chrono::month(nth));
      if (by->part == DatePart::quarter_of_year) row[i] = "Q" + std::to_string(nth);
    }
  }

  const Call& call_;
  Scene scene_;
};

}  // namespace

Table evaluate(const Plan& plan, const World& world) {
  Rows rows(world);
  for (const Call& call : plan.calls) {
    Table result = Evaluator(plan, call, rows).rows();
    rows.earlier_calls[call.id] = std::move(result);
  }
  return rows.earlier_calls.at(plan.calls.back().id);
}

}  // namespace crossfoot::test
