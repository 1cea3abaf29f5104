"""From a source that Crossfoot has not seen to a first answer."""

import json
from pathlib import Path

from bench import data
from bench.contenders import SHELL, shell_rows
from bench.features import Timings
from bench.features.formats import SOURCES, in_every_format
from bench.processes import crossfoot, run, scratch, timed
from bench.rows import Rows, check_agreement, rows_of
from bench.server import Client, serve

QUESTION = "total revenue"
BOUNDARY = "an-upload-to-time"


def total_of(files: Path) -> Rows:
    return shell_rows(run([*SHELL, "-c", f"SELECT sum(revenue::DECIMAL(9, 2)) FROM '{files}'"]))


def ask_afresh(source: Path, expected: Rows) -> float:
    with scratch() as home:
        seconds, output = timed(run, crossfoot("ask", source, "--json", QUESTION), home)
    check_agreement(f"The total of {source}", rows_of(json.loads(output), QUESTION), expected)
    return seconds


def describe_afresh(source: Path) -> float:
    with scratch() as home:
        return timed(run, crossfoot("describe", source), home)[0]


def upload(client: Client, file: Path, expected: Rows) -> float:
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{file.name}"\r\n\r\n'
    body = head.encode() + file.read_bytes() + f"\r\n--{BOUNDARY}--\r\n".encode()
    sending, _ = timed(client.send, "/api/upload", body, {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"})
    asking, answer = timed(client.call, "/api/ask?source=upload", {"question": QUESTION})
    check_agreement(f"The total of an upload of {file.name}", rows_of(answer, QUESTION), expected)
    return sending + asking


def formats(rows: int) -> Timings:
    folder = in_every_format(rows)
    expected = total_of(folder / "orders.parquet")
    timings = {(f"load {name}", "ask"): ask_afresh(folder / file, expected) for name, file in SOURCES.items()}
    timings["load CSV", "describe"] = describe_afresh(folder / "orders.csv")
    with scratch() as home, serve(data.csv(1000), home) as client:
        for name, file in SOURCES.items():
            timings[f"load {name}", "upload"] = upload(client, folder / file, expected)
    return timings


def files(count: int) -> Timings:
    copies = "".join(
        f"COPY (SELECT order_id, order_date, channel, revenue FROM orders WHERE order_id % {count} = {index}) "
        f"TO 'FOLDER/orders-{index}.csv';"
        for index in range(count)
    )
    folder = data.made(f"files-{count}", data.star_sql(100 * count) + copies)
    return {("load a folder of like files", "ask"): ask_afresh(folder, total_of(folder / "*.csv"))}


def columns(count: int) -> Timings:
    more = ", ".join(f"hash(order_id, {index}) % 1000 AS score_{index}" for index in range(count - 1))
    sql = f"{data.star_sql(500)}COPY (SELECT revenue, {more} FROM orders) TO 'FOLDER/orders.csv';"
    file = data.made(f"columns-{count}", sql) / "orders.csv"
    return {("load a wide CSV", "ask"): ask_afresh(file, total_of(file))}


def long_cells(length: int) -> Timings:
    notes = f"SELECT revenue, repeat(md5(order_id::VARCHAR), {length // 32}) AS note FROM orders LIMIT 100"
    file = data.made(f"cells-{length}", f"{data.star_sql(500)}COPY ({notes}) TO 'FOLDER/orders.csv';") / "orders.csv"
    return {("load a CSV of long cells", "ask"): ask_afresh(file, total_of(file))}


def long_question(values: int) -> Timings:
    """Each value adds about ten bytes."""
    rows = "SELECT 'Zone' || range AS zone, 1 AS revenue FROM range(200)"
    file = data.made("zones", f"COPY ({rows}) TO 'FOLDER/orders.csv';") / "orders.csv"
    question = f"{QUESTION} in " + " or ".join(f"Zone{index}" for index in range(values))
    with scratch() as home:
        seconds, output = timed(run, crossfoot("ask", file, "--json", question), home)
    check_agreement("The total of many zones", rows_of(json.loads(output), question), [[values]])
    return {("a long list of values", "ask"): seconds}


def tables(count: int) -> Timings:
    folder = data.wide(count)
    return {
        ("load many tables", "ask"): ask_afresh(folder, total_of(folder / "orders.parquet")),
        ("load many tables", "describe"): describe_afresh(folder),
    }
