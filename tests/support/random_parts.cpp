#include "support/random_parts.h"

#include <algorithm>
#include <map>

namespace crossfoot::test {
namespace {

using namespace plan;

bool all_reach(const Strings& tables, const std::string& wanted, const std::string& via) {
  static std::map<std::string, bool> known;
  return std::ranges::all_of(tables, [&](const std::string& table) {
    const auto [found, is_new] = known.try_emplace(table + " " + wanted + " " + via);
    if (is_new) found->second = World::chain_for(table, wanted, via).has_value();
    return found->second;
  });
}

}  // namespace

RandomParts::RandomParts(Dice& dice, const World& world, Algebra algebra)
    : dice_(dice), rows_(world), is_whole_(algebra == Algebra::whole) {
  if (!is_whole_) return;
  labels.append_range(Strings{"products.band", "visits.medium"});
  keys.emplace_back("orders.size");
  numbers.append_range(Strings{"lines.worth", "orders.size", "refunds.wait", "stocks.units"});
  dates.append_range(Strings{"buyers.cohort", "stocks.stock_date", "visits.visit_date"});
}

std::optional<FieldRef> RandomParts::field(const Strings& candidates, const Strings& tables) {
  std::vector<FieldRef> fitting;
  for (const std::string& id : candidates) {
    for (const std::string via : {"", "orders.shop_id", "orders.buyer_id"}) {
      if ((via.empty() || table_of(id) == "zones") && all_reach(tables, table_of(id), via))
        fitting.push_back({id, via});
    }
  }
  return fitting.empty() ? std::nullopt : std::optional(dice_.pick(fitting));
}

FieldRef RandomParts::category(const Strings& tables, int percent_labels) {
  return field(dice_.percent(percent_labels) ? labels : keys, tables).value_or(FieldRef{"products.colour"});
}

std::optional<FieldRef> RandomParts::time(const Strings& tables) {
  const bool all_dated = std::ranges::none_of(tables, &std::string::empty, World::event_time_of);
  return all_dated && !dates.empty() && dice_.percent(40) ? FieldRef{std::string(event_time_id)} : field(dates, tables);
}

Value RandomParts::value_of(const std::string& id) {
  Row present = rows_.column(id);
  std::erase_if(present, is_null);
  const Value value = present.empty() ? whole(0) : dice_.pick(present);
  return std::holds_alternative<double>(value) ? *Decimal::parse(to_text(value)) : value;
}

Aggregate RandomParts::aggregate(const std::string& table) {
  Aggregate made{dice_.percent(40) ? Function::sum : any<Function>(), table};
  Strings own;
  std::ranges::copy_if(numbers, std::back_inserter(own), [&](const std::string& id) { return table_of(id) == table; });
  if (own.empty() && made.function != Function::count_distinct) {
    made.function = Function::count;
  } else if (made.function == Function::count_distinct) {
    made.field = category({table}, 50);
  } else if (made.function == Function::min || made.function == Function::max) {
    made.field = field(numbers, {table});
  } else if (made.function != Function::count || dice_.percent(30)) {
    made.field = FieldRef{dice_.pick(own)};
  }
  if (made.function == Function::percentile) made.percentile = dice_.pick({10, 25, 50, 90});
  if (dice_.percent(20)) made.where = condition({table}, 1);
  return made;
}

ByGrain RandomParts::grain() {
  const auto length = any<Grain>();
  return {length, rows_.world.calendar.fiscal_start_month && length >= Grain::month && dice_.percent(60)};
}

Breakdown RandomParts::breakdown(const Strings& tables) {
  const auto date = dice_.percent(is_whole_ ? 50 : 30) ? time(tables) : std::nullopt;
  if (date && dice_.percent(is_whole_ ? 35 : 70)) return {*date, grain()};
  if (date) {
    const auto part = is_whole_ && dice_.percent(15) ? DatePart::hour : any<DatePart>();
    const bool has_hours = date->id == "orders.order_date" || date->id == "visits.visit_date";
    return {*date, ByPart{part == DatePart::hour && !has_hours ? DatePart::weekday : part}};
  }
  if (const auto number = is_whole_ && dice_.percent(12) ? field(numbers, tables) : std::nullopt)
    return {*number,
            ByBin{Decimal{number->id == "lines.volume" ? dice_.pick({1, 5}) : dice_.pick({20, 25, 100, 250}), 1}}};
  return {category(tables, 60)};
}

Condition RandomParts::related(const Strings& tables, int depth) {
  const auto [owner, rows] = dice_.pick<std::pair<std::string, std::string>>({{"orders", "lines"},
                                                                              {"orders", "refunds"},
                                                                              {"shops", "orders"},
                                                                              {"shops", "lines"},
                                                                              {"products", "lines"},
                                                                              {"buyers", "refunds"}});
  if (!all_reach(tables, owner, "")) return test(tables);
  return {HasRelated{owner, rows, dice_.percent(70) ? condition({rows}, depth - 1) : Condition{}}};
}

Condition RandomParts::test(const Strings& tables) {
  const int kind = dice_.between(0, 9);
  if (const auto date = kind < 3 ? time(tables) : std::nullopt) {
    const Date from =
        Date::of(2024, 11, 15)->plus(dice_.between(0, 90), Grain::day).start_of(dice_.pick({Grain::day, Grain::month}));
    const Date until = from.plus(dice_.between(1, 3), any<Grain>());
    const int ends = dice_.between(0, 4);
    return {InPeriod{*date, ends == 0 ? std::nullopt : std::optional(from),
                     ends == 1 ? std::nullopt : std::optional(until)}};
  }
  if (const auto number = kind < 5 ? field(numbers, tables) : std::nullopt)
    return {Compare{*number, any<Comparator>(), value_of(number->id)}};
  const FieldRef ref = category(tables, kind == 5 ? 0 : 100);
  if (kind == 6) return {IsMissing{ref}};
  if (kind == 7) return {TextMatch{ref, any<TextTest>(), dice_.pick({"RED", "e", "w", "'", "%"})}};
  return {InSet{ref, {value_of(ref.id), value_of(ref.id)}}};
}

Condition RandomParts::condition(const Strings& tables, int depth) {
  const int kind = depth <= 0 ? 0 : dice_.between(0, 9);
  if (kind < 4) return test(tables);
  if (kind < 6) return {Not{condition(tables, depth - 1)}};
  if (kind == 6) return related(tables, depth);
  std::vector<Condition> parts{condition(tables, depth - 1), condition(tables, depth - 1)};
  return kind == 7 ? Condition{AnyOf{parts}} : Condition{AllOf{parts}};
}

void RandomParts::add_cuts(Call& call) {
  const auto measure = [&] { return dice_.between(0, static_cast<int>(call.measures.size()) - 1); };
  if (dice_.percent(20))
    call.having.push_back({measure(), any<Comparator>(), Decimal{dice_.pick({0, 10, 20, 25, 300}), 1}});
  if (dice_.percent(35)) call.top = {dice_.between(1, 3), measure(), any<Direction>()};
  if (call.top && call.breakdowns.size() == 2 && dice_.percent(50)) call.top->per = {dice_.between(0, 1)};
  if (dice_.percent(25)) call.order.push_back({Target::measure, measure(), any<Direction>()});
  if (dice_.percent(15)) call.order.push_back({Target::breakdown, 0, any<Direction>()});
}

}  // namespace crossfoot::test
