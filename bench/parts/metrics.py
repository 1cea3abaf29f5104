"""Each kind of metric, over timestamps in a time zone, against hand-written SQL. No cache."""

from collections.abc import Iterator

from bench import data
from bench.contenders import NO_CACHE, Crossfoot, Shell
from bench.processes import scratch
from bench.questions import Question
from bench.race import median_race
from bench.report import Verdict, count, print_pairs
from bench.settings import SMALL_ROWS, Settings

STAYS = """
COPY (
  SELECT TIMESTAMP '2023-01-01' + to_seconds(hash(n * 8 + 1) % (1096 * 86400 - 7200)) AS paid_at,
         (1 + hash(n * 8 + 2) % ({rows} // 20))::BIGINT AS guest_id,
         ['North', 'South', 'East', 'West'][(1 + hash(n * 8 + 3) % 4)::INTEGER] AS region,
         ['Paid', 'Paid', 'Paid', 'Void'][(1 + hash(n * 8 + 4) % 4)::INTEGER] AS status,
         (hash(n * 8 + 5) % 100000 / 100)::DECIMAL(9, 2) AS amount
  FROM range({rows}) AS numbers(n)
) TO 'FOLDER/stays.parquet'
"""
MODEL = """
version: 1
calendar: {time_zone: Europe/Madrid, timestamps: utc}
metrics:
  takings: {expression: sum(stays.amount), filter: status = 'Paid'}
  keep_rate: {expression: takings / sum(stays.amount)}
  gain: {inputs: {before: {metric: takings, offset: 1 year}}, expression: takings - before}
  takings_so_far: {expression: takings, cumulative: {}}
  audience: {expression: count(DISTINCT stays.guest_id), cumulative: {}}
"""
PAID = "sum(amount) FILTER (status = 'Paid')"
LOCAL = "timezone('Europe/Madrid', timezone('UTC', {}))"
MONTHLY = f"SELECT date_trunc('month', {LOCAL.format('paid_at')}) AS month, {PAID} AS total FROM stays GROUP BY 1"
QUESTIONS = [
    Question("takings by region", f"SELECT region, {PAID} FROM stays GROUP BY 1"),
    Question("keep rate by region", f"SELECT region, {PAID} / sum(amount) FROM stays GROUP BY 1"),
    Question("takings by month", MONTHLY),
    Question("gain by month", f"SELECT month, total - lag(total, 12) OVER (ORDER BY month) FROM ({MONTHLY})"),
    Question("takings so far by month", f"SELECT month, sum(total) OVER (ORDER BY month) FROM ({MONTHLY})"),
    Question(
        "audience by quarter",
        f"WITH guests AS (SELECT {LOCAL.format('min(paid_at)')} AS first FROM stays GROUP BY guest_id) "
        "SELECT quarter, sum(count(first)) OVER (ORDER BY quarter) "
        "FROM range(DATE '2023-01-01', DATE '2026-01-01', INTERVAL 3 MONTH) AS quarters(quarter) "
        "LEFT JOIN guests ON date_trunc('quarter', first) = quarter GROUP BY 1",
    ),
]


def run(settings: Settings) -> Iterator[Verdict]:
    for rows, rounds in [(SMALL_ROWS, 5)] + ([] if settings.quick else [(2_000_000, 3)]):
        source = data.made(f"stays-{rows}", STAYS.format(rows=rows), {"crossfoot.yaml": MODEL})
        with scratch() as home, Shell() as shell, Crossfoot(source, home, NO_CACHE) as crossfoot:
            crossfoot.load()
            shell.load(source)
            print_pairs(f"{count(rows)} rows", median_race(crossfoot, shell, QUESTIONS, rounds), 1, len(QUESTIONS))
    yield from ()
