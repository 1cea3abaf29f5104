"""The server under many clients, with streams waiting on a model, and its memory over many questions."""

from collections.abc import Iterator

from bench import processes
from bench.report import Verdict
from bench.settings import FOLDER, Settings


def run(_: Settings) -> Iterator[Verdict]:
    # The script is among the server's tests, whose client and mock model it uses.
    print(processes.run(["node", FOLDER.parent / "tests/server/bench.ts"]), end="")
    yield from ()
