-- Customers and what they order. Trade is simulated for 90 days past the final day and then cut off, which leaves
-- the right amount of unsold stock and of people who have not bought yet.

-- The planted patterns. docs/demo.md gives their sizes.
CREATE MACRO is_spike(day) AS day = (date_trunc('month', final_day()) - INTERVAL 1 MONTH)::DATE + 11;
CREATE MACRO is_jeans_sale(moment) AS
  moment >= date_trunc('quarter', final_day()) - INTERVAL 3 MONTH AND moment < date_trunc('quarter', final_day());
CREATE MACRO extra_transit_days(carrier, region) AS if(carrier = 'Snailwing' AND region = 'Europe', 3, 0);
CREATE MACRO return_chance(has_dress) AS if(has_dress, 0.35, 0.08);
CREATE MACRO month_level(day) AS [0.95, 0.70, 0.95, 0.98, 1.00, 1.00, 0.97, 1.00, 1.02, 1.05, 1.22, 1.35][month(day)];
CREATE MACRO weekday_level(day) AS if(isodow(day) >= 6, 1.2, 0.92);

-- The season runs in straight lines from one 15th to the next, so that no first of the month looks like an event.
CREATE TABLE days AS
SELECT day, expected, expected * if(is_spike(day), 4, 1) AS demand,
  round(demand + sqrt(demand) * normal(day - first_day(), 'orders'))::BIGINT AS orders
FROM (
  SELECT first_day() + n::INTEGER AS day, day - 14 AS shifted, (day(shifted) - 1) / day(last_day(shifted)) AS along,
    200 * pow(1.2, (day - final_day()) / 365.25) * weekday_level(day) *
      ((1 - along) * month_level(shifted) + along * month_level(last_day(shifted) + 1)) AS expected
  FROM range(final_day() - first_day() + 91) AS t(n));

-- A repeat order goes to an earlier buyer: more often a recent one, and often one of the loyal eighth.
CREATE TABLE baskets AS
WITH numbered AS (
  SELECT day, orders, unnest(range(orders)) AS k, earlier + k + 1 AS order_id
  FROM (SELECT *, (sum(orders) OVER (ORDER BY day) - orders)::BIGINT AS earlier FROM days)
), drawn AS (
  SELECT order_id, days_after(day::TIMESTAMP, pow((k + draw(order_id, 'time')) / orders, 0.75)) AS created_at,
    is_spike(day) AND draw(order_id, 'spike') < 0.75 AS is_viral,
    is_viral OR draw(order_id, 'repeat') >= 0.62 * (1 - exp((first_day() - day) / 150)) AS is_first,
    one_of(order_id, 'size', weighted([1, 2, 3, 4], [14, 4, 1, 1])) AS num_of_item
  FROM numbered
), counted AS (
  SELECT *, (sum(is_first::INTEGER) OVER so_far)::BIGINT AS buyers,
    (sum(num_of_item) OVER so_far)::BIGINT AS last_item,
    buyers - floor(buyers * pow(draw(order_id, 'recency'), 1.5))::BIGINT AS earlier_buyer
  FROM drawn WINDOW so_far AS (ORDER BY order_id ROWS UNBOUNDED PRECEDING)
)
SELECT order_id, created_at, is_viral, is_first, num_of_item, last_item,
  CASE WHEN is_first THEN buyers
       WHEN draw(order_id, 'loyal') < 0.3 THEN earlier_buyer - (earlier_buyer - 1) % 8
       ELSE earlier_buyer END AS person
FROM counted;

CREATE MACRO gender_of(person) AS if(draw(person, 'gender') < 0.54, 'F', 'M');

-- Those with a negative number never buy.
CREATE TABLE people AS
SELECT row_number() OVER (ORDER BY created_at, person) AS id, *, below(person, 'place', 100) AS place
FROM (
  SELECT person, is_viral,
    days_after(ordered_at, -0.01 - if(is_viral, 0, 45 * pow(draw(person, 'hesitation'), 5))) AS created_at
  FROM (SELECT unnest(if(draw(person, 'browser') < 0.2, [person, -person], [person])) AS person, is_viral,
          created_at AS ordered_at
        FROM baskets WHERE is_first))
WHERE created_at < final_day() + 1;

CREATE TABLE shop.users AS
SELECT id,
  one_of(id, 'first', ['Al', 'Bex', 'Cor', 'Dov', 'Elv', 'Fen', 'Gal', 'Hux', 'Isk', 'Jov', 'Kel', 'Lum']) ||
    one_of(id, 'first end', ['ara', 'eth', 'ix', 'olo', 'una', 'yn']) AS first_name,
  one_of(id, 'last', ['Mock', 'Sample', 'Fable', 'Figment', 'Proxy', 'Dummy', 'Stand', 'Pseudo']) ||
    one_of(id, 'last end', ['berg', 'by', 'ford', 'ley', 'son', 'ton', 'worth']) AS last_name,
  lower(first_name || '.' || last_name) || id || one_of(id, 'mail', ['@example.com', '@example.org']) AS email,
  12 + below(id, 'age', 22) + below(id, 'more age', 38) AS age, gender_of(person) AS gender, state,
  (1 + below(id, 'house', 400)) || one_of(id, 'street', [' Example Street', ' Sample Road', ' Mock Lane']) AS street_address,
  postal_code_near(id, postal_base) AS postal_code, city, country,
  round(latitude + spread(id, 'north', -0.1, 0.1), 2) AS latitude,
  round(longitude + spread(id, 'east', -0.1, 0.1), 2) AS longitude,
  if(is_viral, 'Facebook',
     one_of(id, 'channel', weighted(['Search', 'Organic', 'Facebook', 'Email', 'Display'], [10, 4, 3, 2, 1]))) AS traffic_source,
  created_at, 'POINT(' || places.longitude || ' ' || places.latitude || ')' AS user_geom, region
FROM people JOIN places USING (place);

-- A hundred slots for each gender. In the sale, the slots from 100 up come into play, and all hold jeans.
CREATE TABLE slots AS
SELECT if(department = 'Women', 'F', 'M') AS gender, shelf, category,
  row_number() OVER (PARTITION BY department ORDER BY copy >= percent, shelf, copy) - 1 AS slot
FROM (SELECT *, unnest(range(percent + if(category = 'Jeans', 13, 0))) AS copy FROM shelves);

CREATE TABLE lines AS
SELECT id, order_id, created_at, category = 'Dresses' AS is_dress,
  shelf * shelf_size() + 1 + floor(shelf_size() * pow(draw(id, 'product'), 1.5))::BIGINT AS product_id,
  if(draw(id, 'coupon') < 0.2, 0.9, 1) * if(category = 'Jeans' AND is_jeans_sale(created_at), 0.85, 1) AS share_paid
FROM (
  SELECT *, below(id, 'shelf', if(is_jeans_sale(created_at), 113, 100)) AS slot
  FROM (SELECT order_id, created_at, gender_of(person) AS gender, last_item - unnest(range(num_of_item - 1, -1, -1)) AS id
        FROM baskets))
JOIN slots USING (gender, slot);

-- One order in fifty waits weeks for stock.
CREATE TABLE shop.orders AS
WITH planned AS (
  SELECT order_id, people.id AS user_id, gender_of(person) AS gender, baskets.created_at, num_of_item,
    carriers.id AS carrier_id, draw(order_id, 'cancel') < 0.06 AS is_cancelled,
    if(is_cancelled, NULL, days_after(baskets.created_at,
       if(draw(order_id, 'wait') < 0.02, spread(order_id, 'ship', 7, 28), spread(order_id, 'ship', 0.2, 2.5)))) AS ships,
    days_after(ships, promised_days * spread(order_id, 'transit', 0.3, 1.04) + extra_transit_days(name, region)) AS arrives,
    draw(order_id, 'return') < return_chance(order_id IN (SELECT order_id FROM lines WHERE is_dress)) AS is_unwanted
  FROM baskets JOIN people USING (person) JOIN places USING (place)
    JOIN shop.carriers ON carriers.id = 1 + below(order_id, 'carrier', 5)
  WHERE baskets.created_at < final_day() + 1
), happened AS (
  SELECT *, if_past(ships) AS shipped_at, if_past(arrives) AS delivered_at,
    if(is_unwanted, if_past(days_after(arrives, spread(order_id, 'regret', 0.5, 4))), NULL) AS returned_at
  FROM planned
)
SELECT order_id, user_id,
  CASE WHEN is_cancelled THEN 'Cancelled' WHEN returned_at IS NOT NULL THEN 'Returned'
       WHEN delivered_at IS NOT NULL THEN 'Complete' WHEN shipped_at IS NOT NULL THEN 'Shipped'
       ELSE 'Processing' END AS status,
  gender, created_at, returned_at, shipped_at, delivered_at, num_of_item, carrier_id
FROM happened;

CREATE MACRO stock_number(line) AS 1000000 + line;

CREATE VIEW shop.order_items AS
SELECT lines.id, order_id, user_id, product_id, stock_number(lines.id) AS inventory_item_id, status, orders.created_at,
  shipped_at, delivered_at, returned_at, money(retail_price * share_paid) AS sale_price
FROM lines JOIN shop.orders USING (order_id) JOIN shop.products ON products.id = product_id;
