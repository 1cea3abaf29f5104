// What each role of a world's policy may see, worked out from docs/policy.md.
#include <algorithm>
#include <functional>
#include <ranges>

#include "support/world.h"

namespace crossfoot::test {
namespace {

struct Rules {
  std::map<std::string, std::function<bool(const Value&)>> tests;  // by the field tested
  Strings unfiltered;
};

const std::map<std::string, Rules>& rules_by_role() {
  const auto is_not = [](const char* label) {
    return [label](const Value& value) { return !is_null(value) && to_text(value) != label; };
  };
  const auto is_prized = [](const Value& tier) {
    return std::ranges::contains(Strings{"Gold", "Oro", "Silver"}, to_text(tier));
  };
  const auto is_stocked = [](const Value& price) { return as_double(price) >= 5; };
  static const std::map<std::string, Rules> all = {
      {"concierge", {{{"buyers.tier", is_prized}}, {"zones", "shops", "products", "stocks"}}},
      {"dispatcher", {{{"orders.channel", is_not("Till")}}, {"zones", "shops", "buyers", "products"}}},
      {"merchant", {{{"shops.format", is_not("Kiosk")}, {"products.price", is_stocked}}, {"zones"}}}};
  return all;
}

bool is_filtered(const Rules& rules, const std::string& table) {
  return std::ranges::any_of(std::views::keys(rules.tests),
                             [&](const std::string& field) { return !World::chains(table, table_of(field)).empty(); });
}

bool is_seen(const Rules& rules, const World& world, const std::string& table, const Record& record) {
  for (const auto& [field, test] : rules.tests) {
    if (table_of(field) == table) return test(record.at(field));
  }
  if (!is_filtered(rules, table)) return std::ranges::contains(rules.unfiltered, table);
  return std::ranges::all_of(World::links(), [&](const Link& link) {
    const std::string parent = table_of(link.to);
    return table_of(link.from) != table || !is_filtered(rules, parent) ||
           std::ranges::any_of(world.tables.at(parent), [&](const Record& other) {
             return other.at(link.to) == record.at(link.from) && is_seen(rules, world, parent, other);
           });
  });
}

// New rows are numbered from the id that orphans point at, so that some of those gain a parent.
constexpr int first_new_key = 99;

Value strange_value(const std::string& field, const Value& specimen, Dice& dice) {
  if (field.ends_with("_id")) return whole(dice.percent(60) ? dice.between(1, 8) : first_new_key + dice.between(0, 2));
  const int day = Date::of(dice.pick({1999, 2024, 2025, 2026, 2041}), dice.between(1, 12), dice.between(1, 28))->days;
  return match(
      specimen, [](Null) { return Value(); }, [&](bool) { return Value(dice.percent(50)); },
      [&](const Decimal& like) { return Value(Decimal{dice.between(-900'000, 900'000) * 10 + 7, like.scale}); },
      [&](double) { return Value((2 * dice.between(0, 90'000'000) + 1) / 1024.0); },
      [&](const std::string& like) {
        return Value(dice.pick<std::string>({"Secret", "Covert", "Till", "Kiosk", like}));
      },
      [&](Date) { return Value(Date{day}); },
      [&](Timestamp) { return Value(Timestamp{day * micros_per_day + dice.between(1, 86'399) * micros_per_second}); });
}

}  // namespace

Strings World::roles() { return std::ranges::to<Strings>(std::views::keys(rules_by_role())); }

World World::as_seen_by(const std::string& role) const {
  World seen = *this;
  for (auto& [table, records] : seen.tables)
    std::erase_if(records, [&](const Record& row) { return !is_seen(rules_by_role().at(role), *this, table, row); });
  return seen;
}

World World::with_hidden_rows_changed(const std::string& role, Dice& dice) const {
  const Rules& rules = rules_by_role().at(role);
  World changed = as_seen_by(role);
  for (const auto& [table, records] : tables) {
    if (std::ranges::contains(rules.unfiltered, table)) continue;
    const Record& specimen = specimens_.at(table);
    const std::string key = table + "." + singular(table) + "_id";
    const auto hide = [&](Record record, int percent_changed) {
      do {
        for (auto& [field, value] : record) {
          if (field != key && dice.percent(percent_changed)) value = strange_value(field, specimen.at(field), dice);
        }
      } while (is_seen(rules, *this, table, record));
      std::vector<Record>& rows = changed.tables.at(table);
      rows.insert(rows.begin() + dice.between(0, static_cast<int>(rows.size())), record);
    };
    for (const Record& record : records) {
      if (!is_seen(rules, *this, table, record) && dice.percent(75)) hide(record, 40);
    }
    // These have every cell, so no column loses its type.
    for (int added = dice.between(2, 5); added > 0; --added) {
      Record record = specimen;
      if (record.contains(key)) record[key] = whole(first_new_key + added - 1);
      hide(record, 100);
    }
  }
  return changed;
}

}  // namespace crossfoot::test
