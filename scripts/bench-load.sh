#!/usr/bin/env bash
# Times loading and profiling a clean 1 GB CSV against DuckDB's own load of it, in turns, and prints the ratio.
# Called by ./dev as `bench-load.sh [ROWS [MEMORY_LIMIT]]`.
set -euo pipefail

rows=${1:-11500000}
memory_limit=${2:-4GB}
rounds=5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CROSSFOOT_HOME=$work/home

duckdb -c "
  COPY (
    SELECT n AS sale_id,
           DATE '2022-01-01' + (hash(n, 1) % 1400)::INTEGER AS sale_date,
           1 + hash(n, 2) % 200000 AS customer_id,
           ['North', 'South', 'East', 'West'][(1 + hash(n, 3) % 4)::INTEGER] AS region,
           'Category ' || hash(n, 4) % 40 AS category,
           'Product number ' || hash(n, 5) % 20000 AS product,
           ['Web', 'Store', 'Phone, after hours'][(1 + hash(n, 6) % 3)::INTEGER] AS channel,
           1 + hash(n, 7) % 9 AS quantity,
           (hash(n, 8) % 100000 / 100)::DECIMAL(9, 2) AS revenue,
           (hash(n, 9) % 60000 / 100)::DECIMAL(9, 2) AS cost
    FROM range($rows) AS numbers(n)
  ) TO '$work/sales.csv'"

ours() { build/release/crossfoot ask --json --memory-limit "$memory_limit" --data "$work/sales.csv" "total revenue"; }
theirs() {
  duckdb -csv -noheader -c "SET memory_limit = '$memory_limit'; SET temp_directory = '$work/spill';
    CREATE TABLE sales AS FROM '$work/sales.csv'; SELECT sum(revenue::DECIMAL(9, 2)) FROM sales"
}

# Appends the seconds that the command took to a file named after it.
timed() {
  local TIMEFORMAT=%R
  { time "$1" >"$work/$1.out"; } 2>>"$work/$1.seconds"
}
median() { sort -n "$work/$1.seconds" | sed -n "$(((rounds + 1) / 2))p"; }

for _ in $(seq "$rounds"); do
  timed theirs
  timed ours
done

duckdb -csv -noheader -c "SELECT result.rows[1][1] = $(<"$work/theirs.out") FROM read_json('$work/ours.out')" | grep -qx true ||
  { echo "The two totals differ." >&2 && exit 1; }

# One more run, watched, for the memory that it takes.
peak=0
(exec build/release/crossfoot describe --memory-limit "$memory_limit" --data "$work/sales.csv" >/dev/null) &
while resident=$(ps -o rss= -p $!) && ((resident > 0)); do
  ((resident > peak)) && peak=$resident
  sleep 0.02
done
wait $!

awk -v peak="$peak" -v bytes="$(wc -c <"$work/sales.csv")" -v ours="$(median ours)" -v theirs="$(median theirs)" -v limit="$memory_limit" 'BEGIN {
  printf "%.2f GB CSV, memory limit %s: Crossfoot %.2f s, DuckDB %.2f s, ratio %.2f\n", bytes / 1e9, limit, ours, theirs, ours / theirs
  printf "Crossfoot took at most %.2f GB of memory\n", peak * 1024 / 1e9
}'
