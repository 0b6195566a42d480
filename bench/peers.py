"""The servers of a benchmark. Each runs on loopback for the length of a `with` block."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/release"
SEAMLINE = Path(os.environ.get("SEAMLINE", BUILD / "seamline")).resolve()
START_SECONDS = 30


@dataclass(frozen=True)
class Proxy:
    base_url: str
    process_ids: list[int]
    token: str = "unused"


# Starts a proxy in an empty folder, in front of the upstream at HOST:PORT.
Peer = Callable[[Path, str], AbstractContextManager[Proxy]]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command: Sequence[str | Path], port: int, folder: Path) -> Iterator[int]:
    """Gives the process's id once it listens on `port`."""
    log_file = folder / "output.log"
    with (
        log_file.open("wb") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{command[0]} didn't start:\n{log_file.read_text()}")
                time.sleep(0.02)
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def scripted_upstream() -> Iterator[str]:
    program = BUILD / "bench/bench_upstream"
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        yield process.stdout.readline().decode().strip().removeprefix("http://")


@contextmanager
def nginx(folder: Path, upstream: str) -> Iterator[Proxy]:
    port = free_port()
    template = (ROOT / "bench/nginx.conf").read_text()
    config = template.replace("@UPSTREAM@", upstream).replace("@LISTEN@", f"127.0.0.1:{port}")
    (folder / "nginx.conf").write_text(config)
    command = ["/usr/sbin/nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    with serving(command, port, folder) as process_id:
        yield Proxy(f"http://127.0.0.1:{port}/v1", [process_id])


@contextmanager
def seamline(folder: Path, upstream: str) -> Iterator[Proxy]:
    """With the default configuration: all protection on, and writes durable."""
    port = free_port()
    (folder / "seamline.toml").touch()
    create: list[str | Path] = [SEAMLINE, "token", "create", "--data", "data", "--role", "agent"]
    token = subprocess.check_output(create, cwd=folder, text=True).strip()
    command: list[str | Path] = [SEAMLINE, "serve", "--data", "data", "--config", "seamline.toml"]
    command += ["--listen", f"127.0.0.1:{port}", "--upstream", f"http://{upstream}/v1"]
    with serving(command, port, folder) as process_id:
        yield Proxy(f"http://127.0.0.1:{port}/v1", [process_id], token)


PEERS: dict[str, Peer] = {"nginx": nginx, "seamline": seamline}
