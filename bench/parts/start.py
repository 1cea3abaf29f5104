"""From the start of the process to its answer, against the DuckDB shell on the same CSV file."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import data, oneshot, processes
from bench.processes import scratch, timed
from bench.questions import Question
from bench.report import Pair, Verdict, duration, print_pairs, totals
from bench.settings import Settings

TINY_ROWS = 1000
ROUNDS = 30


def start_both(question: Question, file: Path, home: Path) -> Pair:
    theirs, expected = timed(processes.run, oneshot.theirs(question, file))
    ours, found = timed(processes.run, oneshot.ours(question, file), home)
    oneshot.check(question, found, expected)
    return Pair(question.english, ours, theirs)


def small() -> Iterator[Verdict]:
    file = data.csv(TINY_ROWS)
    first, again = [], []
    with scratch() as home:
        copies = [home / f"copy-{turn}" / file.name for turn in range(ROUNDS)]
        for copy in copies:
            copy.parent.mkdir()
            copy.write_bytes(file.read_bytes())
        # So that any cost of keeping a copy is paid.
        time.sleep(data.SETTLING_SECONDS)
        for copy in copies:
            first.append(start_both(oneshot.BY_REGION, copy, home))
            again.append(start_both(oneshot.BY_REGION, file, home))
    for what, pairs in [("a new small CSV", first), ("a small CSV seen before", again)]:
        ours, theirs = median(pair.ours for pair in pairs), median(pair.theirs for pair in pairs)
        print(f"{what}, {TINY_ROWS:,} rows: {duration(ours)} against {duration(theirs)}")
        yield Verdict(f"start to answer against the shell's time, {what}", ours / theirs, "at most", 1.5)


def large(settings: Settings) -> Iterator[Verdict]:
    file = data.csv(settings.scaled(data.GIGABYTE_ROWS))
    what = f"{file.stat().st_size / 1e9:.2f} GB CSV"
    with scratch() as home:
        first = start_both(oneshot.BY_REGION, file, home)
        # Each question is new, so that no stored result can answer it.
        later = [start_both(one, file, home) for one in (oneshot.BY_CATEGORY, oneshot.TOP_PRODUCTS, oneshot.BY_MONTH)]
    loading, _ = timed(processes.run, ["duckdb", "-no-init", "-c", f"CREATE TABLE orders AS FROM '{file}'"])
    print(
        f"{what}, first start: {duration(first.ours)}, which is {first.ours / first.theirs:.2f}x the shell's query "
        f"and {first.ours / loading:.2f}x its CREATE TABLE"
    )
    print_pairs(f"{what}, later starts", later, 0.1, settings.worst)
    ours, theirs = totals(later)
    yield Verdict(f"later starts against the shell's speed, {what}", theirs / ours, "at least", 10)


def run(settings: Settings) -> Iterator[Verdict]:
    yield from small()
    yield from large(settings)
