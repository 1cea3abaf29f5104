#include "support/reference.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <set>

namespace crossfoot::test {
namespace {

using namespace plan;
namespace chrono = std::chrono;

std::optional<double> number(const Value& value) {
  if (const auto* exact = std::get_if<Decimal>(&value))
    return static_cast<double>(exact->units) / std::pow(10, exact->scale);
  return std::holds_alternative<double>(value) ? std::optional(std::get<double>(value)) : std::nullopt;
}

int order_of(const Value& a, const Value& b) {
  if (!number(a)) return a < b ? -1 : b < a ? 1 : 0;
  const double gap = *number(a) - *number(b);
  return std::abs(gap) <= 1e-10 * std::max(1.0, std::abs(*number(a))) ? 0 : gap < 0 ? -1 : 1;
}

bool satisfies(const Value& value, Comparator comparator, const Value& bound) {
  if (is_null(value)) return false;
  const int order = order_of(value, bound);
  return std::array{order < 0, order <= 0, order == 0, order >= 0, order > 0}.at(static_cast<std::size_t>(comparator));
}

int day_of(const Value& time) {
  return std::holds_alternative<Date>(time) ? std::get<Date>(time).days
                                            : static_cast<int>(std::get<Timestamp>(time).micros / micros_per_day);
}

// Walks back a day at a time to the first day of the bucket.
Date bucket_of(int day, Grain grain) {
  for (;; --day) {
    const chrono::sys_days point{chrono::days(day)};
    const chrono::year_month_day date(point);
    const unsigned month = static_cast<unsigned>(date.month());
    const bool first = date.day() == chrono::day(1);
    if (std::array{true, chrono::weekday(point) == chrono::Monday, first, first && month % 3 == 1, first && month == 1}
            .at(static_cast<std::size_t>(grain)))
      return {day};
  }
}

int part_of(const Value& time, DatePart part) {
  if (part == DatePart::hour) return static_cast<int>(std::get<Timestamp>(time).micros / 3'600'000'000 % 24);
  const chrono::sys_days point{chrono::days(day_of(time))};
  const chrono::year_month_day date(point);
  const unsigned month = static_cast<unsigned>(date.month());
  return static_cast<int>(
      std::array{0U, chrono::weekday(point).iso_encoding(), static_cast<unsigned>(date.day()), month, (month + 2) / 3}
          .at(static_cast<std::size_t>(part)));
}

Value fold_numbers(const Aggregate& aggregate, std::vector<double> values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (aggregate.function == Function::sum) return std::round(sum * 102'400) / 102'400;
  if (aggregate.function == Function::mean) return sum / count;
  if (aggregate.function == Function::min || aggregate.function == Function::max)
    return aggregate.function == Function::min ? values.front() : values.back();
  if (aggregate.function == Function::median || aggregate.function == Function::percentile) {
    const double position = (count - 1) * static_cast<double>(aggregate.percentile.value_or(50)) / 100;
    return std::lerp(values[static_cast<std::size_t>(std::floor(position))],
                     values[static_cast<std::size_t>(std::ceil(position))], position - std::floor(position));
  }
  if (values.size() < 2) return {};
  double squares = 0;
  for (const double value : values) squares += values.front() == values.back() ? 0 : std::pow(value - sum / count, 2);
  return aggregate.function == Function::variance ? squares / (count - 1) : std::sqrt(squares / (count - 1));
}

class Evaluator {
 public:
  Evaluator(const Call& call, const World& world) : call_(call), world_(world) {
    for (const Measure& measure : call.measures) note_tables(measure);
  }

  Table rows() {
    std::set<Row> groups;
    if (call_.breakdowns.empty()) groups.emplace();
    for (const std::string& table : tables_) {
      for (const Record& record : world_.tables.at(table)) {
        if (meets(table, record, call_.where)) groups.insert(labels(table, record));
      }
    }
    add_roster(groups);
    add_buckets(groups);
    Table all;
    for (Row row : groups) {
      const Row key = row;
      for (const Measure& measure : call_.measures) row.push_back(figure(measure, key));
      if (std::ranges::all_of(call_.having, [&](const Threshold& t) {
            return satisfies(row[key.size() + t.measure], t.comparator, t.value);
          }))
        all.push_back(row);
    }
    Table kept;
    std::ranges::copy_if(all, std::back_inserter(kept),
                         [&](const Row& row) { return !call_.top || is_in_top(row, all); });
    sort(kept);
    for (Row& row : kept) name_parts(row);
    return kept;
  }

 private:
  void note_tables(const Measure& measure) {
    if (const auto* arithmetic = std::get_if<Arithmetic>(&measure.node))
      return note_tables(*arithmetic->left), note_tables(*arithmetic->right);
    tables_.push_back(std::get<Aggregate>(measure.node).entity);
  }

  const Record* parent(const std::string& table, const Record& record, const std::string& wanted,
                       const std::string& via) const {
    const Record* at = &record;
    const auto chain = World::chain_for(table, wanted, via).value();
    for (const Link& link : chain) {
      const auto& candidates = world_.tables.at(table_of(link.to));
      const auto found =
          std::ranges::find(candidates, at->at(link.from), [&](const Record& other) { return other.at(link.to); });
      if (found == candidates.end()) return nullptr;
      at = &*found;
    }
    return at;
  }

  Value value(const std::string& table, const Record& record, const FieldRef& ref) const {
    const std::string id = World::field_meant(table, ref);
    const Record* owner = parent(table, record, table_of(id), ref.via);
    return owner == nullptr ? Value() : owner->at(id);
  }

  bool meets(const std::string& table, const Record& record, const Condition& condition) const {
    const auto part_holds = [&](const Condition& part) { return meets(table, record, part); };
    return match(
        condition.node, [&](const AllOf& all) { return std::ranges::all_of(all.parts, part_holds); },
        [&](const AnyOf& any) { return std::ranges::any_of(any.parts, part_holds); },
        [&](const Not& negation) { return !part_holds(*negation.part); },
        [&](const IsMissing& test) { return is_null(value(table, record, test.field)); },
        [&](const Compare& test) { return satisfies(value(table, record, test.field), test.comparator, test.value); },
        [&](const InSet& set) {
          return std::ranges::any_of(set.values, [&](const Value& member) {
            return satisfies(value(table, record, set.field), Comparator::equal, member);
          });
        },
        [&](const InPeriod& period) {
          const Value time = value(table, record, period.field);
          return !is_null(time) && (!period.from || day_of(time) >= period.from->days) &&
                 (!period.until || day_of(time) < period.until->days);
        },
        [&](const TextMatch& test) {
          const Value cell = value(table, record, test.field);
          const std::string text = lowercase(to_text(cell));
          const std::string part = lowercase(test.text);
          return !is_null(cell) && std::array{text.contains(part), text.starts_with(part), text.ends_with(part)}.at(
                                       static_cast<std::size_t>(test.test));
        },
        [&](const HasRelated& related) {
          const Record* owner = parent(table, record, related.owner, "");
          return owner != nullptr && std::ranges::any_of(world_.tables.at(related.rows), [&](const Record& row) {
                   return parent(related.rows, row, related.owner, "") == owner &&
                          meets(related.rows, row, *related.where);
                 });
        },
        [](const auto&) -> bool { throw std::logic_error("not generated"); });
  }

  Row labels(const std::string& table, const Record& record) const {
    Row row;
    for (const auto& [field, by] : call_.breakdowns) {
      Value label = value(table, record, field);
      if (const auto* grain = std::get_if<ByGrain>(&by); grain != nullptr && !is_null(label))
        label = bucket_of(day_of(label), grain->grain);
      if (const auto* part = std::get_if<ByPart>(&by); part != nullptr && !is_null(label))
        label = whole(part_of(label, part->part));
      row.push_back(label);
    }
    return row;
  }

  Value figure(const Measure& measure, const Row& group) {
    if (const auto* arithmetic = std::get_if<Arithmetic>(&measure.node)) {
      const auto left = number(figure(*arithmetic->left, group));
      const auto right = number(figure(*arithmetic->right, group));
      if (!left || !right || (arithmetic->op == Operator::ratio && std::abs(*right) < 1e-12)) return {};
      return arithmetic->op == Operator::ratio ? *left / *right : *left - *right;
    }
    const auto& aggregate = std::get<Aggregate>(measure.node);
    auto [members, is_new] = members_.try_emplace(&aggregate);
    for (const Record& record : is_new ? std::span(world_.tables.at(aggregate.entity)) : std::span<const Record>()) {
      if (!meets(aggregate.entity, record, call_.where) || !meets(aggregate.entity, record, aggregate.where)) continue;
      members->second[labels(aggregate.entity, record)].push_back(
          aggregate.field ? value(aggregate.entity, record, *aggregate.field) : whole(1));
    }
    Row values = members->second[group];
    if (values.empty() && aggregate.function == Function::sum) return 0.0;
    std::erase_if(values, is_null);
    if (aggregate.function == Function::count) return static_cast<double>(values.size());
    if (aggregate.function == Function::count_distinct)
      return static_cast<double>(std::set(values.begin(), values.end()).size());
    std::vector<double> numbers;
    for (const Value& one : values) numbers.push_back(*number(one));
    return numbers.empty() ? Value() : fold_numbers(aggregate, numbers);
  }

  std::vector<Condition> filter_parts() const {
    const auto* all = std::get_if<AllOf>(&call_.where.node);
    return all != nullptr ? all->parts : std::vector{call_.where};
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
    if (!call_.top && call_.having.empty()) return;
    const FieldRef& first = call_.breakdowns.front().field;
    const std::string table = table_of(first.id);
    const auto is_its = [&](const Breakdown& b) {
      return std::holds_alternative<ByValue>(b.by) && table_of(b.field.id) == table && b.field.via == first.via;
    };
    if (std::ranges::contains(tables_, table) || !std::ranges::all_of(call_.breakdowns, is_its)) return;
    const auto way = World::chain_for(tables_.front(), table, first.via).value();
    AllOf own;
    for (Condition part : filter_parts()) {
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
    for (const Record& record : world_.tables.at(table)) {
      Row row;
      for (const Breakdown& breakdown : call_.breakdowns) row.push_back(record.at(breakdown.field.id));
      if (meets(table, record, {own})) groups.insert(row);
    }
  }

  void add_buckets(std::set<Row>& groups) const {
    const auto is_series = [](const Breakdown& breakdown) { return std::holds_alternative<ByGrain>(breakdown.by); };
    if (std::ranges::count_if(call_.breakdowns, is_series) != 1 ||
        (call_.breakdowns.size() > 1 && (call_.top || !call_.having.empty())))
      return;
    const auto series = std::ranges::find_if(call_.breakdowns, is_series);
    if (std::ranges::count(call_.breakdowns, series->field, &Breakdown::field) > 1) return;
    std::set<int> days;
    for (const std::string& table : tables_) {
      const std::string id = World::field_meant(table, series->field);
      for (const Record& record : world_.tables.at(table_of(id))) {
        if (!is_null(record.at(id))) days.insert(day_of(record.at(id)));
      }
    }
    int first = *days.begin();
    int last = *days.rbegin();
    int periods = 0;
    for (Condition part : filter_parts()) {
      bool tests_time = false;
      each_test(part, [&](Condition&, FieldRef* ref) { tests_time |= ref != nullptr && *ref == series->field; });
      if (!tests_time) continue;
      const auto* period = std::get_if<InPeriod>(&part.node);
      if (period == nullptr || ++periods > 1) return;
      if (period->from) first = std::max(first, period->from->days);
      if (period->until) last = std::min(last, period->until->days - 1);
    }
    for (Row row : std::set(groups)) {
      for (int day = first; day <= last; ++day)
        row[series - call_.breakdowns.begin()] = bucket_of(day, std::get<ByGrain>(series->by).grain),
                     groups.insert(row);
    }
  }

  bool is_in_top(const Row& row, const Table& all) const {
    const Top& top = *call_.top;
    const std::size_t column = call_.breakdowns.size() + top.measure;
    const auto competes = [&](const Row& other) {
      bool has_label = false;
      for (std::int64_t i = 0; i < std::ssize(call_.breakdowns); ++i)
        has_label |= !std::ranges::contains(top.per, i) && !is_null(other[i]);
      return has_label && !is_null(other[column]) &&
             std::ranges::all_of(top.per, [&](std::int64_t i) { return other[i] == row[i]; });
    };
    const int better = top.direction == Direction::descending ? 1 : -1;
    return competes(row) && std::ranges::count_if(all, [&](const Row& other) {
                              return competes(other) && order_of(other[column], row[column]) == better;
                            }) < top.count;
  }

  void sort(Table& rows) const {
    std::vector<Sort> sorts = call_.order;
    const auto has_own_order = [](const Breakdown& b) {
      return !std::holds_alternative<ByValue>(b.by) || b.field.id == "lines.quantity";
    };
    if (sorts.empty() && call_.top) {
      for (const std::int64_t per : call_.top->per) sorts.push_back({Target::breakdown, per, Direction::ascending});
      sorts.push_back({Target::measure, call_.top->measure, call_.top->direction});
    }
    if (sorts.empty() && std::ranges::none_of(call_.breakdowns, has_own_order))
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
      const auto nth = static_cast<unsigned>(*number(row[i]));
      if (by->part == DatePart::weekday) row[i] = std::format("{:%A}", chrono::weekday(nth));
      if (by->part == DatePart::month_of_year) row[i] = std::format("{:%B}", chrono::month(nth));
      if (by->part == DatePart::quarter_of_year) row[i] = "Q" + std::to_string(nth);
    }
  }

  const Call& call_;
  const World& world_;
  Strings tables_;
  std::map<const Aggregate*, std::map<Row, Row>> members_;
};

}  // namespace

Table evaluate(const Plan& plan, const World& world) { return Evaluator(plan.calls.back(), world).rows(); }

}  // namespace crossfoot::test
