# The retail model's stock and visits: the other three tables of theLook eCommerce.
version: 1

entities:
  order_items:
    joins: {inventory_item_id: inventory_items.id}
  products:
    joins: {distribution_center_id: distribution_centers.id}
  distribution_centers:
    description: The warehouse that stocks a product.
    synonyms: [distribution centre, warehouse]
    key: id
    label: name

  inventory_items:
    description: One unit that the shop took into stock.
    key: id
    time: created_at
    # The product_ columns copy those of products, and are asked about there.
    joins: {product_id: products.id, product_sku: none, product_distribution_center_id: none}
    fields:
      created_at: {name: stocking date}
      cost: {hidden: true}
      product_category: {hidden: true}
      product_name: {hidden: true}
      product_brand: {hidden: true}
      product_retail_price: {hidden: true}
      product_department: {hidden: true}
      product_sku: {hidden: true}
      product_distribution_center_id: {hidden: true}

  events:
    description: One step of a visit to the site. Only visits that end in a purchase have a user.
    key: id
    time: created_at
    joins: {user_id: users.id}
    fields:
      created_at: {name: visit date}
      ip_address: {personal: detail}
      # A question about a place means the customer's.
      city: {hidden: true, sensitive: true}
      state: {hidden: true, sensitive: true}
      postal_code: {hidden: true, sensitive: true}
      traffic_source: {name: referrer, description: What led to this visit.}
      uri: {name: page}

metrics:
  sessions:
    description: Visits to the site.
    synonyms: [visits]
    expression: count(DISTINCT events.session_id)
    # Only visits that end in a purchase have a user, so a split by customer would show those alone.
    dimensions: [events]
  session_conversion:
    description: The share of sessions that end in a purchase.
    expression: count(DISTINCT events.session_id) FILTER (WHERE events.event_type = 'purchase') / sessions
    unit: percent
  cart_conversion:
    description: The share of sessions with a cart that end in a purchase.
    conversion:
      from: events
      from_filter: event_type = 'cart'
      to: events
      to_filter: event_type = 'purchase'
      same: [session_id]
      within: 1 day
    dimensions: [events]
    unit: percent
