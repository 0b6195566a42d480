"""A Chat Completions provider on loopback that plays the replies that a test has queued."""

import itertools
import json
import select
import ssl
import subprocess
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.client import HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .web import PATIENCE

MODELS = {"object": "list", "data": [{"id": "scripted", "object": "model", "owned_by": "tests"}]}
USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
_serials = itertools.count(1)


def event(data):
    """One server-sent event, from JSON or from text such as "[DONE]"."""
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return f"data: {text}\n\n".encode()


def _pieces(text, size=7):
    return [text[start : start + size] for start in range(0, len(text), size)]


@dataclass
class Raw:
    """Exactly these bytes: a whole `body`, or a stream of `chunks`.

    Among the chunks, a number is a pause in seconds and a threading.Event is waited for; so is
    `delay`, before the status line. `cut` closes the connection before the body's end.
    """

    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    chunks: list | None = None
    delay: float | threading.Event = 0
    cut: bool = False


@dataclass
class ToolCall:
    name: str
    arguments: dict | str = field(default_factory=dict)  # A string is sent as it is.
    id: str = field(default_factory=lambda: f"call_{next(_serials)}")

    def wire(self):
        arguments = self.arguments
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False)
        function = {"name": self.name, "arguments": arguments}
        return {"id": self.id, "type": "function", "function": function}


@dataclass
class Answer:
    """Text and tool calls, streamed if the request asks for that."""

    text: str | None = None
    calls: list[ToolCall] = field(default_factory=list)

    def message(self):
        """The assistant's turn, as a client sends it back."""
        calls = {"tool_calls": [call.wire() for call in self.calls]} if self.calls else {}
        return {"role": "assistant", "content": self.text, **calls}

    def render(self, request):
        head = {"id": f"chatcmpl-{next(_serials)}", "created": 1, "model": request.get("model")}
        finish = {"index": 0, "finish_reason": "tool_calls" if self.calls else "stop"}
        if not request.get("stream"):
            choice = {**finish, "message": self.message()}
            body = {**head, "object": "chat.completion", "choices": [choice], "usage": USAGE}
            return Raw(json.dumps(body, ensure_ascii=False).encode())

        head["object"] = "chat.completion.chunk"
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in self._deltas()]
        chunks = [{**head, "choices": [choice]} for choice in [*choices, {**finish, "delta": {}}]]
        if (request.get("stream_options") or {}).get("include_usage"):
            chunks.append({**head, "choices": [], "usage": USAGE})
        return Raw(chunks=[event(chunk) for chunk in [*chunks, "[DONE]"]])

    def _deltas(self):
        yield {"role": "assistant", "content": None if self.text is None else ""}
        yield from ({"content": piece} for piece in _pieces(self.text or ""))
        for index, call in enumerate(self.calls):
            opening = {"index": index, **call.wire()}
            arguments, opening["function"]["arguments"] = opening["function"]["arguments"], ""
            yield {"tool_calls": [opening]}
            for piece in _pieces(arguments):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


@dataclass
class Received:
    method: str
    path: str
    headers: HTTPMessage
    body: bytes
    client_port: int  # The same for requests that shared a connection.

    def json(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _answer(self):
        provider = self.server.provider
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        received = Received(self.command, self.path, self.headers, body, self.client_address[1])
        provider.requests.append(received)
        try:
            self._play(provider.reply_to(received))
        except OSError:
            self.close_connection = True
            provider.hung_up.set()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def _play(self, raw):
        self._pause(raw.delay)
        self.send_response_only(raw.status)
        if raw.chunks is None:
            framing = {
                "Content-Type": "application/json",
                "Content-Length": len(raw.body) + raw.cut,
            }
        else:
            framing = {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"}
        for name, value in (framing | raw.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw.body)
        for chunk in raw.chunks or []:
            if not isinstance(chunk, bytes):
                self._pause(chunk)
            elif chunk:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        if raw.cut:
            self.close_connection = True
        elif raw.chunks is not None:
            self.wfile.write(b"0\r\n\r\n")

    def _pause(self, until):
        is_event = isinstance(until, threading.Event)
        deadline = time.monotonic() + (PATIENCE if is_event else until)
        while time.monotonic() < deadline and not (is_event and until.is_set()):
            # The client has sent all that it will, so anything readable is its hang-up.
            if select.select([self.connection], [], [], 0.002)[0]:
                raise ConnectionResetError


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


def _make_certificate(folder):
    certificate, key = folder / "provider.pem", folder / "provider.key"
    command = "openssl req -x509 -newkey ed25519 -nodes -days 1 -subj /O=Test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return certificate, key


class Provider:
    """With `tls_folder`, speaks HTTPS under a self-signed certificate, which is `ca_file`."""

    def __init__(self, tls_folder=None):
        self.requests = []
        self.hung_up = threading.Event()  # Set when a client leaves during a reply.
        self._replies = deque()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        if tls_folder:
            self.ca_file, key = _make_certificate(tls_folder)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.ca_file, key)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        scheme = "https" if tls_folder else "http"
        self.base_url = f"{scheme}://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def queue(self, *replies):
        """Each is a text, a ToolCall, an Answer, a Raw, or a function from a request to one."""
        self._replies.extend(replies)

    @property
    def last(self):
        return self.requests[-1]

    def reply_to(self, received):
        if received.method == "GET" and received.path.partition("?")[0] == "/v1/models":
            return Raw(json.dumps(MODELS).encode())
        if not self._replies:
            return Raw(b'{"error": {"message": "the test queued no reply"}}', status=599)
        reply = self._replies.popleft()
        if callable(reply):
            reply = reply(received)
        if isinstance(reply, str):
            reply = Answer(reply)
        elif isinstance(reply, ToolCall):
            reply = Answer(calls=[reply])
        return reply if isinstance(reply, Raw) else reply.render(received.json())

    def close(self):
        """Refuses new connections."""
        self._server.shutdown()
        self._server.server_close()
