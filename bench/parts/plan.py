"""English to SQL, against the peers' time from a structured query."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

from bench import data
from bench.contenders import NO_CACHE, PEERS, Crossfoot, Peer, Shell
from bench.processes import scratch
from bench.questions import Question, everyday
from bench.report import Pair, Verdict, duration, print_pairs
from bench.rows import BenchError
from bench.settings import SMALL_ROWS, Settings, Shape

# Node needs some hundreds of queries to reach its full speed.
ON_NODE = ("Malloy", "Cube")
WARM_ROUNDS = 50
ROUNDS = 20
# MetricFlow is far from being the fastest peer, so fewer rounds will do.
METRICFLOW_EVERY = 4
WIDE = "Crossfoot on 200 tables"


def plan(crossfoot: Crossfoot, question: Question, bound: int) -> float:
    english = f"{question.english} where quantity is under {bound}"
    answer = json.loads(crossfoot.exchange(english))
    if answer["status"] != "planned":
        raise BenchError(f'"{english}" was not planned: {answer["text"]}')
    return float(answer["timing"]["total_us"]) / 1e6


def compile_with(peer: Peer, question: Question, bound: int) -> float:
    return peer.compile({**(question.structured or {}), "quantity_under": bound})[0]


def measure(shape: Shape) -> dict[str, dict[str, float]]:
    """Each contender's median seconds for each question. Every round has a new bound, so that no cache can answer."""
    source = data.orders(shape, SMALL_ROWS)
    sources = {"Crossfoot": source} | ({WIDE: data.wide()} if shape == "star" else {})
    questions = [question for question in everyday(shape) if question.structured]
    with Shell() as shell:
        shell.load(source)
        schema = shell.schema()
    with ExitStack() as stack:
        home = stack.enter_context(scratch())
        ways: dict[str, Callable[[Question, int], float]] = {}
        for name, folder in sources.items():
            ways[name] = partial(plan, stack.enter_context(Crossfoot(folder, home, NO_CACHE, command="plan")))
        for name in PEERS:
            ways[name] = partial(compile_with, stack.enter_context(Peer(name, schema)))
        times: dict[str, dict[str, list[float]]] = {name: {} for name in ways}
        for turn in range(-WARM_ROUNDS, ROUNDS):
            for name, way in ways.items():
                if (turn < -1 and name not in ON_NODE) or (name == "MetricFlow" and turn % METRICFLOW_EVERY):
                    continue
                for question in questions:
                    seconds = way(question, 1000 + turn)
                    if turn >= 0:
                        times[name].setdefault(question.english, []).append(seconds)
    return {name: {english: median(taken) for english, taken in each.items()} for name, each in times.items()}


def run(settings: Settings) -> Iterator[Verdict]:
    for shape in settings.shapes:
        times = measure(shape)
        medians = {name: median(each.values()) for name, each in times.items()}
        fastest = min(PEERS, key=medians.__getitem__)
        print(f"{shape}, medians: " + ", ".join(f"{name} {duration(seconds)}" for name, seconds in medians.items()))
        for name, what, target in [("Crossfoot", shape, 1 / 3), (WIDE, "200 tables", 2 / 3)]:
            if name in times:
                pairs = [Pair(english, ours, times[fastest][english]) for english, ours in times[name].items()]
                print_pairs(f"{what}, against {fastest}", pairs, target, settings.worst)
                ratio = medians[name] / medians[fastest]
                yield Verdict(f"English to SQL against {fastest}'s time, {what}", ratio, "at most", target)
