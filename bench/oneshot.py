"""One question of one CSV file, put to a new process of each side."""

import json
from pathlib import Path

from bench.contenders import SHELL, shell_rows
from bench.processes import Command, crossfoot
from bench.questions import Question
from bench.rows import check_agreement, rows_of

BY_REGION = Question("revenue by region", "SELECT region, sum(revenue) FROM '{file}' GROUP BY 1 ORDER BY 2 DESC")
BY_CATEGORY = Question(
    "revenue by category last year",
    "SELECT category, sum(revenue) FROM '{file}' WHERE year(order_date) = 2025 GROUP BY 1 ORDER BY 2 DESC",
)
TOP_PRODUCTS = Question(
    "top 10 products by revenue", "SELECT product, sum(revenue) FROM '{file}' GROUP BY 1 ORDER BY 2 DESC LIMIT 10"
)
BY_MONTH = Question("monthly cost", "SELECT date_trunc('month', order_date), sum(cost) FROM '{file}' GROUP BY 1")


def ours(question: Question, file: Path, *flags: str) -> Command:
    return crossfoot("ask", file, "--json", *flags, question.english)


def theirs(question: Question, file: Path) -> Command:
    return [*SHELL, "-c", question.sql.format(file=file)]


def check(question: Question, our_output: str, their_output: str) -> None:
    found = rows_of(json.loads(our_output), question.english)
    check_agreement(f'Crossfoot on "{question.english}"', found, shell_rows(their_output))
