"""A provider of all three APIs, on loopback, that plays the replies that a test has queued."""

import json
import select
import ssl
import subprocess
import threading
import time
from collections import deque
from dataclasses import dataclass
from http.client import HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .answers import Answer, Raw, ToolCall, event
from .web import PATIENCE

__all__ = ["Answer", "Provider", "Raw", "ToolCall", "event"]

MODELS = {"object": "list", "data": [{"id": "scripted", "object": "model", "owned_by": "tests"}]}


@dataclass
class Received:
    method: str
    path: str
    headers: HTTPMessage
    body: bytes
    client_port: int  # The same for requests that shared a connection.

    def json(self):
        return json.loads(self.body)

    @property
    def api(self):
        """chat, responses or messages."""
        folders = self.path.partition("?")[0].split("/")
        return next((name for name in folders if name in ("chat", "responses", "messages")), None)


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
    names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:provider.test"]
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
        return reply if isinstance(reply, Raw) else reply.render(received.json(), received.api)

    def close(self):
        """Refuses new connections."""
        self._server.shutdown()
        self._server.server_close()
