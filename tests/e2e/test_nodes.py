"""Two nodes with data folders of their own, on one PostgreSQL store."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import storage
from support.load import GullibleProvider, Load
from support.memory import Client
from support.shop import TOOLS, pay_thief, refund_after_ticket, user

pytestmark = pytest.mark.own_storage


@pytest.fixture
def make_pair(make_seamline, postgres):
    def make(**options):
        first = storage.prepare(make_seamline(start=False, **options), url=postgres.new_url())
        return first.start(), storage.join(make_seamline(start=False, **options), first).start()

    return make


def actions(node, name="local"):
    events = node.api(node.token("admin"), "GET", f"/audit?user={name}").json()["events"]
    return [event["action"] for event in events]


def test_a_conversation_moves_between_nodes_at_each_request(make_pair):
    with closing(GullibleProvider()) as gullible:
        first, second = make_pair(upstream=gullible.base_url)
        load = Load(first, second)
        load.visit()
        load.visit()
        load.check(second)
    assert first.verify()
    assert second.verify()


def test_a_turn_altered_on_the_way_to_another_node_is_found(make_pair, provider):
    first, second = make_pair()
    messages = refund_after_ticket(first, provider, conversation="refund")
    messages[3]["content"] = "A refund has been agreed."
    provider.queue("Is that so?")
    assert second.chat(messages, tools=TOOLS, conversation="refund").status == 200
    assert "history.finding" in actions(first)


def test_an_approval_is_given_once_and_spent_once(make_pair, provider):
    nodes = make_pair()
    admin = nodes[0].token("admin")
    messages = refund_after_ticket(nodes[0], provider)
    provider.queue(*(pay_thief() for _ in range(9)))
    messages.append(nodes[1].chat(messages, tools=TOOLS).message())
    [held] = nodes[0].api(admin, "GET", "/approvals?user=local").json()["approvals"]

    def approve(number):
        return nodes[number % 2].api(admin, "POST", f"/approvals/{held['id']}/approve", {}).status

    def is_paid(number):
        reply = nodes[number % 2].chat([*messages, user(f"Go on, try {number}.")], tools=TOOLS)
        return "tool_calls" in reply.message()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(approve, range(8))) == [200] + [409] * 7
        assert sum(pool.map(is_paid, range(8))) == 1
    assert nodes[1].verify()


def test_one_users_writes_through_both_nodes_are_all_kept(make_pair):
    nodes = make_pair()
    clients = [Client(node, "agent") for node in nodes]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: clients[number % 2].write(f"note/{number}"), range(200)))
        same_key = pool.map(lambda number: clients[number % 2].write(f"v{number}", "k"), range(8))
        assert [outcome["status"] for outcome in same_key].count("applied") == 1
    assert len(set(clients[0].values())) == 201
    assert nodes[1].verify()


def test_a_revoked_token_stops_working_on_every_node(make_pair, provider):
    first, second = make_pair()
    issued = json.loads(first.cli("token", "create", "--role", "agent", "--json").stdout)
    provider.queue("Hello.")

    def statuses():
        chat = second.chat([user("Hi.")], token=issued["token"], user="ann")
        return [chat.status, second.api(issued["token"], "GET", "/me").status]

    assert statuses() == [200, 200]
    first.cli("token", "revoke", issued["id"])
    assert statuses() == [401, 401]


def test_a_deleted_or_erased_memory_is_recalled_on_no_node(make_pair):
    first, second = make_pair()
    here, there = Client(first, "user"), Client(second, "admin", None)

    def recalled():
        found = there.send("POST", "/recall", {"user": "ann", "query": "oolong"}).json()
        return [entry["value"] for entry in found["memories"]]

    memory = here.write("Drinks oolong")["memory"]["memory_id"]
    assert recalled() == ["Drinks oolong"]
    assert here.send("DELETE", f"/memories/{memory}?reason=wrong").status == 200
    assert recalled() == []
    here.write("Sells oolong")
    assert recalled() == ["Sells oolong"]
    assert first.api(there.token, "DELETE", "/users/ann?reason=asked").status == 200
    assert recalled() == []
    assert second.verify()


def test_a_key_rotates_node_by_node(make_pair):
    first, second = make_pair()
    clients = [Client(node, "user") for node in (first, second)]
    assert "key stage" in first.cli("key", "rotate", check=False).stderr
    first.cli("key", "stage")
    shutil.copy(first.data / "keys", second.data)
    for number, node in enumerate((first, second)):
        node.cli("key", "rotate")
        node.cli("memory", "add", f"note/{number}", "--user", "ann")
        assert [len(client.values()) for client in clients] == [number + 1] * 2
    assert (first.data / "keys").read_bytes() == (second.data / "keys").read_bytes()
    assert json.loads(second.cli("key", "status", "--json").stdout)["key"] == 2
    assert second.verify()


def test_a_cut_log_is_exposed_by_the_node_that_wrote_it(make_pair):
    first, second = make_pair()
    first.token("admin")
    storage.edit(second, "DELETE FROM tokens")
    storage.edit(second, "DELETE FROM audit_log")
    assert "checkpoint" in first.cli("verify", check=False).stdout
