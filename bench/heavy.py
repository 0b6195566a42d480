"""How long other users' chats take while one user has the server do heavy work."""

import http.client
import json
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

from peers import Proxy, call_api
from traffic import median_and_99th_percentile

QUIET_SECONDS = 5
ANSWER = json.dumps({"role": "assistant", "content": "Certainly."})


def prose(chance: random.Random, words: list[str], count: int) -> str:
    return " ".join(chance.choices(words, k=count))


def connect(gateway: Proxy) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection(urlsplit(gateway.base_url).netloc))


def chat(gateway: Proxy, connection: http.client.HTTPConnection, user: str, body: bytes) -> None:
    headers = gateway.headers | {
        "X-Seamline-User": user,
        "X-Seamline-Conversation": str(time.time_ns()),
    }
    connection.request("POST", "/v1/chat/completions", body, headers)
    response = connection.getresponse()
    if (answer := response.read()) and response.status != http.client.OK:
        raise SystemExit(f"a chat failed: {answer!r}")


def body_of(text: str) -> bytes:
    messages = [{"role": "user", "content": text}]
    return json.dumps({"model": "scripted", "messages": messages, "stop": [ANSWER]}).encode()


def delays_during(gateway: Proxy, work: Callable[[], object]) -> list[float]:
    """In milliseconds, of one chat after another."""
    delays: list[float] = []
    with ThreadPoolExecutor() as pool, connect(gateway) as connection:
        running = pool.submit(work)
        while not running.done() or len(delays) < 2:
            start = time.perf_counter()
            chat(gateway, connection, "user-0", body_of("Hello."))
            delays.append(1000 * (time.perf_counter() - start))
        running.result()
    return delays


def measure(gateway: Proxy) -> dict[str, tuple[float, float]]:
    """For a quiet server and for each kind of work: the 99th percentile, and the longest delay."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(20_000)]
    memories = [{"value": prose(chance, words, 200)} for _ in range(10_000)]
    turn = body_of(prose(chance, words, 7_800_000))
    api = partial(call_api, gateway.base_url, gateway.admin)

    def send_turn() -> None:
        with connect(gateway) as connection:
            chat(gateway, connection, "eve", turn)

    works: dict[str, Callable[[], object]] = {
        "Nothing": lambda: time.sleep(QUIET_SECONDS),
        "A preview of 10,000 long memories": lambda: api(
            "POST", "/memory-import?user=eve", memories
        ),
        "Their import": lambda: api("POST", "/memory-import?user=eve&apply=true", memories),
        "Their snapshot": lambda: api("POST", "/snapshots", {"user": "eve"}),
        "A turn of 62 MB": send_turn,
        "The erasure of all that": lambda: api("DELETE", "/users/eve?reason=asked"),
    }
    delays = {name: delays_during(gateway, work) for name, work in works.items()}
    return {name: (median_and_99th_percentile(each)[1], max(each)) for name, each in delays.items()}
