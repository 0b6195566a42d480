import queue
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import Provider, Seamline, storage
from support.postgres import Postgres


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each server's data there")
    parser.addoption("--encrypted", action="store_true", help="encrypt each server's store")


def pytest_configure(config):
    config.addinivalue_line("markers", "own_storage: --postgres and --encrypted don't apply")
    config.addinivalue_line("markers", "plain_sqlite: always on SQLite, and not encrypted")


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as running:
        yield running


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    """Clients under test reach loopback directly, whatever proxy the machine names."""
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def provider():
    with closing(Provider()) as running:
        yield running


@pytest.fixture
def tls_provider(tmp_path):
    with closing(Provider(tls_folder=tmp_path)) as running:
        yield running


@pytest.fixture
def receiver():
    """Takes webhook messages. It answers with its `statuses` first, and then with 204."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(server.statuses.pop(0) if server.statuses else 204)
            self.end_headers()
            server.messages.put((self.path, dict(self.headers), body))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.statuses, server.messages = [], queue.Queue()
        server.config = f'webhook.url = "http://127.0.0.1:{server.server_port}/hook/?team=7"'
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def make_seamline(provider, tmp_path_factory, request):
    """Makes servers in front of `provider`. The test fails if one of them has crashed."""
    with ExitStack() as cleanup:

        def make(config="", *, upstream=provider.base_url, start=True, **options):
            server = Seamline(tmp_path_factory.mktemp("seamline"), upstream, config, **options)
            cleanup.callback(server.stop)
            storage.prepare_as_asked(server, request)
            return server.start() if start else server

        yield make


@pytest.fixture
def seamline(make_seamline):
    return make_seamline()
