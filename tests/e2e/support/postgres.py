"""Debian's PostgreSQL on loopback, with its files in a temporary folder."""

import secrets
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from .web import PATIENCE

SCRIPT = Path(__file__).parents[2] / "support/run-postgres"


def psql(url, statement):
    command = ["psql", url, "--no-psqlrc", "--tuples-only", "--no-align", "--command", statement]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


class Postgres:
    def __init__(self):
        # Not under pytest's folder, which the server's account could not enter.
        self._folder = tempfile.TemporaryDirectory(prefix="seamline-postgres-")
        self._password = secrets.token_hex()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"postgresql://seamline:{self._password}@127.0.0.1:{self._port}/postgres"
        self.start()

    def start(self):
        command = [SCRIPT, self._folder.name, str(self._port), self._password]
        self._process = subprocess.Popen(command)
        deadline = time.monotonic() + 2 * PATIENCE
        while subprocess.run(["pg_isready", "--quiet", "-d", self.url], check=False).returncode:
            assert self._process.poll() is None, "PostgreSQL didn't start"
            assert time.monotonic() < deadline, "PostgreSQL didn't become ready"
            time.sleep(0.05)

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
