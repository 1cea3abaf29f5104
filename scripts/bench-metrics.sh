#!/usr/bin/env bash
# Times each kind of metric, once the data is loaded, against hand-written SQL in the DuckDB shell, and prints the ratios.
# Called by ./dev as `bench-metrics.sh [ROWS]`.
set -euo pipefail

rows=${1:-5000000}
rounds=5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CROSSFOOT_HOME=$work/home
mkdir "$work/data"

duckdb -c "
  COPY (
    SELECT TIMESTAMP '2023-01-01' + to_seconds(hash(n, 1) % (1096 * 86400 - 7200)) AS paid_at,
           (1 + hash(n, 2) % ($rows // 20))::BIGINT AS guest_id,
           ['North', 'South', 'East', 'West'][(1 + hash(n, 3) % 4)::INTEGER] AS region,
           ['Paid', 'Paid', 'Paid', 'Void'][(1 + hash(n, 4) % 4)::INTEGER] AS status,
           (hash(n, 5) % 100000 / 100)::DECIMAL(9, 2) AS amount
    FROM range($rows) AS numbers(n)
  ) TO '$work/data/stays.parquet'"

cat >"$work/data/crossfoot.yaml" <<'MODEL'
version: 1
calendar: {time_zone: Europe/Madrid, timestamps: utc}
metrics:
  takings: {expression: sum(stays.amount), filter: status = 'Paid'}
  keep_rate: {expression: takings / sum(stays.amount)}
  gain: {inputs: {before: {metric: takings, offset: 1 year}}, expression: takings - before}
  takings_so_far: {expression: takings, cumulative: {}}
  audience: {expression: count(DISTINCT stays.guest_id), cumulative: {}}
MODEL

month="date_trunc('month', timezone('Europe/Madrid', timezone('UTC', paid_at)))"
paid="sum(amount) FILTER (status = 'Paid')"
monthly="SELECT $month AS month, $paid AS total FROM stays GROUP BY 1"
cases=(
  "takings by region|SELECT region, $paid AS figure FROM stays GROUP BY 1"
  "keep rate by region|SELECT region, $paid / sum(amount) AS figure FROM stays GROUP BY 1"
  "takings by month|SELECT month, total AS figure FROM ($monthly)"
  "gain by month|SELECT month, total - lag(total, 12) OVER (ORDER BY month) AS figure FROM ($monthly)"
  "takings so far by month|SELECT month, sum(total) OVER (ORDER BY month) AS figure FROM ($monthly)"
  "audience by quarter|SELECT q, (SELECT count(*) FROM f WHERE first <= q) AS figure FROM (SELECT DISTINCT date_trunc('quarter', d) AS q FROM range(DATE '2023-01-01', DATE '2026-01-01', INTERVAL 1 MONTH) r(d))"
)
firsts="WITH f AS (SELECT date_trunc('quarter', timezone('Europe/Madrid', timezone('UTC', min(paid_at)))) AS first FROM stays GROUP BY guest_id)"

echo "CREATE TABLE stays AS FROM '$work/data/stays.parquet';" >"$work/theirs.sql"
for case in "${cases[@]}"; do
  for _ in $(seq "$rounds"); do
    echo "${case%%|*}" >>"$work/questions"
    echo "CREATE OR REPLACE TABLE start AS SELECT epoch_us(now()) AS at;
          CREATE OR REPLACE TABLE result AS $firsts ${case#*|};
          SELECT '${case%%|*}', epoch_us(now()) - (FROM start), sum(figure) FROM result;" >>"$work/theirs.sql"
  done
done
duckdb -bail -csv -noheader <"$work/theirs.sql" >"$work/theirs.csv"
build/release/crossfoot ask --batch --json --data "$work/data" <"$work/questions" >"$work/ours.json"

duckdb -c "
  WITH ours AS (
    SELECT row_number() OVER () AS n, (json->>'$.timing.total_us')::BIGINT AS micros,
           list_sum((json->>'$.result.rows[*][1]')::DOUBLE[]) AS total
    FROM read_json_objects('$work/ours.json')
  ), theirs AS (SELECT row_number() OVER () AS n, * FROM read_csv('$work/theirs.csv', names = ['question', 'micros', 'total'], header = false))
  SELECT question, round(median(ours.micros) / 1000, 1) AS crossfoot_ms, round(median(theirs.micros) / 1000, 1) AS sql_ms,
         round(median(ours.micros) / median(theirs.micros), 2) AS ratio
  FROM ours JOIN theirs USING (n)
  WHERE CASE WHEN abs(ours.total / theirs.total - 1) < 1e-9 THEN true ELSE error('The figures differ for: ' || question) END
  GROUP BY 1 ORDER BY min(n)"
