#include "support/world.h"

#include <algorithm>
#include <ranges>

namespace crossfoot::test {

World::World(Dice& dice) {
  const auto gappy = [&](Value value) { return dice.percent(15) ? Value() : std::move(value); };
  const auto label = [&](std::initializer_list<const char*> names) { return gappy(std::string(dice.pick(names))); };
  const auto money = [&] {
    return gappy(Decimal{dice.percent(50) ? dice.between(-2, 6) * 250 : dice.between(-500, 9000), 2});
  };
  // Now and then, a row that is not there.
  const auto pointer = [&](int rows) { return gappy(whole(dice.percent(10) ? 99 : dice.between(1, rows))); };
  const auto day = [&] { return Date::of(2024, 11, 20)->plus(dice.between(0, 60) * dice.pick({1, 3}), Grain::day); };
  const auto fill = [&](const std::string& table, int rows, const auto& make) {
    for (int row = 1; row <= rows; ++row) {
      Record& record = tables[table].emplace_back();
      for (const auto& [column, value] : make(whole(row))) record[table + "." + column] = value;
    }
  };
  const int shops = dice.between(5, 7);
  const int orders = dice.between(12, 18);
  fill("zones", 3,
       [&](const Value& id) { return Record{{"zone_id", id}, {"climate", std::string(dice.pick({"Dry", "Wet"}))}}; });
  fill("shops", shops, [&](const Value& id) {
    return Record{{"shop_id", id},
                  {"zone_id", pointer(3)},
                  {"format", label({"Mall", "Kiosk", "O'Hare \"2\""})},
                  {"rent", money()}};
  });
  fill("buyers", 8, [&](const Value& id) {
    return Record{{"buyer_id", id}, {"zone_id", pointer(3)}, {"tier", label({"Gold", "Silver", "Bronze"})}};
  });
  fill("products", 6, [&](const Value& id) {
    return Record{{"product_id", id}, {"colour", label({"Red", "Dark red", "Blue"})}, {"price", money()}};
  });
  fill("orders", orders, [&](const Value& id) {
    return Record{{"order_id", id},
                  {"shop_id", pointer(shops - 1)},
                  {"buyer_id", pointer(7)},
                  {"channel", label({"Web", "Phone", "Till"})},
                  {"fee", money()},
                  {"order_date", gappy(Timestamp{day().days * micros_per_day +
                                                 std::int64_t{dice.pick({1, 43'200, 86'399})} * micros_per_second})}};
  });
  fill("lines", dice.between(25, 45), [&](const Value& id) {
    return Record{{"line_id", id},
                  {"order_id", pointer(orders - 2)},
                  {"product_id", pointer(5)},
                  {"quantity", gappy(whole(dice.between(0, 4)))},
                  {"amount", money()},
                  {"volume", gappy((2 * dice.between(0, 900) + 1) / 1024.0)},
                  {"gift", gappy(dice.percent(40))}};
  });
  fill("refunds", dice.between(8, 12), [&](const Value&) {
    return Record{{"order_id", whole(dice.between(1, orders + 2))}, {"refund_date", gappy(day())}, {"credit", money()}};
  });
  tables["refunds"].push_back(tables["refunds"].front());
}

Files World::files() const {
  Files files;
  for (const auto& [table, records] : tables) {
    Strings lines(1);
    for (const std::string& field : std::views::keys(records.front()))
      lines[0] += (lines[0].empty() ? "" : ",") + field.substr(table.size() + 1);
    for (const Record& record : records) {
      Strings cells;
      for (const Value& value : std::views::values(record))
        cells.push_back('"' + replaced(to_text(value), "\"", "\"\"") + '"');
      lines.push_back(join(cells, ","));
    }
    files[table + ".csv"] = join(lines, "\n");
  }
  return files;
}

std::vector<std::vector<Link>> World::chains(const std::string& from, const std::string& to) {
  static const std::vector<Link> links = {
      {"shops.zone_id", "zones.zone_id"},     {"buyers.zone_id", "zones.zone_id"},
      {"orders.shop_id", "shops.shop_id"},    {"orders.buyer_id", "buyers.buyer_id"},
      {"lines.order_id", "orders.order_id"},  {"lines.product_id", "products.product_id"},
      {"refunds.order_id", "orders.order_id"}};
  if (from == to) return {{}};
  std::vector<std::vector<Link>> found;
  for (const Link& link : links) {
    if (table_of(link.from) != from) continue;
    for (std::vector<Link> rest : chains(table_of(link.to), to)) {
      rest.insert(rest.begin(), link);
      found.push_back(rest);
    }
  }
  return found;
}

std::optional<std::vector<Link>> World::chain_for(const std::string& from, const std::string& to,
                                                  const std::string& via) {
  auto ways = chains(from, to);
  std::erase_if(ways, [&](const std::vector<Link>& way) {
    return !via.empty() && !std::ranges::contains(way, via, &Link::from);
  });
  return ways.size() == 1 ? std::optional(ways.front()) : std::nullopt;
}

std::string World::field_meant(const std::string& table, const plan::FieldRef& ref) {
  return ref.id != plan::event_time_id ? ref.id : table == "refunds" ? "refunds.refund_date" : "orders.order_date";
}

}  // namespace crossfoot::test
