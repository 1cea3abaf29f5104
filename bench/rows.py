"""Whether two contenders gave the same rows."""

import math
import re
from typing import Any

Rows = list[list[Any]]


class BenchError(Exception):
    """A wrong answer, a missing one or a failed process: no figure may rest on it."""


def rows_of(answer: dict[str, Any], question: str) -> Rows:
    if answer.get("status") != "answered" or "result" not in answer:
        raise BenchError(f'"{question}" was not answered: {answer.get("text", answer)}')
    rows: Rows = answer["result"]["rows"]
    return rows


def plain(cell: Any) -> str | float:
    """The shell writes decimals as strings, and the first day of a month as its midnight."""
    try:
        return float(cell)
    except (TypeError, ValueError):
        return re.sub(r"[ T]00:00:00(\+00)?$", "", str(cell))


def in_order(rows: Rows) -> Rows:
    """By labels first, since figures may differ in their last digits."""
    cells = [[plain(cell) for cell in row] for row in rows]
    return sorted(cells, key=lambda row: sorted(row, key=lambda cell: not isinstance(cell, str)))


def alike(ours: str | float, theirs: str | float) -> bool:
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-11, abs_tol=1e-11)
    return ours == theirs


def check_agreement(what: str, found: Rows, expected: Rows) -> None:
    if not expected or len(found) != len(expected):
        raise BenchError(f"{what}: {len(found)} rows, where {len(expected)} were expected")
    for ours, theirs in zip(in_order(found), in_order(expected), strict=True):
        if len(ours) != len(theirs) or not all(map(alike, ours, theirs)):
            raise BenchError(f"{what}: {ours}, where {theirs} was expected")
