"""Running and timing other programs."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from bench.rows import BenchError
from bench.settings import PROGRAM, TODAY

Command = Sequence[str | Path]
Result = TypeVar("Result")


def timed(work: Callable[..., Result], *arguments: object) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder. As Crossfoot's home, it is an empty cache."""
    with tempfile.TemporaryDirectory(prefix="crossfoot-bench-") as folder:
        yield Path(folder)


def crossfoot(command: str, source: Path | None, *more: str | Path) -> Command:
    where: Command = ["--data", source] if source else []
    return [PROGRAM, command, "--today", TODAY, *where, *more]


def environment(home: Path | None) -> dict[str, str] | None:
    return {**os.environ, "CROSSFOOT_HOME": str(home)} if home else None


def run(command: Command, home: Path | None = None, given: str = "") -> str:
    done = subprocess.run(command, env=environment(home), input=given, capture_output=True, text=True, check=False)
    if done.returncode:
        shown = " ".join(map(str, command))
        raise BenchError(f"{shown[:300]} ended with {done.returncode}: {(done.stderr or done.stdout)[:1000]}")
    return done.stdout


def run_watched(command: Command, home: Path | None = None) -> tuple[int, str]:
    """The peak resident bytes, and the output. A child of this process would count this one's memory as its own."""
    with scratch() as folder:
        output = run(["time", "--format", "%M", "--output", folder / "peak", *command], home)
        return int((folder / "peak").read_text()) * 1024, output


class Piped:
    """A process that is kept open and spoken to in lines."""

    def __init__(self, command: Command, home: Path | None = None) -> None:
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed on exit)
        self.process = subprocess.Popen(
            command, env=environment(home), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors, text=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGCONT)
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()
            self.errors.close()

    def write(self, line: str) -> None:
        assert self.process.stdin
        # Reading the reply then says why the process has gone.
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), f"{line}\n".encode())

    def read(self) -> str:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return str(line)
        self.errors.seek(0)
        raise BenchError(f"{self.process.args!r:.200} ended early: {self.errors.read()[-2000:]}")

    def exchange(self, line: str) -> str:
        self.write(line)
        return self.read()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """So that work in the background gets no free time during a rival's turn, and takes none from it."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)
