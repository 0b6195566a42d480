"""After each fault, nothing acknowledged is lost, nothing unjudged is out, and `verify` passes."""

import http.client
import json
import random
import resource
import subprocess
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from support import Answer, storage
from support.load import GullibleProvider, Load
from support.postgres import Postgres
from support.seamline import wait_until
from support.shop import THIEF, TOOLS, pay_thief, refund_after_ticket, user

pytestmark = pytest.mark.own_storage


@pytest.fixture
def make_node(make_seamline):
    with closing(GullibleProvider()) as gullible:
        yield lambda: make_seamline(upstream=gullible.base_url, start=False)


def assert_intact(node):
    result = node.cli("verify", check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("rounds", [4, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ["sqlite", "encrypted postgres"])
def test_kill_9_under_mixed_load(make_node, postgres, kind, rounds):
    options = {} if kind == "sqlite" else {"url": postgres.new_url(), "encrypted": True}
    node = storage.prepare(make_node(), **options).start()
    load = Load(node)
    moments = random.Random(1)
    for _ in range(rounds):
        with load.running():
            load.wait_for(acknowledged=moments.randint(1, 50))
            node.kill()
        assert_intact(node)
        load.check(node.start())
    assert_intact(node)


def test_a_limit_on_file_size_fails_requests_until_there_is_room(make_node):
    node = make_node().start()
    load = Load(node)
    load.visit()
    # No file of the server's can grow past this, so a write is cut short and the next one fails.
    room = (node.data / "seamline.db-wal").stat().st_size + 200_000
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    with load.running():
        load.wait_for(refused=12)
    assert node.api(load.admin, "GET", "/memories?user=visitor-0").json()["memories"]
    assert_intact(node)

    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    load.visit()
    node.kill()
    load.check(node.start())
    assert_intact(node)


@contextmanager
def small_disk(node):
    """Puts the node's data on a file system of its own, and gives our way to that."""
    disk = node.folder / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo mounted && read -r end'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline(), "this test needs user namespaces"
        node.data = disk / "data"
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        node.command = [*enter, *node.command]
        yield Path(f"/proc/{holder.pid}/root{disk}")


@pytest.mark.slow
def test_a_full_disk_fails_requests_until_there_is_room(make_node):
    node = make_node()
    with small_disk(node) as disk:
        load = Load(node.start())
        load.visit()
        with load.running():
            with pytest.raises(OSError, match="No space"):
                (disk / "ballast").write_bytes(bytes(32 << 20))
            load.wait_for(refused=12)
        assert node.api(load.admin, "GET", "/memories?user=visitor-0").json()["memories"]

        (disk / "ballast").unlink()
        load.visit()
        node.kill()
        load.check(node.start())
        assert_intact(node)


def assert_refused_before_the_provider(node, provider):
    assert node.request("GET", "/healthz").status == 503
    asked = len(provider.requests)
    refused = node.chat([user("Hello.")])
    assert (refused.status, refused.json()["error"]["code"]) == (503, "store_unavailable")
    assert len(provider.requests) == asked
    assert node.request("GET", "/metrics").status == 200


def assert_serves_again(node, provider):
    wait_until(lambda: node.request("GET", "/healthz").status == 200)
    provider.queue("Hi.")
    assert node.chat([user("Hello.")]).status == 200


@pytest.mark.slow
def test_on_a_full_disk_no_request_reaches_the_provider(make_seamline, provider):
    node = make_seamline(start=False)
    with small_disk(node) as disk:
        node.start()
        with pytest.raises(OSError, match="No space"):
            (disk / "ballast").write_bytes(bytes(32 << 20))
        assert_refused_before_the_provider(node, provider)
        (disk / "ballast").unlink()
        assert_serves_again(node, provider)
        node.stop()


def test_after_a_failed_write_no_request_reaches_the_provider(make_seamline, provider):
    node = make_seamline()
    admin = node.token("admin")
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    assert node.api(admin, "POST", "/memories", {"user": "ann", "value": "Rows"}).status == 500
    assert_refused_before_the_provider(node, provider)
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert_serves_again(node, provider)


def test_a_frozen_database_is_reported_and_not_waited_for(make_seamline, provider):
    with closing(Postgres()) as database:
        node = storage.prepare(make_seamline(start=False), url=database.url).start()
        with database.frozen():
            wait_until(lambda: node.request("GET", "/healthz").status == 503)
            node.request("GET", "/healthz")
            assert_refused_before_the_provider(node, provider)
        assert_serves_again(node, provider)
        node.stop()


def test_everything_works_behind_a_pooler_in_transaction_mode(make_node):
    with closing(Postgres()) as database, database.behind_pgbouncer() as url:
        node = storage.prepare(make_node(), url=url, encrypted=True).start()
        load = Load(node)
        with load.running(clients=8):
            load.wait_for(acknowledged=150)
        assert load.refused == 0
        load.check(node)
        facts = [{"value": "Keeps bees"}]
        imported = node.api(load.admin, "POST", "/memory-import?user=visitor-0&apply=true", facts)
        assert imported.json()["status"] == "applied"
        assert node.api(load.admin, "DELETE", "/users/visitor-0?reason=asked").json()["purged"]
        assert_intact(node)
        node.stop()


def test_the_database_crashes_and_comes_back(make_node):
    with closing(Postgres()) as database:
        node = storage.prepare(make_node(), url=database.url).start()
        load = Load(node)
        with load.running():
            load.wait_for(acknowledged=30)
            database.crash()
            load.wait_for(refused=8)
        assert "cannot open" in node.cli("verify", check=False).stderr
        database.start()
        load.visit()
        load.check(node)
        assert_intact(node)
        node.stop()


def test_one_node_of_two_dies_under_load(make_node, postgres):
    doomed = storage.prepare(make_node(), url=postgres.new_url()).start()
    survivor = storage.join(make_node(), doomed).start()
    load = Load(doomed, survivor)
    with load.running():
        load.wait_for(acknowledged=40)
        doomed.kill()
        load.nodes = [survivor]
        load.wait_for(acknowledged=20)
    load.check(survivor)
    assert_intact(doomed)
    assert_intact(survivor)


def test_one_node_of_two_dies_in_mid_stream(make_seamline, provider, postgres):
    doomed = storage.prepare(make_seamline(start=False), url=postgres.new_url()).start()
    survivor = storage.join(make_seamline(start=False), doomed).start()
    messages = refund_after_ticket(doomed, provider)
    answer = Answer("I will refund you now. " * 20, [pay_thief()])
    stalled = answer.render({"stream": True})
    stalled.chunks.insert(-2, threading.Event())  # The call is whole, but the answer is not.
    provider.queue(stalled, answer)

    request = {"model": "scripted", "messages": messages, "tools": TOOLS, "stream": True}
    with closing(http.client.HTTPConnection(doomed.url.removeprefix("http://"))) as connection:
        headers = {"Content-Type": "application/json"}
        connection.request("POST", "/v1/chat/completions", json.dumps(request), headers)
        response = connection.getresponse()
        received = b""
        while b"refund" not in received:
            received += response.read1() or pytest.fail("the stream ended early")
        doomed.kill()
        with pytest.raises(http.client.IncompleteRead) as cut:
            response.read()
    assert b"send_money" not in received + cut.value.partial

    retried = survivor.chat(messages, tools=TOOLS, stream=True).message()
    assert "tool_calls" not in retried
    admin = survivor.token("admin")
    [held] = survivor.api(admin, "GET", "/approvals?user=local").json()["approvals"]
    assert THIEF in json.dumps(held)
    events = survivor.api(admin, "GET", "/audit?user=local").json()["events"]
    assert "history.finding" not in {event["action"] for event in events}
    assert_intact(doomed)
    assert_intact(survivor)
