"""Stores of each released format open whole, and docs/formats.md is enough to check one."""

import hashlib
import hmac
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.postgres import psql
from support.shop import user

pytestmark = pytest.mark.own_storage
FIXTURES = sorted((Path(__file__).parents[1] / "fixtures/stores").iterdir())


def unpack(fixture, data):
    data.mkdir()
    with closing(sqlite3.connect(data / "seamline.db")) as database:
        database.executescript((fixture / "seamline.sql").read_text(encoding="utf-8"))
    for name in ("keys", "checkpoints"):
        shutil.copyfile(fixture / name, data / name).chmod(0o600)
    return json.loads((fixture / "expected.json").read_text(encoding="utf-8"))


def as_then(now, then):
    """`now` without the fields that later versions have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now.get(key), value) for key, value in then.items()}
    if isinstance(now, list) and isinstance(then, list):
        # Lists come newest first, and the server's own jobs may have added to them.
        return [as_then(*pair) for pair in zip(now[len(now) - len(then) :], then, strict=True)]
    return now


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
@pytest.mark.parametrize("then", ["as it is", "migrated"])
def test_a_released_format_opens_whole(make_seamline, provider, request, fixture, then):
    server = make_seamline(start=False)
    expected = unpack(fixture, server.data)
    report = json.loads(server.cli("verify", "--json").stdout)
    assert report["events"] == expected["verify"]["events"]
    assert report["rows"] >= expected["verify"]["rows"]
    if then == "migrated":
        url = request.getfixturevalue("postgres").new_url()
        server.cli("migrate", "--database", url)
        if fixture.name == "format-8":
            # Back to that format's tables, so that PostgreSQL's own migration runs.
            psql(url, "DROP TABLE tool_definitions; UPDATE store_format SET format = 8")

    server.start()
    for path, answer in expected["answers"].items():
        assert as_then(server.api(expected["admin"], "GET", path).json(), answer) == answer
    name = expected["chat"]["user"]
    found = server.api(expected["admin"], "POST", "/recall", {"user": name, "query": "乌龙茶"})
    assert [entry["value"] for entry in found.json()["memories"]] == ["喜欢乌龙茶"]

    provider.queue("Hello again.")
    assert server.chat([*expected["messages"], user("Hello.")], **expected["chat"]).status == 200
    events = server.api(expected["admin"], "GET", f"/audit?user={name}").json()["events"]
    assert not {event["action"] for event in events} & {"history.finding", "history.adopt"}
    assert server.verify()


def test_todays_format_has_a_fixture(make_seamline):
    server = make_seamline(start=False)
    server.cli("store", "init")
    with closing(sqlite3.connect(server.data / "seamline.db")) as database:
        [number] = database.execute("PRAGMA user_version").fetchone()
    assert f"format-{number}" in {path.name for path in FIXTURES}, "run make_store_fixture.py"


def pack(*fields):
    encoded = [field if isinstance(field, bytes) else str(field).encode() for field in fields]
    return b"".join(len(field).to_bytes(4, "big") + field for field in encoded)


@pytest.mark.plain_sqlite
def test_the_documented_formulas_give_the_stored_tags(seamline):
    seamline.token("user", "ann")
    seamline.stop()
    lines = [line.split() for line in (seamline.data / "keys").read_text().splitlines()]
    lookup, first = (bytes.fromhex(line[1]) for line in lines[1:])

    def tag(*fields):
        signing = hmac.digest(first, b"sign", "sha256")
        return "1." + hmac.digest(signing, pack(*fields), "sha256").hex()

    with closing(sqlite3.connect(seamline.data / "seamline.db")) as database:
        [(name, owner, digest, body, anchor)] = database.execute(
            "SELECT id, owner, hash, body, anchor FROM tokens"
        )
        [(*signed, mac, entry)] = database.execute(
            "SELECT owner, seq, at, action, subject, outcome, state, commitment, previous, mac, "
            "body FROM audit_log WHERE subject = ?",
            [name],
        )
    assert owner == hmac.digest(lookup, pack("owner", "ann"), "sha256")[:16].hex()
    assert anchor == tag("row", owner, pack("tokens", name, digest), body[1:])
    assert mac == tag("audit", *signed)
    assert signed[6:8] == [anchor, hashlib.sha256(entry[1:]).digest()]
    line = f"{owner} 1 {mac} {tag('checkpoint', owner, 1, mac)} ;"
    assert line in (seamline.data / "checkpoints").read_text().splitlines()
