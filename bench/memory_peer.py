"""A write and a search among 10,000 memories, in Seamline and in the reference MCP server.

Both run on standard input and output, as an MCP client starts them, and hold the same sentences.
"""

import json
import random
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from peers import NODE_MODULES, SEAMLINE, environment, scratch_folder

MEMORIES = 10_000
PAIRS_IN_A_RUN = 20
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]

Call = Callable[[str, dict[str, Any]], str]


def fact(number: int) -> str:
    """Made-up words of a vocabulary of 4,900, so that each is in about a dozen facts."""
    pick = random.Random(number).choice
    words = [pick(SYLLABLES) + pick(SYLLABLES) + "x" for _ in range(6)]
    return "The {} of {} keeps a {} beside the {} for {} and {}.".format(*words)


@contextmanager
def mcp_session(command: Sequence[str | Path], folder: Path, **env: str) -> Iterator[Call]:
    """Gives a function that calls a tool and returns its result as JSON text."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment(folder, env),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method: str, params: dict[str, Any]) -> str:
            send(id=1, method=method, params=params)
            assert server.stdout is not None
            line = server.stdout.readline()
            if json.loads(line).get("result", {"isError": True}).get("isError"):
                raise SystemExit(f"{command[0]}: {line}")
            return line

        client = {"name": "bench", "version": "1"}
        ask(
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        send(method="notifications/initialized")
        yield lambda tool, arguments: ask("tools/call", {"name": tool, "arguments": arguments})


def entity(number: int) -> dict[str, Any]:
    return {"name": f"fact_{number}", "entityType": "fact", "observations": [fact(number)]}


def pair_ms(write: Callable[[int], str], search: Callable[[str], str], run: int) -> float:
    """Each search is for a word of the fact just written, and must find that word."""
    first = MEMORIES + run * PAIRS_IN_A_RUN
    start = time.perf_counter()
    for number in range(first, first + PAIRS_IN_A_RUN):
        write(number)
        word = fact(number).split()[1]
        if f"{word} " not in search(word):
            raise SystemExit(f"the search for {word} found nothing")
    return (time.perf_counter() - start) * 1000 / PAIRS_IN_A_RUN


def measure(runs: int) -> list[tuple[float, float]]:
    """Milliseconds for a write and a search in each run: ours, and the reference server's."""
    script = NODE_MODULES / "@modelcontextprotocol/server-memory/dist/index.js"
    with (
        scratch_folder() as folder,
        mcp_session([SEAMLINE, "mcp", "--data", "data"], folder) as ours,
        mcp_session(["node", script], folder, MEMORY_FILE_PATH=f"{folder}/memory.jsonl") as theirs,
    ):

        def remember(number: int) -> str:
            outcome = ours("remember", {"key": f"fact_{number}", "value": fact(number)})
            if "applied" not in outcome:
                raise SystemExit(f"a memory wasn't stored: {outcome}")
            return outcome

        def create(*numbers: int) -> str:
            return theirs("create_entities", {"entities": [entity(number) for number in numbers]})

        for number in range(MEMORIES):
            remember(number)
        create(*range(MEMORIES))
        return [
            (
                pair_ms(remember, lambda word: ours("recall", {"query": word}), run),
                pair_ms(create, lambda word: theirs("search_nodes", {"query": word}), run),
            )
            for run in range(runs)
        ]
