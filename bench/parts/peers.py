"""First answers of every contender to the questions that all can express. The peers' SQL runs in the same shell."""

from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from bench import data
from bench.contenders import NO_CACHE, PEERS, Crossfoot, Peer, Shell
from bench.processes import scratch
from bench.questions import everyday
from bench.report import Verdict, count, duration
from bench.rows import check_agreement
from bench.settings import LARGE_ROWS, SMALL_ROWS, Settings, Shape


def measure(shape: Shape, rows: int, rounds: int) -> dict[str, float]:
    """Each contender's seconds for all the questions, in the median round."""
    source = data.orders(shape, rows)
    questions = [(question, question.structured) for question in everyday(shape) if question.structured]
    with ExitStack() as stack:
        shell = stack.enter_context(Shell())
        shell.load(source)
        crossfoot = stack.enter_context(Crossfoot(source, stack.enter_context(scratch()), NO_CACHE))
        crossfoot.load()
        peers = {name: stack.enter_context(Peer(name, shell.schema())) for name in PEERS}
        for name, peer in peers.items():
            for _, structured in questions * (1 if name == "MetricFlow" else 20):
                peer.compile(structured)
        times = {name: [0.0] * rounds for name in ["SQL", "Crossfoot", *peers]}
        for lap in range(rounds):
            for question, structured in questions:
                answers = {"SQL": shell.answer(question.sql), "Crossfoot": crossfoot.answer(question.english)}
                for name, peer in peers.items():
                    compiling, sql = peer.compile(structured)
                    running, found = shell.answer(sql)
                    answers[name] = compiling + running, found
                for name, (seconds, found) in answers.items():
                    check_agreement(f'{name} on "{question.english}"', found, answers["SQL"][1])
                    times[name][lap] += seconds
    return {name: median(laps) for name, laps in times.items()}


def run(settings: Settings) -> Iterator[Verdict]:
    for rows, rounds in [(SMALL_ROWS, 5)] + ([] if settings.quick else [(LARGE_ROWS, 1)]):
        for shape in settings.shapes:
            times = measure(shape, rows, rounds)
            sql = times.pop("SQL")
            ratios = ", ".join(f"{name} {seconds / sql:.2f}x" for name, seconds in times.items())
            print(f"{shape}, {count(rows)} rows, against the SQL's {duration(sql)}: {ratios}")
    yield from ()
