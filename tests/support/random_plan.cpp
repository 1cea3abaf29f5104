#include <algorithm>

#include "plan/normal_form.h"
#include "support/world.h"

namespace crossfoot::test {
namespace {

using namespace plan;

const Strings labels = {"zones.climate", "shops.format", "buyers.tier", "products.colour", "orders.channel"};
const Strings keys = {"shops.shop_id",   "buyers.buyer_id", "products.product_id",
                      "orders.order_id", "lines.gift",      "lines.quantity"};
const Strings numbers = {"shops.rent",   "products.price", "orders.fee",    "lines.quantity",
                         "lines.amount", "lines.volume",   "refunds.credit"};
const Strings dates = {"orders.order_date", "refunds.refund_date"};

class Generator {
 public:
  Generator(Dice& dice, const World& world) : dice_(dice), world_(world) {}

  Plan plan() {
    Strings tables = dice_.pick<Strings>({{"lines"},
                                          {"lines"},
                                          {"orders"},
                                          {"shops"},
                                          {"refunds"},
                                          {"lines", "refunds"},
                                          {"orders", "lines"},
                                          {"lines", "products"},
                                          {"refunds", "orders", "lines"}});
    Call call;
    for (const std::string& table : tables) call.measures.push_back({aggregate(table)});
    if (dice_.percent(25)) call.measures.push_back(arithmetic(tables));
    for (int count = dice_.pick({0, 1, 1, 1, 2}); count > 0; --count) {
      const Breakdown next = breakdown(tables);
      if (!std::ranges::contains(call.breakdowns, next.field, &Breakdown::field)) call.breakdowns.push_back(next);
    }
    if (dice_.percent(60)) call.where = condition(tables, 2);
    call.shape = shape_of(call);
    if (!call.breakdowns.empty()) add_cuts(call);
    return {{call}, {}, {.rows = call.shape == Shape::breakdown && dice_.percent(10) ? 2 : default_row_limit}};
  }

 private:
  template <class Enum>
  Enum any() {
    return static_cast<Enum>(dice_.between(0, static_cast<int>(enum_names(Enum{}).size()) - 1));
  }

  std::optional<FieldRef> field(const Strings& candidates, const Strings& tables) {
    std::vector<FieldRef> fitting;
    for (const std::string& id : candidates) {
      for (const char* via : {"", "orders.shop_id", "orders.buyer_id"}) {
        const bool is_needed = std::string_view(via).empty() || table_of(id) == "zones";
        if (is_needed && std::ranges::all_of(tables, [&](const std::string& table) {
              return World::chain_for(table, table_of(id), via).has_value();
            }))
          fitting.push_back({id, via});
      }
    }
    return fitting.empty() ? std::nullopt : std::optional(dice_.pick(fitting));
  }

  std::optional<FieldRef> time(const Strings& tables) {
    const bool all_dated = !std::ranges::contains(tables, "shops") && !std::ranges::contains(tables, "products");
    return all_dated && dice_.percent(40) ? FieldRef{std::string(event_time_id)} : field(dates, tables);
  }

  Value value_of(const std::string& id) {
    for (int tries = 0; tries < 20; ++tries) {
      const Value value = dice_.pick(world_.tables.at(table_of(id))).at(id);
      if (!is_null(value)) return std::holds_alternative<double>(value) ? *Decimal::parse(to_text(value)) : value;
    }
    return whole(0);
  }

  Aggregate aggregate(const std::string& table) {
    Aggregate made{dice_.percent(40) ? Function::sum : any<Function>(), table};
    Strings own;
    std::ranges::copy_if(numbers, std::back_inserter(own),
                         [&](const std::string& id) { return table_of(id) == table; });
    if (made.function == Function::count_distinct) {
      made.field = field(dice_.percent(50) ? keys : labels, {table});
    } else if (made.function == Function::min || made.function == Function::max) {
      made.field = field(numbers, {table});
    } else if (made.function != Function::count || dice_.percent(30)) {
      made.field = FieldRef{dice_.pick(own)};
    }
    if (made.function == Function::percentile) made.percentile = dice_.pick({10, 25, 50, 90});
    if (dice_.percent(20)) made.where = condition({table}, 1);
    return made;
  }

  // Differences are of exact figures: one of two floating-point figures that should be 0 has no sign to rank by.
  Measure arithmetic(const Strings& tables) {
    const Operator op = any<Operator>();
    const auto operand = [&] {
      Aggregate made = aggregate(dice_.pick(tables));
      if (op == Operator::difference && made.function > Function::sum)
        made = {Function::count, made.entity, {}, {}, made.where};
      return Measure{made};
    };
    Measure left = operand();
    return {Arithmetic{op, std::move(left), operand()}};
  }

  Breakdown breakdown(const Strings& tables) {
    const auto date = dice_.percent(30) ? time(tables) : std::nullopt;
    if (date && dice_.percent(70)) return {*date, ByGrain{any<Grain>()}};
    if (date) return {*date, ByPart{any<DatePart>()}};
    return {field(dice_.percent(60) ? labels : keys, tables).value_or(FieldRef{"products.colour"})};
  }

  Condition related(const Strings& tables, int depth) {
    const auto [owner, rows] = dice_.pick<std::pair<std::string, std::string>>({{"orders", "lines"},
                                                                                {"orders", "refunds"},
                                                                                {"shops", "orders"},
                                                                                {"shops", "lines"},
                                                                                {"products", "lines"},
                                                                                {"buyers", "refunds"}});
    if (!std::ranges::all_of(tables,
                             [&](const std::string& table) { return World::chain_for(table, owner, "").has_value(); }))
      return test(tables);
    return {HasRelated{owner, rows, dice_.percent(70) ? condition({rows}, depth - 1) : Condition{}}};
  }

  Condition test(const Strings& tables) {
    const int kind = dice_.between(0, 9);
    if (const auto date = kind < 3 ? time(tables) : std::nullopt) {
      const Date from = Date::of(2024, 11, 15)
                            ->plus(dice_.between(0, 90), Grain::day)
                            .start_of(dice_.pick({Grain::day, Grain::month}));
      const Date until = from.plus(dice_.between(1, 3), any<Grain>());
      const int ends = dice_.between(0, 4);
      return {InPeriod{*date, ends == 0 ? std::nullopt : std::optional(from),
                       ends == 1 ? std::nullopt : std::optional(until)}};
    }
    if (const auto number = kind < 5 ? field(numbers, tables) : std::nullopt)
      return {Compare{*number, any<Comparator>(), value_of(number->id)}};
    const FieldRef ref = field(kind == 5 ? keys : labels, tables).value_or(FieldRef{"products.colour"});
    if (kind == 6) return {IsMissing{ref}};
    if (kind == 7) return {TextMatch{ref, any<TextTest>(), dice_.pick({"RED", "e", "w", "'", "%"})}};
    return {InSet{ref, {value_of(ref.id), value_of(ref.id)}}};
  }

  Condition condition(const Strings& tables, int depth) {
    const int kind = depth <= 0 ? 0 : dice_.between(0, 9);
    if (kind < 4) return test(tables);
    if (kind < 6) return {Not{condition(tables, depth - 1)}};
    if (kind == 6) return related(tables, depth);
    std::vector<Condition> parts{condition(tables, depth - 1), condition(tables, depth - 1)};
    return kind == 7 ? Condition{AnyOf{parts}} : Condition{AllOf{parts}};
  }

  void add_cuts(Call& call) {
    const auto measure = [&] { return dice_.between(0, static_cast<int>(call.measures.size()) - 1); };
    if (dice_.percent(20))
      call.having.push_back({measure(), any<Comparator>(), Decimal{dice_.pick({0, 10, 20, 25, 300}), 1}});
    if (dice_.percent(35)) call.top = {dice_.between(1, 3), measure(), any<Direction>()};
    if (call.top && call.breakdowns.size() == 2 && dice_.percent(50)) call.top->per = {dice_.between(0, 1)};
    if (dice_.percent(25)) call.order.push_back({Target::measure, measure(), any<Direction>()});
    if (dice_.percent(15)) call.order.push_back({Target::breakdown, 0, any<Direction>()});
  }

  Dice& dice_;
  const World& world_;
};

}  // namespace

Plan random_plan(Dice& dice, const World& world) { return Generator(dice, world).plan(); }

}  // namespace crossfoot::test
