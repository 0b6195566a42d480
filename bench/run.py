"""Measures Seamline's CPU time per request beside nginx's, on the same conversations."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from peers import BUILD, PEERS, Proxy, scripted_upstream

BASELINE = "nginx"


@dataclass(frozen=True)
class Sample:
    requests: int
    history_bytes: int
    cpu_ns: int
    elapsed_ns: int

    @property
    def cpu_us_per_request(self) -> float:
        return self.cpu_ns / 1e3 / self.requests

    @property
    def requests_per_second(self) -> float:
        return self.requests * 1e9 / self.elapsed_ns


def play(proxy: Proxy, *options: str) -> subprocess.CompletedProcess[str]:
    command = [str(BUILD / "bench/bench_load"), "--base-url", proxy.base_url]
    command += ["--token", proxy.token, "--process", *map(str, proxy.process_ids), *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def check_guard_is_on(gateway: Proxy) -> None:
    """A run without findings means something only if an altered turn would have raised one."""
    result = play(gateway, "--connections=1", "--tamper")
    if "the response has findings" not in result.stderr:
        raise SystemExit(f"seamline: an altered turn raised no finding\n{result.stderr}")


def measure(proxies: dict[str, Proxy], runs: int, options: list[str]) -> dict[str, list[Sample]]:
    """The proxies take turns, so that a change in the machine's load falls on all of them."""
    samples: dict[str, list[Sample]] = {name: [] for name in proxies}
    for run in range(1, runs + 1):
        for name, proxy in proxies.items():
            result = play(proxy, f"--seed={run}", *options)
            if result.returncode != 0:
                raise SystemExit(f"{name}: {result.stderr}")
            samples[name].append(Sample(**json.loads(result.stdout)))
        print(f"run {run} of {runs} done", file=sys.stderr)
    return samples


def report(samples: dict[str, list[Sample]], connections: int) -> None:
    baseline = samples[BASELINE]
    first = baseline[0]
    print(
        f"Median of {len(baseline)} runs of about {first.requests} requests, with a mean history "
        f"of {first.history_bytes / first.requests / 1000:.0f} KB, at {connections} connections, "
        f"on {len(os.sched_getaffinity(0))} cores\n"
    )
    print(f"{'':10}{'CPU/request':>12}{'requests/s':>12}  CPU against {BASELINE} (range)")
    for name, runs in samples.items():
        cpu = statistics.median(run.cpu_us_per_request for run in runs)
        rate = statistics.median(run.requests_per_second for run in runs)
        ratios = [
            run.cpu_us_per_request / base.cpu_us_per_request
            for run, base in zip(runs, baseline, strict=True)
        ]
        ratio = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
        print(f"{name:10}{cpu:9.0f} µs{rate:12.0f}  {ratio}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--history-bytes", type=int, default=50_000)
    parser.add_argument("--batches", type=int, default=4, help="conversations per connection")
    arguments = parser.parse_args()
    options = [
        f"--connections={arguments.connections}",
        f"--history-bytes={arguments.history_bytes}",
        f"--batches={arguments.batches}",
    ]

    with ExitStack() as running:
        upstream = running.enter_context(scripted_upstream())
        proxies = {}
        for name in dict.fromkeys([BASELINE, *arguments.peers]):
            # Not in /tmp, which may be in memory and would make a durable write look free.
            folder = running.enter_context(tempfile.TemporaryDirectory(dir=BUILD))
            proxies[name] = running.enter_context(PEERS[name](Path(folder), upstream))
        if "seamline" in proxies:
            check_guard_is_on(proxies["seamline"])
        report(measure(proxies, arguments.runs, options), arguments.connections)


if __name__ == "__main__":
    main()
