"""A library of saved reports: filling it, and then using it."""

from bench import data
from bench.features import Timings
from bench.processes import run, scratch, timed
from bench.rows import BenchError
from bench.server import serve
from bench.settings import PROGRAM


def library(count: int) -> Timings:
    source = data.orders("star", 1000)
    timings: Timings = {("save them all", "API"): 0}
    with scratch() as home, serve(source, home) as client:
        for index in range(count):
            answer = client.call("/api/ask", {"question": f"revenue by region where quantity is under {index + 2}"})
            report = {"handle": answer["handle"], "title": f"Board pack {index}"}
            timings["save them all", "API"] += timed(client.call, "/api/save_report", report)[0]
        for feature, tool, arguments, words in [
            ("list", "list_reports", {}, []),
            ("search", "list_reports", {"words": "region"}, ["region"]),
            ("show", "show_report", {"id": count}, [str(count)]),
            ("rerun", "rerun_report", {"id": count}, [str(count)]),
        ]:
            timings[feature, "API"], reply = timed(client.call, f"/api/{tool}", arguments)
            if tool == "list_reports" and not reply["reports"]:
                raise BenchError(f"{feature} found none of {count} reports")
            timings[feature, "reports"], _ = timed(run, [PROGRAM, "reports", feature, "--data", source, *words], home)
    return timings
