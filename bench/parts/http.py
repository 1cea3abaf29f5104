"""Repeated questions over HTTP against the health endpoint, in requests a second under wrk."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import data, processes
from bench.contenders import Shell
from bench.questions import Question, everyday
from bench.report import Verdict
from bench.rows import BenchError, check_agreement, rows_of
from bench.server import Client, serve
from bench.settings import SMALL_ROWS, Settings

ROUNDS = 3
WRK = ["wrk", "--threads", "1", "--connections", "16", "--duration", "2s", "--timeout", "2s"]

# With no `response` function wrk does not hand replies to Lua, which would make it the limit.
SCRIPT = """
local requests, sent = {}, 0
function init()
  for index, body in ipairs({%s}) do requests[index] = wrk.format("POST", "/api/ask", nil, body) end
end
function request()
  sent = sent + 1
  return requests[1 + sent %% #requests]
end
"""


def rate(*arguments: str | Path) -> float:
    output = processes.run([*WRK, *arguments])
    found = re.search(r"Requests/sec: +([\d.]+)", output)
    if not found or "Non-2xx" in output or "Socket errors" in output:
        raise BenchError(f"Some requests failed:\n{output}")
    return float(found[1])


def check_answers(client: Client, shell: Shell, questions: list[Question]) -> None:
    for question in questions:
        found = rows_of(client.call("/api/ask", {"question": question.english}), question.english)
        check_agreement(f'The API on "{question.english}"', found, shell.answer(question.sql)[1])


def run(_: Settings) -> Iterator[Verdict]:
    source = data.orders("star", SMALL_ROWS)
    questions = [question for question in everyday("star") if question.structured]
    with processes.scratch() as home, Shell() as shell, serve(source, home) as client:
        shell.load(source)
        script = home / "questions.lua"
        script.write_text(SCRIPT % ", ".join(f"[[{json.dumps({'question': one.english})}]]" for one in questions))
        check_answers(client, shell, questions)
        laps = [(rate(f"{client.address}/api/health"), rate("--script", script, client.address)) for _ in range(ROUNDS)]
        # wrk sees only the status, which is 200 for a withheld answer too.
        check_answers(client, shell, questions)
    health, asked = map(median, zip(*laps, strict=True))
    print(f"{len(questions)} questions in turn, as full receipts: {asked:,.0f} a second; health: {health:,.0f}")
    yield Verdict("repeated questions against the health endpoint's rate", asked / health, "at least", 0.25)
