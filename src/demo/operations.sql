-- What follows from the sales: stock, visits and advertising.

-- Each item arrives up to 90 days before it sells. One in a hundred comes with a spare that never does.
CREATE TABLE stock AS
SELECT id, product_id, days_after(needed_at, -spread(id, 'arrival', 2, 90)) AS created_at, sold_at
FROM (
  SELECT stock_number(id) AS id, product_id, created_at AS needed_at, if_past(created_at) AS sold_at FROM lines
  UNION ALL
  SELECT stock_number(500000 + id), product_id, created_at, NULL FROM lines WHERE draw(id, 'spare') < 0.01)
WHERE created_at < final_day() + 1;

CREATE VIEW shop.inventory_items AS
SELECT stock.*, cost, category AS product_category, name AS product_name, brand AS product_brand,
  retail_price AS product_retail_price, department AS product_department, sku AS product_sku,
  distribution_center_id AS product_distribution_center_id
FROM stock JOIN shop.products ON products.id = product_id;

-- At the close of the last twelve month ends and of the final day.
CREATE VIEW shop.stock_levels AS
SELECT counted_on, product_id, count(*) AS units_on_hand,
  count(*) FILTER (WHERE created_at < counted_on - 90) AS aged_units
FROM (SELECT least(last_day(final_day() - to_months(n::INTEGER)), final_day()) AS counted_on FROM range(13) AS t(n))
JOIN (FROM stock WHERE sold_at IS NULL OR sold_at > final_day() - 400)
  ON created_at < counted_on + 1 AND coalesce(sold_at, 'infinity') >= counted_on + 1
GROUP BY ALL ORDER BY ALL;

-- Each order of the last 90 days ends a session of three steps. Twice as many stop short, with nobody signed in.
CREATE VIEW shop.events AS
WITH visits AS (
  SELECT order_id * 3 + copy AS visit, if(copy = 0, user_id, NULL) AS user_id,
    if(copy = 0, 3, 1 + (draw(visit, 'cart') < 0.3)::INTEGER) AS steps,
    if(copy = 0, place, below(visit, 'place', 100)) AS place,
    if(copy = 0, orders.created_at, days_after(date_trunc('day', orders.created_at), draw(visit, 'time'))) AS ended_at,
    product_id
  FROM shop.orders JOIN people ON people.id = user_id
    JOIN (SELECT order_id, min(product_id) AS product_id FROM lines WHERE created_at >= final_day() - 89 GROUP BY ALL)
      USING (order_id), range(3) AS t(copy)
), steps AS (
  SELECT *, unnest(range(1, steps + 1)) AS step FROM visits JOIN places USING (place)
)
SELECT row_number() OVER (ORDER BY visit, step) AS id, steps.user_id, step AS sequence_number,
  's' || visit AS session_id,
  greatest(days_after(ended_at, (step - steps) * spread(visit, 'pace', 0.0005, 0.004)), date_trunc('day', ended_at)) AS created_at,
  '203.0.113.' || below(visit, 'address', 255) AS ip_address, steps.city, steps.state,
  coalesce(postal_code, postal_code_near(visit, postal_base)) AS postal_code,
  one_of(visit, 'browser', weighted(['Chrome', 'Safari', 'Firefox', 'IE', 'Other'], [10, 5, 3, 1, 1])) AS browser,
  one_of(visit, 'source', weighted(['Email', 'Adwords', 'YouTube', 'Facebook', 'Organic'], [9, 6, 2, 2, 1])) AS traffic_source,
  '/' || kind || if(kind = 'product', '/' || product_id, '') AS uri, kind AS event_type
FROM (SELECT *, if(steps = 1, one_of(visit, 'page', ['home', 'department', 'product']),
                   ['product', 'cart', 'purchase'][step]) AS kind FROM steps) AS steps
  LEFT JOIN shop.users ON users.id = steps.user_id;

-- Budgets follow the usual level of trade.
CREATE VIEW shop.marketing_spend AS
SELECT day AS spent_on, channel,
  money(expected * per_order * spread((day - first_day()) * 4 + n, 'budget', 0.85, 1.15)) AS spend,
  round(spend / per_click * spread((day - first_day()) * 4 + n, 'clicks', 0.9, 1.1))::BIGINT AS clicks
FROM days, (VALUES (0, 'Search', 5.0, 0.9), (1, 'Facebook', 2.2, 0.7), (2, 'Email', 0.3, 0.2), (3, 'Display', 1.3, 0.5))
  AS t(n, channel, per_order, per_click)
WHERE day <= final_day() ORDER BY ALL;
