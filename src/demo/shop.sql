-- Chance, time, and what the shop has before it sells anything. The caller defines final_day().
-- Statements are split at semicolons, so comments and texts have none. Whatever is in the schema `shop` is published.
CREATE SCHEMA shop;

-- Evenly between 0 and 1, and fixed by a row's number and what it is drawn for.
CREATE MACRO draw(n, purpose) AS (hash(xor(hash(n::BIGINT), hash(purpose))) >> 11)::BIGINT / 9007199254740992;
CREATE MACRO spread(n, purpose, low, high) AS low + (high - low)::DOUBLE * draw(n, purpose);
CREATE MACRO below(n, purpose, bound) AS floor(draw(n, purpose) * bound)::BIGINT;
CREATE MACRO one_of(n, purpose, choices) AS choices[1 + below(n, purpose, len(choices))];
CREATE MACRO normal(n, purpose) AS sqrt(-2 * ln(1 - draw(n, purpose))) * cos(2 * pi() * draw(n, purpose || ' angle'));
-- A list for one_of, in which each value stands as often as its weight.
CREATE MACRO weighted(choices, weights) AS flatten([repeat([choices[i]], weights[i]) FOR i IN range(1, len(choices) + 1)]);

CREATE MACRO money(amount) AS amount::DECIMAL(9, 2);
CREATE MACRO days_after(moment, days) AS make_timestamp(epoch_us(moment) + 1000000 * floor(days * 86400)::BIGINT);
CREATE MACRO if_past(moment) AS CASE WHEN moment < final_day() + 1 THEN moment END;
CREATE MACRO first_day() AS date_trunc('month', final_day() - INTERVAL 3 YEAR)::DATE;

CREATE TABLE shop.channels AS FROM (VALUES
  ('Search', true), ('Organic', false), ('Facebook', true), ('Email', true), ('Display', true)) AS t(name, is_paid);

CREATE TABLE shop.carriers AS FROM (VALUES
  (1, 'Parcelope', 4), (2, 'Zoomwren', 4), (3, 'Snailwing', 5), (4, 'Boxtrotter', 5), (5, 'Haulabaloo', 5)
) AS t(id, name, promised_days);

CREATE TABLE shop.distribution_centers AS SELECT id, name, latitude::DOUBLE AS latitude, longitude::DOUBLE AS longitude
FROM (VALUES
  (1, 'Reno NV', 39.53, -119.81), (2, 'Columbus OH', 39.96, -83.00), (3, 'Tulsa OK', 36.15, -95.99),
  (4, 'Allentown PA', 40.60, -75.47), (5, 'Boise ID', 43.62, -116.20), (6, 'Omaha NE', 41.26, -95.93),
  (7, 'Macon GA', 32.84, -83.63), (8, 'Tucson AZ', 32.22, -110.97), (9, 'Richmond VA', 37.54, -77.44),
  (10, 'Louisville KY', 38.25, -85.76)) AS t(id, name, latitude, longitude);

-- One row for each percent of the customers.
CREATE TABLE places AS SELECT row_number() OVER (ORDER BY city, copy) - 1 AS place, *
FROM (SELECT *, unnest(range(percent)) AS copy FROM (VALUES
  ('North America', 'United States', 'California', 'Los Angeles', 90010, 34.05, -118.24, 7),
  ('North America', 'United States', 'California', 'San Diego', 92101, 32.72, -117.16, 4),
  ('North America', 'United States', 'Texas', 'Houston', 77010, 29.76, -95.37, 4),
  ('North America', 'United States', 'Texas', 'Austin', 78701, 30.27, -97.74, 3),
  ('North America', 'United States', 'New York', 'Brooklyn', 11201, 40.68, -73.94, 5),
  ('North America', 'United States', 'Florida', 'Miami', 33125, 25.76, -80.19, 4),
  ('North America', 'United States', 'Illinois', 'Chicago', 60601, 41.88, -87.63, 4),
  ('North America', 'United States', 'Washington', 'Seattle', 98101, 47.61, -122.33, 3),
  ('North America', 'United States', 'Colorado', 'Denver', 80202, 39.74, -104.99, 2),
  ('Latin America', 'Brasil', 'São Paulo', 'Campinas', 13010, -22.91, -47.06, 6),
  ('Latin America', 'Brasil', 'Bahia', 'Salvador', 40020, -12.98, -38.50, 3),
  ('Latin America', 'Brazil', 'Paraná', 'Curitiba', 80010, -25.43, -49.27, 2),
  ('Latin America', 'Colombia', 'Antioquia', 'Medellín', 50010, 6.24, -75.58, 2),
  ('Europe', 'Germany', 'Bayern', 'Munich', 80331, 48.14, 11.58, 4),
  ('Europe', 'Germany', 'Hessen', 'Frankfurt', 60311, 50.11, 8.68, 2),
  ('Europe', 'Deutschland', 'Baden-Württemberg', 'Stuttgart', 70173, 48.78, 9.18, 1),
  ('Europe', 'France', 'Île-de-France', 'Paris', 75001, 48.86, 2.35, 4),
  ('Europe', 'France', 'Occitanie', 'Toulouse', 31000, 43.60, 1.44, 2),
  ('Europe', 'Spain', 'Comunidad de Madrid', 'Madrid', 28001, 40.42, -3.70, 3),
  ('Europe', 'España', 'Andalucía', 'Sevilla', 41001, 37.39, -5.98, 1),
  ('Europe', 'United Kingdom', 'England', 'London', 10100, 51.51, -0.13, 5),
  ('Europe', 'United Kingdom', 'Scotland', 'Glasgow', 10200, 55.86, -4.25, 2),
  ('Europe', 'Belgium', 'Flanders', 'Antwerp', 2000, 51.22, 4.40, 1),
  ('Asia Pacific', 'China', 'Guangdong', 'Shenzhen', 518000, 22.54, 114.06, 8),
  ('Asia Pacific', 'China', 'Zhejiang', 'Hangzhou', 310000, 30.27, 120.16, 5),
  ('Asia Pacific', 'China', 'Sichuan', 'Chengdu', 610000, 30.57, 104.07, 3),
  ('Asia Pacific', 'Japan', 'Kanagawa', 'Yokohama', 2200001, 35.44, 139.64, 4),
  ('Asia Pacific', 'South Korea', 'Gyeonggi-do', 'Suwon', 16200, 37.26, 127.03, 3),
  ('Asia Pacific', 'Australia', 'New South Wales', 'Sydney', 2010, -33.87, 151.21, 3)
) AS t(region, country, state, city, postal_base, latitude, longitude, percent));

CREATE MACRO postal_code_near(n, base) AS printf('%05d', base + below(n, 'postal', 8));

-- A shelf is a category in a department. `percent` is its share of that department's items.
CREATE TABLE shelves AS SELECT row_number() OVER (ORDER BY department, category) - 1 AS shelf, *
FROM (UNPIVOT (FROM (VALUES
  ('Accessories', 'Scarf', 32, 0.60, 7, 9),
  ('Active', 'Track Top', 45, 0.56, 6, 7),
  ('Blazers & Jackets', 'Blazer', 90, 0.58, 3, 0),
  ('Clothing Sets', 'Twinset', 75, 0.52, 1, 0),
  ('Dresses', 'Dress', 72, 0.55, 11, 0),
  ('Fashion Hoodies & Sweatshirts', 'Hoodie', 52, 0.52, 5, 9),
  ('Intimates', 'Camisole', 30, 0.54, 8, 0),
  ('Jeans', 'Jeans', 78, 0.35, 9, 9),
  ('Jumpsuits & Rompers', 'Jumpsuit', 55, 0.52, 2, 0),
  ('Leggings', 'Leggings', 27, 0.52, 4, 0),
  ('Outerwear & Coats', 'Parka', 140, 0.56, 5, 7),
  ('Pants', 'Chinos', 58, 0.54, 4, 9),
  ('Shorts', 'Shorts', 38, 0.52, 4, 7),
  ('Skirts', 'Skirt', 48, 0.58, 4, 0),
  ('Sleep & Lounge', 'Pyjamas', 44, 0.55, 4, 5),
  ('Socks & Hosiery', 'Socks', 15, 0.58, 3, 5),
  ('Suits', 'Suit', 160, 0.57, 1, 3),
  ('Sweaters', 'Cardigan', 70, 0.54, 6, 7),
  ('Swim', 'Swimsuit', 50, 0.53, 4, 4),
  ('Tops & Tees', 'Tee', 30, 0.51, 9, 12),
  ('Underwear', 'Boxers', 24, 0.54, 0, 7)
) AS t(category, noun, usual_price, usual_margin, "Women", "Men")) ON "Women", "Men" INTO NAME department VALUE percent)
WHERE percent > 0;

CREATE MACRO shelf_size() AS 80;

-- The first brands have most of the products.
CREATE TABLE shop.products AS
SELECT id, money(retail_price * (1 - usual_margin - spread(id, 'margin', -0.03, 0.03))) AS cost, category,
  concat_ws(' ', brand, one_of(id, 'colour', ['Navy', 'Olive', 'Rust', 'Ivory', 'Slate', 'Plum', 'Sand', 'Teal']),
            one_of(id, 'cut', ['Classic', 'Relaxed', 'Slim', 'Everyday', 'Heritage']), noun) AS name,
  brand, retail_price, department, upper(md5(id::VARCHAR)[:12]) AS sku, 1 + below(id, 'centre', 10) AS distribution_center_id
FROM (
  SELECT *, shelf * shelf_size() + position + 1 AS id,
    floor(48 * pow(draw(id, 'brand'), 2))::BIGINT AS brand_rank,
    ['Quillo', 'Vextra', 'Ombry', 'Zindle', 'Plumo', 'Yarro', 'Druvi', 'Eskel'][1 + brand_rank % 8] ||
      ['wick', 'loom', 'mere', 'stitch', 'fen', 'vane'][1 + (brand_rank % 8 + brand_rank // 8) % 6] AS brand,
    money(ceil(usual_price * spread(id, 'price', 0.6, 1.4)) - 0.01) AS retail_price
  FROM shelves, range(shelf_size()) AS t(position))
ORDER BY id;
