"""Measurements of a proxy under the conversations that bench_load plays."""

import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from peers import BUILD, USERS, Proxy, family_of

CONNECTIONS = USERS
HISTORY_BYTES = 50_000
SESSION_BYTES = 5_000_000


@dataclass(frozen=True)
class Sample:
    requests: int
    history_bytes: int
    cpu_ns: int
    elapsed_ns: int
    first_tokens_ns: list[int]

    @property
    def cpu_us(self) -> float:
        """For each request."""
        return self.cpu_ns / 1e3 / self.requests

    @property
    def requests_per_second(self) -> float:
        return self.requests * 1e9 / self.elapsed_ns


def command_for(proxy: Proxy, bounds: list[int], *options: str) -> list[str]:
    command = [str(BUILD / "bench/bench_load"), "--base-url", proxy.base_url, *options]
    command += ["--bounds", *map(str, bounds)]
    for name, value in proxy.headers.items():
        command += ["--header", name, value]
    for process in proxy.processes:
        command += ["--process", *map(str, family_of(process))]
    return command + ["--stateless"] * proxy.stateless + ["--without-ids"] * (not proxy.gets_ids)


def play(proxy: Proxy, bounds: list[int], *options: str) -> list[Sample]:
    """One sample for each window between two bounds."""
    result = subprocess.run(command_for(proxy, bounds, *options), capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"{proxy.base_url}: {result.stderr}")
    return [Sample(**json.loads(line)) for line in result.stdout.splitlines()]


def usual_window() -> list[int]:
    return [HISTORY_BYTES * 8 // 10, HISTORY_BYTES * 12 // 10]


def check_guard_is_on(gateway: Proxy) -> None:
    """A run without findings means something only if an altered turn would have raised one."""
    command = command_for(gateway, usual_window(), "--connections=1", "--tamper")
    refusal = subprocess.run(command, capture_output=True, text=True).stderr
    if "history_tampered" not in refusal:
        raise SystemExit(f"an altered turn raised no finding\n{refusal}")


def warm_up(proxy: Proxy) -> None:
    play(proxy, [HISTORY_BYTES, HISTORY_BYTES + 5_000], f"--connections={CONNECTIONS}")


def throughput(proxy: Proxy, seed: int, batches: int) -> Sample:
    options = [f"--connections={CONNECTIONS}", f"--seed={seed}", f"--batches={batches}"]
    return play(proxy, usual_window(), *options)[0]


def coding_cpu_us(proxy: Proxy, runs: int) -> float:
    """Two sessions grow once, and the runs are windows around SESSION_BYTES."""
    first, last = SESSION_BYTES * 9 // 10, SESSION_BYTES * 11 // 10
    bounds = [first + (last - first) * run // runs for run in range(runs + 1)]
    return statistics.median(s.cpu_us for s in play(proxy, bounds, "--coding", "--connections=2"))


def first_token_delays_ms(proxy: Proxy, run: int) -> list[float]:
    """On one connection, so that nothing queues."""
    options = ["--connections=1", "--stream", f"--seed={2000 + run}", "--batches=12"]
    return [ns / 1e6 for ns in play(proxy, usual_window(), *options)[0].first_tokens_ns]


def median_and_99th_percentile(delays: list[float]) -> tuple[float, float]:
    return statistics.median(delays), statistics.quantiles(delays, n=100, method="inclusive")[98]


def resident_bytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024


def settled_bytes(process: int) -> int:
    """After the server's next round of giving freed memory back."""
    time.sleep(11)
    return resident_bytes(process)


def bytes_per_stream(gateway: Proxy, streams: int, history_bytes: int) -> tuple[float, float]:
    """What opening a stream adds, and what the caches held of its conversation before that."""
    [process] = gateway.processes
    play(gateway, [0, 5_000], "--connections=1", "--stream", "--seed=3000")
    fresh = settled_bytes(process)
    command = command_for(gateway, [history_bytes], "--hold", f"--connections={streams}")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as load:
        assert load.stdin is not None
        assert load.stdout is not None
        load.stdout.readline()
        grown = settled_bytes(process)
        load.stdin.write(b"\n")
        load.stdin.flush()
        if load.stdout.readline() != b"open\n":
            raise SystemExit(f"{streams} streams didn't open; is `ulimit -Hn` high enough?")
        return (settled_bytes(process) - grown) / streams, (grown - fresh) / streams
