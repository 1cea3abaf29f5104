"""The long-lived contenders. Each is timed from a line going down its pipe to its JSON having come back."""

import json
import sys
from pathlib import Path
from typing import Any

from bench.processes import Command, Piped, crossfoot, timed
from bench.rows import Rows, rows_of
from bench.settings import FOLDER

PEERS: dict[str, Command] = {
    "Malloy": ["node", FOLDER / "peers/malloy.ts"],
    "Cube": ["node", FOLDER / "peers/cube.ts"],
    "MetricFlow": [sys.executable, FOLDER / "peers/metricflow_worker.py"],
}
SHELL = ["duckdb", "-no-init", "-bail", "-json"]
NO_CACHE = "--no-cache"


def shell_rows(output: str) -> Rows:
    # Not as dictionaries, which would lose a column whose name repeats.
    rows: Rows = json.loads(output or "[]", object_pairs_hook=lambda pairs: [value for _, value in pairs])
    return rows


class Crossfoot(Piped):
    def __init__(self, source: Path | None, home: Path, *flags: str, command: str = "ask") -> None:
        super().__init__(crossfoot(command, source, "--batch", "--json", *flags), home)

    def load(self) -> float:
        """The seconds until the source has been read, found by a question that runs no query."""
        return timed(self.exchange, "what does revenue mean?")[0]

    def answer(self, question: str) -> tuple[float, Rows]:
        seconds, line = timed(self.exchange, question)
        return seconds, rows_of(json.loads(line), question)


class Shell(Piped):
    """The DuckDB shell at its default settings. It links the very library that Crossfoot does."""

    def __init__(self) -> None:
        super().__init__(SHELL)

    def load(self, source: Path) -> float:
        tables = [f"CREATE TABLE {file.stem} AS FROM '{file}'" for file in sorted(source.glob("*.parquet"))]
        return self.answer(";".join(tables))[0]

    def answer(self, sql: str) -> tuple[float, Rows]:
        seconds, output = timed(self.output, sql)
        return seconds, shell_rows(output)

    def output(self, sql: str) -> str:
        self.write(f"{sql};\n.print .")
        return "".join(iter(self.read, ".\n"))

    def schema(self) -> dict[str, dict[str, str]]:
        tables: dict[str, dict[str, str]] = {}
        for table, column, kind in self.answer("SELECT table_name, column_name, data_type FROM duckdb_columns")[1]:
            tables.setdefault(table, {})[column] = kind
        return tables


class Peer(Piped):
    """A semantic layer's compiler. It times itself, so the pipe is not held against it."""

    def __init__(self, name: str, schema: dict[str, dict[str, str]]) -> None:
        super().__init__([*PEERS[name], json.dumps(schema)])

    def compile(self, structured: dict[str, Any]) -> tuple[float, str]:
        reply = json.loads(self.exchange(json.dumps(structured)))
        return reply["seconds"], reply["sql"]
