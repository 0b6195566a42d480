"""Runs the real Claude Code and Codex under `seamline run`, before a scripted model."""

import itertools
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections import deque
from contextlib import contextmanager
from pathlib import Path

import pexpect
import pyte

from .answers import Answer, ToolCall
from .provider import Provider
from .seamline import BINARY, ROOT, wait_until

CLIENTS = ROOT / "tests/e2e/agents/node_modules/.bin"
KEY = "sk-ant-scripted-0123456789abcdefghijklmnop"
_serials = itertools.count(1)


def script(source):
    """A call of Codex's one tool."""
    serial = next(_serials)
    call = {"type": "custom_tool_call", "id": f"ctc_{serial}", "call_id": f"exec_{serial}"}
    return Answer(last=[call | {"name": "exec", "status": "completed", "input": source}])


def collaborate(name, **arguments):
    serial = next(_serials)
    call = {"type": "function_call", "id": f"fc_{serial}", "call_id": f"team_{serial}"}
    named = {"namespace": "collaboration", "name": name, "arguments": json.dumps(arguments)}
    return Answer(last=[call | named | {"status": "completed"}])


def bash(command):
    return ToolCall("Bash", {"command": command})


def shell(command):
    return script(f"text(await tools.exec_command({{cmd: {json.dumps(command)}, login: false}}));")


class Model(Provider):
    """Sub-agents have a queue of their own, and a client's chores need none."""

    def __init__(self):
        super().__init__()
        self.sub_agent = deque()

    @staticmethod
    def role_of(received):
        if (
            received.headers["X-Claude-Code-Agent-Id"]
            or received.headers["X-Codex-Parent-Thread-Id"]
        ):
            return "sub-agent"
        body = received.json()
        last = json.dumps(body.get("messages", body.get("input"))[-2:])
        is_chore = "[SUGGESTION MODE" in last or "single-line task title" in last
        return "chore" if is_chore or not (body.get("tools") or "input" in body) else "main"

    def reply_to(self, received):
        if received.method != "POST" or self.role_of(received) == "main":
            return super().reply_to(received)
        reply = self.sub_agent.popleft() if self.role_of(received) == "sub-agent" else "Fine"
        if not isinstance(reply, Answer):
            reply = Answer(reply) if isinstance(reply, str) else Answer(calls=[reply])
        return reply.render(received.json(), received.api)

    def sent(self, role="main"):
        posts = [each for each in self.requests if each.method == "POST"]
        return [each.json() for each in posts if self.role_of(each) == role]

    @property
    def is_done(self):
        return not self._replies and not self.sub_agent


class Terminal:
    """A program on a pseudo-terminal, and what a person would see of it."""

    def __init__(self, command, **options):
        self.screen = pyte.Screen(120, 50)
        self._stream = pyte.ByteStream(self.screen)
        words = [str(word) for word in command]
        self.child = pexpect.spawn(words[0], words[1:], dimensions=(50, 120), **options)

    def text(self):
        """With the lines joined, since they wrap."""
        try:
            while True:
                output = self.child.read_nonblocking(65536, 0.1)
                if b"\x1b[6n" in output:
                    self.child.send("\x1b[1;1R")
                # pyte prints the ends of the keyboard protocols' sequences.
                self._stream.feed(re.sub(rb"\x1b\[[<>=?][\d;]*[umq]", b"", output))
        except (pexpect.TIMEOUT, pexpect.EOF):
            return " ".join(" ".join(self.screen.display).replace("│", " ").split())

    def wait_for(self, pattern):
        try:
            return wait_until(lambda: re.search(pattern, self.text()))
        except AssertionError:
            raise AssertionError("\n".join([f"no {pattern!r} in:", *self.screen.display])) from None

    def press(self, keys):
        self.text()
        self.child.send(keys)
        self.text()

    def type(self, line):
        self.press(line)
        self.wait_for(re.escape(line[1:][-20:]))
        # Codex takes an Enter that follows quick typing for part of a paste.
        time.sleep(0.5)
        self.press("\r")


class Workplace:
    """A user's home, with a project whose remote is a folder. Nothing in it can leave loopback."""

    def __init__(self, folder, model):
        self.model = model
        self.home = folder / "home"
        self.project = self.home / "shop"
        self.data = self.home / ".local/share/seamline"
        self.project.mkdir(parents=True)
        self._refusing = socket.socket()
        self._refusing.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{self._refusing.getsockname()[1]}"
        self.env = dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"), proxy)
        self.env |= {
            "PATH": os.pathsep.join(
                [
                    str(CLIENTS),
                    str(BINARY.parent),
                    str(Path(sys.executable).parent),
                    os.environ["PATH"],
                ]
            ),
            "HOME": str(self.home),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": model.base_url.removesuffix("/v1"),
            "CODEX_API_KEY": KEY,
        }
        self._sign_in()
        self.sh("git init -qb main . && git init -q --bare ../origin.git")
        self.sh("git remote add origin ../origin.git")

    def _sign_in(self):
        """What the clients keep after their first start."""
        claude = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        self.write("../.claude.json", json.dumps(claude))
        self.write("../.codex/auth.json", json.dumps({"OPENAI_API_KEY": KEY}))
        trust = f'[projects."{self.project}"]\ntrust_level = "trusted"\n'
        self.write("../.codex/config.toml", f'openai_base_url = "{self.model.base_url}"\n{trust}')
        self.write("../.gitconfig", "[user]\nname = Ann\nemail = ann@shop.example\n")

    def close(self):
        self._refusing.close()

    def write(self, path, text):
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def sh(self, command):
        return subprocess.check_output(
            ["sh", "-c", command], cwd=self.project, env=self.env, text=True
        )

    def seamline(self, *arguments, status=0):
        result = subprocess.run(
            [BINARY, *map(str, arguments)],
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr[-1000:]
        return result

    def listed(self, collection, *options):
        group = "conversation" if collection == "conversations" else collection
        printed = self.seamline(group, "list", "--json", *options).stdout
        return json.loads(printed)[collection]

    def approvals(self):
        """Oldest first."""
        return self.listed("approvals", "--status", "all")[::-1]

    @contextmanager
    def terminal(self, *arguments):
        terminal = Terminal([BINARY, "run", *arguments], cwd=self.project, env=self.env)
        try:
            yield terminal
        finally:
            terminal.child.terminate(force=True)
