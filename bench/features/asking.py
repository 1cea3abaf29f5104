"""Questions, analyses, conversations and exports."""

import itertools
import json

from bench import data
from bench.contenders import NO_CACHE
from bench.features import Timings
from bench.features.interfaces import interfaces, page_turn
from bench.processes import crossfoot, run, timed
from bench.rows import BenchError, check_agreement, rows_of
from bench.settings import SMALL_ROWS

# Each question, and how many times it is asked: a quick one is too noisy to be timed once.
QUESTIONS = {
    "a question": ("revenue by region", 9),
    "describe": ("describe the data", 9),
    "a test": ("does revenue differ by channel", 1),
    "drivers": ("why did revenue fall last quarter", 1),
    # In a conversation, "how did we do last quarter" would be a follow-up.
    "a briefing": ("write a Q1 2026 summary with actions", 1),
    "a forecast": ("what will revenue be next quarter", 1),
}
FOLLOW_UPS = ["only web", "by channel instead", "and 2025?", "what about cost?", "revenue by region"]


def analyses(rows: int) -> Timings:
    timings: Timings = {}
    with interfaces(data.orders("star", rows)) as opened:
        for feature, (question, rounds) in QUESTIONS.items():
            expected = None
            for _, (name, way) in itertools.product(range(rounds), opened.ways.items()):
                seconds, answer = timed(way, question)
                timings[feature, name] = min(seconds, timings.get((feature, name), seconds))
                if answer["status"] != "answered":
                    raise BenchError(f'"{question}" was not answered through {name}: {answer["text"]}')
                if expected := expected or answer.get("result", {}).get("rows"):
                    check_agreement(f'{name} on "{question}"', rows_of(answer, question), expected)
        handle = opened.ways["API"]("revenue by region")["handle"]
        timings["verify", "API"], _ = timed(opened.client.call, "/api/verify", {"handle": handle})
    return timings


def conversation(turns: int) -> Timings:
    timings: Timings = {("a conversation", "chat"): 0, ("a conversation", "page"): 0}
    with interfaces(data.orders("star", 1000)) as opened:
        opened.ways["chat"](FOLLOW_UPS[-1])
        shown = page_turn(opened.client, FOLLOW_UPS[-1])
        for line in itertools.islice(itertools.cycle(FOLLOW_UPS), turns):
            typing, typed = timed(opened.ways["chat"], line)
            showing, shown = timed(page_turn, opened.client, line, shown["handle"])
            check_agreement(f'The page on "{line}"', rows_of(shown, line), rows_of(typed, line))
            timings["a conversation", "chat"] += typing
            timings["a conversation", "page"] += showing
    return timings


def long_answer(rows: int) -> Timings:
    source = data.orders("star", SMALL_ROWS)
    question = f"list the orders where order id is at most {rows}"
    timings: Timings = {}
    with interfaces(source) as opened:
        for name in ("batch", "chat", "API", "page"):
            timings["a long answer", name], answer = timed(opened.ways[name], question)
            if len(rows_of(answer, question)) != rows:
                raise BenchError(f'{name} on "{question}": {len(rows_of(answer, question))} rows')
        for kind in ("csv", "json", "parquet", "md", "html"):
            arguments = json.dumps({"handle": answer["handle"], "format": kind}).encode()
            timings[f"export as {kind}", "API"], _ = timed(opened.client.send, "/api/export", arguments)
            command = crossfoot("ask", source, NO_CACHE, "--output", opened.home / f"answer.{kind}", question)
            timings[f"export as {kind}", "ask"], _ = timed(run, command, opened.home)
    return timings
