"""Peak resident memory against the DuckDB shell's, on the same query of the same CSV file."""

from collections.abc import Iterator

from bench import data, oneshot
from bench.processes import run_watched, scratch, timed
from bench.report import Verdict, duration
from bench.rows import BenchError
from bench.settings import Settings

LIMIT_MB = 600


def run(settings: Settings) -> Iterator[Verdict]:
    file = data.csv(settings.scaled(data.GIGABYTE_ROWS))
    size = file.stat().st_size
    name = f"{size / 1e9:.2f} GB CSV"
    loaded, _ = run_watched(["duckdb", "-no-init", "-c", f"CREATE TABLE orders AS FROM '{file}'"])
    with scratch() as home:
        for start, question in [("first", oneshot.BY_REGION), ("second", oneshot.TOP_PRODUCTS)]:
            theirs, expected = run_watched(oneshot.theirs(question, file))
            ours, found = run_watched(oneshot.ours(question, file), home)
            oneshot.check(question, found, expected)
            print(
                f"{name}, {start} start: {ours / 1e6:.0f} MB against {theirs / 1e6:.0f} MB, "
                f"and {ours / loaded:.2f}x the {loaded / 1e6:.0f} MB of the shell's CREATE TABLE"
            )
            yield Verdict(f"peak memory against the shell's, {start} start, {name}", ours / theirs, "at most", 1.25)
    with scratch() as home:
        limited = oneshot.ours(oneshot.TOP_PRODUCTS, file, "--memory-limit", f"{LIMIT_MB}MB")
        try:
            seconds, (peak, found) = timed(lambda: run_watched(limited, home))
        except BenchError as error:
            raise BenchError(f"A {name} does not work under a limit of {LIMIT_MB} MB: {error}") from error
        oneshot.check(oneshot.TOP_PRODUCTS, found, expected)
    print(f"{name} under a limit of {LIMIT_MB} MB: answered in {duration(seconds)}, at a peak of {peak / 1e6:.0f} MB")
    if not settings.quick:
        yield Verdict("a file that was answered, against the memory limit", size / (LIMIT_MB * 1e6), "at least", 1)
