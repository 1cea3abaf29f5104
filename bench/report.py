"""Verdicts, and how figures are printed."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    what: str
    ratio: float
    bound: Literal["at most", "at least"]
    target: float

    def __str__(self) -> str:
        met = self.ratio <= self.target if self.bound == "at most" else self.ratio >= self.target
        return f"{'met' if met else 'missed':<6} {self.ratio:8.3f}x  ({self.bound} {self.target:.3g}x)  {self.what}"


@dataclass(frozen=True)
class Pair:
    """One question's seconds on each side."""

    question: str
    ours: float
    theirs: float


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.999 else f"{seconds * 1000:.3g} ms"


def count(rows: int) -> str:
    return f"{rows / 1e6:g}M" if rows >= 1_000_000 else f"{rows / 1000:g}k"


def totals(pairs: Sequence[Pair]) -> tuple[float, float]:
    return sum(pair.ours for pair in pairs), sum(pair.theirs for pair in pairs)


def print_pairs(title: str, pairs: Sequence[Pair], target: float, worst: int) -> None:
    """The worst are those that take the most time over `target` times the other side's."""
    ours, theirs = totals(pairs)
    middle = median(pair.ours / pair.theirs for pair in pairs)
    print(f"{title}: {duration(ours)} against {duration(theirs)}; the median question takes {middle:.2f}x the time")
    for pair in sorted(pairs, key=lambda pair: target * pair.theirs - pair.ours)[:worst]:
        figures = f"{pair.ours / pair.theirs:6.2f}x {duration(pair.ours):>9} against {duration(pair.theirs):>9}"
        print(f"  {figures}  {pair.question}")
