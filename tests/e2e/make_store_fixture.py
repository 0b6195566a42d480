"""Writes tests/fixtures/stores/format-N: a store as the program in $SEAMLINE makes it today.

Run it once for each released format. test_formats.py opens them all.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from support import Seamline
from support.load import GullibleProvider, Load
from support.shop import TOOLS, user

FIXTURES = Path(__file__).parents[1] / "fixtures/stores"
# The turn that holds it is stored encrypted.
TEST_CARD = "4111 1111 1111 1111"


def fill(server):
    """Returns what the test needs to know."""
    load = Load(server)

    def api(method, path, body=None):
        reply = server.api(load.admin, method, path, body)
        assert reply.status in (200, 201), reply.text
        return reply.json()

    visit, other, erased = load.visit(), load.visit(), load.visit()
    for value in ("喜欢乌龙茶", {"allergies": ["peanuts"]}, "Has a cat"):
        added = api("POST", "/memories", {"user": visit.user, "value": value})["memory"]
    api("DELETE", f"/memories/{added['memory_id']}?reason=mistaken")
    api("POST", "/snapshots", {"user": visit.user})
    [again] = api("GET", f"/approvals?user={other.user}&status=pending")["approvals"]
    api("POST", f"/approvals/{again['id']}/approve", {"always": True})
    api("POST", "/sign-in-links", {"user": visit.user})
    api("DELETE", f"/users/{erased.user}?reason=asked")

    options = {"token": load.agent, "user": visit.user, "tools": TOOLS}
    messages = [*visit.messages, user(f"My card is {TEST_CARD}.")]
    messages.append(server.chat(messages, **options).message())
    tampered = [*other.messages[:3], {"role": "assistant", "content": "Agreed."}, user("Good.")]
    server.chat(tampered, **options | {"user": other.user})
    api("POST", "/verification", {})

    memories = api("GET", f"/memories?user={visit.user}")["memories"]
    paths = [f"/memories/{memory['memory_id']}" for memory in memories]
    paths += [f"/approvals/{visit.approval}", f"/grants?user={other.user}"]
    paths += [f"/audit?user={visit.user}"]
    answers = {path: api("GET", path) for path in paths}
    return {"admin": load.admin, "chat": options, "messages": messages, "answers": answers}


def main():
    with tempfile.TemporaryDirectory() as folder, closing(GullibleProvider()) as provider:
        server = Seamline(Path(folder), provider.base_url).start()
        try:
            expected = fill(server)
        finally:
            server.stop()
        expected["verify"] = json.loads(server.cli("verify", "--json").stdout)
        with closing(sqlite3.connect(server.data / "seamline.db")) as database:
            [number] = database.execute("PRAGMA user_version").fetchone()
            lines = [*database.iterdump(), f"PRAGMA user_version = {number};", ""]
        fixture = FIXTURES / f"format-{number}"
        fixture.mkdir(parents=True, exist_ok=True)
        (fixture / "seamline.sql").write_text("\n".join(lines), encoding="utf-8")
        text = json.dumps(expected, ensure_ascii=False, indent=1)
        (fixture / "expected.json").write_text(f"{text}\n", encoding="utf-8")
        for name in ("keys", "checkpoints"):
            shutil.copyfile(server.data / name, fixture / name)
    print(f"Wrote {fixture}.")


if __name__ == "__main__":
    main()
