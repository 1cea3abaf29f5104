"""The inputs. Each is made once, into a folder named after all that it depends on."""

import hashlib
import inspect
import itertools
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bench.processes import run
from bench.settings import FOLDER, TODAY, Shape

STAR = ["orders", "customers", "products", "stores"]
GIGABYTE_ROWS = 7_700_000
# Crossfoot keeps no copy of a file that changed within the last three seconds.
SETTLING_SECONDS = 3.5


def made(name: str, sql: str, files: dict[str, str] | None = None, then: Callable[[Path], None] | None = None) -> Path:
    """A folder that holds `files`, what `sql` writes to `FOLDER/`, and what `then` adds."""
    recipe = repr((sql, files)) + (Path(inspect.getfile(then)).read_text() if then else "")
    digest = hashlib.sha256(recipe.encode()).hexdigest()[:12]
    folder = Path(os.environ["CROSSFOOT_BENCH_DATA"]) / f"{name}.{digest}"
    if not folder.exists():
        print(f"Making {name} (once)", file=sys.stderr)
        for outdated in folder.parent.glob(f"{name}.*"):
            shutil.rmtree(outdated)
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True)
        run(["duckdb", "-no-init", "-bail"], given=sql.replace("'FOLDER/", f"'{partial}/"))
        for file, text in (files or {}).items():
            (partial / file).write_text(text)
        if then:
            then(partial)
        partial.rename(folder)
        time.sleep(SETTLING_SECONDS)
    return folder


def star_sql(rows: int) -> str:
    return f"SET VARIABLE orders = {rows}; SET VARIABLE today = DATE '{TODAY}';{(FOLDER / 'sql/star.sql').read_text()}"


def as_parquet(tables: list[str]) -> str:
    return "".join(f"COPY {table} TO 'FOLDER/{table}.parquet';" for table in tables)


def model() -> dict[str, str]:
    return {"crossfoot.yaml": (FOLDER / "model.yaml").read_text()}


def orders(shape: Shape, rows: int) -> Path:
    copies = as_parquet(STAR) if shape == "star" else "COPY flat TO 'FOLDER/orders.parquet';"
    return made(f"{shape}-{rows}", star_sql(rows) + copies, model())


def csv(rows: int) -> Path:
    return made(f"csv-{rows}", star_sql(rows) + "COPY flat TO 'FOLDER/orders.csv';") / "orders.csv"


def wide(tables: int = 200) -> Path:
    """The star among a company's other tables, which point at each other and share many words: 25 columns a table."""
    areas = (
        "billing freight payroll warranty campaign supplier fleet facility treasury helpdesk training audit lease tax"
    )
    things = "claim contract ticket batch request approval shipment budget invoice asset visit review transfer incident"
    names = [f"{area}_{thing}" for thing, area in itertools.product(things.split(), areas.split())][
        : tables - len(STAR)
    ]
    qualifiers = "planned actual gross net opening closing approved disputed"
    kinds = {
        "amount": "(hash(n, {salt}) % 100000 / 100)::DECIMAL(9, 2)",
        "date": "DATE '2024-01-01' + (hash(n, {salt}) % 800)::INTEGER",
        "stage": "coined((hash(n, {salt}) % 6 + {salt})::INTEGER) || 'ing'",
        "hours": "(hash(n, {salt}) % 40)::INTEGER",
        "score": "hash(n, {salt}) % 50 / 10",
    }
    fields = list(itertools.product(qualifiers.split(), kinds))
    star_columns = 23
    others = tables * 25 - star_columns
    sql = star_sql(20_000) + as_parquet(STAR)
    for index, name in enumerate(names):
        columns = [f"n AS {name}_id"] + ([f"1 + n * 7 % 50 AS {names[(index - 1) // 2]}_id"] if index else [])
        width = len(range(index, others, len(names)))
        for salt in range(index, index + width - len(columns)):
            qualifier, kind = fields[salt % len(fields)]
            columns.append(f"{kinds[kind].format(salt=salt)} AS {qualifier}_{kind}")
        sql += f"\nCOPY (SELECT {', '.join(columns)} FROM range(1, 101) AS numbers(n)) TO 'FOLDER/{name}s.parquet';"
    return made(f"wide-{tables}", sql, model())
