"""A Seamline of a benchmark's own, with its users' memories."""

import json
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from peers import run_seamline, scratch_folder, seamline_in

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Json = dict[str, Any]


def call(url: str, headers: dict[str, str], body: object = None) -> Json:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, headers | {"Content-Type": "application/json"})
    with DIRECT.open(request) as reply:
        return dict(json.load(reply))


@dataclass(frozen=True)
class Server:
    url: str
    agent: dict[str, str]
    admin: dict[str, str]

    def api(self, path: str, body: object = None) -> Json:
        return call(f"{self.url}/api/v1{path}", self.admin, body)

    def store(self, user: str, value: str) -> str | None:
        """Returns its id, unless the gate blocks it."""
        memory = self.api("/memories", {"user": user, "value": value, "keep_both": True})["memory"]
        return memory["memory_id"] if memory else None

    def chat(self, user: str, said: str) -> str:
        body = {"model": "any", "messages": [{"role": "user", "content": said}]}
        headers = self.agent | {"X-Seamline-User": user}
        answer = call(f"{self.url}/v1/chat/completions", headers, body)
        return str(answer["choices"][0]["message"]["content"])


@contextmanager
def server(upstream: str, settings: str = "") -> Iterator[Server]:
    with scratch_folder() as folder, seamline_in(folder, upstream, settings=settings) as proxy:
        admin = run_seamline(folder, "token", "create", "--role", "admin")
        url = proxy.base_url.removesuffix("/v1")
        yield Server(url, proxy.headers, {"Authorization": f"Bearer {admin}"})
