"""init, migrate, encrypt, backup, restore and key, on stores that hold a bit of everything."""

import json
import shutil
from contextlib import closing

import pytest
from support import storage
from support.load import GullibleProvider, Load
from support.memory import Client
from support.shop import THIEF

pytestmark = pytest.mark.own_storage
on_either = pytest.mark.parametrize("kind", ["sqlite", "postgres"])
USERS_TEXT = ["Oslo", "Lima", "visitor-0", "parcel came late", THIEF]


@pytest.fixture
def make_node(make_seamline, postgres):
    with closing(GullibleProvider()) as gullible:

        def make(kind="sqlite", encrypted=False):
            url = postgres.new_url() if kind == "postgres" else None
            node = make_seamline(upstream=gullible.base_url, start=False)
            return node if kind == "none" else storage.prepare(node, url=url, encrypted=encrypted)

        yield make


def visited(node):
    load = Load(node.start())
    load.visit()
    return load


def recalled(node, load):
    found = node.api(load.admin, "POST", "/recall", {"user": "visitor-0", "query": "Lima"})
    return [entry["value"] for entry in found.json()["memories"]]


def test_migrate_moves_a_stopped_store_with_its_anchors(make_node, postgres):
    node = make_node(encrypted=True)
    load = visited(node)
    url = postgres.new_url()
    assert "stop it first" in node.cli("migrate", "--database", url, check=False).stderr
    node.stop()
    before = json.loads(node.cli("verify", "--json").stdout)
    node.cli("migrate", "--database", url)
    (node.data / "seamline.db.migrated").unlink()
    assert json.loads(node.cli("verify", "--json").stdout)["rows"] == before["rows"]
    load.check(node.start())
    assert recalled(node, load) == ["Lima"]
    load.visit()
    assert node.verify()


@on_either
def test_a_backup_taken_under_load_restores_whole(make_node, postgres, tmp_path, kind):
    node = make_node(kind, encrypted=True)
    load = visited(node)
    [before] = load.visits
    with load.running():
        load.wait_for(acknowledged=8)
        node.cli("backup", tmp_path / "backup")
    node.stop()

    restored = make_node("none")
    target = ["--database", postgres.new_url()] if kind == "postgres" else []
    restored.cli("restore", tmp_path / "backup", *target)
    load.visits = [before]
    load.check(restored.start())
    assert recalled(restored, load) == ["Lima"]
    events = restored.api(load.admin, "GET", "/audit?limit=1000").json()["events"]
    assert "store.restore" in {event["action"] for event in events}
    assert restored.verify()


def test_a_backup_without_keys_shows_no_text(make_node, tmp_path):
    node = make_node(encrypted=True)
    visited(node)
    node.cli("backup", tmp_path / "backup", "--without-keys")
    assert {file.name for file in (tmp_path / "backup").iterdir()} == {"seamline.db", "checkpoints"}
    assert b"Lima" not in (tmp_path / "backup/seamline.db").read_bytes()
    restored = make_node("none")
    assert "--keys" in restored.cli("restore", tmp_path / "backup", check=False).stderr
    restored.cli("restore", tmp_path / "backup", "--keys", node.data / "keys")
    assert restored.verify()


@pytest.mark.parametrize("damage", ["edited", "cut short"])
def test_a_damaged_backup_is_not_restored(make_node, damage):
    node, backup, restored = make_node(), make_node("none"), make_node("none")
    node.token("admin")
    node.cli("backup", backup.data)
    if damage == "edited":
        storage.edit(backup, "UPDATE tokens SET hash = 'mine'")
    else:
        database = backup.data / "seamline.db"
        database.write_bytes(database.read_bytes()[:10_000])
    assert restored.cli("restore", backup.data, check=False).returncode == 1
    assert not any(restored.data.iterdir())
    if damage == "edited":
        restored.cli("restore", backup.data, "--force")
        assert "was edited" in restored.cli("verify", check=False).stdout


def test_a_removed_database_is_not_made_anew(make_node):
    node = make_node()
    node.token("admin")
    (node.data / "seamline.db").unlink()
    assert "restore a backup" in node.cli("token", "list", check=False).stderr


@on_either
def test_a_running_store_is_encrypted_and_gets_new_keys(make_node, kind):
    node = make_node(kind)
    load = visited(node)
    assert all(storage.is_stored(node, text) for text in USERS_TEXT)
    with load.running(clients=1):
        node.cli("encrypt")
        node.cli("key", "renew")
    assert not any(storage.is_stored(node, text) for text in USERS_TEXT)
    assert load.refused == 0
    load.check(node.restart())
    assert recalled(node, load) == ["Lima"]
    assert json.loads(node.cli("key", "status", "--json").stdout)["encrypted"]
    assert node.verify()


def test_an_erased_user_leaves_an_encrypted_store_whole(make_node):
    node = make_node(encrypted=True)
    load = visited(node)
    load.visit()
    assert node.api(load.admin, "DELETE", "/users/visitor-0?reason=asked").status == 200
    assert recalled(node, load) == []
    Client(node, "user", "visitor-0").write("Is back in Lima")
    del load.visits[0]
    load.check(node.restart())
    assert recalled(node, load) == ["Is back in Lima"]
    assert node.verify()


def test_a_key_file_from_before_a_rotation_is_refused(make_node, tmp_path):
    node = make_node(encrypted=True)
    shutil.copy(node.data / "keys", tmp_path)
    node.cli("key", "rotate")
    shutil.copy(tmp_path / "keys", node.data)
    assert "lacks the newest key" in node.cli("verify", check=False).stderr


def test_init_can_be_repeated_and_keeps_the_url_private(make_node):
    node = make_node("postgres")
    token = node.token("admin")
    assert "PostgreSQL, encrypted" in node.cli("store", "init", "--encrypt").stdout
    node.cli("store", "init", "--database", storage.url_of(node), "--keys", node.data / "keys")
    assert node.start().api(token, "GET", "/me").status == 200
    assert (node.data / "database").stat().st_mode & 0o777 == 0o600


def test_a_new_store_is_encrypted_unless_its_owner_opts_out(make_node):
    default, opted_out = make_node("none"), make_node()
    for node in (default, opted_out):
        node.cli("memory", "add", "Keeps a quokka", "--user", "ann")
    assert not storage.is_stored(default, "quokka")
    assert storage.is_stored(opted_out, "quokka")
    assert "not encrypted" in opted_out.cli("store", "init").stdout
    assert "can't be undone" in default.cli("store", "init", "--no-encrypt", check=False).stderr
