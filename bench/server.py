"""Crossfoot's server on loopback, and a client of it."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from bench.processes import crossfoot, environment
from bench.rows import BenchError

CONFIG = "server: {hosts: [localhost], limits: {requests_per_minute: 1000000000}}"


class Client:
    def __init__(self, port: int) -> None:
        self.address = f"http://127.0.0.1:{port}"
        self.connection = HTTPConnection("127.0.0.1", port)
        self.cookie = ""

    def close(self) -> None:
        self.connection.close()

    def send(self, path: str, body: bytes, headers: dict[str, str] | None = None) -> str:
        self.connection.request("POST", path, body, {"Cookie": self.cookie, **(headers or {})})
        response = self.connection.getresponse()
        text = response.read().decode(errors="replace")
        if response.status != 200:
            raise BenchError(f"{path} gave {response.status}: {text[:500]}")
        self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
        return text

    def call(self, path: str, arguments: dict[str, Any]) -> Any:
        return json.loads(self.send(path, json.dumps(arguments).encode(), {"Content-Type": "application/json"}))


@contextmanager
def serve(source: Path | None, home: Path, *flags: str) -> Iterator[Client]:
    """With its rate limit lifted. Its log goes to a file, as in production, so that writing it is paid for."""
    (home / "config.yaml").write_text(CONFIG)
    command = crossfoot("serve", source, "--port", "0", *flags)
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            assert server.stdout
            address = next(filter(None, (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stdout)), None)
            if not address:
                raise BenchError(f"The server did not start: {(home / 'log').read_text()}")
            with closing(Client(int(address[1]))) as client:
                yield client
        finally:
            server.terminate()
