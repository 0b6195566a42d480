"""Measures Seamline beside its peers, and prints the tables of docs/performance.md."""

import argparse
import json
import platform
import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from statistics import median

import heavy
import memory_peer
import peers
import traffic
from peers import Proxy
from report import Goal, Standing, chart, table

OURS = "Seamline"
PROXIES: dict[str, Callable[[str], AbstractContextManager[Proxy]]] = {
    "nginx": peers.nginx,
    OURS: peers.seamline,
    "Seamline, no ids": peers.seamline_without_ids,
    "Seamline, not encrypted": peers.seamline_not_encrypted,
    "Seamline, PostgreSQL": peers.seamline_on_postgres,
    "Portkey": peers.portkey,
    "LiteLLM": peers.litellm,
}
# Conversations for each connection in a run, so that a fast proxy's run isn't too short to time.
BATCHES = {"nginx": 8}
PARTS = ["proxies", "coding", "streams", "heavy", "seal", "memory", "recall"]
DOCS = peers.ROOT / "docs"
STARTED = time.monotonic()


def note(progress: str) -> None:
    print(f"{time.monotonic() - STARTED:4.0f} s  {progress}", file=sys.stderr)


class Benchmark:
    """Each part yields its goals, and may add a table of its own."""

    def __init__(self, upstream: str, names: list[str], runs: int, store_size: int) -> None:
        self.upstream = upstream
        self.names = names
        self.runs = runs
        self.store_size = store_size
        self.standings: dict[str, Standing] = {}
        self.tables: list[str] = []

    def proxies(self) -> Iterator[Goal]:
        with ExitStack() as running:
            started = {n: running.enter_context(PROXIES[n](self.upstream)) for n in self.names}
            traffic.check_guard_is_on(started[OURS])
            self._race(started)
            self._time_first_tokens(started)
        ours = self.standings[OURS]
        if nginx := self.standings.get("nginx"):
            measure = "CPU per request on a 50 KB history, against nginx as a plain proxy"
            yield Goal(measure, ours.cpu_us / nginx.cpu_us, 7)
        for name, least in [("LiteLLM", 10), ("Portkey", 4)]:
            if peer := self.standings.get(name):
                ratio = ours.requests_per_second / peer.requests_per_second
                yield Goal(f"Requests a second, against {name}", ratio, least, is_ceiling=False)

    def _race(self, started: dict[str, Proxy]) -> None:
        """The proxies take turns, so that a change in the machine's load falls on all of them."""
        samples: dict[str, list[traffic.Sample]] = {name: [] for name in started}
        for proxy in started.values():
            traffic.warm_up(proxy)
        for run in range(1, self.runs + 1):
            note(f"run {run} of {self.runs}")
            for name, proxy in started.items():
                samples[name].append(traffic.throughput(proxy, run, BATCHES.get(name, 1)))
        for name, runs in samples.items():
            rate = median(run.requests_per_second for run in runs)
            self.standings[name] = Standing(name, median(run.cpu_us for run in runs), rate)

    def _time_first_tokens(self, started: dict[str, Proxy]) -> None:
        note("first tokens")
        streaming = {name: proxy for name, proxy in started.items() if proxy.streams}
        streaming["no proxy"] = Proxy(self.upstream)
        delays: dict[str, list[float]] = {name: [] for name in streaming}
        for run in range(self.runs):
            for name, proxy in streaming.items():
                delays[name] += traffic.first_token_delays_ms(proxy, run)
        direct = traffic.median_and_99th_percentile(delays["no proxy"])
        rows = []
        for name in started:
            added = ["n/a", "n/a"]
            if name in delays:
                through = traffic.median_and_99th_percentile(delays[name])
                added = [f"{own - base:.2f} ms" for own, base in zip(through, direct, strict=True)]
            standing = self.standings[name]
            cost = [f"{standing.cpu_us:,.0f} µs", f"{standing.requests_per_second:,.0f}"]
            rows.append([name, *cost, *added])
        headings = ["Proxy", "CPU per request", "Requests a second"]
        self.tables.append(table([*headings, "Added to the first token", "99th percentile"], rows))

    def coding(self) -> Iterator[Goal]:
        with peers.nginx(self.upstream) as plain, peers.seamline(self.upstream, 2) as gateway:
            theirs, ours = (traffic.coding_cpu_us(proxy, self.runs) for proxy in (plain, gateway))
        measure = "CPU per request on a 5 MB coding session with 100 tools, against nginx"
        yield Goal(measure, ours / theirs, 3, basis=f"{ours:,.0f} against {theirs:,.0f} µs")
        with peers.seamline(self.upstream, 1) as gateway:
            [process] = gateway.processes
            traffic.play(gateway, [0, 9_000_000], "--coding", "--connections=1")
            busy = traffic.resident_bytes(process) / 1e6
            basis = f"{traffic.settled_bytes(process) / 1e6:.0f} MB ten seconds later"
        yield Goal("Memory at the end of a session of 9 MB", busy, 100, unit="MB", basis=basis)

    def streams(self) -> Iterator[Goal]:
        with peers.seamline(self.upstream, 0) as gateway:
            fresh = sum(traffic.bytes_per_stream(gateway, 5000, 0)) / 1000
        yield Goal("Memory for each of 5,000 open streams", fresh, 64, unit="KB")
        with peers.seamline(self.upstream, 500) as gateway:
            own, cached = (
                b / 1000 for b in traffic.bytes_per_stream(gateway, 500, traffic.HISTORY_BYTES)
            )
        measure = "Memory for an open stream with a 50 KB history, and all that is cached of it"
        yield Goal(measure, own + cached, 300, unit="KB", basis=f"{cached:.0f} KB of it cached")

    def heavy(self) -> Iterator[Goal]:
        with peers.seamline(self.upstream, 1) as gateway:
            delays = heavy.measure(gateway)
        rows = [[name, *(f"{ms:,.1f} ms" for ms in each)] for name, each in delays.items()]
        self.tables.append(
            table(["While another user causes", "99th percentile of a chat", "Longest"], rows)
        )
        quiet, *busy = (usual for usual, _ in delays.values())
        measure = "A chat's 99th percentile during the worst heavy work, against a quiet server"
        yield Goal(measure, max(busy) / quiet, 5)

    def seal(self) -> Iterator[Goal]:
        times = figures_of("bench_seal")
        for verb, ns in [("Sealing", times["seal_ns"]), ("Verifying", times["verify_ns"])]:
            measure = f"{verb} a 2 KB turn in the library, against a bare HMAC"
            yield Goal(measure, ns / times["hmac_ns"], 3, basis=f"{ns / 1000:.1f} µs")

    def memory(self) -> Iterator[Goal]:
        ours, theirs = map(median, zip(*memory_peer.measure(self.runs), strict=True))
        measure = "Speed of a write and a search among 10,000 memories, against the MCP reference"
        basis = f"{ours:.2f} against {theirs:.0f} ms"
        yield Goal(measure, theirs / ours, 15, is_ceiling=False, basis=basis)

    def recall(self) -> Iterator[Goal]:
        times = figures_of("bench_recall", str(self.store_size))
        crowded = times["among_million_us"]
        measure = f"One user's recall in a store of {self.store_size:,}, against that user alone"
        yield Goal(measure, crowded / times["alone_us"], 2, basis=f"{crowded:,.0f} µs")


def figures_of(program: str, *arguments: str) -> dict[str, float]:
    with peers.scratch_folder() as folder:
        output = subprocess.check_output([peers.BUILD / "bench" / program, *arguments], cwd=folder)
    return dict(json.loads(output))


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{peers.CORES} cores ({model[1] if model else platform.machine()})"


def write_docs(figures: str, standings: list[Standing]) -> None:
    page = DOCS / "performance.md"
    head, opening, rest = page.read_text().partition("<!-- make bench writes from here -->\n")
    figures += "\n\n![Requests a second through each proxy](performance.svg)"
    page.write_text(f"{head}{opening}{figures}\n{rest[rest.index('<!-- to here -->') :]}")
    (DOCS / "performance.svg").write_text(chart(standings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--peers", nargs="+", choices=PROXIES, default=list(PROXIES))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--store-size", type=int, default=100_000, help="for the part `recall`")
    parser.add_argument("--write", action="store_true", help="update docs/performance.{md,svg}")
    arguments = parser.parse_args()
    names = [name for name in PROXIES if name in {OURS, *arguments.peers}]
    if arguments.write and (arguments.parts != PARTS or len(names) < len(PROXIES)):
        parser.error("--write needs every part and every peer")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    # So that the servers are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    goals = []
    with peers.scripted_upstream() as upstream:
        benchmark = Benchmark(upstream, names, arguments.runs, arguments.store_size)
        for part in arguments.parts:
            note(part)
            for goal in getattr(benchmark, part)():
                note(": ".join(goal.row()[:2]))
                goals.append(goal.row())
    figures = "\n\n".join(
        [
            f"Medians of {arguments.runs} runs on {machine()}.",
            table(["Measure", "Measured", "Target", "Met"], goals),
            *benchmark.tables,
        ]
    )
    print(f"\n{figures}")
    if arguments.write:
        write_docs(figures, list(benchmark.standings.values()))


if __name__ == "__main__":
    main()
