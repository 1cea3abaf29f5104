// A world's model file. What its metrics and derived fields mean is said again, in C++, in the reference evaluator.
#include "support/world.h"

namespace crossfoot::test {
namespace {

constexpr std::string_view entities = R"y(entities:
  zones:
    key: zone_id
    fields:
      zone_id: {role: identifier, personal: no}
      climate: {role: dimension, personal: no}
  shops:
    key: shop_id
    joins: {zone_id: zones.zone_id}
    fields:
      shop_id: {role: identifier, personal: no}
      zone_id: {role: identifier, personal: no}
      format: {role: dimension, personal: no}
      rent: {role: additive, personal: no}
  buyers:
    key: buyer_id
    joins: {zone_id: zones.zone_id}
    fields:
      buyer_id: {role: identifier, personal: no}
      zone_id: {role: identifier, personal: no}
      tier: {role: dimension, personal: no, aliases: {Gold: [Oro]}}
      cohort: {role: time, personal: no, expression: "date_trunc('month', min(orders.order_date))"}
  products:
    key: product_id
    fields:
      product_id: {role: identifier, personal: no}
      colour: {role: dimension, personal: no}
      price: {role: additive, personal: no}
      band:
        role: dimension
        personal: no
        expression: CASE WHEN price >= 40 THEN 'Dear' WHEN price >= 5 THEN 'Fair' ELSE 'Cheap' END
  orders:
    key: order_id
    time: order_date
    joins: {shop_id: shops.shop_id, buyer_id: buyers.buyer_id}
    fields:
      order_id: {role: identifier, personal: no}
      shop_id: {role: identifier, personal: no}
      buyer_id: {role: identifier, personal: no}
      channel: {role: dimension, personal: no}
      fee: {role: additive, personal: no}
      order_date: {role: time, personal: no}
      size: {role: additive, personal: no, expression: count(lines)}
  lines:
    key: line_id
    time: orders.order_date
    joins: {order_id: orders.order_id, product_id: products.product_id}
    fields:
      line_id: {role: identifier, personal: no}
      order_id: {role: identifier, personal: no}
      product_id: {role: identifier, personal: no}
      quantity: {role: additive, personal: no}
      amount: {role: additive, personal: no}
      volume: {role: additive, personal: no}
      gift: {role: flag, personal: no}
      worth: {role: additive, personal: no, expression: quantity * products.price}
  refunds:
    time: refund_date
    joins: {order_id: orders.order_id}
    fields:
      order_id: {role: identifier, personal: no}
      refund_date: {role: time, personal: no}
      credit: {role: additive, personal: no}
      wait: {role: additive, personal: no, expression: "date_diff('day', orders.order_date, refund_date)"}
  stocks:
    time: stock_date
    joins: {shop_id: shops.shop_id, product_id: products.product_id}
    fields:
      shop_id: {role: identifier, personal: no}
      product_id: {role: identifier, personal: no}
      stock_date: {role: time, personal: no}
      units: {role: additive, personal: no}
  visits:
    key: visit_id
    time: visit_date
    joins: {buyer_id: buyers.buyer_id}
    fields:
      visit_id: {role: identifier, personal: no}
      buyer_id: {role: identifier, personal: no}
      medium: {role: dimension, personal: no}
      visit_date: {role: time, personal: no}
)y";

// Said again in world_roles.cpp.
constexpr std::string_view policy = R"(policy:
  version: "1"
  roles:
    concierge:
      rows:
        buyers: tier IN ('Gold', 'Silver')
      unfiltered: [zones, shops, products, stocks]
    dispatcher:
      rows:
        orders: channel <> 'Till'
      unfiltered: [zones, shops, buyers, products]
    merchant:
      rows:
        shops: format <> 'Kiosk'
        products: price >= 5
      unfiltered: [zones]
)";

std::string calendar_text(const ReferenceCalendar& calendar) {
  Strings keys{"week_start: " + lowercase(weekday_names.at(calendar.week_start - 1))};
  if (!calendar.time_zone.empty()) keys.push_back(fmt("time_zone: {}, timestamps: utc", calendar.time_zone));
  if (calendar.fiscal_start_month) {
    const std::vector<int>& weeks = calendar.weeks;
    keys.push_back(fmt("fiscal: {{start_month: {}, named_by: start{}}}",
                       lowercase(month_names.at(*calendar.fiscal_start_month - 1)),
                       weeks.empty() ? ""
                                     : fmt(", weeks: {}-{}-{}, ends: {}", weeks[0], weeks[1], weeks[2],
                                           calendar.ends_nearest ? "nearest" : "last")));
  }
  return "calendar: {" + join(keys, ", ") + "}\n";
}

}  // namespace

const std::vector<WorldMetric>& World::metrics() {
  using enum MetricUse;
  static const std::string sales = "expression: sum(lines.amount), time: orders.order_date, cumulative: ";
  static const std::string stock = "expression: sum(stocks.units), time: stocks.stock_date, snapshot: ";
  static const std::string funnel = "conversion: {from: visits, to: orders, same: [buyer_id], ";
  // clang-format off
  static const std::vector<WorldMetric> all = {
      {"takings", {"lines"}, shared, "expression: sum(lines.amount)"},
      {"bookings", {"orders"}, shared, "expression: count(orders)"},
      {"patrons", {"orders"}, shared, "expression: count(DISTINCT orders.buyer_id)"},
      {"repayments", {"refunds"}, shared, "expression: sum(refunds.credit)"},
      {"ceiling", {"lines"}, plain, R"y(expression: "percentile(lines.amount, 90)")y"},
      {"bulk", {"lines"}, shared, R"y(expression: sum(lines.amount), filter: "quantity <> 1 AND orders.channel IN ('Web', 'Till')")y"},
      {"wholesale", {"lines"}, shared, "expression: sum(lines.worth) FILTER (WHERE lines.quantity >= 2)"},
      {"intensity", {"lines"}, plain, "expression: sum(lines.amount) / sum(lines.quantity)"},
      {"basket", {"lines", "orders"}, plain, "expression: takings / bookings"},
      {"leakage", {"refunds", "lines"}, plain, "expression: repayments / takings"},
      {"markup", {"lines"}, plain, "expression: (takings - 10) * 1.5"},
      {"cushion", {"orders"}, plain, R"y(expression: "coalesce(avg(orders.fee), 0) + 2")y"},
      {"remoteness", {"orders"}, plain, "expression: web / bookings, inputs: {web: {metric: bookings, filter: channel = 'Web'}}"},
      {"gain", {"lines"}, moved, "expression: takings - before, inputs: {before: {metric: takings, offset: 1 month}}"},
      {"momentum", {"lines"}, moved, "expression: gain - earlier, inputs: {earlier: {metric: gain, offset: 1 month}}"},
      {"progress", {"lines"}, moved, "expression: takings - outset, inputs: {outset: {metric: takings, start_of: month}}"},
      {"pace", {"lines"}, anchored, sales + "{window: 7 days}"},
      {"accrual", {"lines"}, anchored, sales + "{to_date: month}"},
      {"hoard", {"lines"}, anchored, sales + "{}"},
      {"headway", {"lines"}, moved, sales + "{window: 14 days, at: start}"},
      {"audience", {"orders"}, anchored, "expression: count(DISTINCT orders.buyer_id), time: orders.order_date, cumulative: {window: 30 days}"},
      {"remnant", {"stocks"}, anchored, stock + "{take: last}"},
      {"inventory", {"stocks"}, anchored, stock + "{take: last, add_ties: true, per: [shop_id]}"},
      {"endowment", {"stocks"}, anchored, stock + "{take: first, add_ties: true, per: [shop_id]}"},
      {"holdings", {"stocks"}, anchored, stock + "{take: last, add_ties: true, per: [shop_id, product_id], carry_forward: true}"},
      {"uptake", {"visits"}, plain, funnel + "within: 7 days}"},
      {"attraction", {"visits"}, plain, funnel + "from_filter: medium <> 'Friend', to_filter: channel = 'Web'}"},
      {"persuasion", {"visits"}, plain, funnel + "within: 7 days, count: people}"},
      {"converts", {"visits"}, plain, funnel + "count: people, result: number}"},
      {"harvest", {"visits"}, plain, funnel + "within: 7 days, count: outcomes}"},
      {"trophies", {"visits"}, plain, funnel + "from_filter: medium <> 'Friend', count: outcomes, result: number}"},
      {"loyalty", {"buyers"}, cohort, "retention: {of: buyers, activity: orders, every: month, after: 1}"},
      {"stickiness", {"buyers"}, cohort, "retention: {of: buyers, activity: orders, every: month, after: 3}, filter: channel <> 'Till'"}};
  // clang-format on
  return all;
}

std::string World::model_text() const {
  std::string text = fmt("version: 1\n{}{}metrics:\n", calendar_text(calendar), entities);
  for (const WorldMetric& metric : metrics()) text += fmt("  {}: {{{}}}\n", metric.id, metric.keys);
  return text.append(policy);
}

}  // namespace crossfoot::test
