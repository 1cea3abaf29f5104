"""Crossfoot against hand-written SQL, question by question."""

from collections.abc import Sequence
from statistics import median

from bench.contenders import Crossfoot, Shell
from bench.questions import Question
from bench.report import Pair
from bench.rows import check_agreement


def race(crossfoot: Crossfoot, shell: Shell, questions: Sequence[Question], lap: int = 0) -> list[Pair]:
    """The two take turns to go first, and their rows are compared while Crossfoot is frozen."""
    pairs = []
    for turn, question in enumerate(questions, lap):
        if turn % 2:
            ours, found = crossfoot.answer(question.english)
        with crossfoot.frozen():
            theirs, expected = shell.answer(question.sql)
        if not turn % 2:
            ours, found = crossfoot.answer(question.english)
        with crossfoot.frozen():
            check_agreement(f'Crossfoot on "{question.english}"', found, expected)
        pairs.append(Pair(question.english, ours, theirs))
    return pairs


def median_race(crossfoot: Crossfoot, shell: Shell, questions: Sequence[Question], rounds: int) -> list[Pair]:
    laps = [race(crossfoot, shell, questions, lap) for lap in range(rounds)]
    return [
        Pair(same[0].question, median(pair.ours for pair in same), median(pair.theirs for pair in same))
        for same in zip(*laps, strict=True)
    ]
