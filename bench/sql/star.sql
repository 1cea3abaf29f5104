-- A chain of shops, with one order a row in the order of their dates. Hashes stand in for chance, so every run makes
-- the same data. A power of a uniform number gives a long tail: a few customers, products and stores take much of the trade.
CREATE MACRO chance(n, salt) AS hash(n * 64 + salt) % 1000003 / 1000003;
CREATE MACRO skewed(n, salt, size, power) AS (1 + floor(size * pow(chance(n, salt), power)))::INTEGER;
CREATE MACRO pick(n, salt, choices, power) AS choices[skewed(n, salt, len(choices), power)];
-- So that the busiest ids are not the lowest.
CREATE MACRO scattered(id, size) AS (1 + id::BIGINT * 7919 % size)::INTEGER;
CREATE MACRO coined(n) AS
  ['Al', 'Bren', 'Cor', 'Dun', 'El', 'Fen', 'Gar', 'Hal', 'Is', 'Jor', 'Kel', 'Lun', 'Mar', 'Nor', 'Os', 'Pel', 'Quin', 'Ros', 'Sel', 'Tor'][1 + n % 20]
  || ['ava', 'brix', 'dora', 'enta', 'fira', 'gano', 'hume', 'ixa', 'jun', 'kova', 'lio', 'mera', 'nex', 'ona', 'pra', 'quo', 'rix', 'sana', 'tiva', 'vex'][1 + n // 20 % 20];

SET VARIABLE customers = greatest(getvariable('orders') // 32, 50);
SET VARIABLE products = least(greatest(getvariable('orders') // 50, 50), 20000);
SET VARIABLE stores = 240;

CREATE TABLE customers AS
SELECT n::INTEGER AS customer_id,
       pick(n, 1, ['Consumer', 'Small business', 'Corporate', 'Education'], 2.5) AS segment,
       pick(n, 2, ['Bronze', 'Silver', 'Gold'], 2) AS loyalty_tier
FROM range(1, getvariable('customers') + 1) AS numbers(n);

CREATE TABLE catalogue AS
SELECT n::INTEGER AS product_id,
       coined(skewed(n, 3, 400, 2) - 1) AS brand,
       brand || ' model ' || n AS product_name,
       pick(n, 4, ['Electronics', 'Clothing', 'Furniture', 'Toys', 'Groceries', 'Beauty', 'Garden', 'Books', 'Footwear',
                   'Kitchen', 'Sports', 'Stationery', 'Lighting', 'Luggage', 'Pets', 'Jewellery', 'Music', 'Hardware'], 1.6) AS category,
       3 * exp(4.5 * chance(n, 5)) AS price,
       0.45 + 0.3 * chance(n, 6) AS cost_share
FROM range(1, getvariable('products') + 1) AS numbers(n);
CREATE TABLE products AS SELECT product_id, product_name, brand, category FROM catalogue;

CREATE TABLE stores AS
SELECT n::INTEGER AS store_id, city || ' ' || n AS store_name, city, pick(town, 8, ['North', 'South', 'West', 'East', 'Central'], 1.3) AS region
FROM (SELECT n, skewed(n, 7, 60, 1.7) AS town, coined(town * 7) || 'ton' AS city FROM range(1, getvariable('stores') + 1) AS numbers(n));

-- Trade grows by about a fifth a year, and peaks on Saturdays and before Christmas.
CREATE TABLE days AS
SELECT day, floor(getvariable('orders') * (sum(weight) OVER (ORDER BY day) - weight) / sum(weight) OVER ())::BIGINT AS first
FROM (
  SELECT day::DATE AS day,
         pow(1.2, (day::DATE - DATE '2023-06-01') / 365) * if(month(day) >= 11, 1.4, 1) * if(isodow(day) = 6, 1.3, 1) AS weight
  FROM range(DATE '2023-06-01', getvariable('today'), INTERVAL 1 DAY) AS calendar(day)
);

CREATE TABLE orders AS
SELECT n + 1 AS order_id, day AS order_date, customer_id, product_id, store_id,
       pick(n, 12, ['Web', 'Retail', 'Phone'], 1.8) AS channel,
       pick(n, 13, ['Card', 'Wallet', 'Cash', 'Invoice', 'Voucher'], 2.5) AS payment_method,
       CASE WHEN chance(n, 14) < 0.02 THEN 'Cancelled' WHEN chance(n, 14) < 0.07 THEN 'Returned' ELSE 'Completed' END AS status,
       skewed(n, 15, 8, 4) AS quantity,
       (quantity * price * pick(n, 16, [0, 0.05, 0.1, 0.25], 3))::DECIMAL(9, 2) AS discount,
       (quantity * price * (0.95 + 0.1 * chance(n, 17)) - discount)::DECIMAL(9, 2) AS revenue,
       (quantity * price * cost_share)::DECIMAL(9, 2) AS cost
FROM (
  SELECT n, day,
         scattered(skewed(n, 9, getvariable('customers'), 2), getvariable('customers')) AS customer_id,
         scattered(skewed(n, 10, getvariable('products'), 3), getvariable('products')) AS product_id,
         scattered(skewed(n, 11, getvariable('stores'), 1.5), getvariable('stores')) AS store_id
  FROM range(getvariable('orders')) AS numbers(n)
  ASOF JOIN (SELECT max(day) AS day, first FROM days GROUP BY first) ON n >= first
) JOIN catalogue USING (product_id)
ORDER BY n;

CREATE VIEW flat AS
SELECT * EXCLUDE (product_id, store_id) RENAME (product_name AS product, store_name AS store)
FROM orders JOIN customers USING (customer_id) JOIN products USING (product_id) JOIN stores USING (store_id)
ORDER BY order_id;
