"""Each kind of analysis on the demo, from the words to the published answer. No cache."""

import json
from collections.abc import Iterator
from statistics import median

from bench.contenders import NO_CACHE, Crossfoot
from bench.processes import scratch
from bench.report import Verdict, duration
from bench.rows import rows_of
from bench.settings import Settings

ROUNDS = 3
QUESTIONS = [
    "why did margin fall last quarter",
    "why did revenue fall last quarter",
    "why does Texas spend less than California",
    "why did revenue rise last year",
    "why are deliveries late",
    "does AOV differ by channel",
    "correlation between age and revenue",
    "profile of sale price",
    "were there any unusual days in revenue",
    "what will revenue be next quarter",
    "how did we do last quarter",
]


def run(_: Settings) -> Iterator[Verdict]:
    with scratch() as home, Crossfoot(None, home, NO_CACHE) as crossfoot:
        laps = [[json.loads(crossfoot.exchange(question)) for question in QUESTIONS] for _lap in range(ROUNDS)]
    for question, *answers in zip(QUESTIONS, *laps, strict=True):
        for answer in answers:
            rows_of(answer, question)
        seconds = median(answer["timing"]["total_us"] for answer in answers) / 1e6
        print(f"{duration(seconds):>9} {len(answers[0]['queries']):4} statements  {question}")
    yield from ()
