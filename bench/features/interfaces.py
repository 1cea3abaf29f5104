"""Every way in to a source that is already loaded, with no cache."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.contenders import NO_CACHE
from bench.processes import Piped, crossfoot, scratch
from bench.server import Client, serve

Answer = dict[str, Any]


def tool_call(question: str) -> dict[str, Any]:
    parameters = {"name": "ask", "arguments": {"question": question}}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters}


def page_turn(client: Client, line: str, after: str | None = None) -> Answer:
    """As the page asks: a stream whose last event is the answer, with its layout."""
    arguments = {"line": line, "detail": "view"} | ({"after": after} if after else {})
    events = client.send("/api/chat", json.dumps(arguments).encode(), {"Accept": "text/event-stream"})
    answer: Answer = json.loads(events.rpartition("\ndata: ")[2])
    return answer


@dataclass(frozen=True)
class Interfaces:
    home: Path
    client: Client
    ways: dict[str, Callable[[str], Answer]]


@contextmanager
def interfaces(source: Path) -> Iterator[Interfaces]:
    with (
        scratch() as home,
        serve(source, home, NO_CACHE) as client,
        Piped(crossfoot("ask", source, "--batch", "--json", NO_CACHE), home) as batch,
        Piped(crossfoot("chat", source, "--json", NO_CACHE), home) as chat,
        Piped(crossfoot("mcp", source, NO_CACHE), home) as mcp,
    ):
        ways: dict[str, Callable[[str], Answer]] = {
            "batch": lambda line: json.loads(batch.exchange(line)),
            "chat": lambda line: json.loads(chat.exchange(line)),
            "API": lambda line: client.call("/api/ask", {"question": line}),
            "page": lambda line: page_turn(client, line),
            "MCP stdio": lambda line: json.loads(mcp.exchange(json.dumps(tool_call(line))))["result"][
                "structuredContent"
            ],
            "MCP HTTP": lambda line: client.call("/mcp", tool_call(line))["result"]["structuredContent"],
        }
        for way in ways.values():
            way("total revenue")
        yield Interfaces(home, client, ways)
