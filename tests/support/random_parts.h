// Random fields, aggregates, breakdowns and conditions that fit every one of some tables.
#pragma once

#include <optional>
#include <string>

#include "support/reference_rows.h"
#include "support/world.h"

namespace crossfoot::test {

class RandomParts {
 public:
  RandomParts(Dice& dice, const World& world, Algebra algebra);

  Strings labels = {"zones.climate", "shops.format", "buyers.tier", "products.colour", "orders.channel"};
  Strings keys = {"shops.shop_id",   "buyers.buyer_id", "products.product_id",
                  "orders.order_id", "lines.gift",      "lines.quantity"};
  Strings numbers = {"shops.rent",   "products.price", "orders.fee",    "lines.quantity",
                     "lines.amount", "lines.volume",   "refunds.credit"};
  Strings dates = {"orders.order_date", "refunds.refund_date"};  // none: no part uses a date

  template <class Enum>
  Enum any() {
    return static_cast<Enum>(dice_.between(0, static_cast<int>(enum_names(Enum{}).size()) - 1));
  }

  std::optional<plan::FieldRef> field(const Strings& candidates, const Strings& tables);
  plan::FieldRef category(const Strings& tables, int percent_labels);
  plan::Aggregate aggregate(const std::string& table);
  plan::ByGrain grain();
  plan::Breakdown breakdown(const Strings& tables);
  plan::Condition condition(const Strings& tables, int depth);
  // Thresholds, a ranking and an order.
  void add_cuts(plan::Call& call);

 private:
  std::optional<plan::FieldRef> time(const Strings& tables);
  Value value_of(const std::string& id);
  plan::Condition related(const Strings& tables, int depth);
  plan::Condition test(const Strings& tables);

  Dice& dice_;
  Rows rows_;
  bool is_whole_;
};

}  // namespace crossfoot::test
