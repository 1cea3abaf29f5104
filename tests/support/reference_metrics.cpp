// What each metric of world_model.cpp means, according to docs/model.md.
#include <algorithm>
#include <map>
#include <utility>

#include "support/reference_figures.h"

namespace crossfoot::test {
namespace {

using namespace plan;
using Kind = Move::Kind;

const ByGrain monthly{Grain::month};

Figure over(const Setting& setting, Function function, const std::string& field, const Condition& where = {}) {
  return aggregated(setting, {table_of(field)}, {function, table_of(field), FieldRef{field}, {}, where});
}
Figure sum(const Setting& setting, const std::string& field) { return over(setting, Function::sum, field); }
Figure takings(const Setting& setting) { return sum(setting, "lines.amount"); }
Figure bookings(const Setting& setting) { return over(setting, Function::count, "orders.order_id"); }
Figure patrons(const Setting& setting) { return over(setting, Function::count_distinct, "orders.buyer_id"); }
Figure ratio(Figure left, Figure right) { return combined(Operator::ratio, std::move(left), std::move(right)); }
Figure minus(Figure left, Figure right) { return combined(Operator::difference, std::move(left), std::move(right)); }
Figure constant(double number) {
  return [number](const Row&) { return Value(number); };
}

Condition is(const std::string& field, const Row& values) { return {InSet{{field}, values}}; }
// As in SQL, which drops missing values.
Condition is_not(const std::string& field, const Value& value) {
  return {Not{Condition{AnyOf{{is(field, {value}), {IsMissing{{field}}}}}}}};
}

Setting month_before(const Setting& setting) { return setting.moved({Kind::shift, 1, monthly}); }
Figure gain(const Setting& setting) { return minus(takings(setting), takings(month_before(setting))); }
Setting cumulative(const Setting& setting, Move move) { return setting.dated("orders.order_date").moved(move); }

Figure stock(const Setting& setting, const Snapshot& snapshot) {
  return aggregated(setting.dated("stocks.stock_date").moved({Kind::snapshot}), {"stocks"},
                    {Function::sum, "stocks", FieldRef{"stocks.units"}}, snapshot);
}

enum class Counting { rows, people, outcomes };

// From visits to orders, by buyer.
struct Conversion {
  std::string id;
  Counting counting = Counting::rows;
  std::optional<int> within_days;
  bool is_rate = true;
  Condition from_filter;
  Condition to_filter;
};

// For each visit, how many orders follow it, or are credited to it.
Row orders_won(Rows& rows, const Conversion& conversion) {
  const std::vector<bool> starts = rows.meet({"visits"}, conversion.from_filter);
  const std::vector<bool> ends = rows.meet({"orders"}, conversion.to_filter);
  const Row& visitors = rows.column("visits.buyer_id");
  const Row& visited = rows.column("visits.visit_date");
  const Row& buyers = rows.column("orders.buyer_id");
  const Row& ordered = rows.column("orders.order_date");
  Row won(visitors.size(), whole(0));
  for (std::size_t order = 0; order < buyers.size(); ++order) {
    if (!ends[order] || is_null(buyers[order]) || is_null(ordered[order])) continue;
    std::vector<std::size_t> leading;
    for (std::size_t visit = 0; visit < visitors.size(); ++visit) {
      if (!starts[visit] || visitors[visit] != buyers[order] || is_null(visited[visit])) continue;
      const auto gap = std::get<Timestamp>(ordered[order]).micros - std::get<Timestamp>(visited[visit]).micros;
      if (gap >= 0 && (!conversion.within_days || gap < *conversion.within_days * micros_per_day))
        leading.push_back(visit);
    }
    if (conversion.counting == Counting::outcomes && !leading.empty())
      leading = {std::ranges::max(leading, {}, [&](std::size_t visit) { return std::pair(visited[visit], visit); })};
    for (const std::size_t visit : leading) won[visit] = whole(as_count(won[visit]) + 1);
  }
  return won;
}

Figure converted(const Setting& setting, const Conversion& conversion) {
  const std::string won = "visits.won for " + conversion.id;
  if (setting.scene->is_survey) setting.scene->rows.define(won, orders_won(setting.scene->rows, conversion));
  const Setting starts = setting.filtered(conversion.from_filter);
  const auto count = [&](const Condition& where) {
    return conversion.counting == Counting::people ? over(starts, Function::count_distinct, "visits.buyer_id", where)
                                                   : over(starts, Function::count, "visits.visit_id", where);
  };
  const Figure number = conversion.counting == Counting::outcomes
                            ? sum(starts, won)
                            : count({Compare{{won}, Comparator::greater, whole(0)}});
  return conversion.is_rate ? ratio(number, count({})) : number;
}

// Of buyers, by their orders.
Figure retained(const Setting& setting, const std::string& id, int months_after, const Condition& activity) {
  Rows& rows = setting.scene->rows;
  const ReferenceCalendar& calendar = rows.world.calendar;
  const std::vector<bool> is_activity = rows.meet({"orders"}, activity);
  const Row days = rows.labels({"orders"}, {{"orders.order_date"}, ByGrain{Grain::day}});
  const Row& buyers = rows.column("orders.buyer_id");
  const int last_day = rows.range_of("orders.order_date").last;
  Row firsts;
  Row returns;  // 1, 0, or null until it can be known
  for (const Value& buyer : rows.column("buyers.buyer_id")) {
    std::vector<int> active;
    for (std::size_t order = 0; order < days.size(); ++order) {
      if (is_activity[order] && !is_null(days[order]) && buyers[order] == buyer)
        active.push_back(calendar.day_of(days[order]));
    }
    firsts.emplace_back();
    returns.emplace_back();
    if (active.empty()) continue;
    const int first = std::ranges::min(active);
    firsts.back() = Date{first};
    const Days month = calendar.earlier(calendar.bucket_of(first, monthly), -months_after, monthly);
    if (month.last <= last_day)
      returns.back() = whole(std::ranges::any_of(active, [&](int day) { return month.holds(day); }) ? 1 : 0);
  }
  const Subject subject{"buyers", "buyers.first for " + id};
  const FieldRef returned{"buyers.returned for " + id};
  rows.define(subject.event_time, firsts);
  rows.define(returned.id, returns);
  return aggregated(setting, subject, {Function::mean, "buyers", returned});
}

}  // namespace

Figure metric_figure(const std::string& id, const Setting& setting) {
  using S = const Setting&;
  using enum Counting;
  static const Condition web = is("orders.channel", {"Web"});
  static const Condition no_friend = is_not("visits.medium", "Friend");
  // clang-format off
  static const std::map<std::string, Figure (*)(S)> meanings = {
      {"takings", takings},
      {"bookings", bookings},
      {"patrons", patrons},
      {"repayments", [](S s) { return sum(s, "refunds.credit"); }},
      {"ceiling", [](S s) { return aggregated(s, {"lines"}, {Function::percentile, "lines", FieldRef{"lines.amount"}, 90}); }},
      {"bulk", [](S s) { return takings(s.filtered(is_not("lines.quantity", whole(1))).filtered(is("orders.channel", {"Web", "Till"}))); }},
      {"wholesale", [](S s) { return over(s, Function::sum, "lines.worth", {Compare{{"lines.quantity"}, Comparator::at_least, whole(2)}}); }},
      {"intensity", [](S s) { return ratio(takings(s), sum(s, "lines.quantity")); }},
      {"basket", [](S s) { return ratio(takings(s), bookings(s)); }},
      {"leakage", [](S s) { return ratio(sum(s, "refunds.credit"), takings(s)); }},
      {"markup", [](S s) { return combined(Operator::product, minus(takings(s), constant(10)), constant(1.5)); }},
      {"cushion", [](S s) { return combined(Operator::sum, combined(Operator::fallback, over(s, Function::mean, "orders.fee"), constant(0)), constant(2)); }},
      {"remoteness", [](S s) { return ratio(bookings(s.filtered(web)), bookings(s)); }},
      {"gain", gain},
      {"momentum", [](S s) { return minus(gain(s), gain(month_before(s))); }},
      {"progress", [](S s) { return minus(takings(s), takings(s.moved({Kind::start_of, 0, monthly}))); }},
      {"pace", [](S s) { return takings(cumulative(s, {Kind::window, 7})); }},
      {"accrual", [](S s) { return takings(cumulative(s, {Kind::to_date, 0, monthly})); }},
      {"hoard", [](S s) { return takings(cumulative(s, {Kind::all_time})); }},
      {"headway", [](S s) { return takings(cumulative(s.moved({Kind::first_day}), {Kind::window, 14})); }},
      {"audience", [](S s) { return patrons(cumulative(s, {Kind::window, 30})); }},
      {"remnant", [](S s) { return stock(s, {}); }},
      {"inventory", [](S s) { return stock(s, {.per = {"stocks.shop_id"}}); }},
      {"endowment", [](S s) { return stock(s, {.takes_last = false, .per = {"stocks.shop_id"}}); }},
      {"holdings", [](S s) { return stock(s, {.per = {"stocks.shop_id", "stocks.product_id"}, .carries_forward = true}); }},
      {"uptake", [](S s) { return converted(s, {"uptake", rows, 7}); }},
      {"attraction", [](S s) { return converted(s, {.id = "attraction", .from_filter = no_friend, .to_filter = web}); }},
      {"persuasion", [](S s) { return converted(s, {"persuasion", people, 7}); }},
      {"converts", [](S s) { return converted(s, {.id = "converts", .counting = people, .is_rate = false}); }},
      {"harvest", [](S s) { return converted(s, {"harvest", outcomes, 7}); }},
      {"trophies", [](S s) { return converted(s, {.id = "trophies", .counting = outcomes, .is_rate = false, .from_filter = no_friend}); }},
      {"loyalty", [](S s) { return retained(s, "loyalty", 1, {}); }},
      {"stickiness", [](S s) { return retained(s, "stickiness", 3, is_not("orders.channel", "Till")); }}};
  // clang-format on
  return meanings.at(id)(setting);
}

}  // namespace crossfoot::test
