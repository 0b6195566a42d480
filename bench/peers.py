"""The servers of a benchmark. Each runs on loopback for the length of a `with` block."""

import json
import os
import secrets
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/release"
PEERS = ROOT / "build/peers"
NODE_MODULES = PEERS / "node/node_modules"
SEAMLINE = Path(os.environ.get("SEAMLINE", BUILD / "seamline")).resolve()
CORES = len(os.sched_getaffinity(0))
START_SECONDS = 180
USERS = 64
MEMORIES = 50

# Stricter than the default, so that a run fails if one honest turn raises a finding.
SEAMLINE_CONFIG = '[history]\non_tamper = "reject"\nadopt = false\n'


@dataclass(frozen=True)
class Proxy:
    base_url: str
    processes: Sequence[int] = ()
    headers: dict[str, str] = field(default_factory=dict)
    stateless: bool = True
    streams: bool = True
    gets_ids: bool = True
    admin: str = ""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # Not in /tmp, which may be in memory and would make a durable write look free.
    with TemporaryDirectory(dir=BUILD) as folder:
        yield Path(folder)


def environment(folder: Path, extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """Nothing of the developer's keys, proxies or settings reaches a server."""
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "DO_NOT_TRACK": "1", **(extra or {})}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def family_of(process: int) -> list[int]:
    """A process and all that it has started."""
    lists = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return [process, *(member for child in children for member in family_of(child))]


def is_at_rest(process: int) -> bool:
    """Whether its family uses under 5% of a core for the next two seconds."""

    def cpu_ticks() -> int:
        stats = (Path(f"/proc/{member}/stat").read_text() for member in family_of(process))
        return sum(int(ticks) for stat in stats for ticks in stat.rpartition(")")[2].split()[11:13])

    before = cpu_ticks()
    time.sleep(2)
    return cpu_ticks() - before < 0.1 * os.sysconf("SC_CLK_TCK")


def wait_until(is_ready: Callable[[], bool], name: object) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not is_ready():
        if time.monotonic() > deadline:
            raise SystemExit(f"{name} didn't start in {START_SECONDS} s")
        time.sleep(0.02)


@contextmanager
def serving(
    command: Sequence[str | Path], port: int, folder: Path, env: Mapping[str, str] | None = None
) -> Iterator[int]:
    """Gives the process's id once it listens on `port`."""
    log_file = folder / "output.log"
    with (
        log_file.open("wb") as log,
        subprocess.Popen(
            command, cwd=folder, env=environment(folder, env), stdout=log, stderr=log
        ) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port), command[0])
            if process.poll() is not None:
                raise SystemExit(f"{command[0]} didn't start:\n{log_file.read_text()}")
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def scripted_upstream() -> Iterator[str]:
    """Gives its base URL."""
    program = BUILD / "bench/bench_upstream"
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        yield process.stdout.readline().decode().strip() + "/v1"


@contextmanager
def nginx(upstream: str) -> Iterator[Proxy]:
    port = free_port()
    config = (ROOT / "bench/nginx.conf").read_text().replace("@LISTEN@", f"127.0.0.1:{port}")
    with scratch_folder() as folder:
        (folder / "nginx.conf").write_text(config.replace("@UPSTREAM@", upstream.split("/")[2]))
        command = ["/usr/sbin/nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
        with serving(command, port, folder) as process:
            yield Proxy(f"http://127.0.0.1:{port}/v1", [process])


def run_seamline(folder: Path, *arguments: str) -> str:
    command = [str(SEAMLINE), *arguments, "--data", "data"]
    result = subprocess.run(
        command, cwd=folder, env=environment(folder), capture_output=True, text=True
    )
    if result.returncode != 0:
        raise SystemExit(f"{command}: {result.stderr}")
    return result.stdout.strip()


def call_api(base_url: str, token: str, method: str, path: str, body: object = None) -> object:
    url = f"{base_url.removesuffix('/v1')}/api/v1{path}"
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Authorization": f"Bearer {token}"}, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


def give_memories(base_url: str, admin: str, users: int) -> None:
    """They fit `recall_bytes`, so each conversation is shown all of them. No answer uses one."""
    people = ["sister", "brother", "aunt", "uncle", "niece", "nephew", "cousin", "tutor", "dentist"]
    hobbies = ["plays cello", "keeps bees", "rows boats", "studies Greek", "bakes rye", "runs far"]
    facts = [{"value": f"My {person} {hobby}"} for person in people for hobby in hobbies]
    for user in range(users):
        query = f"?user=user-{user}&apply=true&confirm=true"
        call_api(base_url, admin, "POST", f"/memory-import{query}", facts[:MEMORIES])


@contextmanager
def seamline_in(
    folder: Path, upstream: str, users: int = USERS, settings: str = ""
) -> Iterator[Proxy]:
    port = free_port()
    (folder / "seamline.toml").write_text(settings + SEAMLINE_CONFIG)
    token = run_seamline(folder, "token", "create", "--role", "agent")
    command = [str(SEAMLINE), "serve", "--data", "data", "--config", "seamline.toml"]
    command += ["--listen", f"127.0.0.1:{port}", "--upstream", upstream]
    with serving(command, port, folder) as process:
        url = f"http://127.0.0.1:{port}/v1"
        admin = run_seamline(folder, "token", "create", "--role", "admin")
        give_memories(url, admin, users)
        yield Proxy(url, [process], {"X-Seamline-Token": token}, stateless=False, admin=admin)


@contextmanager
def seamline(upstream: str, users: int = USERS) -> Iterator[Proxy]:
    with scratch_folder() as folder, seamline_in(folder, upstream, users) as proxy:
        yield proxy


@contextmanager
def seamline_without_ids(upstream: str) -> Iterator[Proxy]:
    with seamline(upstream) as proxy:
        yield replace(proxy, gets_ids=False)


@contextmanager
def seamline_not_encrypted(upstream: str) -> Iterator[Proxy]:
    with scratch_folder() as folder:
        run_seamline(folder, "store", "init", "--no-encrypt")
        with seamline_in(folder, upstream) as proxy:
            yield proxy


@contextmanager
def seamline_on_postgres(upstream: str) -> Iterator[Proxy]:
    """The database shares the machine, and its CPU time counts as the proxy's."""
    port, password = free_port(), secrets.token_hex()
    url = f"postgresql://seamline:{password}@127.0.0.1:{port}/postgres"
    # On a disk, and where the database's own account can enter.
    with TemporaryDirectory(dir="/var/tmp") as files, scratch_folder() as folder:
        command = [str(ROOT / "tests/support/run-postgres"), files, str(port), password]
        command += ["-c", "fsync=on", "-c", "shared_buffers=128MB"]
        with scratch_folder() as logs, serving(command, port, logs) as database:
            wait_until(
                lambda: subprocess.call(["pg_isready", "--quiet", "-d", url]) == 0, "PostgreSQL"
            )
            run_seamline(folder, "store", "init", "--database", url)
            with seamline_in(folder, upstream) as proxy:
                yield replace(proxy, processes=[*proxy.processes, database])


@contextmanager
def litellm(upstream: str) -> Iterator[Proxy]:
    """With a worker for each core, and no guard, database or access log."""
    port, key = free_port(), f"sk-{secrets.token_hex()}"
    model = {"model": "openai/scripted", "api_base": upstream, "api_key": "unused"}
    config = {"model_list": [{"model_name": "scripted", "litellm_params": model}]}
    # It would otherwise download each of these lists.
    lists = ["MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS"]
    env = {f"LITELLM_LOCAL_{name}": "True" for name in [*lists, "POLICY_TEMPLATES"]}
    env |= {"LITELLM_MODE": "PRODUCTION", "LITELLM_LOG": "ERROR", "LITELLM_MASTER_KEY": key}
    command = [str(PEERS / "litellm/bin/litellm"), "--config", "config.yaml", "--telemetry=False"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--num_workers", str(CORES)]
    command += ["--timeout_worker_healthcheck", str(START_SECONDS)]
    with scratch_folder() as folder:
        (folder / "config.yaml").write_text(json.dumps(config))
        with serving(command, port, folder, env) as process:
            # The first worker to start would take every connection.
            wait_until(lambda: is_at_rest(process), "LiteLLM")
            yield Proxy(
                f"http://127.0.0.1:{port}/v1", [process], {"Authorization": f"Bearer {key}"}
            )


@contextmanager
def portkey(upstream: str) -> Iterator[Proxy]:
    """On Node.js 20, this version fails each stream with "TypeError: immutable"."""
    port = free_port()
    command: list[str | Path] = ["node", "--require", ROOT / "bench/loopback_only.cjs"]
    command += [NODE_MODULES / "@portkey-ai/gateway/build/start-server.js"]
    command += ["--headless", f"--port={port}"]
    headers = {"x-portkey-provider": "openai", "x-portkey-custom-host": upstream}
    with (
        scratch_folder() as folder,
        serving(command, port, folder, {"NODE_ENV": "production"}) as process,
    ):
        yield Proxy(
            f"http://127.0.0.1:{port}/v1",
            [process],
            headers | {"Authorization": "Bearer x"},
            streams=False,
        )
