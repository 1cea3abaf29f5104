#include "support/random_plan.h"

#include <algorithm>
#include <utility>

#include "plan/normal_form.h"
#include "support/random_parts.h"

namespace crossfoot::test {
namespace {

using namespace plan;

Strings random_tables(Dice& dice) {
  return dice.pick<Strings>({{"lines"},
                             {"lines"},
                             {"orders"},
                             {"shops"},
                             {"refunds"},
                             {"lines", "refunds"},
                             {"orders", "lines"},
                             {"lines", "products"},
                             {"refunds", "orders", "lines"}});
}

bool has_grain(const Breakdown& breakdown) { return std::holds_alternative<ByGrain>(breakdown.by); }

void add_breakdown(Call& call, const Breakdown& next) {
  if (!std::ranges::contains(call.breakdowns, next.field, &Breakdown::field)) call.breakdowns.push_back(next);
}

Limits random_limits(Dice& dice, const Call& call) {
  return {.rows = call.shape == Shape::breakdown && dice.percent(10) ? 2 : default_row_limit};
}

// A sum or a count. A difference of two floating-point figures that should be 0 has no sign to rank by.
Aggregate exact(const Aggregate& made) {
  return made.function > Function::sum ? Aggregate{Function::count, made.entity, {}, {}, made.where} : made;
}

Plan basic_plan(Dice& dice, const World& world) {
  RandomParts parts(dice, world, Algebra::basic);
  const Strings tables = random_tables(dice);
  Call call;
  for (const std::string& table : tables) call.measures.push_back({parts.aggregate(table)});
  if (dice.percent(25)) {
    const Operator op = dice.pick({Operator::ratio, Operator::difference});
    const auto operand = [&] {
      const Aggregate made = parts.aggregate(dice.pick(tables));
      return Measure{op == Operator::difference ? exact(made) : made};
    };
    call.measures.push_back({Arithmetic{op, operand(), operand()}});
  }
  for (int count = dice.pick({0, 1, 1, 1, 2}); count > 0; --count) add_breakdown(call, parts.breakdown(tables));
  if (dice.percent(60)) call.where = parts.condition(tables, 2);
  call.shape = shape_of(call);
  if (!call.breakdowns.empty()) parts.add_cuts(call);
  return {{call}, {}, random_limits(dice, call)};
}

// Lays out the call's tables, breakdowns and period first, then draws measures that fit them.
class Generator {
 public:
  Generator(Dice& dice, const World& world) : dice_(dice), world_(world), parts_(dice, world, Algebra::whole) {}

  Plan plan() {
    if (dice_.percent(6)) {
      list_rows();
    } else {
      lay_out();
      add_measures();
    }
    parts_.dates.clear();
    Strings in_scope = tables_;
    for (int count = dice_.pick({0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2}); count > 0; --count) add_earlier_call(in_scope);
    if (dice_.percent(8)) plan_.scope = parts_.condition(in_scope, 0);
    call_.id = fmt("q{}", plan_.calls.size() + 1);
    call_.where = filters_.size() == 1 ? filters_.front() : Condition{AllOf{filters_}};
    plan_.calls.push_back(call_);
    plan_.limits = random_limits(dice_, call_);
    plan_.as_of = dice_.percent(70) ? today : Date{some_day()};
    return plan_;
  }

 private:
  int some_day() { return dice_.between(world_.dates.first, world_.dates.last - dice_.pick({0, 60})); }

  void list_rows() {
    call_.shape = Shape::rows;
    call_.entity = dice_.pick({"lines", "orders", "refunds", "shops"});
    tables_ = {call_.entity};
    if (call_.entity != "refunds" && dice_.percent(50))
      add_breakdown(call_, {{call_.entity + "." + singular(call_.entity) + "_id"}});
    add_breakdown(call_, {parts_.category(tables_, 60)});
    const FieldRef number = parts_.field(parts_.numbers, tables_).value();
    if (dice_.percent(50)) add_breakdown(call_, {number});
    if (dice_.percent(60)) filters_.push_back(parts_.condition(tables_, 2));
    if (dice_.percent(50)) return;
    call_.measures.push_back({Aggregate{Function::max, call_.entity, number}});
    call_.top = {dice_.between(1, 5), 0, parts_.any<Direction>()};
  }

  void lay_out() {
    if (dice_.percent(55)) lead_ = dice_.pick(World::metrics());
    tables_ = lead_ ? lead_->tables : random_tables(dice_);
    const MetricUse use = lead_ ? lead_->use : MetricUse::plain;
    const bool all_dated = std::ranges::none_of(tables_, &std::string::empty, World::event_time_of);
    const bool is_timed = use == MetricUse::moved || (all_dated && dice_.percent(use == MetricUse::anchored ? 90 : 55));
    // What moves may have no other test of its date.
    if (is_timed || use == MetricUse::anchored || use == MetricUse::cohort) parts_.dates.clear();
    for (int count = is_timed ? dice_.pick({0, 0, 1}) : dice_.pick({0, 1, 1, 1, 2}); count > 0; --count)
      add_breakdown(call_, parts_.breakdown(tables_));
    if (is_timed || (use == MetricUse::cohort && dice_.percent(70))) add_time();
    moves_ = is_timed;
    // Whether a longer series could pass the row limit is the product's estimate.
    for (Breakdown& breakdown : call_.breakdowns) {
      auto* by = std::get_if<ByGrain>(&breakdown.by);
      if (by != nullptr && by->grain == Grain::day && !date_ && call_.breakdowns.size() > 1) by->grain = Grain::week;
    }
    if (dice_.percent(is_timed ? 30 : 55)) filters_.push_back(parts_.condition(tables_, 2));
  }

  void add_time() {
    const std::string own = World::event_time_of(tables_.front());
    const bool is_common =
        !own.empty() && std::ranges::count(tables_, own, World::event_time_of) == std::ssize(tables_);
    date_ = {is_common && dice_.percent(50) ? own : std::string(event_time_id)};
    if (std::ranges::contains(tables_, "refunds") && dice_.percent(30)) date_ = {"orders.order_date"};
    if (dice_.percent(75)) {
      grain_ = parts_.grain();
      if (grain_->grain >= Grain::quarter && dice_.percent(40)) grain_->grain = Grain::month;
      call_.breakdowns.insert(call_.breakdowns.begin() + dice_.between(0, static_cast<int>(call_.breakdowns.size())),
                              {*date_, *grain_});
    }
    if (grain_ && grain_->grain != Grain::day && dice_.percent(45)) return;
    const InPeriod period = random_period(grain_ ? *grain_ : parts_.grain());
    starts_with_bucket_ =
        !grain_ || !period.from || world_.calendar.bucket_of(period.from->days, *grain_).first == period.from->days;
    filters_.push_back({period});
  }

  InPeriod random_period(ByGrain by) {
    Days days{some_day()};
    days.last = days.first + dice_.between(0, by.grain == Grain::day ? 30 : 120);
    if (dice_.percent(65)) days.first = world_.calendar.bucket_of(days.first, by).first;
    if (dice_.percent(65)) days.last = world_.calendar.bucket_of(days.last, by).last;
    InPeriod period{*date_, Date{days.first}, Date{days.last + 1}};
    if (by.grain != Grain::day && dice_.percent(20)) (grain_ && dice_.percent(50) ? period.from : period.until).reset();
    return period;
  }

  void add_measures() {
    if (moves_ && !lead_ && !grain_ && dice_.percent(25)) {
      compare_periods_of_measures();
    } else {
      for (int count = dice_.pick({1, 1, 2, 2, 3}); count > 0; --count) call_.measures.push_back(measure());
    }
    call_.shape = shape_of(call_);
    if (!call_.breakdowns.empty()) return parts_.add_cuts(call_);
    if (dice_.percent(70)) return;
    call_.shape = Shape::yes_no;
    for (std::int64_t i = 0; i < std::ssize(call_.measures); ++i)
      call_.having.push_back({i, parts_.any<Comparator>(), whole(dice_.pick({0, 1, 3, 40}))});
  }

  // The period stands in the measures instead of the call.
  void compare_periods_of_measures() {
    Aggregate made = parts_.aggregate(tables_.front());
    made.where = filters_.front();
    filters_.erase(filters_.begin());
    call_.measures = {{made}, shifted({made})};
  }

  Measure metric(const WorldMetric& chosen) {
    return {Metric{chosen.id, dice_.percent(15) ? parts_.condition(chosen.tables, 1) : Condition{}}};
  }

  // An aggregate, or a metric that allows at least as much as `limit`.
  Measure leaf(MetricUse limit) {
    if (lead_ && lead_->use == MetricUse::cohort) return metric(*lead_);
    if (lead_ && lead_->use <= limit && dice_.percent(call_.measures.empty() ? 90 : 40)) return metric(*lead_);
    std::vector<WorldMetric> fitting;
    for (const WorldMetric& other : World::metrics()) {
      if (other.use <= std::min(limit, moves_ ? MetricUse::anchored : MetricUse::plain) &&
          std::ranges::all_of(other.tables,
                              [&](const std::string& table) { return std::ranges::contains(tables_, table); }))
        fitting.push_back(other);
    }
    if (!fitting.empty() && dice_.percent(25)) return metric(dice_.pick(fitting));
    Aggregate made = parts_.aggregate(dice_.pick(tables_));
    const bool is_spread = made.function >= Function::stddev;
    return {limit == MetricUse::shared || (is_spread && limit != MetricUse::cohort) ? exact(made) : made};
  }

  Measure arithmetic(MetricUse limit) {
    const auto op =
        limit == MetricUse::shared ? dice_.pick({Operator::sum, Operator::difference}) : parts_.any<Operator>();
    if (op == Operator::sum || op == Operator::difference || op == Operator::change) limit = MetricUse::shared;
    return {Arithmetic{op, leaf(limit), leaf(limit)}};
  }

  Measure simple(MetricUse limit = MetricUse::anchored) { return dice_.percent(20) ? arithmetic(limit) : leaf(limit); }

  Measure shifted(Measure of) {
    const ByGrain by = grain_ && dice_.percent(60) ? *grain_ : parts_.grain();
    return {Shifted{std::move(of), by.grain >= Grain::quarter ? 1 : dice_.pick({1, 1, 2, 3}), by.grain, by.fiscal}};
  }

  Measure growth(Measure of) {
    return {
        Windowed{WindowKind::growth, std::move(of), dice_.percent(25) ? std::optional<std::int64_t>(2) : std::nullopt}};
  }

  // Leaves a breakdown to compete in.
  std::vector<std::int64_t> per() {
    if (call_.breakdowns.size() < 2 || dice_.percent(40)) return {};
    return {dice_.between(0, 1)};
  }

  Measure share() { return {Windowed{WindowKind::share, simple(MetricUse::shared), {}, per()}}; }

  Measure rank() {
    const int kind = dice_.between(0, 4);
    Measure of = kind == 0 && !is_cohort() ? share() : kind == 1 && moves_ && grain_ ? growth(simple()) : simple();
    return {Windowed{WindowKind::rank, std::move(of), {}, per()}};
  }

  Measure nested() {
    if (moves_ && !grain_ && dice_.percent(50)) {
      const Measure of = dice_.percent(60) ? growth(leaf(MetricUse::shared)) : simple(MetricUse::shared);
      return {Nested{dice_.pick({Function::mean, Function::max, Function::median}),
                     of,
                     {{*date_, ByGrain{dice_.pick({Grain::week, Grain::month})}}}}};
    }
    Call finer = call_;
    for (int count = dice_.pick({1, 1, 1, 2}); count > 0; --count) add_breakdown(finer, parts_.breakdown(tables_));
    finer.breakdowns.erase(finer.breakdowns.begin(), finer.breakdowns.begin() + std::ssize(call_.breakdowns));
    if (finer.breakdowns.empty()) return simple();
    auto function = parts_.any<Function>();
    if (function == Function::count_distinct || function == Function::percentile) function = Function::mean;
    const bool picks_one = function == Function::min || function == Function::max;
    Measure of = picks_one && moves_ && grain_ && dice_.percent(40)
                     ? growth(simple())
                     : simple(picks_one ? MetricUse::anchored : MetricUse::shared);
    return {Nested{function, std::move(of), finer.breakdowns}};
  }

  Measure over_buckets() {
    const int kind = dice_.between(0, 9);
    if (kind < 3) {
      Measure of = simple(MetricUse::plain);
      return {Windowed{WindowKind::running_total, dice_.percent(15) ? shifted(of) : of}};
    }
    if (kind > 5 || !starts_with_bucket_) return growth(dice_.percent(10) ? shifted(simple()) : simple());
    const Measure of = dice_.percent(10) ? growth(leaf(MetricUse::shared)) : leaf(MetricUse::anchored);
    return {Windowed{WindowKind::moving_average, of, dice_.between(2, 4)}};
  }

  Measure earlier() {
    const int kind = dice_.between(0, 11);
    if (kind < 2) return shifted(shifted(simple()));
    if (kind < 5 && grain_) return shifted(over_buckets());
    if (kind == 5 && !call_.breakdowns.empty()) return shifted(rank());
    if (kind == 6 && call_.breakdowns.size() == (grain_ ? 2U : 1U)) {
      // A share within each bucket.
      Windowed window{WindowKind::share, simple(MetricUse::shared)};
      if (grain_) window.per = {has_grain(call_.breakdowns.front()) ? 0 : 1};
      return shifted({window});
    }
    if (kind == 7 && grain_) return shifted(nested());
    if (kind != 8) return shifted(simple());
    const Measure now = leaf(MetricUse::shared);
    return {Arithmetic{dice_.pick({Operator::change, Operator::difference, Operator::ratio}), now, shifted(now)}};
  }

  Measure measure() {
    if (moves_ && grain_ && dice_.percent(35)) return over_buckets();
    if (moves_ && dice_.percent(35)) return earlier();
    const int kind = dice_.between(0, 9);
    if (kind == 0 && !call_.breakdowns.empty()) return rank();
    if (is_cohort()) return leaf(MetricUse::cohort);
    if (kind == 1 && !call_.breakdowns.empty()) return share();
    if (kind == 2) return nested();
    return kind < 5 ? arithmetic(MetricUse::anchored) : leaf(MetricUse::cohort);
  }

  [[nodiscard]] bool is_cohort() const { return lead_ && lead_->use == MetricUse::cohort; }

  void add_earlier_call(Strings& in_scope) {
    Call first{fmt("q{}", plan_.calls.size() + 1)};
    Condition use;
    if (const auto number = dice_.percent(50) ? parts_.field(parts_.numbers, tables_) : std::nullopt) {
      in_scope.push_back(table_of(number->id));
      const auto function = dice_.pick({Function::mean, Function::mean, Function::median, Function::max});
      first.measures = {{Aggregate{function, in_scope.back(), number}}};
      if (dice_.percent(30)) first.where = parts_.condition({in_scope.back()}, 1);
      use = {CompareToCall{*number, parts_.any<Comparator>(), first.id}};
    } else {
      first.measures = {{parts_.aggregate(tables_.front())}};
      first.breakdowns = {{parts_.category(tables_, 50)}};
      parts_.add_cuts(first);
      if (!first.top && first.having.empty()) first.top = {2, 0, parts_.any<Direction>()};
      use = {InCall{first.breakdowns.front().field, first.id}};
    }
    first.shape = shape_of(first);
    plan_.calls.push_back(first);
    filters_.push_back(dice_.percent(20) ? Condition{Not{use}} : use);
  }

  Dice& dice_;
  const World& world_;
  RandomParts parts_;
  Plan plan_;
  Call call_;
  std::vector<Condition> filters_;  // the period first
  Strings tables_;
  std::optional<WorldMetric> lead_;  // most measures use it, so that each metric has its turn
  std::optional<FieldRef> date_;
  std::optional<ByGrain> grain_;
  bool moves_ = false;
  // Else it is open whether a moving average looks back at all of the period's first bucket.
  bool starts_with_bucket_ = true;
};

}  // namespace

Plan random_plan(Dice& dice, const World& world, Algebra algebra) {
  return algebra == Algebra::basic ? basic_plan(dice, world) : Generator(dice, world).plan();
}

}  // namespace crossfoot::test
