"""Runs the program in $SEAMLINE on a data folder of its own."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

from .web import PATIENCE, request

ROOT = Path(__file__).parents[3]
BINARY = Path(os.environ.get("SEAMLINE", ROOT / "build/release/seamline")).resolve()


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return value


class Seamline:
    """`arguments` go to `serve`, after those for the data, configuration, address and upstream."""

    def __init__(self, folder, upstream, config="", arguments=(), env=None):
        self.folder = folder
        self.data = folder / "data"
        self.config_file = folder / "seamline.toml"
        self.config_file.write_text(config, encoding="utf-8")
        self.upstream = upstream
        self.arguments = list(arguments)
        # The developer's own settings must not reach the program.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SEAMLINE_")}
        self.env = inherited | {"HOME": str(folder), "XDG_DATA_HOME": str(folder)} | (env or {})
        self.url = None
        self.command = [BINARY]
        self._log_file = folder / "serve.log"
        self._process = None

    @property
    def base_url(self):
        """What a Chat Completions client is given. It changes with each start."""
        return f"{self.url}/v1"

    @property
    def log(self):
        """All that the server has printed since it last started."""
        return self._log_file.read_text(errors="replace")

    @property
    def pid(self):
        return self._process.pid

    def log_entries(self):
        """The log's lines, parsed. Standard output, which shares the file, is left out."""
        lines = self.log.split("\n")[:-1]
        return [json.loads(line) for line in lines if not line.startswith("Seamline is listening")]

    def start(self):
        assert self._process is None, "the server is already running"
        command = [*self.command, "serve", "--data", self.data, "--config", self.config_file]
        command += ["--listen", "127.0.0.1:0", "--upstream", self.upstream, *self.arguments]
        with self._log_file.open("wb") as log:
            self._process = subprocess.Popen(
                command, cwd=self.folder, env=self.env, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            # The upstream's address may be printed too.
            printed = self.log.replace(self.upstream, "")
            if found := re.search(r"https?://127\.0\.0\.1:[1-9]\d*(?=\D)", printed):
                self.url = found[0]
                assert self.url.startswith("https") or self.request("GET", "/healthz").status == 200
                return self
            time.sleep(0.005)
        self.kill()
        raise AssertionError(f"the server didn't start:\n{self.log}")

    def stop(self):
        """Sends SIGTERM. Fails if the server had crashed, or doesn't exit cleanly."""
        if self._process is None:
            return
        exited_early = self._process.poll() is not None
        self._process.terminate()
        try:
            status = self._process.wait(PATIENCE)
        finally:
            self.kill()
        assert not exited_early, f"the server died with status {status}:\n{self.log}"
        assert status == 0, f"the server stopped with status {status}:\n{self.log}"

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._process = None

    def reload(self, config):
        """Sends SIGHUP, and returns the log's message about it."""

        def outcomes():
            messages = (entry["message"] for entry in self.log_entries())
            return [text for text in messages if text.startswith(("reloaded", "kept the old"))]

        before = len(outcomes())
        self.config_file.write_text(config, encoding="utf-8")
        self._process.send_signal(signal.SIGHUP)
        return wait_until(lambda: outcomes()[before:])[0]

    def restart(self, config=None):
        self.stop()
        if config is not None:
            self.config_file.write_text(config, encoding="utf-8")
        return self.start()

    def run(self, *arguments, stdin="", check=True):
        """Runs the program with just these arguments. A crash fails even without `check`."""
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            check=False,
        )
        passed = result.returncode == 0 if check else result.returncode >= 0
        assert passed, (
            f"{arguments} ended with {result.returncode}:\n{result.stdout}{result.stderr}"
        )
        return result

    def cli(self, *arguments, **options):
        """Runs a command on this server's data folder."""
        return self.run(*arguments, "--data", self.data, **options)

    def token(self, role, user=None):
        bound = ["--user", user] if user else []
        return self.cli("token", "create", "--role", role, *bound).stdout.strip()

    def verify(self):
        return self.cli("verify", check=False).returncode == 0

    def metrics(self):
        lines = self.request("GET", "/metrics").text.splitlines()
        samples = (line.rpartition(" ") for line in lines if not line.startswith("#"))
        return {name: float(value) for name, _, value in samples}

    def use_profile(self, name, edit=lambda text: text):
        """Writes the configuration, for a server that hasn't started."""
        self.config_file.unlink()
        self.run("init", "--profile", name)
        text = edit(self.config_file.read_text(encoding="utf-8"))
        self.config_file.write_text(text, encoding="utf-8")
        return self

    def request(self, method, path, body=None, headers=None):
        return request(method, self.url + path, body, headers)

    def api(self, token, method, path, body=None, headers=None):
        """`path` is under /api/v1."""
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return self.request(method, f"/api/v1{path}", body, bearer | (headers or {}))

    def chat(self, messages, *, token=None, user=None, conversation=None, headers=None, **fields):
        """Posts to the gateway. `fields`, such as tools and stream, join the request's body."""
        identity = {"Token": token, "User": user, "Conversation": conversation}
        ours = {f"X-Seamline-{name}": value.encode() for name, value in identity.items() if value}
        body = {"model": "scripted", "messages": messages, **fields}
        return self.request("POST", "/v1/chat/completions", body, ours | (headers or {}))
