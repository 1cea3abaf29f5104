# The retail demo: the core model, with marketing, carriers, stock, visits and roles.
version: 1
include: [retail.yaml, logistics.yaml]

entities:
  # Customers and spending both point here, so one breakdown can divide the one by the other.
  channels:
    description: How a customer first found the shop.
    synonyms: [acquisition channel, marketing channel, traffic source]
    key: name
    label: name
  users:
    joins: {traffic_source: channels.name}
    fields:
      traffic_source: {hidden: true, synonyms: []}
      region: {description: The part of the world where the customer lives.}
  marketing_spend:
    name: marketing day
    description: One day of advertising on one paid channel.
    time: spent_on
    joins: {channel: channels.name}
    fields:
      channel: {hidden: true}
      spend: {hidden: true}
      clicks: {role: additive}

  carriers:
    description: A firm that delivers orders.
    synonyms: [courier, shipper]
    key: id
    label: name
    fields:
      promised_days: {description: The longest that delivery should take., role: non_additive, unit: days}
  orders:
    joins: {carrier_id: carriers.id}
  stock_levels:
    description: A product's stock at the close of each of the last twelve months, and of today.
    time: counted_on
    joins: {product_id: products.id}
    fields:
      units_on_hand: {hidden: true}
      aged_units: {hidden: true}

  events:
    description: One step of a visit to the site, in the last 90 days. Only visits that end in a purchase have a user.

metrics:
  ad_spend:
    description: What was spent on advertising.
    synonyms: [marketing spend, advertising spend]
    expression: sum(marketing_spend.spend)
    currency: $
  cost_per_click:
    description: Ad spend divided by clicks.
    synonyms: [CPC]
    expression: ad_spend / sum(marketing_spend.clicks)
    currency: $
    decimals: 2
  acquisition_cost:
    description: Ad spend divided by new customers, those of unpaid channels included.
    synonyms: [CAC, customer acquisition cost]
    expression: ad_spend / new_customers
    currency: $
    decimals: 2
  return_on_ad_spend:
    description: Net revenue for each dollar of ad spend. Revenue counts for the channel that first brought the customer.
    synonyms: [ROAS]
    expression: net_revenue / ad_spend
    decimals: 2

  late_deliveries:
    description: Orders that took longer from shipping to delivery than their carrier promises.
    synonyms: [late orders]
    expression: count(DISTINCT order_items.order_id)
    filter: days_to_deliver > carriers.promised_days
  deliveries:
    description: Orders that have arrived, whether or not they were then returned, by the date of the order.
    expression: count(DISTINCT order_items.order_id)
    filter: delivered_at IS NOT NULL
  late_delivery_rate:
    description: Late deliveries as a share of deliveries.
    synonyms: [late rate]
    expression: late_deliveries / deliveries
    unit: percent

  stock_on_hand:
    description: Units in stock at the last count of the period.
    synonyms: [stock, inventory, units in stock]
    expression: sum(stock_levels.units_on_hand)
    snapshot: {take: last}
    grains: [month, quarter, year]
  stock_value:
    description: What the shop paid for the stock on hand.
    synonyms: [inventory value]
    expression: sum(stock_levels.units_on_hand * products.cost)
    snapshot: {take: last}
    grains: [month, quarter, year]
    currency: $
  aged_stock:
    description: Units that had been in stock for over 90 days at the last count of the period.
    synonyms: [stock older than 90 days]
    expression: sum(stock_levels.aged_units)
    snapshot: {take: last}
    grains: [month, quarter, year]

  sessions:
    description: Visits to the site. Only the last 90 days are kept.

policy:
  roles:
    europe_manager:
      description: Sees the customers of Europe and their orders, and no marketing or stock.
      rows:
        users: region = 'Europe'
      unfiltered: [products, distribution_centers, carriers, channels]
    analyst:
      description: Sees every region, but no personal columns and no sensitive group of fewer than ten people.
      min_group_size: 10
