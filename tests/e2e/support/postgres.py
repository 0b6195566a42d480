"""Debian's PostgreSQL on loopback, with its files in a temporary folder."""

import os
import secrets
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from .web import PATIENCE

SCRIPT = Path(__file__).parents[2] / "support/run-postgres"


def psql(url, statement):
    command = ["psql", url, "--no-psqlrc", "--tuples-only", "--no-align", "--command", statement]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until_ready(url, process):
    deadline = time.monotonic() + 2 * PATIENCE
    while subprocess.run(["pg_isready", "--quiet", "-d", url], check=False).returncode:
        assert process.poll() is None, "the server didn't start"
        assert time.monotonic() < deadline, "the server didn't become ready"
        time.sleep(0.05)


class Postgres:
    def __init__(self):
        # Not under pytest's folder, which the server's account could not enter.
        self._folder = tempfile.TemporaryDirectory(prefix="seamline-postgres-")
        self._password = secrets.token_hex()
        self._port = free_port()
        self.url = f"postgresql://seamline:{self._password}@127.0.0.1:{self._port}/postgres"
        self.start()

    def start(self):
        command = [SCRIPT, self._folder.name, str(self._port), self._password]
        self._process = subprocess.Popen(command)
        wait_until_ready(self.url, self._process)

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        pid = self._process.pid
        os.kill(pid, signal.SIGSTOP)
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for each in [*children, pid]:
                with suppress(ProcessLookupError):
                    os.kill(int(each), signal.SIGCONT)

    @contextmanager
    def behind_pgbouncer(self):
        """Gives a URL on which each transaction may get another of three sessions."""
        port, folder = free_port(), Path(self._folder.name)
        (folder / "users").write_text(f'"seamline" "{self._password}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self._port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = plain\nauth_file = {folder}/users\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        account = ["--user", "nobody"] if os.getuid() == 0 else []
        command = ["/usr/sbin/pgbouncer", "--quiet", *account, folder / "pgbouncer.ini"]
        url = self.url.replace(f":{self._port}/", f":{port}/")
        with subprocess.Popen(command) as pooler:
            try:
                wait_until_ready(url, pooler)
                yield url
            finally:
                pooler.kill()

    def crash(self):
        """Stops at once, so that the next start has to recover from the write-ahead log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait(PATIENCE)

    def new_url(self):
        """Names an empty schema, which is quicker to make than a database."""
        schema = f"store_{secrets.token_hex(6)}"
        psql(self.url, f"CREATE SCHEMA {schema}")
        return f"{self.url}?options=-csearch_path%3D{schema}"

    def close(self):
        self.crash()
        self._folder.cleanup()
