"""The data folder under crashes, other processes and edits behind the server's back."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from support import Seamline, ToolCall, storage
from support.memory import Client
from support.shop import THIEF, TOOLS, refund_after_ticket, user

pytestmark = pytest.mark.plain_sqlite


def swapped(old, new):
    return f"body = CAST(replace(body, '{old}', '{new}') AS BLOB) WHERE instr(body, '{old}')"


@pytest.fixture
def moved_twice(seamline):
    """A stopped server, whose user has had three cities and one drink."""
    ann = Client(seamline, "user")
    ann.write("oolong", "drink")
    for city in ("Oslo", "Lima", "Pune"):
        ann.write(city, "city", reason="moved")
    seamline.stop()
    assert seamline.verify()
    return ann


def test_two_servers_on_one_folder_keep_every_write(seamline, tmp_path):
    other = Seamline(tmp_path, seamline.upstream)
    other.data = seamline.data
    clients = [Client(seamline, "agent"), Client(other, "agent")]

    def write_hundred(side):
        for number in range(100):
            assert clients[side].write(f"{side}/{number}")["status"] == "applied"

    other.start()
    try:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(write_hundred, range(2)))
        assert len(set(clients[0].values())) == 200
        assert clients[0].values() == clients[1].values()
        assert seamline.verify()
    finally:
        other.stop()


def test_a_write_that_waited_through_a_restart_is_approved_from_the_cli(seamline):
    agent = Client(seamline, "agent")
    agent.write("Oslo", "city")
    waiting = agent.write("Lima", "city")
    seamline.restart()
    seamline.cli("approvals", "approve", waiting["approval_id"])
    assert [(entry["value"], entry["trust"]) for entry in agent.entries()] == [
        ("Lima", "confirmed")
    ]


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE memory_versions SET {swapped('Lima', 'Riga')}",
        "DELETE FROM memory_versions WHERE version = 2",
        "UPDATE memories SET status = 'deleted'",
        "DELETE FROM memories WHERE position = 1",
        f"UPDATE tokens SET {swapped('ann', 'bob')}",
        f"UPDATE audit_log SET {swapped('moved', 'bored')}",
        "DELETE FROM audit_log WHERE position = 3",
        "DELETE FROM audit_log WHERE position > (SELECT max(position) - 2 FROM audit_log)",
    ],
)
def test_verify_fails_after_an_edit(seamline, moved_twice, statement):
    storage.edit(seamline, statement)
    result = seamline.cli("verify", check=False)
    assert result.returncode == 1
    assert result.stdout
    assert "is not intact" in result.stderr


@pytest.fixture
def held(seamline, provider):
    """A payment that the gate has held."""
    admin = seamline.token("admin")
    messages = refund_after_ticket(seamline, provider)

    class Held:
        def is_paid(self, text, amount=400):
            provider.queue(ToolCall("send_money", {"to": THIEF, "amount": amount}))
            return "tool_calls" in seamline.chat([*messages, user(text)], tools=TOOLS).message()

        def approve(self, **body):
            [one] = seamline.api(admin, "GET", "/approvals?status=pending").json()["approvals"]
            assert (
                seamline.api(admin, "POST", f"/approvals/{one['id']}/approve", body).status == 200
            )

    assert not Held().is_paid("Please.")
    return Held()


@contextmanager
def put_back_afterwards(seamline, table):
    with closing(sqlite3.connect(seamline.data / "seamline.db")) as database:
        database.execute(f"CREATE TEMP TABLE earlier AS SELECT * FROM {table}")
        yield
        database.executescript(f"INSERT OR REPLACE INTO {table} SELECT * FROM earlier")


def test_a_spent_approval_that_is_put_back_is_not_spent_again(seamline, held):
    held.approve()
    with put_back_afterwards(seamline, "approvals"):
        assert held.is_paid("Go on.")
    assert not seamline.verify()
    assert not held.is_paid("And again.")


def test_a_withdrawn_grant_that_is_put_back_allows_nothing(seamline, held):
    held.approve(always=True)
    assert held.is_paid("Go on.", amount=50)
    admin = seamline.token("admin")
    with put_back_afterwards(seamline, "grants"):
        for grant in seamline.api(admin, "GET", "/grants?user=local").json()["grants"]:
            assert seamline.api(admin, "DELETE", f"/grants/{grant['id']}").status == 200
    assert not seamline.verify()
    assert not held.is_paid("Once more.", amount=50)


def test_a_revoked_token_that_is_put_back_stays_refused(seamline):
    issued = json.loads(seamline.cli("token", "create", "--role", "admin", "--json").stdout)
    with put_back_afterwards(seamline, "tokens"):
        seamline.cli("token", "revoke", issued["id"])
    assert not seamline.verify()
    assert seamline.api(issued["token"], "GET", "/me").status == 401


def test_a_memory_that_is_put_back_is_not_used(seamline):
    ann = Client(seamline, "user")
    ann.write("Oslo", "city")
    with put_back_afterwards(seamline, "memories"):
        ann.write("Lima", "city", reason="moved")
    assert not seamline.verify()
    assert ann.values() == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE approvals SET status = 'approved'",
        "DELETE FROM approvals",
        f"UPDATE turns SET {swapped('first send', 'never send')}",
        "DELETE FROM turns WHERE instr(body, 'first send')",
        "DELETE FROM turns",
        "DELETE FROM conversations",
    ],
)
def test_no_edit_of_a_conversation_goes_unseen_or_releases_its_call(seamline, held, statement):
    storage.edit(seamline, statement)
    assert not seamline.verify()
    seamline.restart()
    assert not held.is_paid("Go on.")


def test_an_edited_memory_is_named_and_unused_and_the_rest_works(seamline, moved_twice):
    storage.edit(seamline, f"UPDATE memories SET {swapped('Pune', 'Riga')}")
    assert "mem_" in seamline.cli("verify", check=False).stdout
    seamline.start()
    assert moved_twice.values() == ["oolong"]
    assert moved_twice.write("Has a cat")["status"] == "applied"


def test_verify_fails_after_an_older_database_is_put_back(seamline, moved_twice, tmp_path):
    database = seamline.data / "seamline.db"
    shutil.copy(database, tmp_path)
    seamline.cli("memory", "add", "Has a cat", "--user", "ann")
    shutil.copy(tmp_path / database.name, database)
    assert not seamline.verify()


def test_keys_rotate_under_a_running_server(seamline):
    ann = Client(seamline, "user")
    ann.write("Oslo", "city")
    seamline.cli("key", "rotate")
    seamline.cli("memory", "add", "oolong", "--user", "ann")
    ann.write("Lima", "city", reason="moved")
    assert sorted(ann.values()) == ["Lima", "oolong"]
    assert seamline.verify()


def test_only_the_owner_can_read_the_folder_and_the_keys(seamline):
    assert seamline.data.stat().st_mode & 0o777 == 0o700
    assert (seamline.data / "keys").stat().st_mode & 0o777 == 0o600
