"""The data folder under crashes, other processes and edits behind the server's back."""

import http.client
import itertools
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from support import Seamline
from support.memory import Client
from support.web import PATIENCE


def edit_database(seamline, statement):
    with closing(sqlite3.connect(seamline.data / "seamline.db")) as database, database:
        assert database.execute(statement).rowcount > 0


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


def test_what_was_acknowledged_survives_kill_9(seamline):
    agent = Client(seamline, "agent")
    acknowledged = []
    enough = threading.Event()

    def write_until_killed(writer):
        with suppress(OSError, http.client.HTTPException, ValueError):
            for number in itertools.count():
                acknowledged.append(agent.write(f"{writer}/{number}")["memory"]["value"])
                if len(acknowledged) >= 60:
                    enough.set()

    with ThreadPoolExecutor(4) as pool:
        writers = pool.map(write_until_killed, range(4))
        reached = enough.wait(PATIENCE)
        seamline.kill()
        list(writers)
    assert reached
    assert seamline.verify()
    seamline.start()
    assert set(agent.values()) >= set(acknowledged)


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
    edit_database(seamline, statement)
    result = seamline.cli("verify", check=False)
    assert result.returncode == 1
    assert result.stdout
    assert "is not intact" in result.stderr


def test_an_edited_memory_is_named_and_unused_and_the_rest_works(seamline, moved_twice):
    edit_database(seamline, f"UPDATE memories SET {swapped('Pune', 'Riga')}")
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
